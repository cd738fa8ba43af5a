"""Sharing GPU memory and streams with PyTorch, CuPy and PyCUDA."""

import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import trispawn

SCENE = {"size": (96, 64), "count": 200, "radius": (3, 15), "seed": 7}
BUSY_CYCLES = 200_000_000  # about 0.1 s: work that is not ordered after it runs first


def host(scenes, **more):
    return trispawn.batch(scenes, device="cpu", **SCENE, **more)


def test_each_stage_equals_the_cpus(gpu):
    scenes = trispawn.batch(5, device="cuda", **SCENE)
    assert (scenes.shape, scenes.dtype, scenes.device) == ((5, 64, 96, 3), np.uint8, "cuda:0")
    assert_array_equal(scenes.numpy(), host(5))
    assert trispawn.encode(scenes) == trispawn.encode(host(5))
    ids = trispawn.batch(5, device="cuda:0", rule="ids", **SCENE)
    assert_array_equal(ids.numpy(), host(5, rule="ids"))
    particles = trispawn.spawn(device="cuda", **SCENE)
    assert_array_equal(trispawn.draw(particles, size=SCENE["size"]).numpy(), host(1)[0])
    assert_array_equal(
        trispawn.corners(particles).numpy(), trispawn.corners(trispawn.spawn(**SCENE))
    )
    assert_array_equal(trispawn.batch(5, device="cuda", out=host(5) * 0, **SCENE), host(5))
    assert trispawn.spawn(count=0, device="cuda").x.numpy().shape == (0,)
    with ThreadPoolExecutor(2) as pool:
        made = list(pool.map(lambda n: trispawn.batch(n, device="cuda", **SCENE), (2, 3)))
    assert_array_equal(made[1].numpy(), host(3))


def test_mixed_memory_is_refused(gpu):
    particles = trispawn.spawn(device="cuda")
    with pytest.raises(trispawn.InvalidError, match="on the GPU, but out is on the host"):
        trispawn.draw(particles, out=np.empty((480, 640, 3), np.uint8))
    with pytest.raises(trispawn.InvalidError, match="device is 'cpu'"):
        trispawn.fill(particles.x, device="cpu")
    with pytest.raises(TypeError, match=r"\.numpy\(\)"):
        np.asarray(particles.x)
    with pytest.raises(trispawn.OutOfMemoryError):
        trispawn.batch(10**7, device="cuda")
    memory = np.zeros(4, np.float32)

    class Liar:
        __cuda_array_interface__ = memory.__array_interface__

    with pytest.raises(trispawn.InvalidError, match="does not know its memory"):
        trispawn.fill(Liar())


@pytest.mark.parametrize("way", range(4))
def test_views_share_the_memory_and_keep_it(torch, cupy, way):
    take = [torch.from_dlpack, torch.as_tensor, cupy.from_dlpack, cupy.asarray][way]
    scenes = trispawn.batch(3, device="cuda", **SCENE)
    view, alive = take(scenes), weakref.ref(scenes)
    assert view.__cuda_array_interface__["data"] == scenes.__cuda_array_interface__["data"]
    del scenes
    gc.collect()
    assert alive() is not None
    assert view.tolist() == host(3).tolist()
    del view
    gc.collect()
    assert alive() is None


def test_fills_tensors(torch):
    for dtype in (torch.float32, torch.float16, torch.bfloat16, torch.int32):
        sheet = torch.zeros(300, 70, dtype=dtype, device="cuda")
        trispawn.fill(sheet[:, :67], (1, 9), seed=3)
        wanted = trispawn.fill(torch.empty(300, 67, dtype=dtype), (1, 9), seed=3, device="cpu")
        assert torch.equal(sheet[:, :67].cpu(), wanted)
        assert wanted.min() >= 1 and not sheet[:, 67:].any()
    pinned = trispawn.fill(torch.empty(9, pin_memory=True))
    assert_array_equal(pinned.numpy(), trispawn.fill(np.empty(9, np.float32)))


def test_renders_into_tensors_of_either_memory_format(torch):
    for memory_format in (torch.contiguous_format, torch.channels_last):
        out = torch.empty(4, 3, 64, 96, dtype=torch.uint8, device="cuda")
        out = out.contiguous(memory_format=memory_format)
        trispawn.batch(4, out=out, layout="chw", device=out.device, **SCENE)
        assert_array_equal(out.cpu().numpy(), host(4, layout="chw"))


def test_a_consumers_stream_waits_for_the_scenes(torch):
    ours, theirs = torch.cuda.Stream(), torch.cuda.Stream()
    for take in (torch.from_dlpack, lambda array: torch.as_tensor(array, device="cuda")):
        scenes = trispawn.batch(4, device="cuda", scene=9, **SCENE)
        with torch.cuda.stream(ours):
            torch.cuda._sleep(BUSY_CYCLES)
        trispawn.batch(4, out=scenes, stream=ours, **SCENE)
        assert not ours.query(), "the call waited for its stream"
        with torch.cuda.stream(theirs):
            assert_array_equal(take(scenes).cpu().numpy(), host(4))


