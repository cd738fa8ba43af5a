"""The public C headers, in ctypes. tests/test_headers.py holds the two to each other."""

import ctypes
import os
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_size_t, c_void_p
from ctypes import c_int32 as i32
from ctypes import c_int64 as i64
from ctypes import c_uint8 as u8
from ctypes import c_uint32 as u32
from ctypes import c_uint64 as u64
from pathlib import Path
from typing import Any, TypeVar

ERROR_INVALID, ERROR_MEMORY, ERROR_FILE, ERROR_UNAVAILABLE, ERROR_CUDA, CANCELLED = range(1, 7)
MEMORY_HOST, MEMORY_DEVICE = range(2)
DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA = range(3)
LAYOUT_INTERLEAVED, LAYOUT_PLANAR = range(2)
RULE_IDS = 4
RULE_CIMG = 2
BACKGROUND_COLOR, BACKGROUND_TRANSPARENT, BACKGROUND_FRAME = range(3)
FIT_TRIANGLE, FIT_DISC, FIT_BOX, FIT_TRANSPARENT = 1, 2, 4, 0x2000000
BLEND_OVER, BLEND_MESH = 0, 2
ALONG_AGE = 4
STAGE_SPAWN, STAGE_DRAW = 1, 2
MAX_IDS, MAX_CORNERS, MAX_LAYERS, WRAP_PIECES = 16777215, 64, 16, 4
GENERATORS = {"philox": 0, "xorwow": 1, "mtgp32": 2, "minstd": 3}
ELEMENTS = {"float32": 0, "float16": 1, "bfloat16": 2, "uint32": 3, "int32": 4}
FORMATS = {"png": 1, "jpeg": 2, "bmp": 3, "tga": 4}
ENCODERS = {"auto": 0, "stb": 1, "runs": 2}

STRUCTS: dict[str, type[ctypes.Structure]] = {}


def _struct(name: str, *rows: tuple[Any, str]) -> Any:
    """Declares trispawn_NAME. A row is a type and the fields that have it, as in C."""
    fields = [(field, kind) for kind, names in rows for field in names.split()]
    STRUCTS[name] = type(name, (ctypes.Structure,), {"_fields_": fields})
    return STRUCTS[name]


