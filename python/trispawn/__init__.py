"""Seeded scenes of triangles, with the same bits on every CPU and GPU.

>>> picture = trispawn.render(size=(256, 256), count=300, seed=7)
>>> scenes = trispawn.batch(1024, size=(256, 256), count=300, device="cuda")
"""

from . import _c
from ._context import release, wait
from ._device_array import DeviceArray
from ._devices import Gpu, gpus
from ._errors import CudaError, Error, FileError, InvalidError, OutOfMemoryError, UnavailableError
from ._files import encode, save
from ._fit import fit
from ._labels import Annotated, annotate, categories, label
from ._particles import Fitted, Particles
from ._recipe import Option, Options, Recipe, options, presets
from ._stages import VERTEX, animate, batch, corners, draw, fill, move, render, spawn, vertices

__version__: str = _c.library.trispawn_version().decode()

__all__ = [
    "VERTEX",
    "Annotated",
    "CudaError",
    "DeviceArray",
    "Error",
    "FileError",
    "Fitted",
    "Gpu",
    "InvalidError",
    "Option",
    "Options",
    "OutOfMemoryError",
    "Particles",
    "Recipe",
    "UnavailableError",
    "animate",
    "annotate",
    "batch",
    "categories",
    "corners",
    "draw",
    "encode",
    "fill",
    "fit",
    "gpus",
    "label",
    "move",
    "options",
    "presets",
    "release",
    "render",
    "save",
    "spawn",
    "vertices",
    "wait",
]
