"""From any framework's array to the pointers and pitches of the C structs."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _c, _cuda, _dlpack
from ._context import gpu_count
from ._errors import InvalidError, choice, integer


@dataclass
class View:
    name: str
    pointer: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # bytes
    dtype: str
    itemsize: int
    on_gpu: bool
    read_only: bool
    owner: object  # keeps the memory alive
    stream: int | None = None  # holds work on the array that has not been waited for

    @property
    def memory(self) -> int:
        return _c.MEMORY_DEVICE if self.on_gpu else _c.MEMORY_HOST

    def require(self, dtype: str, shape: tuple[int, ...]) -> None:
        if (self.dtype, self.shape) != (dtype, shape):
            raise InvalidError(
                f"{self.name} is {self.dtype} of shape {self.shape}, "
                f"but must be {dtype} of shape {shape}"
            )

    def pitch(self, axis: int, least: int) -> int:
        """The stride of an axis whose items take `least` bytes."""
        if self.shape[axis] <= 1 or 0 in self.shape:
            return least
        if self.strides[axis] < least:
            raise self.bad_strides()
        return self.strides[axis]

    def packed_from(self, axis: int) -> bool:
        """Whether the axes from this one on have no gaps."""
        packed = _packed_strides(self.shape, self.itemsize)
        axes = range(axis, len(self.shape))
        return 0 in self.shape or all(
            self.shape[i] == 1 or self.strides[i] == packed[i] for i in axes
        )

    def require_packed(self, axis: int = 0) -> None:
        if not self.packed_from(axis):
            raise self.bad_strides()

    def bad_strides(self) -> InvalidError:
        return InvalidError(
            f"{self.name} has shape {self.shape} and strides {self.strides} in bytes, which "
            "trispawn cannot use: give it a contiguous array"
        )


def _packed_strides(shape: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
    return tuple(itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _from_interface(name: str, array: Any, interface: dict[str, Any], on_gpu: bool) -> View:
    if interface.get("mask") is not None:
        raise InvalidError(f"{name} is a masked array")
    dtype = np.dtype(interface["typestr"]) if on_gpu else array.dtype
    shape = tuple(interface["shape"])
    strides = tuple(interface.get("strides") or _packed_strides(shape, dtype.itemsize))
    pointer, read_only = interface["data"]
    view = View(
        name, int(pointer), shape, strides, str(dtype), dtype.itemsize, on_gpu, read_only, array
    )
    view.stream = interface.get("stream")
    return view


def _from_dlpack(name: str, array: Any, on_gpu: bool, stream: int, may_copy: bool) -> View:
    if on_gpu:
        gpu_count()  # starts the driver
        # PyTorch exports a tensor only while its own device is the current one.
        with _cuda.place_of_device(array.__dlpack_device__()[1]).entered():
            tensor, read_only, _, capsule = _dlpack.borrow(array, stream, may_copy)
    else:
        tensor, read_only, _, capsule = _dlpack.borrow(array, None, may_copy)
    shape, itemsize = tuple(tensor.shape[: tensor.ndim]), tensor.bits // 8
    strides = _packed_strides(shape, itemsize)
    if tensor.strides:
        strides = tuple(itemsize * stride for stride in tensor.strides[: tensor.ndim])
    pointer = tensor.address()
    return View(name, pointer, shape, strides, tensor.dtype(), itemsize, on_gpu, read_only, capsule)


def is_on_gpu(array: Any) -> bool:
    if not hasattr(array, "__dlpack_device__"):
        return hasattr(array, "__cuda_array_interface__")
    return array.__dlpack_device__()[0] not in (_dlpack.CPU, _dlpack.CUDA_HOST)


def view_of(name: str, array: Any, stream: int, may_copy: bool = False) -> View:
    if isinstance(array, np.ndarray):
        return _from_interface(name, array, array.__array_interface__, on_gpu=False)
    if hasattr(array, "__dlpack__"):
        on_gpu = is_on_gpu(array)
        if on_gpu and array.__dlpack_device__()[0] not in (_dlpack.CUDA, _dlpack.CUDA_MANAGED):
            raise InvalidError(f"{name} is on a device that is neither the CPU nor a CUDA GPU")
        try:
            return _from_dlpack(name, array, on_gpu, stream, may_copy)
        except BufferError as error:
            raise InvalidError(f"{name} cannot be shared through DLPack: {error}") from error
    if hasattr(array, "__cuda_array_interface__"):
        return _from_interface(name, array, array.__cuda_array_interface__, on_gpu=True)
    raise TypeError(
        f"{name} is a {type(array).__name__}, but must be a NumPy array, or have __dlpack__ or "
        "__cuda_array_interface__"
    )


def as_input(name: str, array: Any, dtype: str) -> Any:
    """Host data as a contiguous array of `dtype`, copied only if need be. GPU data as it is."""
    if is_on_gpu(array):
        return array
    host = np.asarray(array)
    if dtype == "uint8" and host.dtype != dtype and host.size:
        whole = host.dtype.kind in "iu"
        if not whole or host.min() < 0 or host.max() > 255:
            raise InvalidError(f"{name} must hold integers from 0 to 255")
    return np.ascontiguousarray(host, dtype)


def as_frame(view: View, layout: str) -> Any:
    """The trispawn_frame of uint8 pictures, [N] x H x W x C or [N] x C x H x W."""
    chw = choice("layout", layout, {"hwc": 0, "chw": 1})
    if view.dtype != "uint8" or len(view.shape) not in (3, 4):
        raise InvalidError(
            f"{view.name} is {view.dtype} of shape {view.shape}, but must be uint8 with the axes "
            f"{layout} or n{layout}"
        )
    shape, strides = (1, *view.shape)[-4:], (0, *view.strides)[-4:]

    def in_order(*axes: int) -> View:
        moved = replace(view, shape=tuple(shape[axis] for axis in axes))
        moved.strides = tuple(strides[axis] for axis in axes)
        return moved

    h, w, c = (2, 3, 1) if chw else (1, 2, 3)
    sizes = {"count": shape[0], "height": shape[h], "width": shape[w], "channels": shape[c]}
    frame = _c.new(_c.Frame, pixels=view.pointer, memory=view.memory)
    for name, size in sizes.items():
        setattr(frame, name, integer(name, size, 32))
    # The strides, not the order of the axes, say how the pixels lie: a tensor may be either.
    interleaved, planar = in_order(0, h, w, c), in_order(0, c, h, w)
    if interleaved.packed_from(2) and (shape[w] > 1 or not chw or not planar.packed_from(1)):
        frame.row_pitch = interleaved.pitch(1, shape[w] * shape[c])
        frame.frame_pitch = interleaved.pitch(0, frame.row_pitch * shape[h])
    elif planar.packed_from(3):
        frame.layout = _c.LAYOUT_PLANAR
        frame.row_pitch = planar.pitch(2, shape[w])
        frame.plane_pitch = planar.pitch(1, frame.row_pitch * shape[h])
        frame.frame_pitch = planar.pitch(0, frame.plane_pitch * shape[c])
    else:
        raise view.bad_strides()
    return frame


def ids_as_frame(view: View) -> Any:
    """An int32 is a pixel of four interleaved channels."""
    pixels = replace(view, shape=(*view.shape, 4), strides=(*view.strides, 1))
    pixels.dtype, pixels.itemsize = "uint8", 1
    return as_frame(pixels, "hwc")


def as_rows(view: View) -> Any:
    """The trispawn_array of a contiguous array, or of one whose rows are evenly spaced."""
    element = choice(f"the dtype of {view.name}", view.dtype, _c.ELEMENTS)
    split = next(axis for axis in range(len(view.shape) + 1) if view.packed_from(axis))
    columns, rows = math.prod(view.shape[split:]), math.prod(view.shape[:split])
    pitch = view.pitch(split - 1, columns * view.itemsize) if split else 0
    if not replace(view, shape=view.shape[:split], itemsize=pitch).packed_from(0):
        raise view.bad_strides()
    array = _c.new(_c.Array, data=view.pointer, memory=view.memory, element=element)
    array.columns, array.rows, array.row_pitch = columns, rows, pitch
    return array
