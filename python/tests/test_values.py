"""The values that Python programs have at hand: floats, arrays, tuples and id maps."""

import os
import pickle
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import trispawn

SCENE = {"size": (40, 30), "count": 300, "radius": (1, 3)}
NOISE = np.random.default_rng(1).integers(0, 256, (7, 9, 4), np.uint8)


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("count", 1e6, "1000000"),
        ("count", np.float32(1e6), "1000000"),
        ("count", np.array(7), "7"),
        ("size", np.array([8, 6]), "8x6"),
        ("size", (8.0, 6.0), "8x6"),
        ("radius", np.float32([0.1, 2]), "0.1..2"),
        ("background", (9, 9, 9), "#090909"),
        ("outline", np.uint8([255, 0, 16]), "#ff0010"),
    ],
)
def test_a_value_means_its_text(name, value, text):
    assert trispawn.Recipe(**{name: value})[name] == text


def test_a_random_seed_is_picked_once():
    recipe = trispawn.Recipe(seed="random", **SCENE)
    assert recipe["seed"] != trispawn.Recipe(seed="random")["seed"]
    assert_array_equal(
        trispawn.render(recipe=recipe), trispawn.render(seed=int(recipe["seed"]), **SCENE)
    )


@pytest.mark.parametrize("name", ["background", "emit", "color"])
@pytest.mark.parametrize("channels", [3, 4])
def test_an_array_is_as_its_file(tmp_path, name, channels):
    array, path = NOISE[..., :channels], tmp_path / "in.png"
    Image.fromarray(array).save(path)
    file = path if name == "background" else f"image:{path}"
    for picture in array, Image.fromarray(array):
        assert_array_equal(
            trispawn.render(**SCENE, **{name: picture}),
            trispawn.render(**SCENE, **{name: file}),
            strict=True,
        )

    def layered(value):
        rival = {"x": (0, 9), "red": 3}
        layers = {"a": {}, "b": rival, "c": {"emit": "disc:9,9,9", "color": "red"}}
        return [
            trispawn.render(**SCENE, **{name: value}, layers=layers),
            trispawn.render(**SCENE, layers={"a": {name: value}, "ab": {"color": "blue"}}),
        ]

    assert_array_equal(layered(array), layered(file))


def test_a_mask_may_be_booleans():
    particles = trispawn.spawn(emit=np.array([[False, True]]), **SCENE)
    assert particles.x.min() >= 20


def test_arrays_on_the_gpu_serve_as_pictures_and_id_maps(gpu):
    ground = trispawn.render(device="cuda", **SCENE)
    assert_array_equal(
        trispawn.render(background=ground, seed=1, **SCENE),
        trispawn.render(background=ground.numpy(), seed=1, **SCENE),
    )
    ids = trispawn.render(rule="ids", device="cuda", **SCENE)
    assert trispawn.encode(ids) == trispawn.encode(ids.numpy())


def test_options_give_what_the_arrays_lack(device):
    look = {"shape": "disc", "color": "ramp:dusk@x", "radius": (4, 9), "opacity": 0.5, "angle": 0}
    born = trispawn.spawn(**look)
    drawn = trispawn.draw({"x": born.x, "y": born.y}, **look)
    assert np.array_equal(drawn, trispawn.render(**look))
    places = {"x": born.x, "y": born.y}
    if device == "cuda":
        there = trispawn.spawn(device=device, **look)
        places = {"x": there.x, "y": there.y}
    look |= {"speed": (1, 3), "birth": (0, 9), "life": 20}
    for time in (0, 7):
        drawn = trispawn.draw(places, time=time, **look)
        drawn = drawn.numpy() if hasattr(drawn, "numpy") else drawn
        assert np.array_equal(drawn, trispawn.render(time=time, **look))


def test_a_recipe_holds_an_array():
    options = {"background": NOISE, "color": NOISE, "shape": "box", "fill": NOISE[::2]}
    recipe = pickle.loads(pickle.dumps(trispawn.Recipe(**options)))
    assert np.array_equal(trispawn.render(recipe=recipe), trispawn.render(**options))
    assert trispawn.categories(layers={"a": {"recipe": recipe}, "b": {}}) == ["a", "triangle"]


def test_an_id_map_is_saved_as_batch_writes_it(tmp_path):
    flags = [
        "--size",
        "40x30",
        "--count",
        "300",
        "--radius",
        "1..3",
        "--scenes",
        "2",
        "--annotate=ids,coco",
    ]
    subprocess.run([os.environ["TRISPAWN"], "batch", *flags, "-o", tmp_path / "set"], check=True)
    files = [path.read_bytes() for path in sorted(tmp_path.rglob("*.ids.png"))]
    trispawn.save(trispawn.render(rule="ids", **SCENE), tmp_path / "i.png")
    assert (tmp_path / "i.png").read_bytes() == files[0]
    assert trispawn.encode(trispawn.batch(2, rule="ids", **SCENE)) == files


def test_an_immutable_array_is_not_written():
    memory = np.zeros(4, np.float32)

    class ArrayImpl:
        """As JAX's, whose capsule does not say that it is read-only."""

        __module__ = "jaxlib.xla_extension"
        __dlpack__, __dlpack_device__ = memory.__dlpack__, memory.__dlpack_device__

    with pytest.raises(trispawn.InvalidError, match="immutable"):
        trispawn.fill(ArrayImpl())
    assert not memory.any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: trispawn.render(count=1.5), "count"),
        (lambda: trispawn.render(background=(9, 9, 256)), "3 integers"),
        (lambda: trispawn.render(background=(0.5, 0.5, 0.5)), "3 integers"),
        (lambda: trispawn.render(background=NOISE / 255), "integers from 0 to 255"),
        (lambda: trispawn.render(color=NOISE[0, :, :3]), "axes"),
        (lambda: trispawn.render(emit=NOISE, x=3), "cannot be used together"),
        (lambda: trispawn.render(radius=NOISE), "radius is a picture"),
        (lambda: trispawn.encode(np.int32([[-1]])), "0 to 16777215"),
        (lambda: trispawn.encode(np.int32([[1]]), "jpeg"), "use PNG"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(trispawn.InvalidError, match=message):
        call()
