"""Arrays as the library's input pictures, and id maps as the pixels of their files."""

import ctypes
import os
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _c, _cuda
from ._call import calling
from ._context import context_for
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


def rgba_of(name: str, array: Any) -> NDArray[np.uint8]:
    """A copy on the host of an array that is H x W x C, or H x W for grey."""
    handle = ctypes.c_void_p()
    with calling({}, {name: _pixels(name, array)}, {}) as call:
        frame = as_frame(call.views[name], "hwc")
        call.context.call("picture_create", frame, ctypes.byref(handle))
    try:
        start = _c.library.trispawn_picture_pixels(handle, None, None)
        pixels = ctypes.string_at(start, 4 * frame.width * frame.height)
    finally:
        _c.library.trispawn_picture_destroy(handle)
    return np.frombuffer(pixels, np.uint8).reshape(frame.height, frame.width, 4)


def load(path: bytes) -> NDArray[np.uint8]:
    """A file's pixels, H x W x 4, in the library's own memory."""
    handle, width, height = ctypes.c_void_p(), ctypes.c_uint32(), ctypes.c_uint32()
    context_for().call("picture_load", path, ctypes.byref(handle))
    start = _c.library.trispawn_picture_pixels(handle, ctypes.byref(width), ctypes.byref(height))
    memory = (ctypes.c_uint8 * (4 * width.value * height.value)).from_address(start)
    _cuda.free_with(memory, None, _c.library.trispawn_picture_destroy, handle)
    return np.frombuffer(memoryview(memory), np.uint8).reshape(height.value, width.value, 4)


class PictureSet(NamedTuple):
    """Pictures of which each sprite, or each scene, takes one."""

    pictures: list[NDArray[np.uint8]]
    categories: list[bytes] | None

    def checksum(self) -> int:
        crc = zlib.crc32(repr(([one.shape for one in self.pictures], self.categories)).encode())
        for one in self.pictures:
            crc = zlib.crc32(one.data, crc)
        return crc


def _is_member(value: Any) -> bool:
    return is_picture(value) or isinstance(value, str | os.PathLike)


def is_picture_set(value: Any) -> bool:
    """Whether it is a dict, an array of four axes, or a list with a picture, a file or nothing."""
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return not value or any(map(_is_member, value))
    return isinstance(value, Mapping) or len(getattr(value, "shape", ())) == 4


def _members(name: str, value: Any) -> list[NDArray[np.uint8]]:
    several = is_picture_set(value) and not isinstance(value, Mapping)
    members = list(value) if several else [value]
    if not members or not all(map(_is_member, members)):
        raise InvalidError(f"{name} must hold one or more arrays, Pillow images or files")
    return [rgba_of(name, one) if is_picture(one) else load(os.fsencode(one)) for one in members]


def picture_set_of(name: str, value: Any) -> PictureSet:
    """Copies a list of pictures, or a dict from each category to one picture or a list."""
    if not isinstance(value, Mapping):
        return PictureSet(_members(name, value), None)
    if not value or not all(isinstance(key, str) and "\0" not in key for key in value):
        raise InvalidError(f"{name} is a dict, whose keys must be the names of categories")
    pairs = [(one, os.fsencode(key)) for key in value for one in _members(name, value[key])]
    return PictureSet([one for one, _ in pairs], [key for _, key in pairs])


def is_id_map(array: Any, layout: str) -> bool:
    """int32 H x W, or N x H x W where that cannot be one picture with its channels."""
    shape = tuple(getattr(array, "shape", ()))
    batch = len(shape) == 3 and shape[0 if layout == "chw" else 2] not in (3, 4)
    return (len(shape) == 2 or batch) and str(array.dtype).split(".")[-1] == "int32"


def on_host(name: str, array: Any, running: Mapping[str, Any]) -> NDArray[Any]:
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
    ids = on_host("the id map", array, running)
    if ids.size and not 0 <= ids.min() <= ids.max() <= _c.MAX_IDS:
        raise InvalidError(f"an id map must hold integers from 0 to {_c.MAX_IDS}")
    return np.stack([(ids >> shift).astype(np.uint8) for shift in (0, 8, 16)], axis=-1)
