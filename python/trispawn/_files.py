"""From pictures to files."""

from __future__ import annotations

import ctypes
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

from . import _c
from ._call import RUNNING, calling, take_running
from ._context import Context
from ._drawing import Layout, Running
from ._errors import InvalidError, choice, integer, refuse_keywords
from ._pictures import is_id_map, pixels_of_ids
from ._recipe import File, Recipe, SceneOptions, text_of
from ._scene_files import is_scene, rasterize, save_svg
from ._views import as_frame, as_input

if TYPE_CHECKING:
    from typing_extensions import Unpack


class EncodeKeywords(Running, total=False):
    device: object  # default: where the picture is
    encoder: Literal["auto", "stb", "runs"]
    quality: int  # of a JPEG, 1..100; default 90
    layout: Layout
    fps: float  # makes a batch the frames of one animated PNG
    plays: int  # how often a viewer shows that film; default 0: for ever


class FileKeywords(EncodeKeywords, SceneOptions, total=False):
    """The options are for shapes and recipes. With pixels, `recipe` is stored in the PNG: one for
    each picture, or the film's."""

    recipe: Recipe | Sequence[Recipe] | File


@contextmanager
def _encoding(
    pictures: Any, keywords: dict[str, Any], format: int, path: bytes = b""
) -> Iterator[tuple[Context, Any, Any, bool]]:
    """The context, the request, the frame, and whether that is a batch."""
    if is_scene(pictures):
        own = EncodeKeywords.__annotations__
        options = {name: keywords.pop(name) for name in list(keywords) if name not in own}
        shared = {name: keywords[name] for name in ("layout", *RUNNING) if name in keywords}
        pictures, keywords["recipe"] = rasterize(pictures, options | shared)
    desc, running = _c.new(_c.EncodeDesc, format=format), take_running(keywords)
    desc.encoder = choice("encoder", keywords.pop("encoder", "auto"), _c.ENCODERS)
    desc.jpeg_quality = integer("quality", keywords.pop("quality", desc.jpeg_quality), 32)
    desc.plays = integer("plays", keywords.pop("plays", desc.plays), 32)
    layout, recipes = keywords.pop("layout", "hwc"), keywords.pop("recipe", None)
    fps = keywords.pop("fps", None)
    if is_id_map(pictures, layout):
        if format == _c.FORMATS["jpeg"]:
            raise InvalidError("a JPEG would change the ids of an id map: use PNG")
        pictures, layout = pixels_of_ids(pictures, running), "hwc"
    with calling(running, {"the picture": as_input("the picture", pictures, "uint8")}, {}) as call:
        refuse_keywords(keywords, [*EncodeKeywords.__annotations__, "recipe"])
        view = call.views["the picture"]
        frame = as_frame(view, layout)
        if fps is not None:
            if not frame.count:
                raise InvalidError("a film needs at least one frame")
            desc.film_frames, desc.fps = frame.count, fps
            recipes = [recipes] * frame.count if isinstance(recipes, Recipe) else recipes
        if recipes is not None:
            recipes = [recipes] if isinstance(recipes, Recipe) else list(recipes)
            if len(recipes) != frame.count or not all(isinstance(one, Recipe) for one in recipes):
                raise InvalidError(f"recipe must be {frame.count} Recipe: one for each picture")
            texts = {one: text_of("recipe", one._for_file(path)) for one in set(recipes)}
            desc.recipes = (ctypes.c_char_p * frame.count)(*map(texts.get, recipes))
        yield call.context, desc, frame, len(view.shape) == 4


def _svg_options(keywords: Mapping[str, Any]) -> dict[str, Any]:
    for name in keywords:
        if name in EncodeKeywords.__annotations__ and name not in RUNNING:
            raise InvalidError(f"{name} is for files of pixels, not for an SVG")
    return dict(keywords)


def encode(
    pictures: Any,
    /,
    format: Literal["png", "jpeg", "bmp", "tga", "svg"] = "png",
    **keywords: Unpack[FileKeywords],
) -> Any:
    """The file of a picture as bytes, or a list of those for a batch; with `fps`, one animated
    PNG. A picture on the GPU becomes a PNG there. It takes shapes and recipes as `save` does."""
    files: list[bytes] = []
    kind = choice("format", format, _c.FORMATS | {"svg": 0})
    if format == "svg":
        with tempfile.TemporaryDirectory() as folder:
            path = os.fsencode(os.path.join(folder, "picture.svg"))
            save_svg(pictures, _svg_options(keywords), path, b"")
            with open(path, "rb") as file:
                return file.read()
    with _encoding(pictures, dict(keywords), kind) as (context, desc, frame, is_batch):
        # When a whole batch is freed, malloc gives its pages back, and to fault them in again takes
        # ten times as long as the copy. So the context holds on to the last two batches, and lets
        # go of a file that no one else holds just as a new one can take its place.
        kept = context.files
        spent = [i for i in range(len(kept)) if sys.getrefcount(kept[i]) == 2]

        def receive(_user: object, _index: int, file: int, size: int) -> int:
            try:
                if spent:
                    del kept[spent.pop()]
                files.append(bytes((ctypes.c_char * size).from_address(file)))
            except BaseException as error:
                context.caught.append(error)
            return len(context.caught)

        if frame.count:
            context.call("encode", desc, frame, _c.Receive(receive), None)
            kept[:] = kept[-frame.count :] + files
            if sum(map(len, kept)) > 256 << 20:
                kept.clear()
    if len(files) != frame.count:  # ctypes drops an exception raised as a callback is entered
        raise KeyboardInterrupt
    return files if is_batch and not desc.film_frames else b"".join(files)


def save(picture: Any, path: File, /, **keywords: Unpack[FileKeywords]) -> None:
    """Writes a .png, .jpg, .bmp or .tga file, which appears whole or not at all. An id map gets the
    file of `trispawn batch --annotate ids`, and a batch with `fps` an animated PNG.

    In place of pixels it takes a Recipe, or shapes as `draw` does, and then options too. Those can
    also be saved as .svg. A PNG or SVG carries a Recipe or a fit, so that it can be drawn again."""
    name = text_of("path", path)
    if name.lower().endswith(b".svg"):
        save_svg(picture, _svg_options(keywords), name, name)
        return
    kind = _c.library.trispawn_format_of_path(name)
    with _encoding(picture, dict(keywords), kind, name) as (context, desc, frame, _):
        context.call("save", desc, frame, name)
