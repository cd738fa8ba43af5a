"""The library's contexts. Each thread keeps its own, so that warm calls allocate nothing."""

import ctypes
import functools
import os
import threading
from collections.abc import Generator
from ctypes import byref, c_int, c_void_p
from typing import Any

from . import _c, _cuda
from ._errors import BY_STATUS, Error


def _watch_for_signals(caught: list[BaseException]) -> Generator[int, None, None]:
    """A progress callback that turns Ctrl-C into a cancellation. Python runs a signal's handler
    as soon as it is entered. Only a generator is entered inside its `try`."""
    while True:
        try:
            while True:
                yield len(caught)
        except GeneratorExit:
            return
        except BaseException as error:
            caught.append(error)


class Context:
    def __init__(self, device: int, threads: int, place: _cuda.Place | None) -> None:
        self.place = place
        self.stream: object = None  # kept alive: the next stream waits for this one
        self.caught: list[BaseException] = []  # in a callback, to be raised after the C call
        self.files: list[bytes] = []  # that encode() made last, and keeps for their memory
        self._handle = c_void_p()
        desc = _c.new(_c.ContextDesc, device=device, threads=threads)
        status = _c.library.trispawn_context_create(byref(desc), byref(self._handle))
        _cuda.free_with(self, place, _c.library.trispawn_context_destroy, self._handle)
        self._check(status)
        if threading.current_thread() is threading.main_thread():
            watcher = _watch_for_signals(self.caught)
            next(watcher)
            self._progress = ctypes.CFUNCTYPE(c_int, c_void_p)(functools.partial(next, watcher))
            _c.library.trispawn_set_progress(self._handle, self._progress, None)

    def _check(self, status: int) -> None:
        if self.caught:
            error = self.caught[0]
            self.caught.clear()
            raise error
        if status:
            message = _c.library.trispawn_last_error(self._handle).decode(errors="replace")
            raise BY_STATUS.get(status, Error)(message)

    def call(self, name: str, *arguments: Any) -> None:
        """Calls trispawn_NAME, without the GIL. Structs are passed by address."""
        passed = [byref(one) if isinstance(one, ctypes.Structure) else one for one in arguments]
        self._check(getattr(_c.library, f"trispawn_{name}")(self._handle, *passed))


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.contexts: dict[tuple[int, int, _cuda.Place | None], Context] = {}


_thread = _PerThread()
if os.name != "nt":
    os.register_at_fork(after_in_child=lambda: _thread.contexts.clear())


def context_for(
    device: int = _c.DEVICE_CPU, threads: int = 0, place: _cuda.Place | None = None
) -> Context:
    """This thread's context of that kind. `place` must be current."""
    key = device, threads, place
    if key not in _thread.contexts:
        _thread.contexts[key] = Context(*key)
    return _thread.contexts[key]


def gpu_count() -> int:
    """Starts the driver, or raises the library's reason why there is no GPU."""
    count = ctypes.c_int32()
    context_for().call("gpu_count", byref(count))
    return count.value


def wait() -> None:
    """Waits for the work that this thread queued with `stream=`, and raises what it found, such
    as a non-finite corner."""
    for context in list(_thread.contexts.values()):
        if context.place:
            with context.place.entered():
                context.call("wait")


def release() -> None:
    """Frees the scratch memory and worker threads that this thread's calls have kept."""
    _thread.contexts.clear()
