"""From keywords to the C requests of each layer."""

import ctypes
from collections.abc import Mapping
from typing import Any

from . import _c, _cuda
from ._call import Call
from ._context import context_for
from ._errors import InvalidError
from ._recipe import Recipe


class Requests:
    """A trispawn_requests, and the recipe that it points into. With `table`, the caller gives the
    rows, and only the options that were set give what those lack. They stand unless there is a time
    or they are `animated`; if they are known to be `at_birth`, even a time of 0 moves them.
    `one_scene` allows a recipe that carries fitted shapes."""

    def __init__(
        self,
        options: Mapping[str, Any],
        *,
        table: bool = False,
        at_birth: bool = False,
        animated: bool = False,
        one_scene: bool = False,
    ) -> None:
        self._recipe, self._all = Recipe(**options), _c.Requests()
        self.draw, self.frame = self._all.draw, self._all.frame
        if table:
            time = options.get("time")
            self._recipe._set({"csv": "-", "time": time if at_birth or animated else None})
            if time is None and self._recipe["time"] in ("0", "none"):
                self._recipe._set({"time": 0 if animated else "none"})
        self._resolve(0, self._all)
        if not table and self._recipe["csv"] != "none":
            if not self._all.layers[0].particles:
                raise InvalidError(
                    "the recipe spawns nothing: "
                    f"'trispawn draw' made it from '{self._recipe['csv']}'"
                )
            if not one_scene:
                raise InvalidError(
                    "the recipe spawns nothing: it carries fitted shapes, "
                    "for render(), animate() or save()"
                )
        self.scenes = self._all.scenes[: self._all.layer_count]
        self.duration: float = self._all.duration
        self.moves = bool(self._all.layers[0].scene)

    def _resolve(self, offset: float, into: Any) -> None:
        stages, size = _c.STAGE_SPAWN | _c.STAGE_DRAW, ctypes.sizeof(into)
        context_for().call("recipe_requests", self._recipe._handle, stages, offset, into, size)

    def aim(self, offset: float) -> None:
        """At this many frames after the recipe's time. The layers keep their rows."""
        later = _c.Requests()
        self._resolve(offset, later)
        self.draw.time = later.draw.time
        for index in range(self._all.layer_count):
            self._all.looks[index].time = later.looks[index % later.layer_count].time

    @property
    def layers(self) -> tuple[Any, int]:
        """As two arguments of a call."""
        return self._all.layers, self._all.layer_count

    def require_layers(self, count: int) -> None:
        """Options without layers serve any number of them."""
        own = self._all
        if len(self.scenes) not in (1, count):
            raise InvalidError(
                f"the options have {len(self.scenes)} layers, so they need a list of "
                f"{len(self.scenes)} sets of arrays, not {count}"
            )
        if not 1 <= count <= _c.MAX_LAYERS:
            raise InvalidError(f"there are {count} layers, but must be 1 to {_c.MAX_LAYERS}")
        for index in range(own.layer_count, count):
            own.scenes[index], own.looks[index] = own.scenes[0], own.looks[0]
        self._shares_options = own.layer_count < count
        own.layer_count, self.scenes = count, own.scenes[:count]

    def use_rows(self, call: Call, index: int, rows: Any, axes: tuple[int, ...]) -> Any:
        """Makes particles or triangles layer `index`, and gives them completed."""
        scene, look, buffer = self.scenes[index], self._all.looks[index], ctypes.c_void_p()
        triangles = rows if isinstance(rows, _c.Triangles) else None
        particles = (
            _c.new(_c.Particles, count=rows.count, memory=rows.memory) if triangles else rows
        )
        if self._shares_options and index + 1 < len(self.scenes):
            self.scenes[index + 1].first = scene.first + axes[-1]
        pictures = max(axes[0], 1) if len(axes) > 1 else 1
        call.context.call(
            "complete_table",
            scene,
            pictures,
            self.moves,
            particles,
            triangles,
            ctypes.byref(buffer),
        )
        if buffer:
            _cuda.free_with(
                particles, call.context.place, _c.library.trispawn_buffer_destroy, buffer
            )
        is_mesh = not triangles and rows.u0 and not rows.sides
        if is_mesh and look.blend == _c.BLEND_OVER and look.rule < _c.RULE_CIMG:
            look.blend = _c.BLEND_MESH
        layer = _c.new(_c.Layer, look=ctypes.addressof(look))
        if triangles and triangles.corners:
            layer.triangles = ctypes.addressof(triangles)
        else:
            layer.particles = ctypes.addressof(particles)
            layer.scene = ctypes.addressof(scene) if self.moves else None
        self._all.layers[index] = layer
        call.kept += [particles, triangles]
        return particles
