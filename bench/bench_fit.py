"""Fitting four photographs of scikit-image at 256 px, on one thread: the error and the time.

primitive (github.com/fogleman/primitive) is not packaged, so its figures are recorded ones, from
one AMD EPYC thread. So are those of two plain searches that score every pixel: annealing of all
the triangles, and a mesh. Their errors hold on any machine; their times only on a like one."""

import time
from typing import Any, NamedTuple

import numpy as np
import skimage.data
from PIL import Image

import trispawn

NAMES = ("astronaut", "coffee", "chelsea", "rocket")
SEEDS = 3


class Case(NamedTuple):
    work: str
    options: dict[str, Any]
    peer: str
    errors: tuple[float, ...]  # the peer's, for the first of NAMES
    seconds: float
    error_share: float = 1  # the targets
    speed: float = 1


PRIMITIVE = (22.9, 14.4, 11.7, 8.6)
CASES = (
    Case(
        "200 triangles, effort 1", {"count": 200, "effort": 1}, "primitive", PRIMITIVE, 28, 1, 300
    ),
    Case("200 triangles", {"count": 200}, "primitive", PRIMITIVE, 28, 1, 40),
    Case("200 triangles", {"count": 200}, "annealing", (17.3, 10.7, 9.5, 6.5), 0.7),
    Case("200 ellipses", {"count": 200, "shape": "disc"}, "primitive", (23.6,), 115, 0.85, 100),
    Case("low-poly, 1,000", {"count": 1000, "low_poly": True}, "mesh", (16, 11.8, 10.1, 6.9), 0.2),
)


def photograph(name: str) -> Any:
    image = Image.fromarray(getattr(skimage.data, name)())
    width, height = (round(side * 256 / max(image.size)) for side in image.size)
    return np.asarray(image.resize((width, height), Image.Resampling.LANCZOS))


def measure(picture: Any, options: dict[str, Any]) -> tuple[float, float]:
    """The RMSE of the drawn picture in levels, and the CPU's seconds: the means of a few seeds."""
    runs = []
    for seed in range(SEEDS):
        start = time.process_time()
        shapes = trispawn.fit(picture, seed=seed, device="cpu", threads=1, **options)
        seconds = time.process_time() - start
        difference = np.asarray(trispawn.draw(shapes, device="cpu"), float) - picture
        runs.append((np.sqrt(np.mean(difference**2)), seconds))
    error, seconds = np.mean(runs, axis=0)
    return error, seconds


def compare(case: Case) -> None:
    print(f"1 thread: {case.work}, beside {case.peer}")
    for name, peer_error in zip(NAMES, case.errors, strict=False):
        error, seconds = measure(photograph(name), case.options)
        bound, ratio = peer_error * case.error_share, case.seconds / seconds
        print(
            f"  {name:10} error {error:5.2f} | {peer_error:5.2f}  target {bound:5.2f}: "
            f"{'met' if error <= bound else 'MISSED':6} {1000 * seconds:7.1f} ms | "
            f"{1000 * case.seconds:6.0f} ms | {ratio:7.1f}x  target {case.speed}x: "
            + ("met" if ratio >= case.speed else "MISSED")
        )


if __name__ == "__main__":
    for one in CASES:
        compare(one)
