"""Lists of pictures, as sprites and backgrounds."""

import pickle

import numpy as np
import pytest
from PIL import Image

import trispawn

COLORS = {"leaf": (0, 200, 0), "rose": (200, 0, 0), "sky": (0, 0, 200)}
SCENE = {"preset": "cut-and-paste", "size": (64, 48), "radius": (4, 12), "rule": "sharp"}


def plain(name, height=8, width=8):
    return np.full((height, width, 3), COLORS[name], np.uint8)


def on_host(array):
    return array if isinstance(array, np.ndarray) else array.numpy()


def test_a_dict_names_the_categories_and_layers_share_them(device):
    layers = {
        "a": {"fill": {"rose": plain("rose"), "leaf": [plain("leaf", 4), plain("leaf", 9)]}},
        "b": {"fill": {"sky": plain("sky"), "rose": Image.fromarray(plain("rose", 3))}},
    }
    recipe = trispawn.Recipe(**SCENE, layers=layers)
    names = trispawn.categories(recipe=recipe)
    assert names == ["leaf", "rose", "sky"]
    pictures, ids, _, _, categories = map(
        on_host, trispawn.annotate(6, recipe=recipe, device=device)
    )
    colors = np.array([(128, 128, 128), *(COLORS[name] for name in names)])
    for picture, shapes, own in zip(pictures, ids, categories, strict=True):
        assert (picture == colors[np.append(0, own)[shapes]]).all()
    assert set(categories.ravel()) == {0, 1, 2, 3}


def test_lists_draw_as_folders_do_and_survive_pickling(tmp_path, monkeypatch, device):
    random = np.random.default_rng(0)
    pictures = [random.integers(0, 256, (9 * k, 70, 3), np.uint8) for k in range(1, 8)]
    for index, one in enumerate(pictures):
        Image.fromarray(one).save(tmp_path / f"{index}.png")
    monkeypatch.chdir(tmp_path)
    folders = trispawn.Recipe(**SCENE, fill="image:.", background="crop:.")
    monkeypatch.chdir("/")
    lists = trispawn.Recipe(**SCENE, fill=pictures, background=sorted(tmp_path.iterdir()))
    lists = pickle.loads(pickle.dumps(lists))
    expected = trispawn.batch(5, recipe=folders, device="cpu")
    assert (on_host(trispawn.batch(5, recipe=lists, device=device)) == expected).all()
    assert (trispawn.draw(trispawn.spawn(scenes=5, recipe=lists), recipe=lists) == expected).all()
    assert trispawn.categories(recipe=lists) == ["sprite"]


def test_an_array_of_four_axes_is_a_list():
    pictures = np.stack([plain(name) for name in COLORS])
    assert (
        trispawn.render(**SCENE, fill=pictures) == trispawn.render(**SCENE, fill=[*pictures])
    ).all()


def test_a_file_that_changes_under_a_recipe_is_named(tmp_path):
    Image.fromarray(plain("leaf")).save(tmp_path / "a.bmp")
    recipe = trispawn.Recipe(**SCENE, fill=f"image:{tmp_path}")
    Image.fromarray(plain("rose")).save(tmp_path / "a.bmp")
    with pytest.raises(trispawn.FileError, match="a.bmp has changed"):
        trispawn.render(recipe=recipe)


@pytest.mark.parametrize("value", [[], {}, {"a": []}, {1: plain("sky")}, [plain("sky"), 7]])
def test_a_list_without_pictures_is_refused(value):
    with pytest.raises(trispawn.InvalidError, match="^fill "):
        trispawn.render(fill=value)
