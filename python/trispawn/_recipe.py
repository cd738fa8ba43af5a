"""Keywords become the text that the library's table of options reads."""

from __future__ import annotations

import ctypes
import functools
import numbers
import os
import secrets
import zlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c, _cuda
from ._context import context_for
from ._errors import InvalidError, suggestion
from ._pictures import PictureSet, is_picture, is_picture_set, picture_set_of, rgba_of
from ._views import as_frame, view_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

Distribution = float | tuple[float, float] | str
Channel = int | tuple[int, int] | str
File = str | os.PathLike[str]
Pair = tuple[float | str, float | str] | str
Curve = Sequence[float] | float | str
Color = tuple[int, int, int] | str
Pictures = ArrayLike | Sequence[ArrayLike | File]
_Held = NDArray[np.uint8] | PictureSet

# The options that take a picture, with what they put before its name.
_PICTURE_PREFIXES = {"background": "", "emit": "image:", "color": "image:", "fill": "image:"}
_SET_PREFIXES = {"background": "crop:", "fill": "image:"}


class SceneOptions(TypedDict, total=False):
    preset: str
    size: tuple[int, int] | str  # (width, height)
    count: float | tuple[int, int] | str
    first: int
    seed: int | Literal["random"]
    scene: int
    generator: Literal["philox", "xorwow"]
    x: Distribution
    y: Distribution
    emit: str | ArrayLike
    radius: Distribution
    angle: Distribution
    velocity: Distribution
    opacity: Distribution
    red: Channel
    green: Channel
    blue: Channel
    color: Color | ArrayLike
    background: Color | File | Pictures
    rule: Literal["smooth", "sharp", "cimg", "cimg-3.5", "ids"]
    outline: Color
    outline_width: float | str
    time: float
    scale: float
    wrap: bool
    loop: int
    shutter: float
    scaling: Literal["keep", "stretch"]
    density: float
    layers: Mapping[str, Mapping[str, Any]]  # each one's options, from the bottom up
    spin: Distribution
    speed: Distribution
    direction: Distribution
    gravity: Pair
    drag: float
    sway: Pair
    turbulence: Sequence[float | str] | str  # (speed, size) or (speed, size, period)
    orbit: float | Pair  # degrees, or (degrees, falloff)
    birth: Distribution
    life: Distribution
    radius_over_life: Curve
    opacity_over_life: Curve
    path_over_life: Curve
    burst: int
    streak: float
    blend: Literal["over", "add", "mesh"]
    placement: Literal["random", "even"]
    shape: str | Sequence[str]  # one of several, by chance
    stretch: Distribution
    irregular: float
    mesh: tuple[int, int, float] | str  # (columns, rows, jitter)
    fill: str | Pictures | Mapping[str, Pictures]  # a dict's keys are categories
    fill_every: int


class Options(SceneOptions, total=False):
    """The command line's options. Each takes its text there, or the Python value shown."""

    recipe: Recipe | File


@functools.cache
def rows_by_keyword() -> dict[str, Any]:
    rows = _c.rows(_c.library.trispawn_option_at)
    return {row.name.decode().replace("-", "_"): row for row in rows if row.stages}


def _text_of_several(name: str, values: Sequence[Any]) -> bytes:
    """The option's syntax says what they are: a list, a colour, a size, or else a range."""
    row = rows_by_keyword().get(name)
    syntax = row.syntax if row else b""
    if b"," in syntax or name == "shape":
        return (b"+" if name == "shape" else b",").join(text_of(name, one) for one in values)
    if b"COLOR" in syntax:
        whole = all(isinstance(one, numbers.Integral) and 0 <= int(one) <= 255 for one in values)
        if len(values) != 3 or not whole:
            raise InvalidError(f"{name} is {values!r}, but a colour is 3 integers from 0 to 255")
        return b"#%02x%02x%02x" % tuple(values)
    if len(values) != 2:
        raise InvalidError(f"{name} is {values!r}, but must be one value, a pair or text")
    return (b"x" if name == "size" else b"..").join(text_of(name, end) for end in values)


def text_of(name: str, value: Any) -> bytes:
    """A Python value as the command line would spell it."""
    if is_picture(value):
        raise InvalidError(f"{name} is a picture, which only {', '.join(_PICTURE_PREFIXES)} can be")
    if isinstance(value, np.ndarray):
        value = list(value) if value.ndim else value[()]
    if isinstance(value, bool | np.bool_):
        return b"yes" if value else b"no"
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return _text_of_several(name, value)
    if (
        isinstance(value, float | np.floating)
        and float(value).is_integer()
        and abs(float(value)) < 2**64
    ):
        return b"%.0f" % value
    if name == "seed" and isinstance(value, str) and value.lower() == "random":
        value = secrets.randbits(64)
    text = os.fsencode(value if isinstance(value, bytes | os.PathLike) else str(value))
    if b"\0" in text:
        raise InvalidError(f"{name} holds a NUL character")
    return text


def _check_spelling(name: str) -> None:
    """The library would suggest a flag's spelling, and knows none of Python's own keywords."""
    others = ("preset", "recipe", "layer", "layers", "device", "threads", "stream", "layout", "out")
    if advice := suggestion(name, [*rows_by_keyword(), *others]):
        raise InvalidError(f"there is no option {name!r}{advice}")


