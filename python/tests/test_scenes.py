"""Annotations, batch axes, shapes, and what differs from scene to scene."""

import numpy as np
import pytest
from PIL import Image

import trispawn

SHAPES = ["disc", "star:5,0.4", "triangle"]
SCENE = {"size": (45, 31), "count": (2, 14), "radius": (3, 11), "shape": SHAPES, "scene": 7}
LAYERS = {"low": {"mesh": (2, 2, 0.5)}, "top": {"shape": "square+disc", "speed": 1, "life": 9}}


def host(array):
    return array.numpy() if isinstance(array, trispawn.DeviceArray) else array


@pytest.fixture
def photo(tmp_path):
    """Each pixel's red and green are its place."""
    y, x = np.mgrid[:40, :50]
    Image.fromarray(np.dstack([x, y, x + y]).astype(np.uint8)).save(tmp_path / "photo.png")
    return tmp_path / "photo.png"


@pytest.mark.parametrize("more", [{}, {"wrap": True, "layout": "chw"}, {"layers": LAYERS}])
def test_annotations_are_those_of_the_id_maps(device, more):
    options = SCENE | more
    made = trispawn.annotate(5, device=device, **options)
    assert all(isinstance(one, np.ndarray) == (device == "cpu") for one in made)
    pictures, ids, boxes, areas, categories = map(host, made)
    assert np.array_equal(pictures, trispawn.batch(5, device="cpu", **options))
    count = areas.shape[1] // (4 if "wrap" in more else 1)
    shapes = np.where(ids, (ids - 1) % count + 1, 0)
    assert np.array_equal(shapes, trispawn.batch(5, device="cpu", rule="ids", **options))
    assert areas.any() and (ids.max() > count) == ("wrap" in more)
    for scene, i in np.ndindex(areas.shape):
        y, x = np.nonzero(ids[scene] == i + 1)
        assert areas[scene, i] == len(x)
        box = [x.min(), y.min(), x.max() + 1, y.max() + 1] if len(x) else [0] * 4
        assert list(boxes[scene, i]) == box
    assert categories[areas > 0].all()
    again = trispawn.label(made.ids, areas.shape[1])
    assert np.array_equal(host(again[0]), boxes) and np.array_equal(host(again[1]), areas)
    assert np.array_equal(trispawn.label(ids[3], areas.shape[1])[0], boxes[3])


def test_categories_name_the_spawned_shapes():
    assert trispawn.categories(**SCENE) == SHAPES
    assert trispawn.categories(layers=LAYERS) == ["triangle", "square", "disc"]
    assert trispawn.categories(shape="star:3,1+polygon:10+box") == ["star:3,1", "polygon:10", "box"]
    categories, spawned = (
        trispawn.annotate(9, **SCENE).categories,
        trispawn.spawn(scenes=9, **SCENE),
    )
    assert np.array_equal(categories > 0, spawned.radius > 0)
    assert np.array_equal(np.array([0, 0, 5, 3])[categories], spawned.sides * (categories > 0))


def test_annotate_fills_the_arrays_that_it_is_given(device):
    first, wanted = (trispawn.annotate(3, device=device, seed=seed, **SCENE) for seed in (1, 2))
    for out in ({"boxes": first.boxes}, first):
        made = trispawn.annotate(3, out=out, seed=2, **SCENE)
        assert made.boxes is first.boxes
        assert all(np.array_equal(host(a), host(b)) for a, b in zip(made, wanted, strict=True))
    assert trispawn.annotate(0, device=device, **SCENE).boxes.shape == (0, 14, 4)
    assert trispawn.annotate(2, device=device, count=0).boxes.shape == (2, 0, 4)


@pytest.mark.parametrize("more", [{}, {"mesh": (3, 2, 1)}, {"layers": LAYERS}])
def test_a_batch_is_spawned_moved_and_drawn_as_it_is_rendered(device, photo, more):
    options = {"size": (45, 31), "scene": 7} if "mesh" in more else SCENE
    colours = {"background": f"crop:{photo}", "color": f"sample:{photo},3"}
    recipe = trispawn.Recipe(**options, **more, **colours)
    wanted = [trispawn.render(recipe=recipe, scene=7 + k, time=3, device="cpu") for k in range(4)]
    born = trispawn.spawn(scenes=4, recipe=recipe, device=device)
    moved = trispawn.move(born, 3, recipe=recipe)
    for particles in (moved, trispawn.spawn(scenes=4, at=3, recipe=recipe, device=device)):
        assert np.array_equal(host(trispawn.draw(particles, recipe=recipe)), wanted)


def test_counts_include_both_ends():
    counts = (trispawn.spawn(scenes=400, count=(2, 5)).radius > 0).sum(1)
    assert set(counts) == {2, 3, 4, 5}
    assert np.bincount(counts)[2:].min() > 70


