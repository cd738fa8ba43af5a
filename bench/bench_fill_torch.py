"""Uniform and normal fills of 2^29 values in three types, beside PyTorch's own."""

import statistics
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import trispawn

COUNT, PROVEN, CALLS = 1 << 29, 1 << 20, 10


def gpu_ms(work: Callable[[], object]) -> float:
    """The median time of one call. Calls overlap the GPU's work, so Python's share is left out."""
    import torch

    times = []
    for _ in range(7):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        work()
        start.record()
        for _ in range(CALLS):
            work()
        stop.record()
        stop.synchronize()
        times.append(float(start.elapsed_time(stop)) / CALLS)
    return statistics.median(times)


def measure(kind: str, distribution: str, type_name: str, target: float) -> None:
    import torch

    values = torch.empty(COUNT, dtype=getattr(torch, type_name), device="cuda")
    expected = torch.empty(PROVEN, dtype=values.dtype)
    fill = partial(trispawn.fill, values, distribution, stream=torch.cuda.current_stream())
    fill()
    trispawn.fill(expected, distribution, offset=COUNT - PROVEN, device="cpu")
    if not torch.equal(values[-PROVEN:].cpu(), expected):
        raise SystemExit("benchmark failed: the GPU's values are not the CPU's")
    ours, theirs = gpu_ms(fill), gpu_ms(getattr(values, kind + "_"))
    work, ratio = f"{kind} {type_name}, 2^29", theirs / ours
    verdict = f"  target {target:g}x: {'met' if ratio >= target else 'MISSED'}" if target else ""
    print(f"{work:36} {ours:10.4f} ms | {'PyTorch':22} {theirs:10.4f} ms | {ratio:8.2f}x{verdict}")


def main() -> None:
    if not find_spec("torch"):
        print("skipped: the peer, PyTorch, is not installed")
        return
    import torch

    if not torch.cuda.is_available():
        print("skipped: PyTorch finds no GPU")
        return
    for type_name in ("float32", "float16", "bfloat16"):
        measure("uniform", "0..1", type_name, 0 if type_name == "float32" else 1.8)
        measure("normal", "normal:0,1", type_name, 1)


if __name__ == "__main__":
    main()
