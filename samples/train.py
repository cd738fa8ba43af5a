"""Trains a small U-Net to say which pixels are of triangles, of squares and of discs.

Every step gets scenes that no step had before. They are drawn and labelled in PyTorch's tensors, on
its stream, so they never leave the GPU and the loop never waits for them."""

import argparse
import time
from itertools import pairwise
from typing import Any

import torch
from torch import nn

import trispawn

SIDE, MOST = 96, 8
RECIPE = trispawn.Recipe(
    size=(SIDE, SIDE),
    count=(3, MOST),
    shape=["triangle", "square", "disc"],
    radius=(8, 22),
    opacity=1,
    background="ramp:#001030,#808080,#ffe8c0",
    seed=1,
)
KINDS = trispawn.categories(recipe=RECIPE)
CLASSES = 1 + len(KINDS)  # 0 is the background
UNSEEN = 10**12  # a scene that training never comes to


def scenes(first: int, count: int, device: torch.device) -> tuple[Any, Any]:
    """Pictures, N x 3 x H x W from -1 to 1, and each pixel's class, N x H x W."""

    def integers(*shape: int) -> Any:
        return torch.empty(count, *shape, dtype=torch.int32, device=device)

    out = trispawn.Annotated(
        pictures=torch.empty(count, 3, SIDE, SIDE, dtype=torch.uint8, device=device),
        ids=integers(SIDE, SIDE),
        boxes=integers(MOST, 4),
        areas=integers(MOST),
        categories=integers(MOST),
    )
    stream = torch.cuda.current_stream() if device.type == "cuda" else None
    trispawn.annotate(
        count, recipe=RECIPE, scene=first, out=out, layout="chw", device=device, stream=stream
    )
    class_of_id = nn.functional.pad(out.categories, (1, 0)).long()
    classes = class_of_id.gather(1, out.ids.flatten(1).long()).view(count, SIDE, SIDE)
    return out.pictures / 127.5 - 1, classes


def convolution(inputs: int, outputs: int, stride: int = 1) -> Any:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


class UNet(nn.Module):  # type: ignore[misc]
    def __init__(self, widths: tuple[int, ...] = (16, 32, 64, 128)) -> None:
        super().__init__()
        steps = list(pairwise(widths))
        self.first = convolution(3, widths[0])
        self.down = nn.ModuleList(
            nn.Sequential(convolution(fine, coarse, 2), convolution(coarse, coarse))
            for fine, coarse in steps
        )
        self.up = nn.ModuleList(convolution(coarse + fine, fine) for fine, coarse in steps[::-1])
        self.last = nn.Conv2d(widths[0], CLASSES, 1)

    def forward(self, pictures: Any) -> Any:
        levels = [self.first(pictures)]
        for down in self.down:
            levels.append(down(levels[-1]))
        features = levels.pop()
        for up in self.up:
            finer = nn.functional.interpolate(features, scale_factor=2)
            features = up(torch.cat([finer, levels.pop()], 1))
        return self.last(features)


def report(when: str, network: Any, count: int, device: torch.device) -> None:
    """Prints each kind's intersection over union, on scenes that it was not trained on."""
    pictures, truth = scenes(UNSEEN, count, device)
    with torch.no_grad():
        guess = network.eval()(pictures).argmax(1)
    scores = {
        kind: float(((guess == k) & (truth == k)).sum() / ((guess == k) | (truth == k)).sum())
        for k, kind in enumerate(KINDS, 1)
    }
    each = ", ".join(f"{kind} {score:.3f}" for kind, score in scores.items())
    mean = sum(scores.values()) / len(scores)
    print(f"{when}: mean IoU {mean:.3f} on {count} unseen scenes ({each})", flush=True)


def train(network: Any, steps: int, size: int, device: torch.device) -> None:
    optimizer = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=steps)
    network.train()
    for step in range(steps):
        pictures, truth = scenes(step * size, size, device)
        loss = nn.functional.cross_entropy(network(pictures), truth)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 200 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1200)
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--unseen", type=int, default=1024, help="scenes to score on")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    arguments = parser.parse_args()
    device, start = torch.device(arguments.device), time.perf_counter()
    torch.manual_seed(0)
    network = UNet().to(device)
    report("before", network, arguments.unseen, device)
    train(network, arguments.steps, arguments.batch, device)
    report("after", network, arguments.unseen, device)
    print(f"{arguments.steps * arguments.batch:,} scenes in {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
