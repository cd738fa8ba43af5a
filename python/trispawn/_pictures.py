"""Arrays as the library's input pictures, and id maps as the pixels of their files."""

import ctypes
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c, _cuda
from ._call import calling
from ._errors import InvalidError
from ._views import as_frame, as_input, is_on_gpu


def is_picture(value: Any) -> bool:
    """Whether it is an array of two or more axes, or one of Pillow's images."""
    return len(getattr(value, "shape", ())) >= 2 or hasattr(value, "getbands")


def _pixels(name: str, array: Any) -> Any:
    if is_on_gpu(array):
        return array
    host = np.asarray(array.convert("RGBA") if hasattr(array, "getbands") else array)
    host = as_input(name, host * 255 if host.dtype == bool else host, "uint8")
    # For a colouring, N x 3 might as well be meant as a palette.
    return np.dstack([host] * 3) if host.ndim == 2 and name != "color" else host


class Picture:
    """Owns a trispawn_picture: a copy of an array that is H x W x C, or H x W for grey."""

    def __init__(self, name: str, array: Any) -> None:
        self.handle = ctypes.c_void_p()
        with calling({}, {name: _pixels(name, array)}, {}) as call:
            frame = as_frame(call.views[name], "hwc")
            call.context.call("picture_create", frame, ctypes.byref(self.handle))
            _cuda.free_with(self, None, _c.library.trispawn_picture_destroy, self.handle)
        self._bytes = 4 * frame.width * frame.height

    def is_opaque(self) -> bool:
        start = _c.library.trispawn_picture_pixels(self.handle, None, None)
        rgba = np.frombuffer((ctypes.c_uint8 * self._bytes).from_address(start), np.uint8)
        return bool(rgba[3::4].min() == 255)


def is_id_map(array: Any, layout: str) -> bool:
    """int32 H x W, or N x H x W where that cannot be one picture with its channels."""
    shape = tuple(getattr(array, "shape", ()))
    batch = len(shape) == 3 and shape[0 if layout == "chw" else 2] not in (3, 4)
    return (len(shape) == 2 or batch) and str(array.dtype).split(".")[-1] == "int32"


def _on_host(name: str, array: Any, running: Mapping[str, Any]) -> NDArray[Any]:
    if not is_on_gpu(array):
        return np.asarray(array)
    with calling(dict(running), {name: array}, {}) as call:
        view = call.views[name]
        view.require_packed()
        host = np.empty(view.shape, view.dtype)
        call.context.call(
            "copy", host.ctypes.data, _c.MEMORY_HOST, view.pointer, view.memory, host.nbytes
        )
    return host


def pixels_of_ids(array: Any, running: Mapping[str, Any]) -> NDArray[np.uint8]:
    """Red, green and blue are an id's bytes, from the lowest."""
    ids = _on_host("the id map", array, running)
    if ids.size and not 0 <= ids.min() <= ids.max() <= _c.MAX_IDS:
        raise InvalidError(f"an id map must hold integers from 0 to {_c.MAX_IDS}")
    return np.stack([(ids >> shift).astype(np.uint8) for shift in (0, 8, 16)], axis=-1)
