"""What can run here."""

from typing import NamedTuple

from . import _c
from ._context import context_for, gpu_count
from ._errors import UnavailableError


class Gpu(NamedTuple):
    device: str  # for `device=`, such as "cuda:0"
    name: str
    memory_bytes: int
    capability: tuple[int, int]


def gpus() -> list[Gpu]:
    """The GPUs that can be used. If there is none, a call with `device="cuda"` says why."""
    try:
        infos = [_c.new(_c.GpuInfo) for _ in range(gpu_count())]
    except UnavailableError:
        return []
    for index, info in enumerate(infos):
        context_for().call("describe_gpu", index, info)
    return [
        Gpu(f"cuda:{index}", info.name.decode(), info.memory_bytes, (info.major, info.minor))
        for index, info in enumerate(infos)
    ]
