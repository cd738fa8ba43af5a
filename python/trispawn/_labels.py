"""Pictures with what shows in them, as arrays."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _c
from ._call import Call, calling
from ._context import context_for
from ._drawing import Drawing, PictureKeywords, Running
from ._errors import InvalidError, integer, refuse_keywords
from ._recipe import Options
from ._requests import Requests
from ._views import as_input, ids_as_frame

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Annotated(NamedTuple):
    """N scenes of `count` shapes. Shape i has the id i + 1. All but the pictures are int32.
    Wrapped scenes have four times the rows and ids: one for each piece that the edges may cut."""

    pictures: Any  # as `batch` gives them
    ids: Any  # N x H x W
    boxes: Any  # N x count x 4: x0, y0, x1, y1 round its visible pixels; zeros if it has none
    areas: Any  # N x count: its visible pixels
    categories: Any  # N x count: 1 + its place in categories(); 0 past the scene's own count


def _table(call: Call, name: str, shape: tuple[int, ...], given: Mapping[str, Any]) -> Any:
    array = given[name] if name in given else call.make(name, shape, "int32")
    call.views[name].require("int32", shape)
    call.views[name].require_packed()
    return array


def _shape_count(count: int) -> int:
    if count > _c.MAX_IDS:
        raise InvalidError(f"count is {count}, but an id map numbers at most {_c.MAX_IDS} shapes")
    return count


def _find_boxes(call: Call, frame: Any, count: int) -> None:
    if frame.count:
        areas, boxes = call.views["areas"], call.views["boxes"]
        call.context.call("label", frame, count, areas.pointer, boxes.pointer)


def _given(out: Any) -> dict[str, Any]:
    arrays = out._asdict() if isinstance(out, Annotated) else {} if out is None else out
    if not isinstance(arrays, Mapping):
        raise TypeError(f"out is a {type(out).__name__}, but must be Annotated or a dict of arrays")
    for name in arrays.keys() - Annotated._fields:
        raise InvalidError(f"{name!r} is not one of the arrays {', '.join(Annotated._fields)}")
    return {name: array for name, array in arrays.items() if array is not None}


def annotate(
    scenes: int,
    *,
    out: Annotated | Mapping[str, Any] | None = None,
    device: object = "auto",
    **options: Unpack[PictureKeywords],
) -> Annotated:
    """The pictures of `batch`, with their id maps, boxes, areas and categories. `out` is an earlier
    result, or a dict of some of its arrays; the others are made where those lie."""
    scenes, given = integer("scenes", scenes, 32), _given(out)
    drawing = Drawing({**options, "device": device}, given.get("pictures"), name="pictures")
    requests = drawing.requests
    if drawing.is_ids:
        raise InvalidError("rule is 'ids', but annotate() gives id maps beside the pictures")
    pieces = _c.WRAP_PIECES if requests.draw.wrap else 1
    count = _shape_count(pieces * sum(scene.count for scene in requests.scenes))
    size = requests.frame.height, requests.frame.width
    with calling(drawing.running, {}, given) as call:
        pictures, frame = drawing.result(call, (scenes,))
        result = Annotated(
            pictures,
            _table(call, "ids", (scenes, *size), given),
            _table(call, "boxes", (scenes, count, 4), given),
            _table(call, "areas", (scenes, count), given),
            _table(call, "categories", (scenes, count), given),
        )
        if scenes:
            ids, view = ids_as_frame(call.views["ids"]), call.views["categories"]
            frames = frame, ids, ids if pieces > 1 else None
            call.context.call("annotate", drawing.desc, *requests.layers, *frames)
            _find_boxes(call, ids, count)
            call.context.call(
                "categories", *requests.layers, scenes, pieces, view.memory, view.pointer
            )
    return result


def label(
    ids: Any,
    count: int,
    /,
    *,
    out: tuple[Any, Any] | None = None,
    device: object = "auto",
    **running: Unpack[Running],
) -> tuple[Any, Any]:
    """The boxes and areas of shapes 0 to count - 1 in an int32 id map, or in a batch of them."""
    count = _shape_count(integer("count", count, 32))
    keywords: dict[str, Any] = {**running, "device": device}
    given = {} if out is None else dict(zip(("boxes", "areas"), out, strict=True))
    with calling(keywords, {"ids": as_input("ids", ids, "int32")}, given) as call:
        refuse_keywords(keywords, ["out", "device", *Running.__annotations__])
        view = call.views["ids"]
        if view.dtype != "int32" or len(view.shape) not in (2, 3):
            raise InvalidError(
                f"ids is {view.dtype} of shape {view.shape}, but must be int32 H x W or N x H x W"
            )
        shape = (*view.shape[:-2], count)
        result = _table(call, "boxes", (*shape, 4), given), _table(call, "areas", shape, given)
        _find_boxes(call, ids_as_frame(view), count)
    return result


def categories(**options: Unpack[Options]) -> list[str]:
    """The names of the categories from 1 up: shapes and sprites, in the order of the layers."""
    requests = Requests(options)
    names: list[bytes] = []

    def receive(_user: object, name: bytes) -> int:
        names.append(name)
        return 0

    context_for().call("list_categories", *requests.layers, _c.ReceiveName(receive), None)
    return [os.fsdecode(name) for name in names]