def _layers_of(layers: Any) -> Mapping[str, Mapping[str, Any]]:
    if not isinstance(layers, Mapping) or not all(
        isinstance(name, str) and isinstance(own, Mapping) and "layers" not in own
        for name, own in layers.items()
    ):
        raise InvalidError("layers must be a dict from each layer's name to a dict of its options")
    return layers


class Recipe:
    """Every option of a scene: a preset, then a recipe, then the other keywords. It never changes,
    and has read its files, so a loop that passes it as `recipe=` does not read them again."""

    def __init__(self, **options: Unpack[Options]) -> None:
        given: dict[str, Any] = dict(options)
        base, layers = given.get("recipe"), given.pop("layers", None)
        call = context_for().call
        self._handle = ctypes.c_void_p()
        self._pictures: dict[str, _Held] = {}  # for pickling
        if isinstance(base, Recipe):  # it holds every option, so no preset can show through
            call("recipe_clone", base._handle, ctypes.byref(self._handle))
            self._pictures |= base._pictures
            given |= {"preset": None, "recipe": None}
        else:
            call("recipe_create", ctypes.byref(self._handle))
        _cuda.free_with(self, None, _c.library.trispawn_recipe_destroy, self._handle)
        self._set(given)
        for name, own in _layers_of({} if layers is None else layers).items():
            self._set({"layer": name})
            self._set(own)
            self._set({"layer": "all"})

    def _set(self, options: Mapping[str, Any]) -> None:
        given = {name: one for name, one in options.items() if one is not None}
        preset, base = given.pop("preset", None), given.pop("recipe", None)
        call = context_for().call
        if preset is not None:
            call("recipe_preset", self._handle, text_of("preset", preset))
        if isinstance(base, Recipe):
            self._read(str(base), base._pictures)
        elif base is not None:
            call("recipe_load", self._handle, text_of("recipe", base))
        for name, value in given.items():
            if _c.library.trispawn_recipe_get(self._handle, text_of("a name", name)) is None:
                _check_spelling(name)
            if name in _SET_PREFIXES and is_picture_set(value):
                pictures = picture_set_of(name, value)
                file = f"{len(pictures.pictures)}-{pictures.checksum():08x}/sprite"
                self._add_picture(file, pictures)
                text = text_of(name, _SET_PREFIXES[name] + file)
            elif name in _PICTURE_PREFIXES and is_picture(value):
                pixels = rgba_of(name, value)
                file = f"{pixels.shape[1]}x{pixels.shape[0]}-{zlib.crc32(pixels.data):08x}/sprite"
                self._add_picture(file, pixels)
                text = text_of(name, _PICTURE_PREFIXES[name] + file)
            else:
                text = text_of(name, value)
            call("recipe_set", self._handle, text_of("a name", name), text)

    def _add_picture(self, name: str, held: _Held) -> None:
        self._pictures[name] = held
        call = context_for().call
        if not isinstance(held, PictureSet):
            frame = as_frame(view_of(name, held, 0), "hwc")
            call("recipe_add_picture", self._handle, name.encode(), frame)
            return
        count = len(held.pictures)
        frames = (_c.Frame * count)(*(as_frame(view_of(name, p, 0), "hwc") for p in held.pictures))
        names = held.categories and (ctypes.c_char_p * count)(*held.categories)
        call("recipe_add_pictures", self._handle, name.encode(), frames, names, count)

    def _read(self, text: str, pictures: Mapping[str, _Held]) -> None:
        for name, pixels in pictures.items():
            self._add_picture(name, pixels)
        data = os.fsencode(text)
        context_for().call("recipe_read", self._handle, data, len(data))

    @classmethod
    def from_text(cls, text: str) -> Recipe:
        """Reads INI text, such as str() gives."""
        recipe = cls()
        recipe._read(text, {})
        return recipe

    def _for_file(self, path: bytes) -> Recipe:
        """A copy that names its files from the folder of `path`."""
        copy = Recipe(recipe=self)
        context_for().call("recipe_set_output", copy._handle, path)
        return copy

    def __getitem__(self, name: str) -> str:
        value = _c.library.trispawn_recipe_get(self._handle, text_of("a name", name))
        if value is None:
            raise KeyError(name)
        return os.fsdecode(value)

    def __str__(self) -> str:
        text = ctypes.create_string_buffer(
            _c.library.trispawn_recipe_write(self._handle, None, 0) + 1
        )
        _c.library.trispawn_recipe_write(self._handle, text, len(text))
        return os.fsdecode(text.value)

    def __repr__(self) -> str:
        return f"Recipe.from_text({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe, (), (str(self), self._pictures)

    def __setstate__(self, state: tuple[str, Mapping[str, _Held]]) -> None:
        self._read(*state)


class Option(NamedTuple):
    syntax: str
    default: str
    help: str


def options() -> dict[str, Option]:
    """The library's table of options, by keyword."""
    table = {
        name: Option(row.syntax.decode(), row.default_value.decode(), row.help.decode())
        for name, row in rows_by_keyword().items()
        if name != "layer"  # keywords cannot repeat, so one holds all the layers
    }
    return table | {"layers": Option("{NAME: OPTIONS}", "none", "a later layer lies on top")}


def presets() -> list[str]:
    """The names of the built-in presets."""
    return [row.name.decode() for row in _c.rows(_c.library.trispawn_preset_at)]
