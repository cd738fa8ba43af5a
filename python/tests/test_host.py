"""The package on host memory, beside the command line."""

import contextlib
import io
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import trispawn
from trispawn import _dlpack, _views

SCENE = {"size": (61, 47), "count": 40, "radius": (3, 15), "seed": 2**64 - 1}
FLAGS = ["--size", "61x47", "--count", "40", "--radius", "3..15", "--seed", str(2**64 - 1)]


def command_line(*words):
    return subprocess.check_output([os.environ["TRISPAWN"], *words, *FLAGS, "-o", "-"])


def decode(file):
    return np.asarray(Image.open(io.BytesIO(file)))


class Foreign:
    """Another framework's host array, which has DLPack alone. It may claim another type."""

    def __init__(self, array, code=None):
        self.array, self.code = array, code

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, stream=None):
        capsule = self.array.__dlpack__()
        if self.code:
            _dlpack.look_into(capsule)[0].code = self.code
        return capsule


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"background": "transparent", "scene": 3}, "--background transparent --scene 3"),
        ({"wrap": True, "outline_width": 1.5}, "--wrap --outline-width 1.5"),
        ({"opacity": np.float32(0.3), "time": -1e-5}, "--opacity 0.3 --time -0.00001"),
        ({"rule": "sharp", "preset": "confetti"}, "--preset confetti --rule sharp"),
        ({"red": [0, 9], "angle": "normal:0,5"}, "--red 0..9 --angle normal:0,5"),
    ],
)
def test_keywords_are_the_command_lines_options(options, flags):
    picture, file = trispawn.render(**SCENE, **options), command_line("render", *flags.split())
    assert_array_equal(picture, decode(file), strict=True)
    assert trispawn.encode(picture, recipe=trispawn.Recipe(**SCENE, **options)) == file


def test_spawn_gives_the_command_lines_particles():
    rows = np.loadtxt(io.BytesIO(command_line("spawn")), np.float32, delimiter=",", skiprows=1)
    p = trispawn.spawn(**SCENE)
    columns = [p.x, p.y, p.radius, p.angle, p.velocity, *p.color.T, p.opacity]
    assert_array_equal(np.stack(columns, axis=1), rows)
    assert trispawn.spawn(count=0).color.shape == (0, 3)


def test_spawn_fills_only_the_arrays_given_and_no_padding():
    rgba, y = np.full((40, 4), 7, np.uint8), np.empty(40, np.float32)
    trispawn.spawn(out={"color": rgba[:, :3], "y": Foreign(y)}, **SCENE)
    whole = trispawn.spawn(**SCENE)
    assert_array_equal(rgba[:, :3], whole.color)
    assert_array_equal(y, whole.y)
    assert (rgba[:, 3] == 7).all()


def test_drawing_particles_or_their_corners_is_rendering():
    particles, wanted = trispawn.spawn(**SCENE), trispawn.render(time=2, **SCENE)
    assert_array_equal(trispawn.draw(particles, size=SCENE["size"], time=2), wanted)
    triangles = {
        "corners": trispawn.corners(particles, time=2).astype(np.float64),
        "color": particles.color.tolist(),
        "opacity": particles.opacity,
    }
    assert_array_equal(trispawn.draw(triangles, size=SCENE["size"]), wanted)
    assert not trispawn.draw(trispawn.spawn(count=0)).any()


def test_draws_over_a_picture():
    canvas = np.full((8, 8, 3), 50, np.uint8)
    half = {"corners": [[(0, 0), (8.01, 0), (0, 8.01)]]}
    assert trispawn.draw(half, size=(8, 8), rule="sharp", out=canvas, over=True) is canvas
    assert_array_equal(canvas[..., 0], np.where(np.add.outer(range(8), range(8)) < 8, 255, 50))


def test_a_batch_is_its_scenes():
    singles = np.stack([trispawn.render(scene=k, **SCENE) for k in range(5, 9)])
    assert_array_equal(trispawn.batch(4, scene=5, **SCENE), singles)
    planar = trispawn.batch(4, scene=5, layout="chw", **SCENE)
    assert planar.flags.c_contiguous
    assert_array_equal(planar, singles.transpose(0, 3, 1, 2))
    assert_array_equal([decode(file) for file in trispawn.encode(planar, layout="chw")], singles)
    assert trispawn.batch(0, **SCENE).shape == (0, 47, 61, 3)


def test_ids_name_the_particle_that_shows():
    scene = SCENE | {"opacity": 1, "rule": "sharp"}
    ids = trispawn.batch(2, **scene | {"rule": "ids"})
    assert (ids.dtype, ids.shape) == (np.int32, (2, 47, 61))
    colors = np.vstack([(0, 0, 0), trispawn.spawn(scene=1, **scene).color])
    assert_array_equal(colors[ids[1]], trispawn.render(scene=1, **scene))


