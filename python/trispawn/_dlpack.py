"""DLPack capsules. Their owners free them: nothing here is called back from C."""

import ctypes
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_READ_ONLY, _IS_COPIED = 1, 2
_VERSION = 1, 0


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

    def address(self) -> int:
        return int(self.data + self.byte_offset)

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


class Contents(NamedTuple):
    tensor: Tensor
    read_only: bool
    copied: bool | None  # None: a capsule from before version 1 does not say
    capsule: object  # the tensor is valid while this lives


def look_into(capsule: object) -> Contents:
    name = _name_of(capsule)
    address = _pointer_of(capsule, name)
    if name == b"dltensor":
        return Contents(Tensor.from_address(address), False, None, capsule)
    if name != b"dltensor_versioned":
        raise BufferError(f"its capsule is named {name!r}, and so is no unused tensor")
    versioned = _Versioned.from_address(address)
    major, minor = versioned.version
    if major != _VERSION[0]:  # the other fields may lie elsewhere
        raise BufferError(f"it is of version {major}.{minor}, and trispawn reads {_VERSION[0]}.x")
    flags = versioned.flags
    return Contents(versioned.tensor, bool(flags & _READ_ONLY), bool(flags & _IS_COPIED), capsule)


def _capsule_of(array: Any, stream: int | None, copy: bool | None) -> object:
    # A TypeError is the protocol's way to find a producer from before these keywords.
    with suppress(TypeError):
        return array.__dlpack__(stream=stream, max_version=_VERSION, copy=copy)
    with suppress(TypeError):
        return array.__dlpack__(stream=stream, max_version=_VERSION)
    return array.__dlpack__(stream=stream)


def borrow(array: Any, stream: int | None, may_copy: bool) -> Contents:
    """Raises BufferError if the array cannot be had so. The producer makes `stream` wait for its
    own work."""
    contents = look_into(_capsule_of(array, stream, None if may_copy else False))
    if may_copy or 0 in contents.tensor.shape[: contents.tensor.ndim]:
        return contents
    copied = contents.copied
    if copied is None:  # two copies that both live cannot have one address
        again = look_into(_capsule_of(array, stream, False))
        copied = again.tensor.address() != contents.tensor.address()
    if copied:
        raise BufferError("it gives a copy, and this call needs the array's own memory")
    return contents


def export(owner: object, interface: dict[str, Any], device: int, versioned: bool) -> object:
    """A capsule of GPU memory that keeps `owner` alive. NumPy makes it, from an array that it never
    reads, because its deleter is C that any thread may call at any time, even during exit."""
    stand_in: Any = np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))
    capsule = stand_in.__dlpack__(max_version=_VERSION) if versioned else stand_in.__dlpack__()
    tensor = look_into(capsule).tensor
    tensor.device_type, tensor.device_id = CUDA, device
    return capsule
