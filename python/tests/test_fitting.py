"""trispawn.fit, and what the other calls make of its result."""

import dataclasses
import os
import pickle
import signal
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import trispawn

QUICK = {"count": 40, "effort": 2}


def scene(seed=1, **options):
    options = {"size": (60, 40), "count": 4, "radius": (10, 25), "background": "navy"} | options
    return trispawn.render(seed=seed, opacity=1, device="cpu", **options)


def error(a, b):
    return np.sqrt(np.mean((a.astype(float) - b) ** 2))


def arrays(fitted):
    return {
        name: array.numpy() if isinstance(array, trispawn.DeviceArray) else array
        for name, array in vars(fitted).items()
        if hasattr(array, "shape")
    }


def assert_same(a, b):
    assert (a.size, a.background, a.seed) == (b.size, b.background, b.seed)
    np.testing.assert_equal(arrays(a), arrays(b))


@pytest.mark.parametrize(
    "kind", [{}, {"shape": "disc"}, {"shape": ["triangle", "box"]}, {"low_poly": True}]
)
def test_a_fit_draws_as_the_picture(kind, device):
    picture = scene()
    fitted = trispawn.fit(picture, device=device, **QUICK, **kind)
    assert isinstance(fitted, trispawn.Fitted)
    assert (fitted.size, fitted.x.shape, fitted.color.shape) == ((60, 40), (40,), (40, 3))
    assert np.abs(fitted.background - picture.mean((0, 1))).max() <= 1
    assert error(trispawn.draw(fitted), picture) < error(picture, fitted.background) / 3
    assert_same(fitted, trispawn.fit(picture, device="cpu", threads=1, **QUICK, **kind))


def test_a_mesh_is_drawn_without_seams():
    fitted = trispawn.fit(scene(), low_poly=True, **QUICK)
    assert trispawn.draw(fitted, background="transparent", scale=3)[..., 3].min() >= 254


def test_a_fit_is_saved_as_it_draws(tmp_path):
    fitted = trispawn.fit(scene(), **QUICK)
    trispawn.save(fitted, tmp_path / "fit.png")
    assert_array_equal(Image.open(tmp_path / "fit.png").convert("RGB"), trispawn.draw(fitted))
    assert trispawn.encode(fitted) == (tmp_path / "fit.png").read_bytes()


def test_keywords_override_a_fits_own_frame():
    fitted = trispawn.fit(scene(), size=(30, 30), background=(1, 2, 3), opacity=0.5, **QUICK)
    assert (fitted.size, fitted.background) == ((30, 30), (1, 2, 3))
    assert set(fitted.opacity[fitted.radius > 0]) == {0.5}
    assert trispawn.draw(fitted, scale=4, size=None).shape == (120, 120, 3)
    assert tuple(trispawn.draw(fitted, size=(300, 300))[-1, -1]) == (1, 2, 3)
    assert tuple(trispawn.draw(fitted, size=(300, 300), background="red")[-1, -1]) == (255, 0, 0)


def test_every_form_of_a_picture_gives_one_fit(tmp_path):
    picture = scene()
    expected = trispawn.fit(picture, **QUICK)
    trispawn.save(picture, tmp_path / "é.png")
    for form in (tmp_path / "é.png", str(tmp_path / "é.png"), Image.fromarray(picture)):
        assert_same(trispawn.fit(form, **QUICK), expected)
    assert_same(trispawn.fit(picture.transpose(2, 0, 1), layout="chw", **QUICK), expected)
    assert_same(trispawn.fit(picture.astype(int), 4e1, effort=2), expected)
    grey = picture[..., 1]
    assert_same(trispawn.fit(grey, **QUICK), trispawn.fit(np.dstack([grey] * 3), **QUICK))
    assert not np.array_equal(trispawn.fit(picture, seed="random", **QUICK).x, expected.x)


@pytest.mark.parametrize("low_poly", [False, True])
def test_each_picture_of_a_batch_has_its_own_fit_and_background(low_poly, device):
    cut_out = scene(3, background="transparent")
    opaque = [np.dstack([scene(seed), np.full((40, 60), 255, np.uint8)]) for seed in (1, 2)]
    for pictures in (opaque, [*opaque, cut_out]):
        fitted = trispawn.fit(np.stack(pictures), low_poly=low_poly, device=device, **QUICK)
        drawn = trispawn.draw(fitted, device=device)
        assert drawn.shape == (len(pictures), 40, 60, len(pictures) + 1)
        for index, picture in enumerate(pictures):
            alone = trispawn.fit(picture, low_poly=low_poly, **QUICK)
            assert fitted.background[index] == alone.background
            assert_array_equal(fitted.x[index], alone.x)
            assert_array_equal(drawn[index], trispawn.draw(alone, out=drawn[index] * 0))
    assert fitted.background[2] == "transparent"
    assert not drawn[2, ..., 3].all()
    assert trispawn.draw(trispawn.fit(np.stack(opaque)[:0])).shape == (0, 40, 60, 3)