@pytest.mark.parametrize("size", [(61, 47), (1, 5), (5, 1), (1, 1), (3, 3)])
@pytest.mark.parametrize("layout", ["hwc", "chw"])
@pytest.mark.parametrize("planar", [False, True])
def test_out_may_be_a_window_of_either_memory_order(size, layout, planar):
    scene, (width, height) = SCENE | {"size": size}, size
    sheet = np.full((2, 3, 60, 70) if planar else (2, 60, 70, 3), 9, np.uint8)
    pixels = sheet.transpose(0, 2, 3, 1) if planar else sheet
    window = pixels[:, 2 : 2 + height, 3 : 3 + width]
    out = window.transpose(0, 3, 1, 2) if layout == "chw" else window
    trispawn.batch(2, out=Foreign(out), layout=layout, **scene)
    assert_array_equal(window, trispawn.batch(2, **scene))
    assert_array_equal(out, trispawn.batch(2, layout=layout, **scene))
    window[...] = 9
    assert (sheet == 9).all()


def test_fill_makes_every_element_from_its_word():
    words = trispawn.fill(np.empty(4, np.uint32))
    assert_array_equal(trispawn.fill(np.empty(4, np.int32)), words >> 24)
    assert np.allclose(trispawn.fill(np.empty(4, np.float32)), words / 2**32)
    assert not (trispawn.fill(np.empty(4, np.uint32), seed=2**63) == words).any()
    assert trispawn.fill(np.empty(1, np.uint32), seed=1, generator="minstd")[0] == 48271
    assert_array_equal(trispawn.fill(np.empty(2, np.uint32), offset=2), words[2:])
    assert_array_equal(trispawn.fill(np.empty((), np.uint32)), words[0])


def test_fill_takes_each_element_type():
    normal = trispawn.fill(np.empty(100_000, np.float32), "normal:3,2", seed=1)
    assert abs(normal.mean() - 3) < 0.03 and abs(normal.std() - 2) < 0.03
    half = trispawn.fill(np.empty(10_000, np.float16), (-2, 2))
    assert -2 <= half.min() < -1.9 and 1.9 < half.max() < 2
    assert set(trispawn.fill(np.empty(999, np.int32), (-1, 2))) == {-1, 0, 1, 2}
    bits = np.empty(10_000, np.uint16)
    trispawn.fill(Foreign(bits, code=4))
    brain = (bits.astype(np.uint32) << 16).view(np.float32)
    assert np.abs(brain - trispawn.fill(np.empty(10_000, np.float32))).max() <= 2**-8
    assert brain.max() < 1


def test_fill_skips_what_lies_between_rows():
    sheet = np.zeros((3, 4, 6), np.float32)
    for window in (sheet[:, :, 1:5], sheet[:, 1:3], sheet[..., 2], sheet[:0]):
        trispawn.fill(window, (1, 2))
        assert_array_equal(window, trispawn.fill(np.empty(window.shape, np.float32), (1, 2)))
        window[...] = 0
        assert not sheet.any()


def test_a_recipe_keeps_its_pictures_and_survives_a_png_and_pickling(tmp_path):
    trispawn.save(trispawn.render(seed=1, size=(9, 9)), tmp_path / "ground.png")
    recipe = trispawn.Recipe(background=tmp_path / "ground.png", **SCENE)
    picture = trispawn.render(recipe=recipe)
    trispawn.save(picture, tmp_path / "scene.png", recipe=recipe)
    assert_array_equal(trispawn.render(recipe=tmp_path / "scene.png"), picture)
    assert_array_equal(trispawn.render(recipe=pickle.loads(pickle.dumps(recipe))), picture)
    other = trispawn.render(background=tmp_path / "ground.png", scene=1, **SCENE)
    (tmp_path / "ground.png").unlink()
    assert_array_equal(trispawn.render(recipe=recipe, scene=1), other)
    assert (recipe["scene"], recipe["radius"]) == ("0", "3..15")
    assert "confetti" in trispawn.presets()


