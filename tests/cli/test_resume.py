"""A rerun mends what a crash left of a set, and keeps what its user changed."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from folders import files
from pictures import write_mask

SCENE = ["--size=40x30", "--count=0..6", "--radius=3..9", "--shape=triangle+disc", "--speed=1"]
ALL = ["--annotate=ids,coco,yolo"]
SETS = {
    "plain": ["batch", "--scenes=6"],
    "coco": ["batch", "--scene=997", "--scenes=6", "--annotate=ids,coco", "--val=0.3"],
    "yolo": ["batch", "--scenes=12", *ALL],
    "tars": ["batch", "--scenes=7", "--format=tar", "--tar-scenes=3", *ALL],
    "frames": ["animate", "--frames=10", "--annotate=coco"],
}


@pytest.mark.parametrize("kind", SETS)
def test_no_file_survives_a_rerun_cut(trispawn, kind):
    job, chance = [*SETS[kind], *SCENE, "-o", "set"], random.Random(kind)
    trispawn(*job)
    whole = files("set")
    for name, data in whole.items():
        anywhere = [chance.randrange(len(data)) for _ in range(4) if data]
        line_ends = [at + 1 for at in range(len(data) - 1) if data[at] == 10]
        for length in [
            0,
            len(data) - 1,
            *anywhere,
            *chance.sample(line_ends, min(2, len(line_ends))),
        ]:
            Path("set", name).write_bytes(data[:length])
            trispawn(*job)
            assert files("set") == whole, (name, length)


def test_a_cut_part_of_the_annotations_is_made_again(trispawn):
    job, chance = [*SETS["frames"], *SCENE, "-o"], random.Random(1)
    trispawn(*job, "whole")
    for _ in range(20):
        shutil.rmtree("set", ignore_errors=True)
        trispawn(*job, "set", "--shard=0/2")
        part = Path("set/annotations.parts/000000")
        part.write_bytes(part.read_bytes()[: chance.randrange(part.stat().st_size)])
        trispawn(*job, "set")
        assert files("set") == files("whole")


def test_edits_are_kept_or_the_run_is_refused(trispawn):
    job = ["batch", *SCENE, *ALL, "-o", "set", "--scenes"]
    trispawn(*job, 30)
    with Path("set/data.yaml").open("a") as yaml:
        yaml.write("path: /data/set\n")
    coco = Path("set/annotations.json")
    coco.write_text(json.dumps(json.loads(coco.read_text()), indent=2))
    edited = files("set")
    for scenes in (5, 30):
        trispawn(*job, scenes)
        assert files("set") == edited
    assert "has been edited" in trispawn.refuses(*job, 31)
    coco.unlink()
    trispawn(*job, 31)
    assert files("set")["data.yaml"] == edited["data.yaml"]


def test_equal_runs_at_once_all_succeed(trispawn):
    job = ["batch", *SCENE, "--scenes=1500", "--annotate=coco", "-o"]
    processes = [subprocess.Popen(trispawn.command(*job, "set")) for _ in range(3)]
    assert [process.wait() for process in processes] == [0] * 3
    trispawn(*job, "alone")
    assert files("set") == files("alone")


def test_a_sets_recipe_finds_its_files_from_any_folder(trispawn, monkeypatch):
    Path("bg").mkdir()
    write_mask("bg/a.png")
    trispawn("batch", "--background", Path("bg/a.png").absolute(), "--scenes=1", "-o", "sets/a")
    assert b"background = image:../../bg/a.png\n" in files("sets/a")["trispawn.ini"]
    assert b"background = image:../../../bg/a.png\n" in files("sets/a")["000/000000.png"]
    monkeypatch.chdir("sets")
    trispawn("batch", "--recipe=a/trispawn.ini", "--scenes=1", "-o", "b")
    assert files("a") == files("b")


@pytest.mark.parametrize(
    ("preset", "then"),
    [
        ("peaks", {"280@16:9": "280", "velocity = 0": "velocity = -10..10"}),
        ("snow", {"@16:9": ""}),
        ("low-poly", {"8%,8.33%,0.9": "20,12,0.9"}),
        ("celebration", {"-28..-21": "power:0,9,0.5"}),
        ("fountain", {"%h": "%"}),
        (
            "fire",
            {
                "14000": "7000",
                "3.6%,40%,60%": "4.2%,38%,62%",
                "1.2%..3%": "2%..4.5%",
                "0.04..0.1": "0.05..0.12",
                "0.7%..": "0.35%..",
                "-90,4": "-90,7",
                "-0.035%": "-0.04%",
                "turbulence = 0.27%,11%,45": "sway = 0.8%,26",
                "turbulence = 0.2%,14%,90": "sway = 1.5%,40",
                "0.9,1,0.9,0.7,0.4": "0.8,1,0.8,0.5,0.15",
                "streak = 2": "streak = 4",
            },
        ),
    ],
)
def test_an_older_folder_goes_on_with_its_preset_as_it_was(trispawn, preset, then):
    scene = ["--preset", preset, "--size=30x60"]
    recipe = trispawn("render", *scene, "--print-recipe").decode()
    for now, older in {**then, "version = 3": "version = 2"}.items():
        assert now in recipe
        recipe = recipe.replace(now, older)
    Path("set").mkdir()
    flags = "# command = animate\n# format = folder\n# labels = no\n# encoder = runs\n"
    Path("set/trispawn.ini").write_text(recipe + flags)
    trispawn("render", "--recipe=set/trispawn.ini", "-o", "set/000000.png")
    job = ["animate", *scene, "--frames=9", "-o", "set"]
    if preset == "peaks":
        assert "another recipe" in trispawn.refuses(*job, "--spin=0")
    trispawn(*job)
    wanted = trispawn("render", "--recipe=set/trispawn.ini", "--time=8", "-o", "-")
    assert files("set")["000008.png"] == wanted


def test_a_table_never_replaces_its_recipe(trispawn):
    Path("r.csv").write_text("count = 5\n")
    assert "would replace" in trispawn.refuses("spawn", "--recipe=r.csv", "-o", "./r.csv")


@pytest.mark.parametrize(
    ("flags", "empty"),
    [("--scenes=1", "train"), ("--scene=1 --scenes=5", "val"), ("--scenes=2", "")],
)
def test_an_empty_split_gets_a_note(trispawn, flags, empty):
    note = trispawn.run("batch", *SCENE, *ALL, *flags.split(), "-o", "set").stderr.decode()
    assert f"{empty}.txt lists no picture" in note if empty else not note
