"""Machines with a GPU that cannot be used, a quota of time, or many cores: see mock_machine.c."""

import os
from pathlib import Path

import pytest
from folders import files

# Long enough on one thread that `auto` turns to the GPU.
LONG = ["--count", 1_500_000, "--radius", "0.2..1", "--opacity", 0.1, "--threads", 1]


@pytest.fixture
def mocked(trispawn):
    mocked = type(trispawn)()
    mocked.program = trispawn.program.parent / "tests/trispawn-mocked"
    return mocked


@pytest.fixture
def cuda():
    if os.environ.get("TRISPAWN_CUDA") != "1":
        pytest.skip("this build has no CUDA")


@pytest.mark.parametrize("trouble", ["no-code", "no-memory", "runs-out"])
@pytest.mark.parametrize(
    "job",
    [
        ["render", *LONG, "-o", "OUT/a.png"],
        ["batch", "--scenes", 3, *LONG, "--count", 500_000, "-o", "OUT"],
        ["animate", "--frames", 3, *LONG, "--count", 500_000, "-o", "-"],
    ],
)
def test_auto_takes_the_cpu_where_the_gpu_cannot_work(trispawn, mocked, cuda, trouble, job):
    def into(folder):
        Path(folder).mkdir()
        return [str(word).replace("OUT", folder) for word in job]

    result = mocked.run(*into("auto"), env=os.environ | {"MOCK_GPU": trouble})
    assert result.returncode == 0
    assert set(result.stderr.decode().splitlines()) == {f"mock: {trouble}"}
    assert result.stdout == trispawn(*into("cpu"), "--device", "cpu")
    assert files("auto") == files("cpu")


@pytest.mark.parametrize(("trouble", "cause"), [("no-code", b"ARCH=all"), ("no-memory", b"memory")])
def test_cuda_never_falls_back(mocked, cuda, trouble, cause):
    job = ["render", "--device", "cuda", "-o", "a.png"]
    result = mocked.run(*job, env=os.environ | {"MOCK_GPU": trouble})
    assert result.returncode == 1 and cause in result.stderr.splitlines()[-1]
    assert not Path("a.png").exists()


@pytest.mark.parametrize(
    ("groups", "limits", "most"),
    [
        ("0::/", {"cpu.max": "100000 100000"}, 1),
        ("0::/", {"cpu.max": "20000 100000"}, 1),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "50000 50000"}, 1),
        ("0::/a/b", {"c/cpu.max": "50000 50000"}, None),
        (
            "3:cpu,cpuacct:/docker/f",
            {"cpu/cpu.cfs_quota_us": 900, "cpu/cpu.cfs_period_us": 1000},
            1,
        ),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 1000}, None),
    ],
)
def test_threads_keep_to_the_quota(mocked, groups, limits, most):
    limits = {f"sys/fs/cgroup/{name}": text for name, text in limits.items()}
    for name, text in (limits | {"proc/self/cgroup": f"5:memory:/m\n{groups}"}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"{text}\n")
    threads = int(mocked("devices", env=os.environ | {"MOCK_ROOT": "."}).split()[1])
    cores = len(os.sched_getaffinity(0))
    assert threads == min(cores, most or cores)


@pytest.mark.parametrize(
    ("bits", "allowed", "threads"),
    [(1024, 5, 5), (1088, 48, 48), (8192, 384, 384), (4096, 1920, 1024), (1 << 20, 3, None)],
)
def test_every_core_is_used_however_long_the_kernels_mask(trispawn, mocked, bits, allowed, threads):
    machine = os.environ | {"MOCK_ROOT": ".", "MOCK_CPUS": f"{bits} {allowed}"}
    # A mask that cannot be read leaves the cores that are online.
    assert int(mocked("devices", env=machine).split()[1]) == (threads or min(os.cpu_count(), 1024))
    assert mocked("render", "-o", "-", env=machine) == trispawn("render", "-o", "-")
