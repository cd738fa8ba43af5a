"""Motion, layers and films from Python, beside the command line."""

import dataclasses
import io
import os
import pickle
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageSequence

import trispawn

SIZE = (64, 48)
JET = {
    "count": 300,
    "radius": (1, 4),
    "speed": (0.5, 2),
    "gravity": (0, 0.2),
    "sway": (3, 40),
    "birth": (0, 12),
    "life": (6, 12),
    "opacity_over_life": [0, 1],
    "radius_over_life": np.array([1, 2, 0.5]),
    "color": "ramp:ember@age",
    "streak": 2,
    "loop": 12,
}
JET_FLAGS = """--count 300 --radius 1..4 --speed 0.5..2 --gravity 0,0.2 --sway 3,40 --birth 0..12
    --life 6..12 --opacity-over-life 0,1 --radius-over-life 1,2,0.5 --color ramp:ember@age
    --streak 2 --loop 12"""
LAYERS = {"ground": {"count": 9, "outline": "red"}, "sparks": JET | {"blend": "add"}}
LAYER_FLAGS = f"--layer ground --count 9 --outline red --layer sparks {JET_FLAGS} --blend add"


def command_line(words):
    command = [os.environ["TRISPAWN"], *words.split(), "--size", "64x48", "-o", "-"]
    return subprocess.check_output(command)


def host(array):
    return array.numpy() if isinstance(array, trispawn.DeviceArray) else array


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        (JET, JET_FLAGS),
        ({"layers": LAYERS, "shutter": 0.5}, LAYER_FLAGS + " --shutter 0.5"),
        ({"preset": "fireworks", "count": 900}, "--preset fireworks --count 900"),
        (
            {"layers": {"a": {"preset": "peaks"}, "b": {"count": 7, "preset": "snow"}}},
            "--layer a --preset peaks --layer b --preset snow --count 7",
        ),
    ],
)
def test_keywords_are_the_command_lines(device, options, flags):
    picture = trispawn.render(size=SIZE, time=3.5, device=device, **options)
    recipe = trispawn.Recipe(size=SIZE, time=3.5, **options)
    assert trispawn.encode(picture, recipe=recipe) == command_line(f"render --time 3.5 {flags}")
    again = trispawn.render(recipe=pickle.loads(pickle.dumps(recipe)))
    assert_array_equal(again, host(picture))


def test_keywords_beside_a_layered_recipe_reach_every_layer():
    recipe = trispawn.Recipe(size=SIZE, layers=LAYERS)
    assert trispawn.render(recipe=recipe).any()
    assert not trispawn.render(recipe=recipe, count=0).any()


def test_a_batch_of_layers_is_its_scenes(device):
    scenes = host(trispawn.batch(3, scene=4, size=SIZE, layers=LAYERS, device=device))
    assert_array_equal(
        scenes, [trispawn.render(scene=k, size=SIZE, layers=LAYERS) for k in (4, 5, 6)]
    )


def test_animate_gives_the_command_lines_frames(device):
    film = host(trispawn.animate(size=SIZE, layers=LAYERS, device=device))
    assert film.shape == (12, 48, 64, 3)
    assert film.tobytes() == command_line(f"animate {LAYER_FLAGS}")
    late = trispawn.animate(2, time=12e7 + 3, size=SIZE, layers=LAYERS, layout="chw", device=device)
    assert_array_equal(host(late), film[3:5].transpose(0, 3, 1, 2))
    ids = host(trispawn.animate(3, size=SIZE, rule="ids", device=device))
    assert_array_equal(ids, [trispawn.render(size=SIZE, rule="ids", time=t) for t in range(3)])


def test_animate_fills_a_window():
    sheet = np.full((3, 50, 70, 3), 9, np.uint8)
    window = sheet[:, 1:49, 2:66]
    assert trispawn.animate(3, out=window, size=SIZE, **JET) is window
    assert_array_equal(window, trispawn.animate(3, size=SIZE, **JET))
    window[...] = 9
    assert (sheet == 9).all()
    assert trispawn.animate(0, size=SIZE).shape == (0, 48, 64, 3)


def test_only_a_scene_that_needs_them_has_later_arrays():
    basic = ["x", "y", "radius", "angle", "velocity", "opacity", "color"]
    still = trispawn.spawn()
    assert type(still) is trispawn.Particles and list(vars(still)) == basic
    flying = trispawn.spawn(speed=2, life=9)
    assert isinstance(flying, trispawn.Particles)
    assert list(vars(flying)) == [*basic, "vx", "vy", "life"]
    assert_allclose(np.hypot(flying.vx, flying.vy), 2, rtol=1e-6)
    for copy in pickle.loads(pickle.dumps(flying)), dataclasses.replace(flying, x=still.x):
        assert_array_equal(copy.vx, flying.vx)