_SIZE = (c_size_t, "size")
ContextDesc = _struct(
    "context_desc", _SIZE, (c_int, "device"), (i32, "cuda_device"), (u32, "threads"),
    (c_int, "simd"),
)  # fmt: skip
GpuInfo = _struct(
    "gpu_info", _SIZE, (ctypes.c_char * 256, "name"), (u64, "memory_bytes"), (i32, "major minor")
)
Frame = _struct(
    "frame", _SIZE, (c_void_p, "pixels"), (c_int, "memory"), (u32, "width height channels"),
    (c_int, "layout"), (u32, "count"), (c_size_t, "row_pitch plane_pitch frame_pitch"),
)  # fmt: skip
Particles = _struct(
    "particles", _SIZE, (u64, "count"), (c_int, "memory"),
    (c_void_p, "x y radius angle velocity opacity color"), (c_size_t, "color_pitch"),
    (c_void_p, "vx vy birth life phase stretch sides inner irregular wobble u0 v0 u1 v1 u2 v2"),
)  # fmt: skip
Triangles = _struct(
    "triangles", _SIZE, (u64, "count"), (c_int, "memory"), (c_void_p, "corners opacity color"),
    (c_size_t, "color_pitch sides"),
)  # fmt: skip
Distribution = _struct("distribution", (c_int, "kind"), (c_float * 7, "args"))
Emitter = _struct("emitter", (c_int, "kind"), (c_float * 7, "args"), (c_void_p, "picture"))
Coloring = _struct(
    "coloring", (c_int, "kind along"), (u32, "stop_count"), (c_void_p, "stops picture")
)
ChannelRange = _struct("channel_range", (u8, "lo hi"))
Curve = _struct("curve", (u32, "count"), (c_float * 32, "points"))
Shape = _struct("shape", (u32, "sides"), (c_float, "inner"))
Mesh = _struct("mesh", (u32, "columns rows"), (c_float, "jitter"))
SpawnDesc = _struct(
    "spawn_desc", _SIZE, (u64, "count first seed scene"), (c_int, "generator"),
    (u32, "width height"), (Distribution, "x y radius angle velocity opacity"),
    (ChannelRange, "red green blue"), (Emitter, "emitter"), (Coloring, "coloring"),
    (c_char_p, "layer"), (Distribution, "speed direction"), (u32, "outward burst"),
    (Distribution, "birth life"), (c_float * 2, "gravity"),
    (c_float, "drag sway sway_period streak"), (Curve, "radius_over_life opacity_over_life"),
    (u32, "loop wrap"), (Distribution, "stretch"), (c_float, "irregular"), (u32, "shape_count"),
    (Shape * 16, "shapes"), (Mesh, "mesh"), (c_int, "placement"), (u64 * 2, "cutoff"),
    (u64, "sample_side"), (c_int, "scaling"), (c_float * 3, "turbulence"),
    (c_float, "orbit orbit_falloff"), (Curve, "path_over_life"),
)  # fmt: skip
DrawDesc = _struct(
    "draw_desc", _SIZE, (c_int, "rule background"), (c_void_p, "background_picture"),
    (u32, "background_color outline_color"), (c_float, "outline_width scale"),
    (c_double, "time"), (u32, "wrap"), (c_float, "shutter"), (c_int, "blend fill"),
    (u32, "fill_every"), (c_void_p, "fill_picture"), (c_char_p, "fill_name"), (c_int, "scaling"),
    (Coloring, "background_colors"), (c_void_p, "background_set fill_set"),
    (u64, "seed scene first"), (c_char_p, "layer"),
)  # fmt: skip
Layer = _struct("layer", _SIZE, (c_void_p, "scene particles triangles look"))
Requests = _struct(
    "requests", (DrawDesc, "draw"), (Frame, "frame"), (c_double, "duration"), (u32, "layer_count"),
    (Layer * MAX_LAYERS, "layers"), (SpawnDesc * MAX_LAYERS, "scenes"),
    (DrawDesc * MAX_LAYERS, "looks"), (Particles, "particles"),
)  # fmt: skip
Attribute = _struct(
    "attribute", (c_char_p, "name"), (c_size_t, "offset"), (c_float, "absent"), (u32, "drawn")
)
Vertex = _struct("vertex", (c_float, "x y"), (u8, "red green blue alpha"))
Array = _struct(
    "array", _SIZE, (c_void_p, "data"), (c_int, "memory element"), (u64, "columns rows"),
    (c_size_t, "row_pitch"),
)  # fmt: skip
FillDesc = _struct(
    "fill_desc", _SIZE, (u64, "seed offset"), (c_int, "generator"), (Distribution, "distribution"),
    (i64, "int_lo int_hi"),
)  # fmt: skip
FitDesc = _struct(
    "fit_desc", _SIZE, (u32, "count shapes low_poly effort"), (c_float, "opacity"),
    (u32, "background width height"), (u64, "seed"), (c_void_p, "weights"),
)  # fmt: skip
EncodeDesc = _struct(
    "encode_desc", _SIZE, (c_int, "format encoder"), (u32, "jpeg_quality"),
    (POINTER(c_char_p), "recipes"), (u32, "film_frames film_first"), (c_float, "fps"),
    (u32, "plays"),
)  # fmt: skip
Option = _struct(
    "option", (c_char_p, "name syntax default_value help"), (u32, "stages"), (c_char_p, "topic")
)
Builtin = _struct("builtin", (c_char_p, "name text"))

Receive = ctypes.CFUNCTYPE(c_int, c_void_p, u32, c_void_p, c_size_t)

Write = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)

ReceiveName = ctypes.CFUNCTYPE(c_int, c_void_p, c_char_p)

