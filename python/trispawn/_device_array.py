"""Results that stay on the GPU."""

import math
from ctypes import byref, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c, _cuda, _dlpack
from ._context import Context, context_for

_NUMPY_HAS_DLPACK_1 = np.lib.NumpyVersion(np.__version__) >= "2.1.0"


class DeviceArray:
    """A C-contiguous array on the GPU, which other frameworks take without a copy:
    `torch.from_dlpack(array)`, `cupy.from_dlpack(array)`, or anything that reads
    `__cuda_array_interface__`. Its memory lives as long as it or any such view does."""

    def __init__(self, context: Context, shape: tuple[int, ...], dtype: str) -> None:
        assert context.place
        self._place, self._shape, self._dtype = context.place, shape, np.dtype(dtype)
        self._last_use: _cuda.Event | None = None  # None once that is known to be complete
        buffer = c_void_p()
        context.call("alloc", _c.MEMORY_DEVICE, max(self.nbytes, 1), byref(buffer))
        _cuda.free_with(self, self._place, _c.library.trispawn_buffer_destroy, buffer)
        self._pointer: int = _c.library.trispawn_buffer_data(buffer)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return math.prod(self._shape) * self._dtype.itemsize

    @property
    def device(self) -> str:
        return f"cuda:{self._place.device}"

    def __len__(self) -> int:
        return self._shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self._shape}, dtype={self._dtype}, device={self.device!r})"

    def __reduce__(self) -> Any:
        raise TypeError("a DeviceArray cannot be copied or pickled: use its .numpy()")

    def __array__(self, dtype: object = None, copy: object = None) -> NDArray[Any]:
        raise TypeError("this array is on the GPU: .numpy() copies it to the host")

    def numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        host = np.empty(self._shape, self._dtype)
        self._wait()
        with self._place.entered():
            context_for(_c.DEVICE_CUDA, 0, self._place).call(
                "copy",
                host.ctypes.data,
                _c.MEMORY_HOST,
                self._pointer,
                _c.MEMORY_DEVICE,
                host.nbytes,
            )
        return host

    def _wait(self) -> None:
        if self._last_use:
            self._last_use.wait()
            self._last_use = None

    def _interface(self) -> dict[str, Any]:
        data = self._pointer, False
        return {"shape": self._shape, "typestr": self._dtype.str, "data": data, "version": 3}

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        self._wait()  # rather than name a stream, which several consumers would ignore
        return self._interface() | {"data": (self._pointer if self.nbytes else 0, False)}

    def __dlpack_device__(self) -> tuple[int, int]:
        return _dlpack.CUDA, self._place.device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or (dl_device and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError(f"this array is shared on {self.device} only: .numpy() copies it")
        if self._last_use and stream != -1:
            self._last_use.precede(stream or _cuda.LEGACY_STREAM)
        versioned = _NUMPY_HAS_DLPACK_1 and max_version is not None and max_version[0] >= 1
        return _dlpack.export(self, self._interface(), self._place.device, versioned)
