"""What the calls that make pictures share."""

from typing import Any, Literal, TypedDict

from . import _c
from ._call import Call, take_running
from ._errors import InvalidError, choice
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
        self, keywords: dict[str, Any], out: Any, *, spawns: bool = True, name: str = "out"
    ) -> None:
        self.running, self.writes = take_running(keywords), {} if out is None else {name: out}
        self._name = name
        self._layout, over = keywords.pop("layout", "hwc"), keywords.pop("over", False)
        self._chw = choice("layout", self._layout, {"hwc": 0, "chw": 1})
        self.requests = Requests(keywords, spawns=spawns)
        if over and out is None:
            raise InvalidError("over needs out, the picture to draw over")
        if over:
            self.requests.draw.background = _c.BACKGROUND_FRAME

    def result(self, call: Call, batch: tuple[int, ...]) -> tuple[Any, Any]:
        """The array, and its trispawn_frame."""
        frame, ids, out = self.requests.frame, self.requests.ids, self.writes.get(self._name)
        size, channels = (frame.height, frame.width), frame.channels
        if out is not None and call.views[self._name].shape[-3 if self._chw else -1 :][:1] == (4,):
            channels = 4
        pixels = (channels, *size) if self._chw else (*size, channels)
        shape, dtype = (batch + size, "int32") if ids else (batch + pixels, "uint8")
        result = call.make(self._name, shape, dtype) if out is None else out
        view = call.views[self._name]
        view.require(dtype, shape)
        return result, ids_as_frame(view) if ids else as_frame(view, self._layout)

    def draw(self, call: Call, structs: list[Any], frame: Any) -> None:
        layers = self.requests.layers(structs)
        call.context.call("draw_layers", self.requests.draw, layers, len(layers), frame)
