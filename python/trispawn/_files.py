"""From pictures to files."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

from . import _c
from ._call import calling
from ._context import Context
from ._errors import InvalidError, choice, integer
from ._recipe import File, Recipe, text_of
from ._stages import Layout, Running
from ._views import as_frame, as_input

if TYPE_CHECKING:
    from typing_extensions import Unpack


class EncodeKeywords(Running, total=False):
    encoder: Literal["auto", "stb", "runs"]
    quality: int  # of a JPEG, 1..100; default 90
    layout: Layout
    recipe: Recipe | Sequence[Recipe]  # to store in the PNG: one for each picture


@contextmanager
def _encoding(pictures: Any, keywords: dict[str, Any]) -> Iterator[tuple[Context, Any, Any, bool]]:
    """The context, the request, the frame, and whether that is a batch."""
    desc = _c.new(_c.EncodeDesc)
    desc.encoder = choice("encoder", keywords.pop("encoder", "auto"), _c.ENCODERS)
    desc.jpeg_quality = integer("quality", keywords.pop("quality", desc.jpeg_quality), 32)
    layout, recipes = keywords.pop("layout", "hwc"), keywords.pop("recipe", None)
    with calling(keywords, {"the picture": as_input("the picture", pictures, "uint8")}, {}) as call:
        for name in keywords:
            raise TypeError(f"unexpected keyword argument {name!r}")
        view = call.views["the picture"]
        frame = as_frame(view, layout)
        if recipes is not None:
            recipes = [recipes] if isinstance(recipes, Recipe) else list(recipes)
            if len(recipes) != frame.count or not all(isinstance(one, Recipe) for one in recipes):
                raise InvalidError(f"recipe must be {frame.count} Recipe: one for each picture")
            desc.recipes = (ctypes.c_char_p * frame.count)(*(text_of("recipe", r) for r in recipes))
        yield call.context, desc, frame, len(view.shape) == 4


def encode(
    pictures: Any,
    /,
    format: Literal["png", "jpeg", "bmp", "tga"] = "png",
    **keywords: Unpack[EncodeKeywords],
) -> Any:
    """The file of a picture as bytes, or a list of those for a batch. A picture on the GPU becomes
    a PNG there."""
    files: list[bytes] = []
    with _encoding(pictures, dict(keywords)) as (context, desc, frame, is_batch):
        # When a whole batch is freed, malloc gives its pages back, and to fault them in again takes
        # ten times as long as the copy. So the context holds on to the last two batches, and lets
        # go of a file that no one else holds just as a new one can take its place.
        kept: list[bytes] = vars(context).setdefault("files", [])
        spent = [i for i in range(len(kept)) if sys.getrefcount(kept[i]) == 2]

        def receive(_user: object, _index: int, file: int, size: int) -> int:
            try:
                if spent:
                    del kept[spent.pop()]
                files.append(bytes((ctypes.c_char * size).from_address(file)))
            except BaseException as error:
                context.caught.append(error)
            return len(context.caught)

        desc.format = choice("format", format, _c.FORMATS)
        if frame.count:
            context.call("encode", desc, frame, _c.Receive(receive), None)
            kept[:] = kept[-frame.count :] + files
            if sum(map(len, kept)) > 256 << 20:
                kept.clear()
    if len(files) != frame.count:  # ctypes drops an exception raised as a callback is entered
        raise KeyboardInterrupt
    return files if is_batch else files[0]


def save(picture: Any, path: File, /, **keywords: Unpack[EncodeKeywords]) -> None:
    """Writes a .png, .jpg, .bmp or .tga file, which appears whole or not at all."""
    with _encoding(picture, dict(keywords)) as (context, desc, frame, _):
        context.call("save", desc, frame, text_of("path", path))
