"""Cut-outs over photographs, with masks and boxes, beside a loop of Pillow's rotate, resize and
paste: 640x480, with 20 of 1,000 cut-outs of about 128 px over 200 photographs."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

import trispawn

SIZE, COUNT, CUT_OUTS, PHOTOGRAPHS = (640, 480), 20, 1000, 200
SCENE: dict[str, Any] = {"preset": "cut-and-paste", "size": SIZE, "count": COUNT}
SCENE |= {"radius": (48, 80), "angle": (0, 360)}
CPU_TARGET, GPU_TARGET = 5, 20_000


def write_folders(root: Path) -> None:
    random = np.random.default_rng(0)

    def texture(size: tuple[int, int]) -> Image.Image:
        coarse = Image.fromarray(random.integers(0, 256, (12, 16, 3), np.uint8))
        return coarse.resize(size, Image.Resampling.BILINEAR)

    for index in range(CUT_OUTS):
        width, height = random.integers(112, 145, 2).tolist()
        turns = np.exp(np.arange(9) * 2j * np.pi / 9) * random.uniform(0.7, 1, 9)
        alpha = Image.new("L", (width, height))
        corners = [((1 + z.real) * width / 2, (1 + z.imag) * height / 2) for z in turns]
        ImageDraw.Draw(alpha).polygon(corners, 255)
        cut_out = texture(alpha.size)
        cut_out.putalpha(alpha)
        (root / f"cut/{index % 10}").mkdir(parents=True, exist_ok=True)
        cut_out.save(root / f"cut/{index % 10}/{index}.png", compress_level=1)
    (root / "photos").mkdir()
    for index in range(PHOTOGRAPHS):  # half are enlarged, to cover the frame
        texture((800, 600) if index % 2 else (640, 427)).save(root / f"photos/{index}.jpg")


def pillow_loop(root: Path) -> Callable[[], Any]:
    """Its pictures are decoded, and its photographs enlarged, beforehand."""
    cut_outs = [Image.open(path).copy() for path in root.glob("cut/*/*")]
    photos = [Image.open(path).resize((800, 600)) for path in root.glob("photos/*")]
    random = np.random.default_rng(1)
    smooth = Image.Resampling.BILINEAR

    def scene() -> Any:
        left, top = random.integers(0, 120, 2).tolist()
        picture = photos[random.integers(PHOTOGRAPHS)].crop((left, top, left + 640, top + 480))
        ids, places = Image.new("L", SIZE), []
        for index in range(COUNT):
            one = cut_outs[random.integers(CUT_OUTS)]
            factor = 2 * random.uniform(48, 80) / max(one.size)
            one = one.resize((round(one.width * factor), round(one.height * factor)), smooth)
            one = one.rotate(random.uniform(0, 360), smooth, expand=True)
            x, y = (random.uniform(0.05, 0.95, 2) * SIZE - np.array(one.size) / 2).astype(int)
            picture.paste(one, (x, y), one)
            ids.paste(index + 1, (x, y), one.getchannel("A").convert("1", dither=Image.Dither.NONE))
            places.append((x, y, x + one.width, y + one.height))
        masks = [np.asarray(ids.crop(place)) == i + 1 for i, place in enumerate(places)]
        boxes = [(Image.fromarray(mask).getbbox(), np.count_nonzero(mask)) for mask in masks]
        return np.asarray(picture), np.asarray(ids), boxes

    return scene


def our_loop(recipe: trispawn.Recipe, scenes: int, **running: Any) -> Callable[[], Any]:
    """Each call makes other scenes. The first is not timed, and decodes nearly every picture."""
    trispawn.batch(1500, recipe=recipe, size=(8, 8), **running)
    out, first = trispawn.annotate(scenes, recipe=recipe, **running), [0]

    def annotate() -> Any:
        first[0] += scenes
        return trispawn.annotate(scenes, recipe=recipe, scene=first[0], out=out, **running)

    return annotate


def median_ms(work: Callable[[], Any], clock: Callable[[], float]) -> float:
    times = []
    for _ in range(41):
        start = clock()
        work()
        times.append(1000 * (clock() - start))
    return statistics.median(times)


def verdict(found: float, target: float) -> str:
    return "met" if found >= target else "MISSED"


def on_one_thread(recipe: trispawn.Recipe, peer: Callable[[], Any]) -> None:
    ours = our_loop(recipe, 1, device="cpu", threads=1)
    shares = [np.mean([(loop()[1] > 0).mean() for _ in range(20)]) for loop in (ours, peer)]
    assert abs(shares[0] - shares[1]) < 0.03, f"the masks cover unlike shares: {shares}"
    our_ms, peer_ms = (median_ms(loop, time.process_time) for loop in (ours, peer))
    print(
        f"{'1 thread: cut and paste':36} {our_ms:10.4f} ms | {'Pillow':22} {peer_ms:10.4f} ms | "
        f"{peer_ms / our_ms:8.2f}x  target {CPU_TARGET}x: {verdict(peer_ms / our_ms, CPU_TARGET)}"
    )


def on_the_gpu(recipe: trispawn.Recipe) -> None:
    scenes = 256
    ours = our_loop(recipe, scenes, device="cuda")
    expected = trispawn.annotate(4, recipe=recipe, scene=scenes, device="cpu")
    for found, wanted in zip(ours(), expected, strict=True):
        assert (found.numpy()[:4] == wanted).all(), "the GPU's scenes are not the CPU's"
    rate = 1000 * scenes / median_ms(ours, time.perf_counter)
    print(
        f"{'GPU: cut and paste, as arrays':36} {rate:10,.0f} scenes/s  target {GPU_TARGET:,}: "
        + verdict(rate, GPU_TARGET)
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_folders(Path(folder))
        both = trispawn.Recipe(
            **SCENE, fill=f"image:{folder}/cut", background=f"crop:{folder}/photos"
        )
        on_one_thread(both, pillow_loop(Path(folder)))
        if trispawn.gpus():
            on_the_gpu(both)
