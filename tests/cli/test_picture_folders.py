"""--fill image:DIR and --background crop:DIR."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from folders import files
from pictures import pixels, same
from PIL import Image
from pycocotools import mask as rle

# Each class has a colour and proportions of its own.
CLASSES = {
    "Zebra": ((250, 0, 0), (40, 10)),
    "cat": ((0, 250, 0), (12, 24)),
    'café "x": y': ((0, 0, 250), (16, 16)),
    "猫": ((250, 250, 0), (30, 20)),
}
FILES = ["Zebra/1.PNG", "Zebra/deep/2.bmp", "cat/1.Gif", 'café "x": y.tga', "猫/写真.png"]
STRAYS = [".DS_Store", "README", "cat/._1.Gif", "cat/Thumbs.db", "__MACOSX/cat/1.png", ".git/a.png"]
PASTE = ["--preset=cut-and-paste", "--size=96x64", "--fill=image:cut", "--background=crop:photos"]
NO_CACHE = {"env": os.environ | {"TRISPAWN_PICTURE_CACHE_MB": "0"}}


def save(picture, path, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, **options)


def noise(seed, width, height, channels=3):
    shape = height, width, channels
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, shape, np.uint8))


def write_sprites(folder, names):
    for name in names:
        color, size = CLASSES[name.split("/")[0].removesuffix(".tga")]
        save(Image.new("RGB", size, color), f"{folder}/{name}")


@pytest.fixture(autouse=True)
def folders(trispawn):
    write_sprites("cut", FILES)
    for name in STRAYS:
        Path("cut", name).parent.mkdir(parents=True, exist_ok=True)
        Path("cut", name).write_text("no picture")
    for index, size in enumerate([(120, 90), (50, 41), (96, 64)]):
        save(noise(index, *size), f"photos/{index}.png")


@pytest.mark.parametrize("flags", [[], ["--first=7", "--layer=a", "--layer=b", "--count=1100"]])
def test_each_annotation_has_the_class_and_proportions_of_its_pixels(trispawn, device, flags):
    trispawn("batch", *PASTE, "--rule=sharp", "--radius=9..20", *flags, "--scenes=5", "--scene=3",
             "--annotate=coco,yolo", "--device", device, "-o", "set")  # fmt: skip
    coco = json.loads(Path("set/annotations.json").read_text())
    names = [category["name"] for category in coco["categories"]]
    assert names == sorted(CLASSES, key=str.encode)
    listed = Path("set/data.yaml").read_text().splitlines()[3:]
    assert [json.loads(line.split(":", 1)[1]) for line in listed] == names
    pictures = {one["id"]: pixels(f"set/{one['file_name']}") for one in coco["images"]}
    for one in coco["annotations"]:
        color, (width, height) = CLASSES[names[one["category_id"] - 1]]
        assert (pictures[one["image_id"]][rle.decode(one["segmentation"]) > 0, :3] == color).all()
        assert one["full_bbox"][2] / one["full_bbox"][3] == pytest.approx(width / height, 0.01)
    order = [one["category_id"] for one in coco["annotations"]]
    assert set(order) == {1, 2, 3, 4} and {-1, 1} <= set(np.sign(np.diff(order)))


@pytest.mark.parametrize("shape", ["box", "disc+star:5,0.6", "box --scaling=stretch --wrap"])
@pytest.mark.parametrize("size", [(37, 21), (200, 150)])
def test_a_folder_of_one_picture_draws_as_that_file_does(trispawn, device, shape, size):
    save(noise(1, *size, 4), "one/a.png")
    scene = ["render", "--size=96x64", "--count=9", "--shape", *shape.split(), "-o", "-"]
    save(noise(2, *size), "under/a.png")
    folder = trispawn(*scene, "--fill=image:one/", "--background=crop:under", "--device", device)
    assert same(folder, trispawn(*scene, "--fill=image:one/a.png", "--background=crop:under/a.png"))


def test_each_scene_is_a_window_of_one_photograph(trispawn):
    trispawn(
        "batch", "--size=50x41", "--count=0", "--background=crop:photos", "--scenes=12", "-o", "s"
    )
    found = set()
    for file in Path("s/000").iterdir():
        scene = pixels(file)
        for photo in Path("photos").iterdir():
            whole = pixels(photo)
            for y, x in np.argwhere((whole == scene[0, 0]).all(axis=-1)):
                if np.array_equal(whole[y : y + 41, x : x + 50], scene):
                    found.add((file.name, photo.name))
    assert len({scene for scene, _ in found}) == 12 and len({photo for _, photo in found}) == 3


@pytest.mark.parametrize(
    "command", ["batch --scenes=9", "animate --frames=3 --speed=3 --shutter=1"]
)
def test_the_cache_the_threads_and_the_device_change_no_byte(trispawn, device, command):
    run = [*command.split(), *PASTE, "--angle=0..90", "--annotate=ids,coco,yolo-seg"]
    trispawn(*run, "--device=cpu", "--threads=1", "-o", "a")
    trispawn(*run, "--device", device, "--threads=3", "-o", "b")
    trispawn(*run, "--device", device, "--threads=3", "-o", "c", **NO_CACHE)
    assert files("a") == files("b") == files("c")


def test_a_picture_redraws_from_its_recipe_and_from_its_table(trispawn):
    scene = [*PASTE, "--seed=5", "--scene=2", "--layer=top"]
    trispawn("batch", *scene, "--scenes=2", "-o", "set")
    assert same("set/000/000003.png", trispawn("render", "--recipe=set/000/000003.png", "-o", "-"))
    trispawn("spawn", "--recipe=set/000/000002.png", "-o", "t.npy")
    assert same("set/000/000002.png", trispawn("draw", "t.npy", *scene, "-o", "-"))


def test_the_order_of_the_files_and_the_strays_do_not_matter(trispawn):
    first = trispawn("render", *PASTE, "-o", "-")
    shutil.rmtree("cut")
    write_sprites("cut", FILES[::-1])
    Path("cut/cat/again").symlink_to("..")
    assert first == trispawn("render", *PASTE, "-o", "-", env=os.environ | {"LC_ALL": "de_DE"})


def test_a_sprite_is_turned_upright_before_it_is_measured(trispawn):
    exif = Image.Exif()
    exif[274] = 6
    save(Image.new("RGB", (40, 10), "red"), "phone/a.jpg", exif=exif)
    ids = trispawn("render", *PASTE, "--fill=image:phone", "--count=1", "--x=48", "--y=32",
                   "--radius=20", "--rule=ids", "-o", "-")  # fmt: skip
    shown = pixels(ids)[..., 0] > 0
    assert (shown.any(axis=0).sum(), shown.any(axis=1).sum()) == (10, 40)


def test_an_svg_holds_each_picture_that_it_uses_once(trispawn):
    trispawn("render", *PASTE, "--count=30", "--angle=0..360", "-o", "a.svg")
    assert Path("a.svg").read_text().count("<image") == len(FILES) + 1
    theirs = pixels(subprocess.check_output(["rsvg-convert", "a.svg"]))
    assert abs(theirs - pixels(trispawn("render", "--recipe=a.svg", "-o", "-"))).mean() < 3


@pytest.mark.parametrize("change", ["edit", "add", "rename", "remove"])
def test_a_changed_folder_is_refused(trispawn, change):
    batch = ["batch", *PASTE, "-o", "set"]
    trispawn(*batch, "--scenes=1")
    trispawn(*batch, "--scenes=2")
    file = Path("cut/Zebra/deep/2.bmp")
    data = file.read_bytes()
    if change in ("rename", "remove"):
        file.unlink()
    if change != "remove":
        target = file if change == "edit" else file.with_stem("3")
        target.write_bytes(data[:500] + bytes([data[500] ^ (change == "edit")]) + data[501:])
    assert "that --fill reads has changed" in trispawn.refuses(*batch, "--scenes=3")
    redraw = ["render", "--recipe=set/000/000000.png", "-o", "a.png"]
    assert "cut has changed" in trispawn.refuses(*redraw, status=1)


@pytest.mark.parametrize("keep", [0, 0.01, 0.5])
def test_a_damaged_picture_is_named(trispawn, keep):
    data = Path("photos/1.png").read_bytes()
    Path("photos/1.png").write_bytes(data[: int(keep * len(data))])
    assert "photos/1.png is " in trispawn.refuses("render", *PASTE, "-o", "a.png", status=1)


def test_a_set_looks_for_damage_in_a_large_folder_before_it_starts(trispawn):
    Image.new("1", (4100, 4100)).save("photos/3.png")
    Path("photos/3.png").write_bytes(Path("photos/3.png").read_bytes()[:200])
    trispawn("render", *PASTE, "--print-recipe")
    assert "photos/3.png" in trispawn.refuses("batch", *PASTE, "--scenes=4", "-o", "set", status=1)


def test_what_cannot_work_is_refused_with_the_reason(trispawn):
    Path("empty").mkdir()
    render = ["render", "-o", "a.png"]
    assert "holds no PNG" in trispawn.refuses(*render, "--fill=image:empty", status=1)
    assert "crop:" in trispawn.refuses(*render, "--background=photos/", status=1)
    assert "is a folder" in trispawn.refuses(*render, "--emit=image:cut", status=1)
    assert "cimg" in trispawn.refuses(*render, "--fill=image:cut", "--rule=cimg")
    assert "among the pictures" in trispawn.refuses("render", *PASTE, "-o", "cut/cat/a.png")
    assert "among the pictures" in trispawn.refuses("batch", *PASTE, "--scenes=1", "-o", "photos/a")
    lots = os.environ | {"TRISPAWN_PICTURE_CACHE_MB": "lots"}
    assert "whole number" in trispawn.refuses(*render, *PASTE, env=lots)
