"""What the calls that make pictures share."""

import ctypes
from typing import Any, Literal, TypedDict

from . import _c
from ._call import Call, take_running
from ._errors import InvalidError, choice
from ._particles import MOTION, axes_of, by_layer, columns_of, inputs, point_at, with_setting
from ._recipe import Options
from ._requests import Requests
from ._views import as_frame, ids_as_frame

Layout = Literal["hwc", "chw"]


class Running(TypedDict, total=False):
    threads: int  # default: the cores that the process may use
    stream: object  # queues the work there; without one, a call returns when it is complete


class Keywords(Options, Running, total=False):
    pass


class PictureKeywords(Keywords, total=False):
    layout: Layout  # the order of the result's axes; default "hwc"
    over: bool  # draws over what `out` holds, not over the background


class Drawing:
    """The keywords of a call that makes pictures."""

    def __init__(
        self, keywords: dict[str, Any], out: Any, *, name: str = "out", **rows: bool
    ) -> None:
        self.running, self.writes = take_running(keywords), {} if out is None else {name: out}
        self.reads: dict[str, Any] = {}
        self._name = name
        self._layout, over = keywords.pop("layout", "hwc"), keywords.pop("over", False)
        self._chw = choice("layout", self._layout, {"hwc": 0, "chw": 1})
        self.requests, self._over = Requests(keywords, **rows), over
        self.is_ids = self.requests.draw.rule == _c.RULE_IDS
        if over and out is None:
            raise InvalidError("over needs out, the picture to draw over")

    @property
    def desc(self) -> Any:
        if self._over:
            self.requests.draw.background = _c.BACKGROUND_FRAME
        return self.requests.draw

    def place(self, call: Call) -> tuple[int, ...]:
        """Points the layers at the call's arrays, and gives their batch axis."""
        return ()

    def result(self, call: Call, batch: tuple[int, ...]) -> tuple[Any, Any]:
        """The array, and its trispawn_frame."""
        frame, ids, out = self.requests.frame, self.is_ids, self.writes.get(self._name)
        size, channels = (frame.height, frame.width), frame.channels
        if out is not None and call.views[self._name].shape[-3 if self._chw else -1 :][:1] == (4,):
            channels = 4
        pixels = (channels, *size) if self._chw else (*size, channels)
        shape, dtype = (batch + size, "int32") if ids else (batch + pixels, "uint8")
        result = call.make(self._name, shape, dtype) if out is None else out
        view = call.views[self._name]
        view.require(dtype, shape)
        return result, ids_as_frame(view) if ids else as_frame(view, self._layout)

    def draw(self, call: Call, frame: Any) -> None:
        if frame.count:
            call.context.call("draw_layers", self.desc, *self.requests.layers, frame)


class TableDrawing(Drawing):
    """The same for the caller's own shapes: one set of arrays, or a list of layers."""

    def __init__(
        self, shapes: Any, keywords: dict[str, Any], out: Any, animated: bool = False
    ) -> None:
        self._layers = by_layer(shapes)
        arrays: dict[str, Any] = {}
        for prefix, layer in self._layers.items():
            arrays |= inputs(layer, columns_of(layer), prefix)
        is_own = keywords.get("background") is None
        keywords = with_setting(shapes, keywords)
        self._backgrounds = []
        if is_own and isinstance(keywords.get("background"), list):
            self._backgrounds = keywords.pop("background")
            keywords["background"] = "transparent" if "transparent" in self._backgrounds else None
        at_birth = any(name.endswith(tuple(MOTION)) for name in arrays)
        super().__init__(keywords, out, table=True, at_birth=at_birth, animated=animated)
        self.requests.require_layers(len(self._layers))
        self.reads = arrays

    def place(self, call: Call) -> tuple[int, ...]:
        layers = self._layers
        axes = {prefix: axes_of(call, columns_of(one), prefix) for prefix, one in layers.items()}
        batches = {one[:-1] for one in axes.values()}
        if len(batches) > 1:
            raise InvalidError("the layers' arrays must all have the same batch axis, or none")
        for index, (prefix, layer) in enumerate(layers.items()):
            rows = point_at(call, columns_of(layer), axes[prefix], prefix)
            self.requests.use_rows(call, index, rows, axes[prefix])
        return batches.pop()

    def draw(self, call: Call, frame: Any) -> None:
        if self._backgrounds and not (self._over or self.is_ids):
            self._lay_backgrounds(call, frame)
        super().draw(call, frame)

    def _lay_backgrounds(self, call: Call, frame: Any) -> None:
        """Fills each picture of a fitted batch with its own colour, to be drawn over."""
        if len(self._backgrounds) != frame.count:
            raise InvalidError(
                f"there are {len(self._backgrounds)} backgrounds for {frame.count} pictures"
            )
        one, desc = _c.Frame.from_buffer_copy(frame), _c.new(_c.DrawDesc)
        one.count, nothing = 1, _c.new(_c.Particles, memory=frame.memory)
        layer = _c.new(_c.Layer, particles=ctypes.addressof(nothing))
        for color in self._backgrounds:
            clear = color == "transparent"
            desc.background = _c.BACKGROUND_TRANSPARENT if clear else _c.BACKGROUND_COLOR
            desc.background_color = 0 if clear else int.from_bytes(bytes(color), "big")
            call.context.call("draw_layers", desc, layer, 1, one)
            one.pixels += frame.frame_pitch
        self._over = True