@pytest.mark.parametrize("own_stream", [False, True])
def test_waits_for_a_producers_stream(torch, own_stream):
    values, theirs = torch.zeros(1000, device="cuda"), torch.cuda.Stream()
    trispawn.fill(values.fill_(5), seed=1)  # loading a kernel would wait for every stream
    stream = torch.cuda.Stream() if own_stream else None
    with torch.cuda.stream(theirs):
        torch.cuda._sleep(BUSY_CYCLES)
        values.fill_(-1)
        trispawn.fill(values, stream=stream)
    torch.cuda.synchronize()
    assert_array_equal(values.cpu().numpy(), trispawn.fill(np.empty(1000, np.float32)))


def test_a_fault_on_a_stream_is_raised_by_wait(torch):
    dots = {name: torch.ones(3, device="cuda") for name in ("x", "y", "radius")}
    dots["x"][2] = float("nan")
    with pytest.raises(trispawn.InvalidError, match="2"):
        trispawn.draw(dots)
    trispawn.draw(dots, stream=torch.cuda.current_stream())
    with pytest.raises(trispawn.InvalidError, match="2"):
        trispawn.wait()
    trispawn.wait()


def test_cupy_arrays_streams_and_pools(cupy):
    wanted = trispawn.fill(np.empty(1000, np.float32), "normal:0,1")
    for allocate in (cupy.cuda.alloc, cupy.cuda.malloc_managed, cupy.cuda.malloc_async):
        with cupy.cuda.Stream(non_blocking=True) as stream:
            values = cupy.ndarray(1000, cupy.float32, allocate(4000))
            trispawn.fill(values, "normal:0,1", stream=stream)
            assert_array_equal(values.get(), wanted)
    particles = {name: cupy.asarray(one) for name, one in vars(trispawn.spawn(**SCENE)).items()}
    assert_array_equal(trispawn.draw(particles, size=SCENE["size"]).numpy(), host(1)[0])


PYCUDA = """
import numpy as np, pycuda.driver as cuda, pycuda.gpuarray as gpuarray, trispawn
trispawn.render(device="cuda")
import pycuda.{init}

wanted = trispawn.fill(np.empty(1000, np.float32), seed=5)
values, stream = gpuarray.empty(1000, np.float32), cuda.Stream()
assert (trispawn.fill(values, seed=5, stream=stream).get() == wanted).all()
scene = trispawn.render(device="cuda", stream=stream)
pointer = scene.__cuda_array_interface__["data"][0]
view = gpuarray.GPUArray(scene.shape, scene.dtype, gpudata=pointer, base=scene)
del scene
assert (view.get() == trispawn.render(device="cpu")).all()
assert cuda.Context.get_current() == pycuda.{init}.context
"""


@pytest.mark.parametrize("init", ["autoinit", "autoprimaryctx"])
def test_pycuda_in_its_own_context_or_the_primary_one(gpu, init):
    pytest.importorskip("pycuda")
    command = [sys.executable, "-c", PYCUDA.format(init=init)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_warm_call_is_captured_in_a_graph(torch):
    scene = {"size": (200, 100), "count": 500, "color": "ramp:ice"}
    out = torch.empty((100, 200, 3), dtype=torch.uint8, device="cuda")
    trispawn.render(out=out, **scene)  # on another stream than the capture's
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        stream = torch.cuda.current_stream()
        trispawn.render(out=out, stream=stream, **scene)
        with pytest.raises(trispawn.InvalidError, match="uploads a table.*cannot capture"):
            trispawn.render(out=out, stream=stream, **scene | {"color": "ramp:dusk"})
        with pytest.raises(trispawn.InvalidError, match="waits.*cannot capture"):
            trispawn.wait()
    out.zero_()
    graph.replay()
    assert np.array_equal(out.cpu().numpy(), trispawn.render(device="cpu", **scene))


def test_a_graph_outlasts_other_calls_and_its_thread(torch):
    scene = {"size": (200, 100), "count": 500, "color": "ramp:ice", "background": "classic"}
    other = scene | {"color": "ramp:dusk", "size": (100, 200), "count": 9000}
    wanted = trispawn.render(device="cpu", **scene)
    out = torch.empty((100, 200, 3), dtype=torch.uint8, device="cuda")
    graph = torch.cuda.CUDAGraph()

    def check():
        made = trispawn.render(device="cuda", **other)
        assert_array_equal(made.numpy(), trispawn.render(device="cpu", **other))
        out.zero_()
        graph.replay()
        assert_array_equal(out.cpu().numpy(), wanted)

    def capture():
        trispawn.render(out=out, **scene)
        with torch.cuda.graph(graph):
            trispawn.render(out=out, stream=torch.cuda.current_stream(), **scene)
        check()

    trispawn.release()  # so that the last check allocates, and may get what the thread has freed
    gc.collect()  # or an earlier test's GPU array might be freed during the capture
    with ThreadPoolExecutor(1) as pool:
        pool.submit(capture).result()
    gc.collect()
    check()
