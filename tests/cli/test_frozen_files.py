"""Files that earlier releases wrote mean the same today, and their folders resume."""

import io
import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from pictures import pixels, same

FROZEN = Path(__file__).parents[1] / "frozen"
COMMANDS = {
    f"{path.parent.name}/{name}": [
        word.replace("--labels", "--annotate=ids,coco") for word in words
    ]
    for path in sorted(FROZEN.glob("*/commands.txt"))
    for name, *words in map(str.split, path.read_text().splitlines()[1:])
}


@pytest.fixture
def stored(trispawn, key):
    """The name of one file. All those of its release are in the working folder."""
    shutil.copytree(FROZEN / key.split("/")[0] / "stored", ".", dirs_exist_ok=True)
    return key.split("/", 1)[1]


def each(*endings):
    return pytest.mark.parametrize("key", [key for key in COMMANDS if key.endswith(endings)])


def pictures(folder):
    """The pixels of each PNG by its name, be it in a tar or not."""
    found = {path.name: path.read_bytes() for path in Path(folder).rglob("*.png")}
    for path in Path(folder).glob("*.tar"):
        with tarfile.open(path) as tar:
            found |= {one.name: tar.extractfile(one).read() for one in tar}
    return {name: pixels(data).tobytes() for name, data in found.items() if name.endswith(".png")}


@each(".ini")
def test_a_recipe_keeps_its_options(trispawn, stored):
    def options(text):
        return dict(line.split(" = ") for line in text.splitlines()[1:-1] if line)

    then = options(Path(stored).read_text())
    now = options(trispawn("render", "--recipe", stored, "--print-recipe").decode())
    assert np.float32(now.pop("time")) == np.float32(then.pop("time"))
    assert now == then


@each(".png")
def test_a_picture_is_drawn_again_from_its_recipe(trispawn, device, stored):
    trispawn("render", "--recipe", stored, "--device", device, "-o", "again.png")
    levels = 0 if stored in ("tall.png", "version-1.png", "photo.png") else 2
    difference = np.abs(pixels("again.png") - pixels(stored)).max(axis=-1)
    # 1.1 was up to 21 levels off on single pixels of a disc's edge.
    corrected = 0.02 * difference.size if stored in ("sprites.png", "drawn.png") else 0
    assert np.count_nonzero(difference > levels) <= corrected and difference.max() <= 21
    assert same(trispawn("render", "--recipe", "again.png", "-o", "-"), "again.png")


@each(".csv", ".npy")
def test_a_table_keeps_its_columns_and_is_drawn(trispawn, key, stored):
    def load(name):
        return np.load(name) if ".npy" in name else np.genfromtxt(name, delimiter=",", names=True)

    trispawn(*COMMANDS[key], f"new-{stored}")
    then, now = load(stored), load(f"new-{stored}")
    assert all(np.array_equal(then[name], now[name]) for name in then.dtype.names)
    drawn = [trispawn("draw", name, "-o", "-") for name in (stored, f"new-{stored}")]
    assert same(*drawn) and pixels(drawn[0])[..., :3].any()


@each("folder", "tars", "frames", "annotated")
def test_a_folder_resumes_and_grows_in_its_own_layout(trispawn, device, key, stored):
    job = [*COMMANDS[key], stored, "--device", device]
    before = pictures(stored)
    lost = min(Path(stored).rglob("0*.[pt][na][gr]"))
    kept = {path: path.read_bytes() for path in Path(stored).rglob("*") if path.is_file()}
    lost.write_bytes(kept.pop(lost)[:-9])
    trispawn(*job)
    after = pictures(stored)
    assert after.keys() == before.keys()
    for name, then in before.items():
        difference = np.frombuffer(after[name], int) - np.frombuffer(then, int)
        assert np.abs(difference).max() <= (2 if stored == "annotated" else 0)
    assert all(path.read_bytes() == data for path, data in kept.items() if path.suffix != ".yaml")

    trispawn(*job, "--frames=7" if stored == "frames" else "--scenes=7")
    assert sum(not name.endswith(".ids.png") for name in pictures(stored)) == 7
    assert not Path(stored, "images").exists()
    if "coco" in " ".join(COMMANDS[key]) and key != "1.1/tars":
        coco = json.load(io.BytesIO(Path(stored, "annotations.json").read_bytes()))
        assert len(coco["images"]) == 7
    if "yolo" in " ".join(COMMANDS[key]):
        assert "val: val.txt" in Path(stored, "data.yaml").read_text()


@each(".svg")
def test_an_svg_gives_back_the_shapes_of_its_twin(trispawn, stored):
    assert same(trispawn("render", "--recipe", stored, "-o", "-"), stored.replace(".svg", ".png"))


@each("pasted", "placeholders")
def test_a_folder_of_2_0_mends_a_cut_file_and_keeps_the_rest(trispawn, device, key, stored):
    kept = {path: path.read_bytes() for path in Path(stored).rglob("*") if path.is_file()}
    lost = min(Path(stored).rglob("*.png"))
    before = pixels(lost)
    lost.write_bytes(kept.pop(lost)[:-9])
    trispawn(*COMMANDS[key], stored, "--device", device)
    assert pixels(lost).shape == before.shape
    # A later search may find other shapes, and then records another checksum.
    assert stored == "placeholders" or np.abs(pixels(lost) - before).max() <= 2
    assert all(path.read_bytes() == data for path, data in kept.items() if path.suffix != ".crc32")