FLOATS = np.zeros((4, 4), np.float32)
DOT = {"x": [1], "y": [1], "radius": [1]}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: trispawn.render(radius=(9, 1)), "radius"),
        (lambda: trispawn.render(raduis=1), "no option 'raduis'"),
        (lambda: trispawn.render(seed=-1), "seed"),
        (lambda: trispawn.render(seed=2**64), "seed"),
        (lambda: trispawn.render(size=(1, 2, 3)), "size"),
        (lambda: trispawn.render(size=(70000, 1)), "65536"),
        (lambda: trispawn.render(background="red\0"), "NUL"),
        (lambda: trispawn.render(device="tpu"), "tpu"),
        (lambda: trispawn.render(threads=5000), "threads is 5000"),
        (lambda: trispawn.render(layout="cwh"), "layout"),
        (lambda: trispawn.render(over=True), "needs out"),
        (lambda: trispawn.render(out=FLOATS[:, :3]), r"must be uint8 of shape \(480, 640, 3\)"),
        (lambda: trispawn.render(out=np.empty((480, 640, 3), "u1")[::-1]), "strides"),
        (lambda: trispawn.render(out=np.empty((480, 640, 3), "u1")[..., ::-1]), "strides"),
        (lambda: trispawn.batch(-1), "scenes is -1"),
        (lambda: trispawn.spawn(out={"x": FLOATS[0]}), r"shape \(100,\)"),
        (lambda: trispawn.spawn(out={"z": FLOATS[0]}), "'z'"),
        (lambda: trispawn.draw(DOT | {"y": [1, 2]}), r"y is float32 of shape \(2,\)"),
        (lambda: trispawn.draw(DOT | {"x": [np.nan]}), "finite"),
        (lambda: trispawn.draw(DOT | {"color": [[0.5, 0.5, 0.5]]}), "integers from 0 to 255"),
        (lambda: trispawn.draw(DOT | {"color": [[256, 0, 0]]}), "integers from 0 to 255"),
        (lambda: trispawn.draw({"x": [1], "y": [1]}), "radius"),
        (lambda: trispawn.fill(np.empty(4)), "float64"),
        (lambda: trispawn.fill(np.empty(4, ">f4")), ">f4"),
        (lambda: trispawn.fill(FLOATS.T), "strides"),
        (lambda: trispawn.fill(np.broadcast_to(FLOATS, (2, 4, 4))), "read-only"),
        (lambda: trispawn.fill(FLOATS, seed=2**64), "seed"),
        (lambda: trispawn.fill(FLOATS, "normal:0"), "normal"),
        (lambda: trispawn.encode(FLOATS[0].astype("u1")), "axes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(trispawn.InvalidError, match=message):
        call()
    assert not FLOATS.any()


def test_errors_are_pythons_own_kinds_too(tmp_path):
    with pytest.raises(OSError, match="absent"):
        trispawn.render(recipe=tmp_path / "absent.ini")
    with pytest.raises(trispawn.FileError, match="folder does not exist"):
        trispawn.save(trispawn.render(**SCENE), tmp_path / "absent/a.png")
    with pytest.raises(MemoryError):
        trispawn.spawn(count=2**63)
    with pytest.raises(TypeError, match="list"):
        trispawn.fill([0.0])
    with pytest.raises(trispawn.UnavailableError, match="GPU"):
        trispawn.render(device="cuda:99")


def checksum(scene):
    return int(trispawn.render(count=3000, scene=scene, threads=3, device="cpu").sum())


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forked_workers_get_the_same_scenes():
    wanted = [checksum(scene) for scene in range(6)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(checksum, range(6))) == wanted
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(checksum, range(6)).get(timeout=60) == wanted


def test_ctrl_c_ends_a_call_of_hours():
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        trispawn.render(count=10**12, radius=0.01, opacity=1e-6, device="cpu")
    assert trispawn.render(device="cpu", **SCENE).any()


def test_a_capsule_of_gpu_memory_keeps_its_owner():
    """The memory is never read, so any address serves."""
    for versioned in (False, True):
        owner = object()
        alone = sys.getrefcount(owner)
        interface = {"shape": (2, 3), "typestr": "<i4", "data": (4096, False), "version": 3}
        capsule = _dlpack.export(owner, interface, 5, versioned)
        tensor, read_only = _dlpack.look_into(capsule)[:2]
        assert (tensor.data, tensor.device_type, tensor.device_id) == (4096, 2, 5)
        assert (tensor.dtype(), tensor.shape[:2], read_only) == ("int32", [2, 3], False)
        assert sys.getrefcount(owner) > alone
        del capsule
        assert sys.getrefcount(owner) == alone


def test_a_gpu_array_is_exported_from_within_its_own_device(monkeypatch):
    current = []

    class Place:
        def __init__(self, device):
            self.device = device

        @contextlib.contextmanager
        def entered(self):
            current.append(self.device)
            yield
            current.pop()

    class OnSecondGpu(Foreign):
        def __dlpack_device__(self):
            return _dlpack.CUDA, 1

        def __dlpack__(self, stream=None):
            assert current == [1]  # as PyTorch demands
            return self.array.__dlpack__()

    monkeypatch.setattr(_views, "gpu_count", lambda: 2)
    monkeypatch.setattr(_views._cuda, "place_of_device", Place)
    array = np.zeros(3, np.float32)
    assert _views.view_of("a", OnSecondGpu(array), 1).pointer == array.ctypes.data
    assert not current
