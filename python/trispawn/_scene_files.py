"""Files of shapes and recipes, which are drawn first or written as SVG."""

import ctypes
import functools
from typing import Any

from . import _c
from ._call import calling, take_running
from ._context import Context
from ._drawing import Drawing, TableDrawing
from ._errors import Error, InvalidError
from ._particles import PARTICLE, Fitted, are_shapes, axes_of, inputs, point_at, with_setting
from ._pictures import on_host
from ._recipe import Recipe, text_of
from ._stages import draw, render

# What the shapes in a recipe can have.
_CARRIED = {*"x y radius angle opacity color stretch sides u0 v0 u1 v1 u2 v2".split()}


def is_scene(value: Any) -> bool:
    return isinstance(value, Recipe) or are_shapes(value)


def _recipe_of(scene: Any, options: dict[str, Any], running: dict[str, Any]) -> Recipe | None:
    """The recipe that holds all of the scene, if one can."""
    if isinstance(scene, Recipe):
        if options.get("recipe") is not None:
            raise InvalidError("recipe cannot be given beside a Recipe to save")
        return Recipe(**options | {"recipe": scene})
    if not isinstance(scene, Fitted) or isinstance(scene.background, list):
        return None
    arrays = inputs(scene, PARTICLE)
    if not arrays.keys() <= _CARRIED:
        return None
    recipe = Recipe(**with_setting(scene, options))
    arrays = {name: on_host(name, array, running) for name, array in arrays.items()}
    with calling({"device": "cpu"}, arrays, {}) as call:
        rows = point_at(call, PARTICLE, axes_of(call, PARTICLE))
        call.context.call("recipe_set_particles", recipe._handle, rows)
    return recipe


def rasterize(scene: Any, options: dict[str, Any]) -> tuple[Any, Recipe | None]:
    """The pixels, and the recipe to store with them."""
    running, layout = take_running(options), options.pop("layout", "hwc")
    if recipe := _recipe_of(scene, options, running):
        return render(recipe=recipe, layout=layout, **running), recipe
    return draw(scene, layout=layout, **options, **running), None


def save_svg(scene: Any, options: dict[str, Any], path: bytes, named_from: bytes) -> None:
    """The stored recipe names its files from the folder of `named_from`."""
    if not is_scene(scene):
        raise InvalidError(
            "an SVG is made of shapes, not of pixels: give particles, a fit or a Recipe"
        )
    running = take_running(options)
    recipe = _recipe_of(scene, options, running)
    if recipe:
        drawing = Drawing({"recipe": recipe}, None, one_scene=True)
    else:
        drawing = TableDrawing(scene, options, None)
    arrays = {name: on_host(name, array, running) for name, array in drawing.reads.items()}
    text = text_of("recipe", recipe._for_file(named_from)) if recipe else None
    with calling({"device": "cpu"}, arrays, {}) as call:
        if drawing.place(call):
            raise InvalidError("an SVG holds one picture, but the arrays have a batch axis")
        _write_svg(
            call.context, path, drawing.desc, *drawing.requests.layers, drawing.requests.frame, text
        )


def _write_svg(context: Context, path: bytes, *request: Any) -> None:
    # With no Python between the two C functions, Ctrl-C cannot make ctypes drop a write.
    write = _c.Write(functools.partial(_c.library.trispawn_output_write, context._handle))
    output = ctypes.c_void_p()
    context.call("output_open", path, ctypes.byref(output))
    try:
        try:
            context.call("write_svg", *request, write, output)
        except Error:
            context.call("output_write", output, b"", 0)  # which gives the cause, if a write failed
            raise
    except BaseException:
        _c.library.trispawn_output_discard(output)
        raise
    context.call("output_commit", output)
