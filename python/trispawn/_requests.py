"""From keywords to the C requests of each layer."""

import ctypes
import math
import os
import warnings
from collections.abc import Mapping
from typing import Any

from . import _c
from ._context import context_for
from ._errors import InvalidError
from ._pictures import Picture, is_picture
from ._recipe import Recipe, layers_of, rows_by_keyword

# A recipe holds no array. These keep an array's place in it, and so meet the option's rivals.
_STAND_INS = {
    "background": "#000000",
    "emit": "line:0,0,1,1",
    "color": "palette:#000,#fff",
    "fill": "soft",
}


def _with_pictures(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: Picture(name, value) if name in _STAND_INS and is_picture(value) else value
        for name, value in options.items()
        if value is not None
    }


def _with_stand_ins(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _STAND_INS[name] if isinstance(value, Picture) else value
        for name, value in options.items()
    }


class Requests:
    """The C requests of some keywords, and the recipe and pictures that they point into."""

    def __init__(self, options: Mapping[str, Any], *, spawns: bool = True) -> None:
        self._common = _with_pictures(options)
        layers = layers_of(self._common.pop("layers", {}))
        self._own = {name: _with_pictures(own) for name, own in layers.items()}
        self.ids = (
            options.get("rule") == "ids"
        )  # kept out of the recipe, whose version it would raise
        texts = _with_stand_ins(self._common) | ({"rule": None} if self.ids else {})
        texts["layers"] = {name: _with_stand_ins(own) for name, own in self._own.items()}
        self._recipe = Recipe(**texts)

        call, handle = context_for().call, self._recipe._handle
        count = _c.library.trispawn_recipe_layer_count(handle)
        spawns |= any("fill" in own for own in self._own.values())  # only a scene names its layer
        self.scenes: list[Any] = [_c.new(_c.SpawnDesc) if spawns else None for _ in range(count)]
        self.looks = [_c.new(_c.DrawDesc) for _ in range(count)]
        for index, (scene, look) in enumerate(zip(self.scenes, self.looks, strict=True)):
            call("recipe_resolve_layer", handle, index, scene, look)
            self._give_pictures(scene, look)
        self.draw, self.frame = _c.new(_c.DrawDesc), _c.new(_c.Frame)
        call("recipe_resolve", handle, None, self.draw, self.frame)
        self._give_background()
        if self.ids:
            self.draw.rule = _c.RULE_IDS
        self.ids = self.draw.rule == _c.RULE_IDS

    def _give_pictures(self, scene: Any, look: Any) -> None:
        options, path = dict(self._common), os.fsdecode(getattr(scene, "layer", None) or b"") + "/"
        for name, own in self._own.items():
            if name == "all" or path.startswith(name + "/"):
                options |= own
        if isinstance(options.get("fill"), Picture) and look.fill:
            look.fill, look.fill_picture = _c.FILL_IMAGE, options["fill"].handle
        if scene is None:
            return
        for name, field, kind in (
            ("emit", scene.emitter, _c.EMITTER_IMAGE),
            ("color", scene.coloring, _c.COLORING_IMAGE),
        ):
            if isinstance(options.get(name), Picture) and field.kind:  # else a rival replaced it
                field.kind, field.picture = kind, options[name].handle

    def _give_background(self) -> None:
        given = (
            one for one in (*reversed(self._own.values()), self._common) if "background" in one
        )
        picture = next(given, {}).get("background")
        if isinstance(picture, Picture):
            self.draw.background = _c.BACKGROUND_PICTURE
            self.draw.background_picture = picture.handle
            self.frame.channels = 3 if picture.is_opaque() else 4

    def time(self) -> float:
        """For trispawn_move. Whole loops are taken off first, so the fraction keeps its digits."""
        loop, epoch = self.scenes[0].loop, self.draw.epoch
        return float((math.fmod(epoch, loop) if loop else epoch) + self.draw.time)

    def require_layers(self, count: int) -> None:
        if len(self.looks) not in (1, count):
            raise InvalidError(
                f"the options have {len(self.looks)} layers, so they need a list of "
                f"{len(self.looks)} sets of arrays, not {count}"
            )

    def layers(self, structs: list[Any]) -> Any:
        """The trispawn_layer array of scenes, particles or triangles, which must outlive it."""
        self.require_layers(len(structs))
        layers = (_c.Layer * len(structs))()
        for index, struct in enumerate(structs):
            field = "scene" if isinstance(struct, _c.SpawnDesc) else type(struct).__name__
            look = self.looks[index % len(self.looks)]
            addresses = {field: ctypes.addressof(struct), "look": ctypes.addressof(look)}
            layers[index] = _c.new(_c.Layer, **addresses)
        return layers


def warn_of_spawning(function: str, options: Mapping[str, Any], draw: Any = None) -> None:
    """For a call that is given its particles."""
    rows = rows_by_keyword()
    picks = draw is not None and draw.background >= _c.BACKGROUND_PALETTE
    idle = [
        name
        for name, value in options.items()
        if value is not None
        and name in rows
        and not rows[name].stages & _c.STAGE_DRAW
        and not (picks and name in ("seed", "scene"))
    ]
    if idle:
        message = f"{function}() ignores {', '.join(idle)}: its arrays hold the particles"
        warnings.warn(message, stacklevel=3)
