"""Spawning, moving, drawing and filling."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, cast, overload

import numpy as np
from numpy.typing import NDArray

from . import _c
from ._call import Call, calling, take_running
from ._drawing import Drawing, Keywords, PictureKeywords, Running, TableDrawing
from ._errors import InvalidError, choice, integer, refuse_keywords
from ._particles import (
    MOTION,
    PARTICLE,
    Array,
    Particles,
    Shapes,
    are_shapes,
    arrays_needed,
    axes_of,
    by_layer,
    inputs,
    make_arrays,
    named,
    particles_of,
    point_at,
    setting_of,
    with_setting,
)
from ._recipe import Distribution, text_of
from ._requests import Requests
from ._views import as_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

VERTEX = np.dtype(_c.Vertex)

Host = Literal["auto", "cpu"]


def _render(batch: tuple[int, ...], out: Any, keywords: dict[str, Any]) -> Any:
    drawing = Drawing(keywords, out, one_scene=not batch)
    with calling(drawing.running, {}, drawing.writes) as call:
        result, frame = drawing.result(call, batch)
        drawing.draw(call, frame)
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


def animate(
    shapes: Shapes | Sequence[Shapes] | int | None = None,
    /,
    frames: int | None = None,
    *,
    step: float = 1,
    out: Any = None,
    device: object = "auto",
    **options: Unpack[PictureKeywords],
) -> Any:
    """Frame k, along a new first axis, shows the time `time + k * step`: of the scene, or of
    `shapes` as `draw` takes them. `frames`, which comes first if there are no shapes, defaults to
    the loop, or else to the last death."""
    keywords = {**options, "device": device}
    drawing: Drawing
    if shapes is None or (frames is None and not are_shapes(shapes)):
        frames = frames if shapes is None else cast(int, shapes)
        drawing = Drawing(keywords, out, one_scene=True)
    else:
        drawing = TableDrawing(shapes, keywords, out, animated=True)
    requests = drawing.requests
    if not 0 < step < math.inf:
        raise InvalidError(f"step is {step}, but must be above 0")
    if frames is None and not requests.duration > 0:
        raise InvalidError("frames is needed, since the scene has no loop and no last death")
    count = integer("frames", math.ceil(requests.duration / step) if frames is None else frames, 32)
    with calling(drawing.running, drawing.reads, drawing.writes) as call:
        if drawing.place(call):
            raise InvalidError("animate() takes the arrays of one picture, with no batch axis")
        result, frame = drawing.result(call, (count,))
        frame.count = 1
        for index in range(count):
            requests.aim(index * step)
            drawing.draw(call, frame)
            frame.pixels += frame.frame_pitch
    return result


@overload
def spawn(
    *,
    scenes: int | None = None,
    at: float | None = None,
    device: Host = "auto",
    **options: Unpack[Keywords],
) -> Particles[NDArray[np.float32 | np.uint8]]: ...
@overload
def spawn(
    *,
    out: Array,
    scenes: int | None = None,
    at: float | None = None,
    device: object = "auto",
    **options: Unpack[Keywords],
) -> Array: ...
@overload
def spawn(
    *,
    scenes: int | None = None,
    at: float | None = None,
    device: object,
    **options: Unpack[Keywords],
) -> Particles[Any]: ...
def spawn(
    *,
    out: Any = None,
    scenes: int | None = None,
    at: float | None = None,
    device: object = "auto",
    **options: Any,
) -> Any:
    """The particles of a scene at birth, or as they are at the time `at`. `out` is Particles, or a
    dict of just the arrays to fill. With several layers, it and the result are lists of those.
    With `scenes`, each array has a new first axis, as in `batch`."""
    batch = () if scenes is None else (integer("scenes", scenes, 32),)
    running = take_running(options) | {"device": device}
    requests = Requests(options if at is None else options | {"time": at})
    layers = len(requests.scenes)
    targets = by_layer([None] * layers if out is None and layers > 1 else out)
    if len(targets) != layers:
        raise InvalidError(f"out must be a list of {layers}: a set of arrays for each layer")
    writes: dict[str, Any] = {}
    for prefix, target in targets.items():
        writes |= {} if out is None else named(target, PARTICLE, prefix)
    made = []
    with calling(running, {}, writes) as call:
        for prefix, scene in zip(targets, requests.scenes, strict=True):
            axes = (*batch, scene.count)
            if out is None:
                names = arrays_needed(scene) - (set() if at is None else MOTION)
                arrays = make_arrays(call, names, axes, prefix)
                made.append(particles_of(arrays))
            _spawn_layer(call, scene, axes, prefix, None if at is None else requests.draw.time)
    return out if out is not None else made if len(made) > 1 else made[0]


def _spawn_layer(
    call: Call, scene: Any, axes: tuple[int, ...], prefix: str, time: float | None
) -> None:
    wanted = {name for name in PARTICLE if prefix + name in call.views}
    if not wanted:
        return
    target = point_at(call, PARTICLE, axes, prefix)
    scenes = math.prod(axes[:-1])
    if not scenes:
        return
    if time is None:
        call.context.call("spawn_batch", scene, scenes, target)
        return
    make_arrays(call, arrays_needed(scene) - wanted, axes, prefix)  # moving reads them all
    born = point_at(call, PARTICLE, axes, prefix)
    call.context.call("spawn_batch", scene, scenes, born)
    call.context.call("move", scene, time, born, target)


def move(
    particles: Shapes | Sequence[Shapes],
    time: float,
    /,
    *,
    out: Any = None,
    device: object = "auto",
    **options: Unpack[Keywords],
) -> Any:
    """Particles at birth, as they are at `time`: Particles, a dict, or a list of those for layers.
    The options give the forces, curves and loop, and what the arrays lack, such as a speed. `out`
    may be `particles` itself."""
    keywords = with_setting(particles, {**options, "time": time, "device": device})
    keywords.pop("background", None)  # which is a list for a batch
    running, sources = take_running(keywords), by_layer(particles)
    targets = {} if out is None else by_layer(out)
    if out is not None and targets.keys() != sources.keys():
        raise InvalidError("out must have a set of arrays for each set of particles")
    reads: dict[str, Any] = {}
    writes: dict[str, Any] = {}
    for prefix, source in sources.items():
        reads |= inputs(source, PARTICLE, prefix)
        writes |= named(targets[prefix], PARTICLE, "out " + prefix) if targets else {}
    requests = Requests(keywords, table=True, at_birth=True)
    requests.require_layers(len(sources))
    made = []
    with calling(running, reads, writes) as call:
        for index, (prefix, source) in enumerate(sources.items()):
            scene, axes = requests.scenes[index], axes_of(call, PARTICLE, prefix)
            born = requests.use_rows(call, index, point_at(call, PARTICLE, axes, prefix), axes)
            if out is None:
                names = {name for name in PARTICLE if getattr(born, name)} - MOTION
                names |= {"angle", "opacity", *(["stretch"] if scene.streak else [])}
                names |= {"color"} if scene.coloring.along == _c.ALONG_AGE else set()
                arrays = make_arrays(call, names, axes, "out " + prefix)
                is_dict = not isinstance(source, Particles)
                made.append(arrays if is_dict else particles_of(arrays | setting_of(source)))
            target = point_at(call, PARTICLE, axes, "out " + prefix)
            call.context.call("move", scene, requests.draw.time, born, target)
    return out if out is not None else made[0] if "" in sources else made


def draw(
    shapes: Shapes | Sequence[Shapes],
    /,
    *,
    out: Any = None,
    device: object = "auto",
    **options: Unpack[PictureKeywords],
) -> Any:
    """Draws Particles, or a dict of some of their arrays, or a dict of polygons: `corners`
    (N x K x 2) and, if wanted, `color` and `opacity`. A list of those is layers, from the bottom
    up. Arrays with one more axis in front give a batch. Options that are set give what the arrays
    lack, and a `time` moves them from their birth. A fit brings its size and background. The result
    lies where the arrays do."""
    drawing = TableDrawing(shapes, {**options, "device": device}, out)
    with calling(drawing.running, drawing.reads, drawing.writes) as call:
        result, frame = drawing.result(call, drawing.place(call))
        drawing.draw(call, frame)
    return result


def _corners(
    function: str, particles: Shapes, out: Any, keywords: dict[str, Any], dtype: str, last: int
) -> Any:
    keywords = with_setting(particles, keywords)
    keywords.pop("background", None)
    running = take_running(keywords)
    requests = Requests(keywords, table=True)
    requests.require_layers(1)
    with calling(running, inputs(particles, PARTICLE), {} if out is None else {"out": out}) as call:
        axes = axes_of(call, PARTICLE)
        struct = requests.use_rows(call, 0, point_at(call, PARTICLE, axes), axes)
        shape = (*axes, 3, last)
        result = call.make("out", shape, dtype) if out is None else out
        call.views["out"].require(dtype, shape)
        call.views["out"].require_packed()
        call.context.call(function, requests.draw, struct, call.views["out"].pointer)
    return result


def corners(
    particles: Shapes, /, *, out: Any = None, device: object = "auto", **options: Unpack[Keywords]
) -> Any:
    """The corners that drawing starts from, at `time` and `scale`, as float32 N x 3 x 2."""
    return _corners("corners", particles, out, {**options, "device": device}, "float32", 2)


def vertices(
    particles: Shapes, /, *, out: Any = None, device: object = "auto", **options: Unpack[Keywords]
) -> Any:
    """The same corners with their colours, for OpenGL or SDL, as uint8 N x 3 x 12: two float32,
    then red, green, blue and alpha. On the host, `.view(trispawn.VERTEX)` names those."""
    keywords = {**options, "device": device}
    return _corners("vertices", particles, out, keywords, "uint8", ctypes.sizeof(_c.Vertex))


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
        known = ["seed", "offset", "generator", "device", *Running.__annotations__]
        refuse_keywords(keywords, known)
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