@pytest.mark.parametrize("options", [JET, {"layers": LAYERS}, {"speed": 9, "wrap": True}, {}])
def test_spawning_moving_and_drawing_is_rendering(device, options):
    recipe = trispawn.Recipe(size=SIZE, **options)
    wanted = trispawn.render(recipe=recipe, time=7.25)
    born = trispawn.spawn(recipe=recipe, device=device)
    for moved in (
        trispawn.spawn(recipe=recipe, at=7.25, device=device),
        trispawn.move(born, 7.25, recipe=recipe),
        trispawn.move(born, 7.25, recipe=recipe, out=born),
    ):
        assert_array_equal(host(trispawn.draw(moved, recipe=recipe)), wanted)


def test_spawn_at_fills_only_the_arrays_given():
    out = trispawn.spawn(out={"y": np.empty(300, np.float32)}, at=5, **JET)
    assert_array_equal(out["y"], trispawn.spawn(at=5, **JET).y)


def test_moves_the_callers_own_particles():
    own = {"x": [1, 1], "y": [2, 2], "radius": [3, 3], "vx": [5, 5], "life": [8, 4]}
    moved = trispawn.move(own, 4, gravity=(0, 0.5), opacity_over_life=(1, 0))
    assert [moved[name][0] for name in ("x", "y", "radius", "opacity")] == [21, 6, 3, 0.5]
    assert moved["radius"][1] == 0


def test_vertices_are_the_corners_with_their_colours(device):
    particles = trispawn.spawn(opacity=(-1, 2), device=device)
    vertices = host(trispawn.vertices(particles, time=2)).view(trispawn.VERTEX)[..., 0]
    corners = host(trispawn.corners(particles, time=2))
    assert_array_equal(np.dstack([vertices["x"], vertices["y"]]), corners)
    for corner in vertices.T:
        colors = np.stack([corner[name] for name in ("red", "green", "blue")], axis=1)
        assert_array_equal(colors, host(particles.color))
        assert_allclose(corner["alpha"], 255 * host(particles.opacity).clip(0, 1), atol=0.501)


def test_a_batch_with_fps_is_an_animated_png(device, tmp_path):
    recipe = trispawn.Recipe(size=SIZE, **JET)
    frames = trispawn.animate(recipe=recipe, device=device)
    trispawn.save(frames, tmp_path / "film.png", fps=25, plays=2, recipe=recipe)
    file = trispawn.encode(frames, fps=25, plays=2, recipe=recipe)
    assert file == (tmp_path / "film.png").read_bytes()
    with Image.open(io.BytesIO(file)) as film:
        assert (film.info["duration"], film.info["loop"]) == (40, 2)
        assert_array_equal([np.asarray(one) for one in ImageSequence.Iterator(film)], host(frames))
    assert_array_equal(trispawn.animate(recipe=tmp_path / "film.png"), host(frames))


def test_presets_lists_those_that_move_too():
    assert {"classic", "fireworks", "snow"} <= set(trispawn.presets())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: trispawn.animate(), "no loop"),
        (lambda: trispawn.animate(-1), "frames is -1"),
        (lambda: trispawn.render(gravity=(1, 2, 3)), "GX,GY"),
        (lambda: trispawn.render(radius_over_life=[1, 0]), "needs a life"),
        (lambda: trispawn.render(life=5, radius_over_life=[1] * 33), "limit of 32"),
        (lambda: trispawn.render(layers=[{}]), "layers must be a dict"),
        (lambda: trispawn.render(layers={str(k): {} for k in range(17)}), "limit of 16"),
        (lambda: trispawn.spawn(layers=LAYERS, out={}), "list of 2"),
        (lambda: trispawn.draw(trispawn.spawn(), layers=LAYERS), "list of 2"),
        (lambda: trispawn.draw([]), "0 layers"),
        (lambda: trispawn.move(trispawn.spawn(), 1, radius_over_life=[1, 0]), "life"),
        (lambda: trispawn.move(trispawn.spawn(), float("nan")), "time"),
        (lambda: trispawn.encode(trispawn.batch(2, size=SIZE), fps=0), "fps"),
        (lambda: trispawn.encode(trispawn.batch(2, size=SIZE), "jpeg", fps=9), "PNG"),
        (lambda: trispawn.encode(trispawn.batch(0, size=SIZE), fps=9), "one frame"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(trispawn.InvalidError, match=message):
        call()
