"""trispawn batch: its files, their labels, and that nothing about a run shows in them."""

import fcntl
import functools
import io
import json
import os
import pty
import re
import resource
import signal
import subprocess
import tarfile
import time
from pathlib import Path

import numpy as np
import pytest
from folders import files
from numpy.testing import assert_array_equal
from PIL import Image

SCENE = ["--size", "48x32", "--count", 12, "--radius", "3..12", "--seed", 5]
FORMS = {
    "folder": [],
    "labelled folder": ["--annotate=ids,coco"],
    "tar": ["--format", "tar", "--tar-scenes", 150],
    "labelled tar": ["--format", "tar", "--tar-scenes", 150, "--annotate=ids,coco"],
}


@pytest.fixture(params=FORMS)
def options(request):
    return [*SCENE, *FORMS[request.param]]


def differing(a, b):
    return sorted(name for name in a.keys() | b.keys() if a.get(name) != b.get(name))


def pixels(file):
    return np.asarray(Image.open(io.BytesIO(file)))


def id_map(file):
    return pixels(file) @ np.array([1, 1 << 8, 1 << 16])


@pytest.mark.parametrize("more", [[], ["--background", "transparent"], ["--encoder", "stb"]])
def test_scene_k_is_the_file_that_render_writes(trispawn, device, more):
    trispawn("batch", *SCENE, *more, "--scenes", 1003, "--device", device, "-o", "new/set")
    made = files("new/set")
    assert set(made) == {"trispawn.ini"} | {f"{k // 1000:03}/{k:06}.png" for k in range(1003)}
    for k in (0, 1, 499, 500, 999, 1000, 1002):
        alone = trispawn("render", *SCENE, *more, "--scene", k, "--device", "cpu", "-o", "-")
        assert made[f"{k // 1000:03}/{k:06}.png"] == alone


def test_a_recipes_scene_is_the_first(trispawn):
    last = 2**64 - 1
    trispawn(
        "batch", *SCENE, "--scene", last - 1, "--scenes", 2, "--annotate=ids,coco", "-o", "end"
    )
    picture = f"end/{last // 1000}/{last}.png"
    assert Path(picture).read_bytes() == trispawn("render", *SCENE, "--scene", last, "-o", "-")
    trispawn("batch", *SCENE, "--scene", 5000, "--scenes", 3, "-o", "a")
    trispawn("batch", "--recipe", "a/005/005000.png", "--scenes", 3, "-o", "b")
    trispawn("batch", "--recipe", "a/trispawn.ini", "--scenes", 3, "-o", "c")
    assert files("a") == files("b") == files("c")


def test_threads_and_device_leave_no_trace(trispawn, options, device):
    trispawn("batch", *options, "--scenes", 1100, "--device", "cpu", "--threads", 1, "-o", "one")
    for threads in (3, 40):
        running = ["--device", device, "--threads", threads]
        trispawn("batch", *options, "--scenes", 1100, *running, "-o", threads)
        assert not differing(files("one"), files(str(threads)))


def test_large_pictures_take_turns_in_one_tar(trispawn, device):
    large = [
        "--size",
        "700x500",
        "--count",
        3000,
        "--format",
        "tar",
        "--annotate=ids,coco",
        "--scenes",
        12,
    ]
    trispawn("batch", *large, "--device", "cpu", "--threads", 1, "-o", "one")
    trispawn("batch", *large, "--device", device, "--threads", 5, "-o", "five")
    assert not differing(files("one"), files("five"))


def test_tars_hold_the_folders_files(trispawn):
    common = [*SCENE, "--scenes", 1010, "--annotate=ids", "--background", "transparent"]
    trispawn("batch", *common, "-o", "loose")
    trispawn("batch", *common, "--format", "tar", "-o", "tars")
    for part, scenes in enumerate([range(1000), range(1000, 1010)]):
        loose = files(f"loose/{part:03}")
        with tarfile.open(f"tars/{part:06}.tar") as tar:
            assert {member.name: tar.extractfile(member).read() for member in tar} == loose
        listed = subprocess.run(["tar", "tf", f"tars/{part:06}.tar"], capture_output=True)
        names = [f"{k:06}{ending}" for k in scenes for ending in (".png", ".ids.png")]
        assert (listed.stdout.decode().split(), listed.stderr) == (names, b"")


