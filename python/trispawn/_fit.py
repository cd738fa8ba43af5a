"""From pictures to particles that look like them."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _c
from ._call import calling
from ._context import context_for
from ._drawing import Layout, Running
from ._errors import InvalidError, choice, integer, refuse_keywords
from ._particles import PARTICLE, Fitted, make_arrays, particles_of, point_at
from ._pictures import load, on_host
from ._recipe import Color, Recipe, text_of
from ._views import as_frame, as_input, is_on_gpu, view_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


_SHAPES = {
    "triangle": _c.FIT_TRIANGLE,
    "disc": _c.FIT_DISC,
    "box": _c.FIT_BOX,
    "ellipse": _c.FIT_DISC,
    "rectangle": _c.FIT_BOX,
}


def fit(
    picture: Any,
    /,
    count: int = 500,
    *,
    shape: str | Sequence[str] = "triangle",
    low_poly: bool = False,
    effort: int = 5,
    opacity: float | None = None,
    weights: Any = None,
    background: Color | None = None,
    size: tuple[int, int] | str | None = None,
    seed: int | Literal["random"] = 0,
    layout: Layout = "hwc",
    device: object = "auto",
    **running: Unpack[Running],
) -> Fitted[Any]:
    """Shapes that look like a picture, which `draw` and `save` take as they are.

    `picture` is a file's name, a Pillow image, or a uint8 array: H x W for grey, H x W x C, or
    N x H x W x C for a batch. The arrays of the result lie where it does. Errors count more where
    `weights` is bright: one more picture, or one for each of a batch. Rows that are not needed
    have a radius of 0."""
    keywords: dict[str, Any] = {**running, "device": device}
    refuse_keywords(running.keys() - Running.__annotations__.keys(), fit.__annotations__)
    desc = _c.new(_c.FitDesc, shapes=_shape_bits(shape), low_poly=bool(low_poly))
    desc.count = integer("count", _whole(count), 32)
    desc.effort = integer("effort", _whole(effort), 32)
    if opacity is not None:
        if not opacity > 0:
            raise InvalidError(f"opacity is {opacity}, but must be above 0, or None for the best")
        desc.opacity = opacity
    _set_options(desc, size=size, background=background, seed=seed)
    names = _arrays_for(desc)
    pixels, order = _pixels_of("the picture", picture, layout, grey_batch=False)
    if weights is not None:
        weights, weights_order = _pixels_of("weights", weights, layout, len(pixels.shape) == 4)
        weights = on_host("weights", weights, keywords)
        weights_frame = as_frame(view_of("weights", weights, 0), weights_order)
        desc.weights = ctypes.addressof(weights_frame)

    with calling(keywords, {"the picture": pixels}, {}) as call:
        view = call.views["the picture"]
        frame, batch = as_frame(view, order), view.shape[:-3]
        arrays = make_arrays(call, names, (*batch, desc.count), "")
        found = (ctypes.c_uint32 * frame.count)()
        if frame.count:
            call.context.call(
                "fit", desc, frame, point_at(call, PARTICLE, (*batch, desc.count)), found
            )
    backgrounds = [
        "transparent" if one == _c.FIT_TRANSPARENT else tuple(one.to_bytes(3, "big"))
        for one in found
    ]
    setting = {
        "size": (desc.width or frame.width, desc.height or frame.height),
        "background": backgrounds if batch else backgrounds[0],
        "seed": desc.seed,
    }
    fitted: Fitted[Any] = particles_of(arrays | setting)
    return fitted


def _whole(number: Any) -> Any:
    """1e4 is a count too."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _shape_bits(shape: str | Sequence[str]) -> int:
    names = os.fsdecode(text_of("shape", shape)).split("+")
    return sum({choice("shape", name, _SHAPES) for name in names})


def _set_options(desc: Any, **options: Any) -> None:
    """Those that a scene has too, and that are spelt as there."""
    recipe = Recipe(**options)
    desc.seed = int(recipe["seed"])
    if options["size"] is not None:
        desc.width, desc.height = map(int, recipe["size"].split("x"))
    if options["background"] is not None:
        text = recipe["background"]
        if text != "transparent" and not text.startswith("#"):
            raise InvalidError(f"background is {text!r}, but a fit takes a colour or 'transparent'")
        desc.background = _c.FIT_TRANSPARENT if text == "transparent" else int(text[1:], 16)


def _arrays_for(desc: Any) -> set[str]:
    """The names of the arrays that the library fills. It also checks the request."""
    row, buffer = _c.new(_c.Particles, count=1), ctypes.c_void_p()
    context_for().call("alloc_for_fit", desc, row, ctypes.byref(buffer))
    _c.library.trispawn_buffer_destroy(buffer)
    return {name for name in PARTICLE if getattr(row, name)}


def _pixels_of(name: str, picture: Any, layout: Layout, grey_batch: bool) -> tuple[Any, Layout]:
    """An array with a channel axis, and the order of its axes."""
    if isinstance(picture, str | bytes | os.PathLike):
        return load(text_of(name, picture)), "hwc"
    if hasattr(picture, "getbands"):
        return np.asarray(picture.convert("RGBA")), "hwc"
    if not hasattr(picture, "shape"):
        raise InvalidError(
            f"{name} is a {type(picture).__name__}, but must be a file's name, a Pillow image or "
            "one array, such as numpy.stack makes"
        )
    if not is_on_gpu(picture):
        picture = np.asarray(picture)
    shape = tuple(picture.shape)
    channels = shape[0 if layout == "chw" else 2] if len(shape) == 3 else None
    if len(shape) == 2 or (grey_batch and channels not in (None, 3, 4)):
        picture, layout = np.stack([on_host(name, picture, {})] * 3, axis=-1), "hwc"
    if isinstance(picture, np.ndarray) and picture.dtype == bool:
        picture = picture * 255
    return as_input(name, picture, "uint8"), layout
