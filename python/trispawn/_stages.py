"""Spawning, drawing and filling."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypedDict, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _c
from ._call import Call, calling
from ._errors import InvalidError, choice, integer
from ._recipe import Distribution, Options, Requests, text_of
from ._views import as_frame, as_input, as_rows, ids_as_frame

if TYPE_CHECKING:
    from typing_extensions import Unpack

Array = TypeVar("Array")
Host = Literal["auto", "cpu"]
Layout = Literal["hwc", "chw"]


class Running(TypedDict, total=False):
    threads: int  # default: the cores that the process may use
    stream: object  # queues the work there; without one, a call returns when it is complete


class Keywords(Options, Running, total=False):
    pass


class PictureKeywords(Keywords, total=False):
    layout: Layout  # the order of the result's axes; default "hwc"
    over: bool  # draws over what `out` holds, not over the background


@dataclass(frozen=True, eq=False)
class Particles(Generic[Array]):
    """float32 arrays of one length, and `color`, which is uint8 of that length by 3."""

    x: Array
    y: Array
    radius: Array
    angle: Array
    velocity: Array
    opacity: Array
    color: Array


# The dtype of each array, and its shape after the first axis.
_PARTICLE = {name: ("float32", ()) for name in Particles.__annotations__} | {
    "color": ("uint8", (3,))
}
_TRIANGLE = {name: _PARTICLE[name] for name in ("opacity", "color")} | {
    "corners": ("float32", (3, 2))
}


def _named(
    arrays: Particles[Any] | Mapping[str, Any], columns: Mapping[str, Any]
) -> dict[str, Any]:
    named = vars(arrays) if isinstance(arrays, Particles) else arrays
    if not hasattr(named, "keys"):
        raise TypeError(f"a {type(arrays).__name__} is neither Particles nor a dict of arrays")
    for name in named.keys() - columns.keys():
        raise InvalidError(f"{name!r} is not one of the arrays {', '.join(columns)}")
    return {name: array for name, array in named.items() if array is not None}


def _inputs(arrays: Particles[Any] | Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arrays to draw, and the table of their shapes."""
    columns = _TRIANGLE if isinstance(arrays, Mapping) and "corners" in arrays else _PARTICLE
    named = _named(arrays, columns)
    return {name: as_input(name, named[name], columns[name][0]) for name in named}, columns


def _point_at(call: Call, columns: Mapping[str, Any], count: int | None = None) -> Any:
    """The trispawn_particles or trispawn_triangles of the call's arrays."""
    struct = _c.new(_c.Triangles if columns is _TRIANGLE else _c.Particles)
    for name, view in call.views.items():
        if name in columns:
            dtype, rest = columns[name]
            count = (*view.shape, 0)[0] if count is None else count
            view.require(dtype, (count, *rest))
            view.require_packed(1 if name == "color" else 0)
            if name == "color":
                struct.color_pitch = view.pitch(0, 3)
            setattr(struct, name, view.pointer)
            struct.count, struct.memory = count, view.memory
    return struct


def _picture(
    call: Call, keywords: dict[str, Any], out: Any, batch: tuple[int, ...], *, spawns: bool
) -> tuple[Any, Any, Requests]:
    """The result, its trispawn_frame, and the requests of the remaining keywords."""
    layout, over = keywords.pop("layout", "hwc"), keywords.pop("over", False)
    chw = choice("layout", layout, {"hwc": 0, "chw": 1})
    requests = Requests(keywords, spawns=spawns)
    if over and out is None:
        raise InvalidError("over needs out, the picture to draw over")
    if over:
        requests.draw.background = _c.BACKGROUND_FRAME
    size, channels = (requests.frame.height, requests.frame.width), requests.frame.channels
    if out is not None and call.views["out"].shape[-3 if chw else -1 :][:1] == (4,):
        channels = 4
    pixels = (channels, *size) if chw else (*size, channels)
    shape, dtype = (batch + size, "int32") if requests.ids else (batch + pixels, "uint8")
    result = call.make("out", shape, dtype) if out is None else out
    view = call.views["out"]
    view.require(dtype, shape)
    return result, ids_as_frame(view) if requests.ids else as_frame(view, layout), requests


def _render(batch: tuple[int, ...], out: Any, keywords: dict[str, Any]) -> Any:
    with calling(keywords, {}, {} if out is None else {"out": out}) as call:
        result, frame, requests = _picture(call, keywords, out, batch, spawns=True)
        if frame.count:
            call.context.call("render", requests.scene, requests.draw, frame)
    return result


@overload
def render(*, device: Host = "auto", **options: Unpack[PictureKeywords]) -> NDArray[Any]: ...
@overload
def render(*, out: Array, device: object = "auto", **options: Unpack[PictureKeywords]) -> Array: ...
@overload
def render(*, device: object, **options: Unpack[PictureKeywords]) -> Any: ...
def render(*, out: Any = None, device: object = "auto", **options: Any) -> Any:
    """One scene, as uint8 H x W x C; with `rule="ids"`, its id map as int32 H x W.

    The result is `out` if that is given, a DeviceArray if `device` is "cuda" or "cuda:N", and else
    a NumPy array."""
    return _render((), out, options | {"device": device})