def test_weights_may_be_grey_a_file_or_one_for_each(tmp_path):
    picture, left = scene(count=60, radius=(3, 8)), np.arange(60) < np.full((40, 1), 30)
    fitted = trispawn.fit(picture, weights=left, **QUICK)
    plain = trispawn.draw(trispawn.fit(picture, **QUICK))
    assert error(trispawn.draw(fitted)[left], picture[left]) < error(plain[left], picture[left])
    Image.fromarray(left).save(tmp_path / "left.png")
    assert_same(trispawn.fit(picture, weights=tmp_path / "left.png", **QUICK), fitted)
    both = np.stack([picture, picture])
    assert_array_equal(trispawn.fit(both, weights=left, **QUICK).x, [fitted.x, fitted.x])
    each = trispawn.fit(both, weights=np.stack([~left, left]), **QUICK)
    assert_array_equal(each.x[1], fitted.x)
    assert not np.array_equal(each.x[0], fitted.x)


def test_a_fit_can_be_changed_moved_and_pickled():
    fitted = trispawn.fit(scene(), **QUICK)
    assert_same(pickle.loads(pickle.dumps(fitted)), fitted)
    hidden = dataclasses.replace(fitted, opacity=fitted.opacity * 0)
    assert (trispawn.draw(hidden) == fitted.background).all()
    motion = {"speed": (1, 3), "spin": 9, "orbit": 2}
    moved = trispawn.draw(trispawn.move(fitted, 5, **motion))
    assert_array_equal(moved, trispawn.draw(fitted, time=5, **motion))
    assert error(moved, trispawn.draw(fitted)) > 10


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"count": 10**9}, "count is 1000000000"),
        ({"count": 0}, "count is 0"),
        ({"effort": 10}, "effort is 10"),
        ({"shape": "star"}, "triangle, disc, box"),
        ({"shape": "disc", "low_poly": True}, "low-poly"),
        ({"opacity": 0}, "opacity is 0"),
        ({"background": "classic"}, "a colour or 'transparent'"),
        ({"size": (0, 0)}, "size"),
        ({"weights": np.ones((4, 4))}, "weights must hold integers"),
        ({"weights": np.ones((2, 4, 4, 3), np.uint8)}, "2 weights"),
        ({"lowpoly": True}, "did you mean 'low_poly'"),
    ],
)
def test_a_bad_keyword_is_named(keywords, words):
    with pytest.raises((trispawn.InvalidError, TypeError), match=words):
        trispawn.fit(scene(), **keywords)


def test_a_bad_picture_is_named(tmp_path):
    with pytest.raises(trispawn.FileError, match="absent.png"):
        trispawn.fit(tmp_path / "absent.png")
    with pytest.raises(trispawn.InvalidError, match="integers from 0 to 255"):
        trispawn.fit(scene() / 255)
    with pytest.raises(trispawn.InvalidError, match="one array"):
        trispawn.fit(["a.png", "b.png"])


@pytest.mark.parametrize("low_poly", [False, True])
def test_ctrl_c_ends_a_fit_of_minutes(low_poly):
    picture = scene(size=(512, 512), count=2000)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        trispawn.fit(picture, 100_000, effort=9, low_poly=low_poly, device="cpu", threads=1)
    assert trispawn.fit(picture, 1, low_poly=low_poly).radius.all()


@pytest.mark.parametrize("low_poly", [False, True])
def test_pictures_on_the_gpu_give_arrays_there(gpu, low_poly):
    options = {"size": (60, 40), "count": 9, "background": "palette:pastel"}
    pictures = trispawn.batch(3, device="cuda", **options)
    weights = trispawn.render(device="cuda", **options)
    fitted = trispawn.fit(pictures, low_poly=low_poly, weights=weights, **QUICK)
    on_cpu = trispawn.fit(
        pictures.numpy(), low_poly=low_poly, weights=weights.numpy(), device="cpu", **QUICK
    )
    assert fitted.x.device == "cuda:0"
    assert_same(fitted, on_cpu)
    assert_array_equal(trispawn.draw(fitted).numpy(), trispawn.draw(on_cpu))


def test_a_tensor_is_fitted_where_it_lies(torch):
    pictures = np.stack([scene(1), scene(2)])
    tensor = torch.from_numpy(pictures).cuda().permute(0, 3, 1, 2).contiguous()
    fitted = trispawn.fit(tensor, layout="chw", **QUICK)
    assert torch.from_dlpack(fitted.x).is_cuda
    assert_same(fitted, trispawn.fit(pictures, device="cpu", **QUICK))
