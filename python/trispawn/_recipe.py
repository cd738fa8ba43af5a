"""Keywords become the text that the library's table of options reads."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

import numpy as np

from . import _c, _cuda
from ._context import context_for
from ._errors import InvalidError

if TYPE_CHECKING:
    from typing_extensions import Unpack

Distribution = float | tuple[float, float] | str
Channel = int | tuple[int, int] | str
File = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The command line's options. Each takes its text there, or the Python value shown."""

    preset: str
    recipe: Recipe | File
    size: tuple[int, int] | str  # (width, height)
    count: int
    first: int
    seed: int
    scene: int
    generator: Literal["philox", "xorwow"]
    x: Distribution
    y: Distribution
    emit: str
    radius: Distribution
    angle: Distribution
    velocity: Distribution
    opacity: Distribution
    red: Channel
    green: Channel
    blue: Channel
    color: str
    background: File
    rule: Literal["smooth", "sharp", "cimg", "cimg-3.5", "ids"]
    outline: str
    outline_width: float | str
    time: float
    scale: float
    wrap: bool
    loop: int
    shutter: float
    layer: str
    spin: Distribution
    speed: Distribution
    direction: Distribution
    gravity: str
    drag: float
    sway: str
    birth: Distribution
    life: Distribution
    radius_over_life: str
    opacity_over_life: str
    burst: int
    streak: float
    blend: Literal["over", "add"]


def text_of(name: str, value: object) -> bytes:
    """A pair is a range, or for `size` a width and a height."""
    if isinstance(value, bool | np.bool_):
        return b"yes" if value else b"no"
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        if len(value) != 2:
            raise InvalidError(f"{name} is {value!r}, but must be one value, a pair or text")
        return (b"x" if name == "size" else b"..").join(text_of(name, end) for end in value)
    text = os.fsencode(value if isinstance(value, bytes | os.PathLike) else str(value))
    if b"\0" in text:
        raise InvalidError(f"{name} holds a NUL character")
    return text


class Recipe:
    """Every option of a scene: a preset, then a recipe, then the other keywords. It never changes,
    and has read its files, so a loop that passes it as `recipe=` does not read them again."""

    def __init__(self, **options: Unpack[Options]) -> None:
        given: dict[str, Any] = {name: one for name, one in options.items() if one is not None}
        preset, base = given.pop("preset", None), given.pop("recipe", None)
        call = context_for().call
        self._handle = ctypes.c_void_p()
        if isinstance(base, Recipe):  # it holds every option, so no preset can show through
            call("recipe_clone", base._handle, ctypes.byref(self._handle))
        else:
            call("recipe_create", ctypes.byref(self._handle))
        _cuda.free_with(self, None, _c.library.trispawn_recipe_destroy, self._handle)
        if preset is not None and not isinstance(base, Recipe):
            call("recipe_preset", self._handle, text_of("preset", preset))
        if base is not None and not isinstance(base, Recipe):
            call("recipe_load", self._handle, text_of("recipe", base))
        for name, value in given.items():
            call("recipe_set", self._handle, text_of("a name", name), text_of(name, value))

    @classmethod
    def from_text(cls, text: str) -> Recipe:
        """Reads INI text, such as str() gives."""
        recipe, data = cls(), os.fsencode(text)
        context_for().call("recipe_read", recipe._handle, data, len(data))
        return recipe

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
        return Recipe.from_text, (str(self),)


class Requests:
    """The C requests of some keywords, and the recipe that they point into."""

    def __init__(self, options: dict[str, Any], *, spawns: bool = True) -> None:
        self.ids = options.get("rule") == "ids"  # a rule of the C API that no recipe holds
        self._recipe = Recipe(**(options | {"rule": None} if self.ids else options))
        self.scene: Any = _c.new(_c.SpawnDesc) if spawns else None
        self.draw, self.frame = _c.new(_c.DrawDesc), _c.new(_c.Frame)
        handle = self._recipe._handle
        context_for().call("recipe_resolve", handle, self.scene, self.draw, self.frame)
        if self.ids:
            self.draw.rule = _c.RULE_IDS


class Option(NamedTuple):
    syntax: str
    default: str
    help: str


def _rows(table: Any) -> Iterator[Any]:
    index = 0
    while row := table(index):
        yield row.contents
        index += 1


def options() -> dict[str, Option]:
    """The library's table of options, by keyword."""
    return {
        row.name.decode().replace("-", "_"): Option(
            row.syntax.decode(), row.default_value.decode(), row.help.decode()
        )
        for row in _rows(_c.library.trispawn_option_at)
        if row.stages
    }


def presets() -> list[str]:
    """The names of the built-in presets."""
    return [row.name.decode() for row in _rows(_c.library.trispawn_preset_at)]