@pytest.mark.filterwarnings("error")
def test_each_scene_has_a_colour_of_the_palette(device):
    options = {"size": (3, 2), "background": "palette:#f00,#0f0,#00f", "seed": 4, "scene": 9}
    pictures = host(trispawn.batch(60, count=0, device=device, **options))
    assert (pictures == pictures[:, :1, :1]).all()
    assert {tuple(one) for one in pictures[:, 0, 0]} == {(255, 0, 0), (0, 255, 0), (0, 0, 255)}
    nothing = trispawn.spawn(scenes=60, count=1, radius=0, device=device)
    assert np.array_equal(host(trispawn.draw(nothing, **options)), pictures)


def test_each_scene_has_a_window_of_the_picture(device, photo):
    whole, corners = np.asarray(Image.open(photo)), set()
    options = {"size": (48, 39), "background": f"crop:{photo}", "count": 0, "device": device}
    for picture in host(trispawn.batch(100, **options)):
        x, y, _ = picture[0, 0]
        assert np.array_equal(picture, whole[y : y + 39, x : x + 48])
        corners.add((x, y))
    assert corners == set(np.ndindex(3, 2))


def test_each_scene_takes_its_colours_from_one_window(device, photo):
    made = trispawn.spawn(scenes=30, count=400, color=f"sample:{photo},3", device=device)
    places = host(made.color)[..., :2]
    assert (np.ptp(places, axis=1) == 2).all()
    assert all(len(np.unique(one, axis=0)) == 9 for one in places)
    assert len(np.unique(places.min(1), axis=0)) > 20


def test_polygons_are_drawn_alone_and_in_a_batch():
    ell = np.array([[1, 1], [5, 1], [5, 3], [3, 3], [3, 6], [1, 6]])
    wanted = np.zeros((8, 8), np.int32)
    wanted[1:3, 1:5] = wanted[1:6, 1:3] = 1
    assert np.array_equal(trispawn.draw({"corners": [ell]}, size=(8, 8), rule="ids"), wanted)
    both = {"corners": [[ell], [ell[:, ::-1]]], "color": [[[9, 0, 0]], [[7, 0, 0]]]}
    assert np.array_equal(trispawn.draw(both, size=(8, 8))[..., 0], [9 * wanted, 7 * wanted.T])


def test_python_values_are_the_command_lines_text():
    values = {"count": (2, 9), "shape": SHAPES, "stretch": (1, 2), "irregular": 0.5}
    texts = {"count": "2..9", "shape": "disc+star:5,0.4+triangle", "stretch": "1..2"}
    recipe = trispawn.Recipe(**values, placement="even", fill="soft", fill_every=3)
    assert {name: recipe[name] for name in texts} == texts
    assert trispawn.Recipe(mesh=(4, 3, 0.5))["mesh"] == "4,3,0.5"
    assert trispawn.render(recipe=trispawn.Recipe(rule="ids", size=(4, 3))).shape == (3, 4)


def test_a_fill_may_be_an_array(photo):
    pixels = np.asarray(Image.open(photo))

    def options(fill):
        return {"size": (45, 31), "layers": {"a": {"fill": fill}, "b": {"fill": "soft"}}}

    wanted = trispawn.render(**options(f"image:{photo}"))
    assert np.array_equal(trispawn.render(**options(pixels)), wanted)
    assert np.array_equal(trispawn.draw(trispawn.spawn(**options(None)), **options(pixels)), wanted)
    one = trispawn.spawn(size=(45, 31))
    drawn = [trispawn.draw(one, size=(45, 31), fill=fill) for fill in (pixels, f"image:{photo}")]
    assert np.array_equal(*drawn)


def test_bad_arrays_are_named():
    two, three = trispawn.spawn(scenes=2), trispawn.spawn(scenes=3)
    for words, call in {
        "same batch axis": lambda: trispawn.draw([two, three]),
        "radius is float32 of shape": lambda: trispawn.draw(vars(two) | {"radius": three.radius}),
        "must have 3 to 64": lambda: trispawn.draw({"corners": np.zeros((1, 65, 2))}),
        "not one of the arrays": lambda: trispawn.annotate(1, out={"box": np.zeros(1)}),
        "must be int32 of shape": lambda: trispawn.annotate(1, out={"areas": np.zeros((1, 100))}),
        "beside the pictures": lambda: trispawn.annotate(1, rule="ids"),
        "at most 16777215": lambda: trispawn.annotate(1, count=2**24),
        "must be int32 H x W": lambda: trispawn.label(np.zeros(4, np.int32), 1),
        "contiguous": lambda: trispawn.spawn(scenes=2, count=99, out={"color": two.color[:, 1:]}),
    }.items():
        with pytest.raises(trispawn.InvalidError, match=words):
            call()