def test_webdataset_reads_the_tars(trispawn):
    import webdataset

    trispawn("batch", *SCENE, *FORMS["labelled tar"], "--scenes", 320, "-o", "set")
    samples = list(
        webdataset.WebDataset("set/{000000..000002}.tar", shardshuffle=False).decode("rgb8")
    )
    assert [sample["__key__"] for sample in samples] == [f"{k:06}" for k in range(320)]
    alone = trispawn("render", *SCENE, "--scene", 301, "-o", "-")
    assert_array_equal(samples[301]["png"], pixels(alone))
    assert 0 < samples[301]["ids.png"][..., 0].max() <= 12


def test_pycocotools_loads_labels_that_match_the_pictures(trispawn, device):
    from pycocotools.coco import COCO

    scene = ["--size", "90x70", "--count", 1100, "--radius", "1..7", "--first", 9, "--opacity", 1]
    drawn = [*scene, "--rule", "sharp", "--time", 3, "--scale", 2]
    trispawn("batch", *drawn, "--scenes", 3, "--annotate=ids,coco", "--device", device, "-o", "set")
    coco = COCO("set/annotations.json")
    assert len(coco.anns) > 2000 and 0 not in coco.anns
    for k, image in coco.imgs.items():
        assert (image["width"], image["height"]) == (180, 140)
        ids = id_map(Path("set", image["ids_file_name"]).read_bytes())
        rows = trispawn("spawn", *scene, "--scene", k, "-o", "-")
        x, y, radius, angle, spin, *rgb, _ = np.loadtxt(
            io.BytesIO(rows), delimiter=",", skiprows=1
        ).T
        colors = np.vstack([(0, 0, 0), np.transpose(rgb)])
        assert_array_equal(colors[ids], pixels(Path("set", image["file_name"]).read_bytes()))
        for label in coco.loadAnns(coco.getAnnIds(imgIds=k)):
            i = label["shape_id"] - 1
            turns = np.radians(angle[i] + 3 * spin[i] + np.array([0, 120, 240]))
            corners = 2 * ([x[i], y[i]] + radius[i] * np.stack([np.cos(turns), np.sin(turns)], 1))
            assert np.allclose(label["corners"], corners.ravel(), atol=0.006)


@pytest.mark.parametrize(("count", "grid"), [(300, "20,15"), (66_000, "300,220")])
def test_ids_never_wrap(trispawn, count, grid):
    scene = ["--size", "1200x880", "--count", count, "--emit", f"grid:{grid},0", "--radius", 1.9]
    trispawn("batch", *scene, "--color=white", "--scenes", 1, "--annotate=ids,coco", "-o", "set")
    ids = id_map(Path("set/000/000000.ids.png").read_bytes())
    assert_array_equal(np.unique(ids), np.arange(count + 1))


def test_empty_scenes_have_valid_labels(trispawn):
    trispawn(
        "batch", "--size", "1x1", "--count", 0, "--scenes", 2, "--annotate=ids,coco", "-o", "set"
    )
    labels = json.loads(Path("set/annotations.json").read_text())
    assert (len(labels["images"]), labels["annotations"]) == (2, [])


# Shards

TARS = [*SCENE, "--scenes", 100, "--format", "tar", "--tar-scenes", 6, "--annotate=ids,coco"]
LAUNCHERS = ("OMPI_", "SLURM_", "PMI_")


def environment(**variables):
    clean = {name: one for name, one in os.environ.items() if not name.startswith(LAUNCHERS)}
    return clean | {name: str(value) for name, value in variables.items()}


