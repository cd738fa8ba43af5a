"""What surrounds each call into the library: its device, its stream and its arrays."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np

from . import _c, _cuda
from ._context import Context, context_for, gpu_count
from ._device_array import DeviceArray
from ._errors import InvalidError, OutOfMemoryError, integer
from ._views import View, view_of

# These frameworks' arrays never change, but their DLPack capsules do not say so.
_IMMUTABLE = ("jax", "jaxlib", "tensorflow")
RUNNING = ("device", "stream", "threads")


class Call:
    def __init__(self, context: Context, views: dict[str, View], stream: int) -> None:
        self.context, self.views, self._stream = context, views, stream
        self.made: list[Any] = []
        self.kept: list[Any] = []  # structs that others point at
        self.on_gpu = any(view.on_gpu for view in views.values())

    def make(self, name: str, shape: tuple[int, ...], dtype: str) -> Any:
        """A new result: where the call's arrays are, or with none, where its device is."""
        size = np.dtype(dtype).itemsize * math.prod(shape)
        if size >> 62:
            raise OutOfMemoryError(f"{name} would take {size} bytes")
        if not self.views:
            self.on_gpu = self.context.place is not None
        array = DeviceArray(self.context, shape, dtype) if self.on_gpu else np.empty(shape, dtype)
        self.views[name] = view_of(name, array, self._stream)
        self.made.append(array)
        return array


def _choose(device: object, views: Mapping[str, View]) -> tuple[int, _cuda.Place | None]:
    match = re.fullmatch(r"auto|cpu|cuda(?::(\d{1,9}))?", str(device))
    if not match:
        raise InvalidError(f"device is {device!r}, but must be auto, cpu, cuda or cuda:N")
    index = int(match[1]) if match[1] else None
    on_gpu = [view for view in views.values() if view.on_gpu]
    on_host = [view for view in views.values() if not view.on_gpu]
    if on_gpu and on_host:
        raise InvalidError(f"{on_gpu[0].name} is on the GPU, but {on_host[0].name} is on the host")
    if not on_gpu and not match[0].startswith("cuda"):
        return _c.DEVICE_CPU if match[0] == "cpu" else _c.DEVICE_AUTO, None
    if match[0] == "cpu":
        raise InvalidError(f"{on_gpu[0].name} is on the GPU, but device is 'cpu'")
    if gpu_count() <= (index or 0):
        context_for().call("describe_gpu", index, _c.new(_c.GpuInfo))  # which says so
    first = next((view for view in on_gpu if view.pointer), None)
    if first is None:
        return _c.DEVICE_CUDA, _cuda.place_of_device(index)
    place = _cuda.place_of_pointer(first.name, first.pointer)
    if index not in (None, place.device):
        raise InvalidError(f"{first.name} is on cuda:{place.device}, but device is '{device}'")
    return _c.DEVICE_CUDA, place


def take_running(keywords: dict[str, Any]) -> dict[str, Any]:
    """Takes out those keywords that say where a call runs."""
    return {name: keywords.pop(name) for name in RUNNING if name in keywords}


@contextmanager
def calling(
    keywords: dict[str, Any], reads: Mapping[str, Any], writes: Mapping[str, Any]
) -> Iterator[Call]:
    """Takes device, threads and stream out of `keywords`. Without a stream, the work is complete
    when the block ends."""
    device, stream = keywords.pop("device", "auto"), keywords.pop("stream", None)
    threads = integer("threads", keywords.pop("threads", 0), 32)
    handle = _cuda.LEGACY_STREAM if stream is None else _cuda.stream_handle(stream)
    arrays = {**reads, **writes}
    # A copy would take the writes, or be freed while queued work still reads it.
    views = {
        name: view_of(name, array, handle, may_copy=name not in writes and stream is None)
        for name, array in arrays.items()
    }
    for name in writes:
        if type(arrays[name]).__module__.partition(".")[0] in _IMMUTABLE:
            raise InvalidError(f"{name} is immutable in its framework: write into another array")
        if views[name].read_only:
            raise InvalidError(f"{name} is read-only")
    kind, place = _choose(device, views)
    with place.entered() if place else nullcontext():
        context = context_for(kind, threads, place)
        call = Call(context, views, handle)
        if place:
            context.call("set_stream", handle)
            context.stream = stream
            for producer in {view.stream for view in views.values() if view.stream} - {handle}:
                _cuda.Event(place, producer).precede(handle)
        yield call
        if place and stream is None:
            context.call("wait")
        elif place:
            ours = [one for one in (*arrays.values(), *call.made) if isinstance(one, DeviceArray)]
            event = _cuda.Event(place, handle) if ours else None
            for array in ours:
                array._last_use = event