_P = c_void_p
# The result, then the parameters. Those that give a c_int give a status, and take a context first.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "context_create": (c_int, _P, _P),
    "context_destroy": (None, _P),
    "last_error": (c_char_p, _P),
    "set_stream": (c_int, _P, _P),
    "set_progress": (None, _P, _P, _P),
    "wait": (c_int, _P),
    "gpu_count": (c_int, _P, _P),
    "describe_gpu": (c_int, _P, i32, _P),
    "alloc": (c_int, _P, c_int, c_size_t, _P),
    "buffer_data": (_P, _P),
    "buffer_destroy": (None, _P),
    "copy": (c_int, _P, _P, c_int, _P, c_int, c_size_t),
    "recipe_create": (c_int, _P, _P),
    "recipe_clone": (c_int, _P, _P, _P),
    "recipe_destroy": (None, _P),
    "recipe_set": (c_int, _P, _P, c_char_p, c_char_p),
    "recipe_get": (c_char_p, _P, c_char_p),
    "recipe_preset": (c_int, _P, _P, c_char_p),
    "recipe_load": (c_int, _P, _P, c_char_p),
    "recipe_read": (c_int, _P, _P, c_char_p, c_size_t),
    "recipe_write": (c_size_t, _P, _P, c_size_t),
    "recipe_add_picture": (c_int, _P, _P, c_char_p, _P),
    "recipe_set_particles": (c_int, _P, _P, _P),
    "recipe_add_pictures": (c_int, _P, _P, c_char_p, _P, _P, u32),
    "recipe_set_output": (c_int, _P, _P, c_char_p),
    "recipe_requests": (c_int, _P, _P, u32, c_double, _P, c_size_t),
    "picture_create": (c_int, _P, _P, _P),
    "picture_load": (c_int, _P, c_char_p, _P),
    "picture_pixels": (_P, _P, _P, _P),
    "picture_destroy": (None, _P),
    "attribute_at": (POINTER(Attribute), c_size_t),
    "scene_has": (i32, _P, _P),
    "option_at": (POINTER(Option), c_size_t),
    "preset_at": (POINTER(Builtin), c_size_t),
    "parse_distribution": (c_int, _P, c_char_p, _P),
    "spawn_batch": (c_int, _P, _P, u32, _P),
    "fill": (c_int, _P, _P, _P),
    "move": (c_int, _P, _P, c_double, _P, _P),
    "complete_table": (c_int, _P, _P, u32, c_int, _P, _P, _P),
    "annotate": (c_int, _P, _P, _P, u32, _P, _P, _P),
    "draw_layers": (c_int, _P, _P, _P, u32, _P),
    "vertices": (c_int, _P, _P, _P, _P),
    "corners": (c_int, _P, _P, _P, _P),
    "label": (c_int, _P, _P, u32, _P, _P),
    "list_categories": (c_int, _P, _P, u32, ReceiveName, _P),
    "categories": (c_int, _P, _P, u32, u32, u32, c_int, _P),
    "alloc_for_fit": (c_int, _P, _P, _P, _P),
    "fit": (c_int, _P, _P, _P, _P, _P),
    "format_of_path": (i32, c_char_p),
    "encode": (c_int, _P, _P, _P, Receive, _P),
    "write_svg": (c_int, _P, _P, _P, u32, _P, c_char_p, Write, _P),
    "output_open": (c_int, _P, c_char_p, _P),
    "output_write": (c_int, _P, _P, _P, c_size_t),
    "output_commit": (c_int, _P, _P),
    "output_discard": (None, _P),
    "save": (c_int, _P, _P, _P, c_char_p),
}

_FILE = "trispawn.dll" if os.name == "nt" else "libtrispawn.so"
library = ctypes.CDLL(os.environ.get("TRISPAWN_LIBRARY") or str(Path(__file__).with_name(_FILE)))
for _name, (_result, *_parameters) in FUNCTIONS.items():
    _function = getattr(library, f"trispawn_{_name}")
    _function.restype, _function.argtypes = _result, _parameters

_Struct = TypeVar("_Struct", bound=ctypes.Structure)


def new(kind: type[_Struct], **fields: Any) -> _Struct:
    """A request with the library's defaults, and then `fields`."""
    made = kind()
    initialise = getattr(library, f"trispawn_{kind.__name__}_init")
    initialise(ctypes.byref(made), c_size_t(ctypes.sizeof(made)))
    for name, value in fields.items():
        setattr(made, name, value)
    return made


def rows(table: Any) -> Iterator[Any]:
    """Those of one of the library's tables, such as trispawn_option_at."""
    index = 0
    while row := table(index):
        yield row.contents
        index += 1
