"""DLPack capsules. Their owners free them: nothing here is called back from C."""

import ctypes
from types import SimpleNamespace
from typing import Any

import numpy as np

CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_READ_ONLY = 1


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )

    def dtype(self) -> str:
        lanes = f"x{self.lanes}" if self.lanes != 1 else ""
        return f"{_KINDS.get(self.code, 'unknown')}{self.bits}{lanes}"


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def look_into(capsule: object) -> tuple[Tensor, bool]:
    """Its tensor, valid while the capsule lives, and whether that is read-only."""
    name = _name_of(capsule)
    address = _pointer_of(capsule, name)
    if name == b"dltensor":
        return Tensor.from_address(address), False
    versioned = _Versioned.from_address(address)
    return versioned.tensor, bool(versioned.flags & _READ_ONLY)


def capsule_of(array: Any, stream: int | None) -> object:
    """The producer makes `stream` wait for its own work."""
    try:
        return array.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # the protocol's way to find a producer from before version 1
        return array.__dlpack__(stream=stream)


def export(owner: object, interface: dict[str, Any], device: int, versioned: bool) -> object:
    """A capsule of GPU memory that keeps `owner` alive. NumPy makes it, from an array that it never
    reads, because its deleter is C that any thread may call at any time, even during exit."""
    stand_in: Any = np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))
    capsule = stand_in.__dlpack__(max_version=(1, 0)) if versioned else stand_in.__dlpack__()
    tensor, _ = look_into(capsule)
    tensor.device_type, tensor.device_id = CUDA, device
    return capsule
