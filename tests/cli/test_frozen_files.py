"""Files that release 1.0 wrote are written alike today, and its folders resume."""

import hashlib
import io
import json
import shutil
import tarfile
from pathlib import Path

import pytest
from PIL import Image

FROZEN = Path(__file__).parents[1] / "frozen/1.0"
STORED = FROZEN / "stored"
LINES = (FROZEN / "commands.txt").read_text().splitlines()[1:]
COMMANDS = {name: words for name, *words in map(str.split, LINES)}


def meaning(name, data):
    """What a file holds. A PNG may be compressed otherwise."""
    if name.endswith(".png"):
        picture = Image.open(io.BytesIO(data))
        return picture.size, picture.tobytes(), picture.info.get("trispawn")
    if name.endswith(".tar"):
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            return [(one.name, meaning(one.name, tar.extractfile(one).read())) for one in tar]
    return json.loads(data) if name.endswith(".json") else data


def contents(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path.relative_to(folder): meaning(path.name, path.read_bytes()) for path in paths}


@pytest.mark.parametrize("name", [name for name in COMMANDS if name.endswith(".ini")])
def test_recipes_keep_their_text(trispawn, name):
    text = (STORED / name).read_bytes()
    assert trispawn(*COMMANDS[name]) == text
    assert trispawn("render", "--recipe", STORED / name, "--print-recipe") == text


@pytest.mark.parametrize("name", ["particles.csv", "particles.npy"])
def test_tables_keep_their_bytes(trispawn, name):
    trispawn(*COMMANDS[name], name)
    assert Path(name).read_bytes() == (STORED / name).read_bytes()


def test_a_long_table_keeps_its_ties_and_exponents(trispawn):
    table = trispawn("spawn", "--count=50000", "--velocity=lognormal:0,13", "-o", "-")
    assert hashlib.sha256(table).hexdigest().startswith("03fa58caded334a8")


@pytest.mark.parametrize("name", ["folder", "tars", "frames"])
def test_pictures_id_maps_and_labels_stay(trispawn, device, name):
    trispawn(*COMMANDS[name], name, "--device", device)
    assert contents(name) == contents(STORED / name)


@pytest.mark.parametrize(
    ("name", "lost", "kept", "more"),
    [
        ("folder", "001/001000.ids.png", "000/000999.png", "--scenes=4"),
        ("tars", "000000.json", "000000.tar", "--scenes=5"),
        ("frames", "000001.png", "000002.png", "--frames=5"),
    ],
)
def test_folders_resume_and_grow(trispawn, name, lost, kept, more):
    shutil.copytree(STORED / name, "old")
    Path("old", lost).unlink()
    inode = Path("old", kept).stat().st_ino
    trispawn(*COMMANDS[name], "old", more)
    trispawn(*COMMANDS[name], "new", more)
    assert contents("old") == contents("new")
    assert len(contents("old")) > len(contents(STORED / name))
    assert Path("old", kept).stat().st_ino == inode