@pytest.mark.parametrize("job", [TARS, [*SCENE, "--scenes", 3100]])
def test_shards_share_no_file_and_miss_none(trispawn, job):
    trispawn("batch", *job, "-o", "whole")
    merged = {}
    for shard in range(7):
        trispawn("batch", *job, "--shard", f"{shard}/7", "-o", shard)
        share = files(str(shard))
        assert merged.keys() & share.keys() <= {"trispawn.ini"}
        merged |= share
    assert not differing(merged, files("whole"))


@pytest.mark.parametrize("ranks", [1, 2, 7])
def test_under_mpirun(trispawn, ranks):
    trispawn("batch", *TARS, "-o", "whole")
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", str(ranks)]
    mpirun += ["--mca", "oob_tcp_if_include", "lo", "--mca", "plm", "isolated"]
    command = trispawn.command("batch", *TARS, "--shard", "auto", "-o")
    # Its hwloc looks for GPUs on every X display, and dies if one closes, as the demo's do.
    no_displays = environment(HWLOC_COMPONENTS="-gl")
    subprocess.run([*mpirun, *command, "set"], check=True, timeout=120, env=no_displays)
    assert not differing(files("set"), files("whole"))
    apart = ["sh", "-c", 'exec "$@" rank$OMPI_COMM_WORLD_RANK', "sh", *command]
    subprocess.run([*mpirun, *apart], check=True, timeout=120, env=no_displays)
    tars = sorted(int(path.stem) for path in Path(f"rank{ranks - 1}").glob("*.tar"))
    assert tars == list(range(ranks - 1, 17, ranks))


SCRIPT = {"SLURM_JOB_ID": 9, "SLURM_PROCID": 0, "SLURM_NTASKS": 4}
SRUN = SCRIPT | {"SLURM_STEP_ID": 0, "SLURM_PROCID": 3, "SLURM_LOCALID": 1}


def array(task, least, most, step, count):
    values = {"ID": task, "MIN": least, "MAX": most, "STEP": step, "COUNT": count}
    return {f"SLURM_ARRAY_TASK_{name}": value for name, value in values.items()}


@pytest.mark.parametrize(
    ("variables", "index", "count"),
    [
        (SRUN, 3, 4),
        (SCRIPT, 0, 1),
        (SCRIPT | {"SLURM_STEP_ID": 4294967290}, 0, 1),
        (SCRIPT | array(2, 0, 4, 1, 5), 2, 5),
        (SCRIPT | array(1, 1, 5, 1, 5), 0, 5),
        (SCRIPT | array(30, 10, 30, 10, 3), 2, 3),
        (SRUN | array(1, 0, 1, 1, 2), 7, 8),
        (SRUN | {"OMPI_COMM_WORLD_RANK": 5, "OMPI_COMM_WORLD_SIZE": 6}, 5, 6),
        (SRUN | {"SLURM_PROCID": 0, "SLURM_STEP_NUM_TASKS": 1}, 0, 1),
        (SRUN | {"SLURM_PROCID": 1, "SLURM_STEP_NUM_TASKS": 2}, 1, 2),
        ({"PMI_RANK": 2, "PMI_SIZE": 3}, 2, 3),
        (SRUN | {"PMI_RANK": 4, "PMI_SIZE": 5}, 4, 5),
    ],
)
def test_shard_auto_reads_the_launchers_variables(trispawn, variables, index, count):
    job = ["batch", *TARS, "--shard", "auto", "-o", "set"]
    result = trispawn.run(*job, env=environment(**variables))
    assert (result.returncode, result.stderr) == (0, f"trispawn: shard {index}/{count}\n".encode())
    tars = sorted(int(path.stem) for path in Path("set").glob("*.tar"))
    assert tars == list(range(index, 17, count))


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({}, "finds no rank"),
        (array(2, 1, 7, 1, 3), "evenly spaced"),
        (SRUN | {"SLURM_PROCID": 4}, "less than SLURM_NTASKS"),
        ({"OMPI_COMM_WORLD_RANK": "x"}, "OMPI_COMM_WORLD_RANK is 'x'"),
        ({"OMPI_COMM_WORLD_RANK": 0}, "OMPI_COMM_WORLD_SIZE"),
    ],
)
def test_shard_auto_never_guesses(trispawn, variables, cause):
    job = ["batch", *TARS, "--shard", "auto", "-o", "set"]
    assert cause in trispawn.refuses(*job, env=environment(**variables))


