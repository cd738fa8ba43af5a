"""Trains a small network to find the borders between triangles.

Every step gets scenes that no step had before, with their id maps. Both are drawn into PyTorch's
tensors on its stream, so they never leave the GPU and the loop never waits for them."""

import argparse
import time
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import torch

import trispawn

SIDE = 256
RECIPE = trispawn.Recipe(size=(SIDE, SIDE), count=300, radius=(4, 24), rule="sharp", seed=1)


def scenes(size: int) -> Iterator[tuple[Any, Any]]:
    """Endless batches: uint8 pictures, N x 3 x H x W, and int32 id maps, N x H x W."""
    for first in count(0, size):
        pictures = torch.empty(size, 3, SIDE, SIDE, dtype=torch.uint8, device="cuda")
        ids = torch.empty(size, SIDE, SIDE, dtype=torch.int32, device="cuda")
        stream = torch.cuda.current_stream()
        trispawn.batch(size, recipe=RECIPE, scene=first, out=pictures, layout="chw", stream=stream)
        trispawn.batch(size, recipe=RECIPE, scene=first, out=ids, rule="ids", stream=stream)
        yield pictures, ids


def borders(ids: Any) -> Any:
    """1 where a pixel's id differs from that of its right or lower neighbour."""
    here = ids[:, :-1, :-1]
    return ((here != ids[:, :-1, 1:]) | (here != ids[:, 1:, :-1])).unsqueeze(1).float()


def train(steps: int, size: int) -> None:
    network = torch.nn.Sequential(
        torch.nn.Conv2d(3, 16, 2),
        torch.nn.ReLU(),
        torch.nn.Conv2d(16, 16, 3, padding=1),
        torch.nn.ReLU(),
        torch.nn.Conv2d(16, 1, 1),
    ).cuda()
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    for step, (pictures, ids) in enumerate(islice(scenes(size), steps), 1):
        guess = network(pictures / 64 - 2)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(guess, borders(ids))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step == 1 or step % 50 == 0:
            print(f"step {step}: loss {loss.item():.3f}")


def scenes_per_second(size: int, batches: int = 100) -> float:
    """What the feed gives when nothing else uses the GPU."""
    feed = scenes(size)
    for _ in range(3):
        next(feed)
    trispawn.wait()
    start = time.perf_counter()
    for _ in range(batches):
        next(feed)
    trispawn.wait()
    return size * batches / (time.perf_counter() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--batch", type=int, default=64)
    arguments = parser.parse_args()
    train(arguments.steps, arguments.batch)
    print(f"the feed alone: {scenes_per_second(1024):,.0f} scenes/s in batches of 1024")
