"""The library's statuses as exceptions, and the checks that make a value fit for a C call."""

import difflib
import operator
from collections.abc import Iterable, Mapping
from typing import SupportsIndex

from . import _c


class Error(Exception):
    """Any failure, with the library's message."""


class InvalidError(Error, ValueError):
    """A bad option, value or array, or one past a stated limit."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the GPU has too little memory."""


class FileError(Error, OSError):
    """A file cannot be read or written, or is damaged."""


class UnavailableError(Error, RuntimeError):
    """This machine or build lacks a GPU or a generator."""


class CudaError(Error, RuntimeError):
    """A CUDA call failed."""


BY_STATUS: dict[int, type[Error]] = {
    _c.ERROR_INVALID: InvalidError,
    _c.ERROR_MEMORY: OutOfMemoryError,
    _c.ERROR_FILE: FileError,
    _c.ERROR_UNAVAILABLE: UnavailableError,
    _c.ERROR_CUDA: CudaError,
}


def integer(name: str, value: SupportsIndex, bits: int, *, signed: bool = False) -> int:
    """ctypes would wrap an integer that does not fit."""
    number = operator.index(value)
    lo = -(1 << bits - 1) if signed else 0
    if not lo <= number < lo + (1 << bits):
        raise InvalidError(f"{name} is {number}, which does not fit {bits} bits from {lo} up")
    return number


def suggestion(word: object, names: Iterable[str]) -> str:
    """The end of a message, if `word` looks like a mistyped one of `names`; else empty."""
    near = difflib.get_close_matches(str(word), names, n=1, cutoff=0.66)
    return f"; did you mean {near[0]!r}?" if near and near[0] != word else ""


def refuse_keywords(left: Iterable[str], known: Iterable[str]) -> None:
    for name in left:
        raise TypeError(f"unexpected keyword argument {name!r}{suggestion(name, known)}")


def choice(name: str, value: str, choices: Mapping[str, int]) -> int:
    if value not in choices:
        advice = suggestion(value, choices) or f", but must be one of {', '.join(choices)}"
        raise InvalidError(f"{name} is {value!r}{advice}")
    return choices[value]