# Resuming


def count_files(folder):
    return sum(len(names) for _, _, names in os.walk(folder))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_resumes_after_a_signal(trispawn, options, stop):
    job = ["batch", *options, "--scenes", 2500, "--threads", 3, "--device", "cpu", "-o"]
    trispawn(*job, "whole")
    whole, stopped = files("whole"), 0
    for share in (0, 0.1, 0.3, 0.6):
        with subprocess.Popen(trispawn.command(*job, "set"), stderr=subprocess.PIPE) as process:
            while process.poll() is None and count_files("set") <= share * len(whole):
                time.sleep(0.001)
            process.send_signal(stop)
            assert process.stderr.read() == b""
        assert process.returncode in (0, -stop)
        stopped += process.returncode != 0
        named = {name: file for name, file in files("set").items() if ".part" not in name}
        assert named.items() <= whole.items()
    assert stopped
    trispawn(*job, "set")
    assert not differing(files("set"), whole)


def test_resumes_after_a_full_disk(trispawn, options):
    job = ["batch", *options, "--scenes", 300, "--threads", 4, "-o"]
    trispawn(*job, "whole")
    whole = files("whole")
    limit = max(map(len, whole.values())) - 1
    result = trispawn.run(
        *job, "set", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert result.returncode == 1
    assert re.fullmatch(rb"trispawn: cannot write set/\S+: File too large\n", result.stderr)
    assert {one for one in files("set").items() if ".parts" not in one[0]} < whole.items()
    trispawn(*job, "set")
    assert not differing(files("set"), whole)


def test_makes_only_what_is_missing(trispawn, options):
    job = ["batch", *options, "--scenes", 1200, "-o", "set"]
    trispawn(*job)
    whole = files("set")
    names = sorted(whole.keys() - {"trispawn.ini"})
    lost = {names[0], names[3], names[-1]}
    for name in whole:
        os.utime(Path("set", name), (1, 1))
    for name in lost:
        Path("set", name).unlink()
    Path("set", names[0]).with_name(".trispawn-0123456789abcdef.part").touch()
    trispawn(*job)
    assert not differing(files("set"), whole)
    assert {name for name in whole if Path("set", name).stat().st_mtime != 1} == lost


def test_a_set_can_grow_and_never_shrinks(trispawn, options):
    trispawn("batch", *options, "--scenes", 1100, "-o", "whole")
    for scenes in (70, 1100, 70):
        trispawn("batch", *options, "--scenes", scenes, "-o", "set")
    assert not differing(files("set"), files("whole"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--seed", 6], "'seed = 5' where this run has 'seed = 6'"),
        (["--scene", 1], "scene = 1"),
        (["--annotate=ids,coco"], "annotate = ids,coco"),
        (["--format", "tar"], "format = tar"),
        (["--encoder", "stb"], "encoder = stb"),
    ],
)
def test_refuses_a_folder_of_another_recipe(trispawn, change, cause):
    trispawn("batch", *SCENE, "--scenes", 2, "-o", "set")
    assert cause in trispawn.refuses("batch", *SCENE, *change, "--scenes", 4, "-o", "set")


def test_refuses_a_folder_whose_picture_has_changed(trispawn):
    job = ["batch", *SCENE, "--background", "ground.png", "-o", "set", "--scenes"]
    trispawn("render", *SCENE, "-o", "ground.png")
    trispawn(*job, 1)
    trispawn(*job, 2)
    trispawn("render", *SCENE, "--scene", 1, "-o", "ground.png")
    assert "--background reads has changed" in trispawn.refuses(*job, 3)


@pytest.mark.parametrize("form", ["folder", "tar"])
def test_a_run_that_made_nothing_leaves_its_folder_free(trispawn, form):
    job = ["batch", "--scenes=2", "--format", form, "-o"]
    limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
    assert b"too large" in trispawn.run(*job, "set", "--size=999x999", preexec_fn=limit).stderr
    with Path("set/trispawn.ini").open() as manifest:
        fcntl.flock(manifest, fcntl.LOCK_SH)  # as a run does that is still at its first scene
        assert "another recipe" in trispawn.refuses(*job, "set")
    trispawn(*job, "set")
    trispawn(*job, "clean")
    assert not differing(files("set"), files("clean"))


def test_a_users_own_recipe_is_never_replaced(trispawn):
    Path("trispawn.ini").write_text("seed = 3\n")
    assert "no run wrote it" in trispawn.refuses("batch", "--scenes=1", "-o", ".")


def test_of_recipes_that_start_at_once_one_wins(trispawn):
    commands = [trispawn.command("batch", "--seed", k, "--scenes=1", "-o", "set") for k in range(8)]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    assert sorted(process.wait() for process in processes) == [0] + [2] * 7


def test_refuses_numbered_files_of_unknown_origin(trispawn):
    Path("set/000").mkdir(parents=True)
    Path("set/1234567.out").touch()
    assert "holds 000" in trispawn.refuses("batch", *SCENE, "--scenes", 2, "-o", "set")
    Path("set/000").rmdir()
    trispawn("batch", *SCENE, "--scenes", 2, "-o", "set")
    assert "Not a directory" in trispawn.refuses(
        "batch", "--scenes=1", "-o", "set/1234567.out/", status=1
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-o set", "scenes"),
        ("--scenes 1", "-o is needed"),
        ("--scenes 0 -o set", "scenes is '0'"),
        ("--scenes 1e13 -o set", "1000000000000"),
        ("--scenes 2 --scene 0xFFFFFFFFFFFFFFFF -o set", "last scene"),
        ("--scenes 1 -o -", "or stdout"),
        ("--scenes 1 -o set.mp4", "not a file"),
        ("--scenes 1 --format zip -o set", "zip"),
        ("--scenes 1 --tar-scenes 5 -o set", "--format tar"),
        ("--scenes 1 --shard 2/2 -o set", "2/2"),
        ("--scenes 1 --shard 0/2 --seed random -o set", "each shard another seed"),
        ("--scenes 1 --shard 1 -o set", "I/N"),
        ("--scenes 1 --annotate=ids,coco --count 16777216 -o set", "16777215"),
        ("--scenes 1 --radius 1e9 -o set", "radius"),
    ],
)
def test_refuses_bad_options_before_it_makes_anything(trispawn, words, cause):
    assert cause in trispawn.refuses("batch", *words.split())