@overload
def batch(
    scenes: int, *, device: Host = "auto", **options: Unpack[PictureKeywords]
) -> NDArray[Any]: ...
@overload
def batch(
    scenes: int, *, out: Array, device: object = "auto", **options: Unpack[PictureKeywords]
) -> Array: ...
@overload
def batch(scenes: int, *, device: object, **options: Unpack[PictureKeywords]) -> Any: ...
def batch(scenes: int, *, out: Any = None, device: object = "auto", **options: Any) -> Any:
    """Scenes `scene` to `scene + scenes - 1` along a new first axis, each as `render` gives it."""
    return _render((integer("scenes", scenes, 32),), out, options | {"device": device})


@overload
def spawn(
    *, device: Host = "auto", **options: Unpack[Keywords]
) -> Particles[NDArray[np.float32 | np.uint8]]: ...
@overload
def spawn(*, out: Array, device: object = "auto", **options: Unpack[Keywords]) -> Array: ...
@overload
def spawn(*, device: object, **options: Unpack[Keywords]) -> Particles[Any]: ...
def spawn(*, out: Any = None, device: object = "auto", **options: Any) -> Any:
    """The particles of a scene. `out` is Particles, or a dict of just the arrays to fill."""
    options["device"] = device
    with calling(options, {}, {} if out is None else _named(out, _PARTICLE)) as call:
        requests = Requests(options)
        count = requests.scene.count
        if out is None:
            shapes = _PARTICLE.items()
            out = Particles(
                *(call.make(name, (count, *rest), kind) for name, (kind, rest) in shapes)
            )
        if call.views:
            call.context.call("spawn", requests.scene, _point_at(call, _PARTICLE, count))
    return out


def draw(
    shapes: Particles[Any] | Mapping[str, Any],
    /,
    *,
    out: Any = None,
    device: object = "auto",
    **options: Unpack[PictureKeywords],
) -> Any:
    """Draws Particles, or a dict of some of their arrays, or a dict of triangles: `corners`
    (N x 3 x 2) and, if wanted, `color` and `opacity`. The result lies where those arrays do."""
    keywords: dict[str, Any] = {**options, "device": device}
    arrays, columns = _inputs(shapes)
    with calling(keywords, arrays, {} if out is None else {"out": out}) as call:
        struct = _point_at(call, columns)
        result, frame, requests = _picture(call, keywords, out, (), spawns=False)
        function = "draw_triangles" if columns is _TRIANGLE else "draw_particles"
        call.context.call(function, requests.draw, struct, frame)
    return result


def corners(
    particles: Particles[Any] | Mapping[str, Any],
    /,
    *,
    device: object = "auto",
    **options: Unpack[Keywords],
) -> Any:
    """The corners that drawing starts from, at `time` and `scale`, as float32 N x 3 x 2."""
    keywords: dict[str, Any] = {**options, "device": device}
    arrays, _ = _inputs(_named(particles, _PARTICLE))
    with calling(keywords, arrays, {}) as call:
        struct = _point_at(call, _PARTICLE)
        requests = Requests(keywords, spawns=False)
        result = call.make("result", (struct.count, 3, 2), "float32")
        call.context.call("corners", requests.draw, struct, call.views["result"].pointer)
    return result


def fill(
    array: Array,
    distribution: Distribution | None = None,
    /,
    *,
    seed: int = 0,
    offset: int = 0,
    generator: Literal["philox", "xorwow", "mtgp32", "minstd"] = "philox",
    device: object = "auto",
    **running: Unpack[Running],
) -> Array:
    """Fills `array` with random values, element i from word `offset + i` of the stream.

    float32, float16 and bfloat16 take a distribution: (0, 1), the default, or "normal:0,1".
    int32 takes a pair whose ends are both included, by default (0, 255). uint32 gets raw words."""
    keywords: dict[str, Any] = {**running, "device": device}
    desc = _c.new(_c.FillDesc, generator=choice("generator", generator, _c.GENERATORS))
    desc.seed, desc.offset = integer("seed", seed, 64), integer("offset", offset, 64)
    with calling(keywords, {}, {"array": array}) as call:
        for name in keywords:
            raise TypeError(f"fill() got an unexpected keyword argument {name!r}")
        view = call.views["array"]
        rows = as_rows(view)
        if distribution is not None:
            _set_distribution(call, desc, view.dtype, distribution)
        if math.prod(view.shape):
            call.context.call("fill", desc, rows)
    return array


def _set_distribution(call: Call, desc: Any, dtype: str, distribution: Any) -> None:
    if "float" in dtype:
        text = text_of("distribution", distribution)
        call.context.call("parse_distribution", text, desc.distribution)
    elif dtype == "uint32":
        raise InvalidError("a uint32 array gets raw words, and takes no distribution")
    elif isinstance(distribution, tuple | list) and len(distribution) == 2:
        desc.int_lo, desc.int_hi = (integer("an end", end, 64, signed=True) for end in distribution)
    else:
        raise InvalidError(f"an int32 array takes a pair of integers, not {distribution!r}")
