"""Particles and triangles as arrays. The library's table of attributes says which there are."""

from __future__ import annotations

import ctypes
import functools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, make_dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _c
from ._call import Call
from ._errors import InvalidError
from ._pictures import on_host
from ._views import View, as_input

Array = TypeVar("Array")


@dataclass(frozen=True, eq=False)
class Particles(Generic[Array]):
    """float32 arrays of one length, and `color`, which is uint8 of that length by 3. A scene that
    needs more arrays, such as `vx` and `life`, gives a subclass that has them too."""

    x: Array
    y: Array
    radius: Array
    angle: Array
    velocity: Array
    opacity: Array
    color: Array

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Array: ...


@dataclass(frozen=True, eq=False)
class Fitted(Particles[Array]):
    """Particles with the frame and the seed of their fit, which calls take as their defaults. They
    have no `velocity`, so the option `spin` can give them one."""

    size: tuple[int, int]  # (width, height)
    background: Any  # (red, green, blue) or "transparent"; for a batch, a list of those
    seed: int

    def split(self) -> list[Fitted[Any]]:
        """The fit of each picture of a batch, on the host."""
        if not isinstance(self.background, list):
            raise InvalidError("only the fit of a batch can be split")
        arrays = {name: on_host(name, array, {}) for name, array in named(self, PARTICLE).items()}
        return [
            particles_of(
                {name: array[index] for name, array in arrays.items()}
                | setting_of(self)
                | {"background": background}
            )
            for index, background in enumerate(self.background)
        ]


Shapes = Particles[Any] | Mapping[str, Any]
Columns = Mapping[str, tuple[str, tuple[int, ...]]]  # a dtype, and the shape after the first axis

_BASIC = tuple(Particles.__annotations__)
_SETTING = tuple(Fitted.__annotations__)
_ATTRIBUTES = {row.name.decode(): row for row in _c.rows(_c.library.trispawn_attribute_at)}
MOTION = {name for name, row in _ATTRIBUTES.items() if not row.drawn}  # which moving uses up
PARTICLE: Columns = {
    name: ("uint8", (3,)) if name == "color" else ("float32", ())
    for name in (*_BASIC, *_ATTRIBUTES)
}
TRIANGLE: Columns = {name: PARTICLE[name] for name in ("opacity", "color")} | {
    "corners": ("float32", (3, 2))
}


@functools.cache
def _class_with(base: Any, later: tuple[str, ...]) -> Any:
    if not later:
        return base
    # Pickling cannot find such a class by its name.
    namespace = {"__reduce__": lambda self: (particles_of, (vars(self),))}
    return make_dataclass(
        base.__name__, later, bases=(base,), namespace=namespace, frozen=True, eq=False
    )


def particles_of(fields: Mapping[str, Any]) -> Any:
    later = tuple(name for name in fields if name not in _BASIC + _SETTING)
    return _class_with(Fitted if "size" in fields else Particles, later)(
        **{"velocity": None, **fields}
    )


def setting_of(shapes: Any) -> dict[str, Any]:
    """The size, background and seed of a fit, or of layers that have one at the bottom."""
    bottom = next(iter(by_layer(shapes).values()), None)
    return {name: getattr(bottom, name) for name in _SETTING if isinstance(bottom, Fitted)}


def with_setting(shapes: Any, keywords: Mapping[str, Any]) -> dict[str, Any]:
    return setting_of(shapes) | {name: one for name, one in keywords.items() if one is not None}


def are_shapes(value: Any) -> bool:
    """Whether it is Particles, a dict of arrays, or a list of those."""
    first = next(iter(by_layer(value).values()), None)
    return isinstance(first, Particles | Mapping)


def arrays_needed(scene: Any) -> set[str]:
    """The names of a scene's arrays."""
    return {*_BASIC} | {
        name
        for name, row in _ATTRIBUTES.items()
        if _c.library.trispawn_scene_has(ctypes.byref(scene), ctypes.byref(row))
    }


def make_arrays(
    call: Call, names: Iterable[str], axes: tuple[int, ...], prefix: str
) -> dict[str, Any]:
    return {
        name: call.make(prefix + name, (*axes, *rest), dtype)
        for name, (dtype, rest) in PARTICLE.items()
        if name in names
    }


def columns_of(shapes: Shapes) -> Columns:
    return TRIANGLE if isinstance(shapes, Mapping) and "corners" in shapes else PARTICLE


def named(shapes: Shapes, columns: Columns, prefix: str = "") -> dict[str, Any]:
    """The arrays by name. A prefix keeps apart those of several sets in one call."""
    arrays = vars(shapes) if isinstance(shapes, Particles) else shapes
    if not hasattr(arrays, "keys"):
        raise TypeError(f"a {type(shapes).__name__} is neither Particles nor a dict of arrays")
    if isinstance(shapes, Fitted):
        arrays = {name: array for name, array in arrays.items() if name not in _SETTING}
    for name in arrays.keys() - columns.keys():
        raise InvalidError(f"{name!r} is not one of the arrays {', '.join(columns)}")
    return {prefix + name: array for name, array in arrays.items() if array is not None}


def inputs(shapes: Shapes, columns: Columns, prefix: str = "") -> dict[str, Any]:
    """The same, with host data converted to the dtype that the library reads."""
    return {
        prefix + name: as_input(prefix + name, array, columns[name][0])
        for name, array in named(shapes, columns).items()
    }


def by_layer(shapes: Any) -> dict[str, Any]:
    """One set of arrays, or a list with a set for each layer, by the prefix of their names."""
    if isinstance(shapes, list | tuple):
        return {f"layer {index}'s ": one for index, one in enumerate(shapes)}
    return {"": shapes}


def axes_of(call: Call, columns: Columns, prefix: str = "") -> tuple[int, ...]:
    """(count,), or (scenes, count), as most of the call's arrays have it. So one of another shape
    is the one that gets the blame."""
    found = [
        view.shape[:2] if len(view.shape) == len(rest) + 2 else (*view.shape, 0)[:1]
        for name, (_, rest) in columns.items()
        if (view := call.views.get(prefix + name))
    ]
    return max(found, key=found.count, default=(0,))


def point_at(call: Call, columns: Columns, axes: tuple[int, ...], prefix: str = "") -> Any:
    """The trispawn_particles or trispawn_triangles of the call's arrays."""
    struct = _c.new(_c.Triangles if columns is TRIANGLE else _c.Particles)
    for name, (dtype, rest) in columns.items():
        if view := call.views.get(prefix + name):
            sides = view.shape[-2] if len(view.shape) == len(axes) + 2 else 3
            view.require(dtype, (*axes, sides, 2) if name == "corners" else (*axes, *rest))
            if name == "color":
                struct.color_pitch = _color_pitch(view)
            else:
                view.require_packed()
            if name == "corners":
                if not 3 <= sides <= _c.MAX_CORNERS:
                    raise InvalidError(
                        f"{view.name} has {sides} to a polygon, but must have 3 to {_c.MAX_CORNERS}"
                    )
                struct.sides = sides
            setattr(struct, name, view.pointer)
            struct.count, struct.memory = math.prod(axes), view.memory
    return struct


def _color_pitch(view: View) -> int:
    """One pitch must lead through a whole batch."""
    last = len(view.shape) - 1
    view.require_packed(last)
    if last == 1 or view.shape[1] == 1:
        return view.pitch(0, 3)
    pitch = view.pitch(1, 3)
    if view.pitch(0, pitch * view.shape[1]) != pitch * view.shape[1]:
        raise view.bad_strides()
    return pitch