def test_a_terminal_shows_progress_rate_and_time_left(trispawn):
    ours, theirs = pty.openpty()
    command = trispawn.command("batch", "--scenes", "1e9", "--count", 9000, "--device", "cpu")
    with subprocess.Popen([*command, "-o", "set"], stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        try:
            while b"left" not in shown:
                shown += os.read(ours, 1000)
        finally:
            process.terminate()
    os.close(ours)
    assert re.search(rb"\r\d+ of 1000000000 scenes, [\d.]+/s, \d+:\d\d:\d\d left", shown)


@pytest.mark.skipif(bool(os.environ.get("TRISPAWN_SANITIZE")), reason="sanitizers map terabytes")
def test_memory_does_not_grow_with_the_scenes(trispawn):
    """It writes more than twice the memory that it is allowed."""
    limit = 32 << 20  # it needs 14 to 18 MB, depending on how its threads interleave
    job = [
        "--size",
        "16x16",
        "--count",
        9,
        "--annotate=ids,coco",
        "--format",
        "tar",
        "--device",
        "cpu",
    ]

    def restrict():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))

    trispawn("batch", *job, "--scenes", 20_000, "--threads", 2, "-o", "set", preexec_fn=restrict)
    assert sum(path.stat().st_size for path in Path("set").iterdir()) > 2 * limit
