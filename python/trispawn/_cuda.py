"""The few driver calls that it takes to share a GPU with other frameworks.

PyTorch and CuPy work in a device's primary CUDA context and PyCUDA in one of its own. Each call
runs in the context of its arrays, and leaves the thread's current one as it was.
"""

import ctypes
import functools
import os
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ctypes import byref, c_int, c_uint64, c_void_p
from typing import Any, NamedTuple

from ._errors import CudaError, InvalidError

LEGACY_STREAM = 1  # in the driver, in DLPack and in __cuda_array_interface__ alike
_POINTER_CONTEXT, _POINTER_DEVICE = 1, 9
_EVENT_DISABLE_TIMING = 2


@functools.cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _call(name: str, *arguments: Any) -> None:
    result = getattr(_driver(), name)(*arguments)
    if result:
        text = ctypes.c_char_p()
        _driver().cuGetErrorString(result, byref(text))
        raise CudaError(f"CUDA failed in {name}: {(text.value or b'unknown error').decode()}")


class Place(NamedTuple):
    """A CUDA context."""

    handle: int
    serial: int  # unlike a handle, never used again
    device: int

    @contextmanager
    def entered(self) -> Iterator[None]:
        _call("cuCtxPushCurrent_v2", c_void_p(self.handle))
        try:
            yield
        finally:
            _call("cuCtxPopCurrent_v2", byref(c_void_p()))


def _describe(handle: c_void_p, device: int) -> Place:
    serial = c_uint64()
    _call("cuCtxGetId", handle, byref(serial))
    return Place(handle.value or 0, serial.value, device)


@functools.cache
def _primary(device: int) -> Place:
    handle = c_void_p()
    _call("cuDevicePrimaryCtxRetain", byref(handle), device)
    return _describe(handle, device)


def place_of_device(device: int | None) -> Place:
    """The current context if it is on `device`, or else that device's primary one."""
    handle, current = c_void_p(), c_int()
    _call("cuCtxGetCurrent", byref(handle))
    if handle:
        _call("cuCtxGetDevice", byref(current))
        if device in (None, current.value):
            return _describe(handle, current.value)
    return _primary(device or 0)


def place_of_pointer(name: str, pointer: int) -> Place:
    handle, device = c_void_p(), c_int()
    if _driver().cuPointerGetAttribute(byref(device), _POINTER_DEVICE, c_uint64(pointer)):
        raise InvalidError(f"{name} is given as a GPU array, but CUDA does not know its memory")
    # Memory from a stream-ordered pool belongs to no context.
    _driver().cuPointerGetAttribute(byref(handle), _POINTER_CONTEXT, c_uint64(pointer))
    return _describe(handle, device.value) if handle else place_of_device(device.value)


def free_with(owner: object, place: Place | None, free: Callable[..., Any], *handles: Any) -> None:
    """Calls `free` in `place` once `owner` is gone: but not at exit, when the context may be gone
    too, nor in a forked child, which has neither the parent's threads nor its GPU."""
    process = os.getpid()

    def finish() -> None:
        if os.getpid() != process:
            return
        if place is None:
            free(*handles)
        else:
            with suppress(CudaError), place.entered():  # a lost context took its memory with it
                free(*handles)

    weakref.finalize(owner, finish).atexit = False


class Event:
    """The work that a stream holds now. `place` must be current."""

    def __init__(self, place: Place, stream: int) -> None:
        self._place, self._handle = place, c_void_p()
        _call("cuEventCreate", byref(self._handle), _EVENT_DISABLE_TIMING)
        free_with(self, place, _driver().cuEventDestroy_v2, self._handle)
        _call("cuEventRecord", self._handle, c_void_p(stream))

    def precede(self, stream: int) -> None:
        """Makes later work on `stream` wait for it."""
        with self._place.entered():
            _call("cuStreamWaitEvent", c_void_p(stream), self._handle, 0)

    def wait(self) -> None:
        with self._place.entered():
            _call("cuEventSynchronize", self._handle)


def stream_handle(stream: Any) -> int:
    """The handle of a PyTorch, CuPy or PyCUDA stream, or of any with __cuda_stream__."""
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    for attribute in ("cuda_stream", "ptr", "handle"):
        stream = getattr(stream, attribute, stream)
    if not isinstance(stream, int) or stream < 0:
        raise TypeError(f"stream is {stream!r}, but must be a CUDA stream or its handle")
    return stream or LEGACY_STREAM
