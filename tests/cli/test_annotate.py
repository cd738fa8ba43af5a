"""--annotate, as the tools that train on it read it."""

import io
import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from pictures import pixels, same
from PIL import Image

SMALL = ["--size", "53x37", "--count", 12, "--radius", "3..12"]
MIXED = ["--shape", "triangle+disc+star:5,0.4"]
ALL = ["--annotate", "ids,coco,yolo"]
SCENES = {
    "crowds": ["--count", 1500, "--radius", "1..9", "--size", "31x23"],
    "wrapping": ["--wrap", *MIXED, "--radius", "8..30"],
    "mixed": [*MIXED, "--stretch", "0.3..2", "--irregular", 0.5, "--count", "0..9", "--scale", 1.5],
    "layers": ["--layer", "a", "--mesh", "3,2,0.8", "--layer", "b", "--shape", "square+disc",
               "--speed", 1, "--life", "0..9", "--layer", "c", *MIXED, "--time", 4],
}  # fmt: skip


def ids_of(file):
    return np.asarray(Image.open(file)) @ [1, 256, 65536]


def box_of(mask):
    y, x = np.nonzero(mask)
    return [int(x.min()), int(y.min()), int(np.ptp(x)) + 1, int(np.ptp(y)) + 1]


def tree(folder):
    entries = Path(folder).rglob("*")
    return {str(one.relative_to(folder)): one.is_file() and one.read_bytes() for one in entries}


def members(path):
    with tarfile.open(path) as tar:
        return {one.name: tar.extractfile(one).read() for one in tar}


def lines(path):
    return Path(path).read_text().splitlines()


def annotations(folder):
    return json.loads(Path(folder, "annotations.json").read_text())


@pytest.fixture
def photo(trispawn):
    noise = np.random.default_rng(1).integers(0, 256, (70, 90, 3), np.uint8)
    Image.fromarray(noise).save("photo.png")
    return noise


@pytest.mark.parametrize("name", SCENES)
def test_the_id_maps_score_a_perfect_ap(trispawn, device, name):
    pytest.importorskip("pycocotools")
    from pycocotools import mask as rle
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    trispawn("batch", *SMALL, *SCENES[name], *ALL, "--scenes", 6, "--device", device, "-o", "set")
    truth, guesses = COCO("set/annotations.json"), []
    assert list(truth.imgs) == list(range(6))
    assert len(truth.anns) == len(truth.dataset["annotations"]) > 6
    for number, image in truth.imgs.items():
        assert Image.open(Path("set", image["file_name"])).size == (image["width"], image["height"])
        ids = ids_of(Path("set", image["ids_file_name"]))
        pieces = np.zeros_like(ids)
        for one in truth.imgToAnns[number]:
            mask = ids == one["shape_id"]
            if name == "wrapping":
                mask &= rle.decode(one["segmentation"]) > 0
            pieces += mask
            code = rle.encode(np.asfortranarray(mask, np.uint8))
            assert one["segmentation"] == {"size": code["size"], "counts": code["counts"].decode()}
            assert (one["bbox"], one["area"]) == (box_of(mask), mask.sum())
            guess = {"image_id": number, "category_id": one["category_id"], "score": 1}
            guesses.append(guess | {"bbox": box_of(mask), "segmentation": code})
        assert np.array_equal(pieces, ids > 0)
    for kind in ("bbox", "segm"):
        score = COCOeval(truth, truth.loadRes([dict(one) for one in guesses]), kind)
        score.params.maxDets = [1000]  # a crowd has more than the usual 100
        score.evaluate()
        score.accumulate()
        precision = score.eval["precision"][..., 0, 0]
        assert precision[precision >= 0].mean() == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("name", ["crowds", "mixed", "layers"])
def test_corners_and_whole_boxes_hold_the_visible_pixels(trispawn, name):
    trispawn("batch", *SMALL, *SCENES[name], *ALL, "--scenes", 4, "-o", "set")
    coco = annotations("set")
    names = {one["id"]: one["name"] for one in coco["categories"]}
    counts = {"triangle": 3, "square": 4, "disc": 0, "star:5,0.4": 10}
    assert coco["annotations"]
    for one in coco["annotations"]:
        corners = np.reshape(one["corners"], (-1, 2))
        assert len(corners) == counts[names[one["category_id"]]]
        (start, size), (seen, extent) = np.reshape([one["full_bbox"], one["bbox"]], (2, 2, 2))
        assert all(start <= seen + 0.52) and all(start + size >= seen + extent - 0.52)
        if len(corners):
            wanted = [*corners.min(0), *np.ptp(corners, axis=0)]
            assert one["full_bbox"] == pytest.approx(wanted, abs=0.021)


def test_an_ellipses_whole_box_is_exact(trispawn):
    disc = ["--shape", "disc", "--x", -1, "--y", 9.25, "--radius", 4, "--stretch", 2, "--angle", 90]
    trispawn("batch", *disc, "--count", 1, "--scenes", 1, "--annotate", "coco", "-o", "set")
    assert annotations("set")["annotations"][0]["full_bbox"] == [-5, 1.25, 8, 16]
    assert set(tree("set")) == {"trispawn.ini", "000", "000/000000.png", "annotations.json"}


def test_min_area_leaves_out_just_the_small_ones(trispawn, device):
    scene = ["batch", *SMALL, *ALL, "--scenes", 5, "--device", device]
    trispawn(*scene, "-o", "all")
    every = annotations("all")["annotations"]
    least = sorted(one["area"] for one in every)[len(every) // 2]
    trispawn(*scene, "--min-area", least, "-o", "some")
    assert annotations("some")["annotations"] == [one for one in every if one["area"] >= least]
    trispawn(*scene, "--min-area", 9999, "-o", "none")
    assert annotations("none")["annotations"] == []
    assert Path("none/labels/000/000003.txt").read_text() == ""


def test_yolo_has_cocos_boxes_where_ultralytics_seeks_them(trispawn):
    trispawn("batch", *SMALL, *MIXED, *ALL, "--scene", 998, "--scenes", 4, "-o", "set")
    coco, yaml = annotations("set"), Path("set/data.yaml").read_text()
    assert yaml.startswith("train: train.txt\nval: val.txt\n")
    assert yaml.endswith('names:\n  0: "triangle"\n  1: "disc"\n  2: "star:5,0.4"\n')
    listed = sorted(lines("set/train.txt") + lines("set/val.txt"))
    assert listed == [f"./images/{k // 1000:03}/{k:06}.png" for k in range(998, 1002)]
    assert len(list(Path("set/images").rglob("*.*"))) == 4
    for line, image in zip(listed, coco["images"], strict=True):
        rows = np.loadtxt(
            Path("set", line.replace("images", "labels")).with_suffix(".txt"), ndmin=2
        )
        own = [one for one in coco["annotations"] if one["image_id"] == image["id"]]
        assert list(rows[:, 0]) == [one["category_id"] - 1 for one in own]
        centres, sizes = rows[:, 1:3] * [53, 37], rows[:, 3:] * [53, 37]
        boxes = np.hstack([centres - sizes / 2, sizes])
        assert boxes == pytest.approx(np.array([one["bbox"] for one in own]), abs=1e-4)


def test_webdataset_streams_each_sample_with_its_annotations(trispawn, device):
    webdataset = pytest.importorskip("webdataset")
    scene = ["batch", *SMALL, *MIXED, "--count", "0..3", *ALL, "--scenes", 20, "--device", device]
    trispawn(*scene, "-o", "loose")
    trispawn(*scene, "--format", "tar", "--tar-scenes", 7, "-o", "tars")
    whole = annotations("loose")
    tars = webdataset.WebDataset("tars/{000000..000002}.tar", shardshuffle=False)
    samples = list(tars.decode("rgb8").to_tuple("png", "ids.png", "json", "txt"))
    assert len(samples) == 20
    assert {bool(coco["annotations"]) for _, _, coco, _ in samples} == {False, True}
    for number, (picture, ids, coco, yolo) in enumerate(samples):
        name = f"000/{number:06}"
        assert np.array_equal(picture, Image.open(f"loose/images/{name}.png"))
        assert np.array_equal(ids, Image.open(f"loose/ids/{name}.png"))
        assert yolo == Path(f"loose/labels/{name}.txt").read_text()
        assert coco["categories"] == whole["categories"]
        assert [one["file_name"] for one in coco["images"]] == [f"{number:06}.png"]
        assert coco["annotations"] == [a for a in whole["annotations"] if a["image_id"] == number]


JOBS = {
    "folders": ["batch", "--scene", 990, "--scenes"],
    "tars": ["batch", "--format", "tar", "--tar-scenes", 6, "--scenes"],
    "frames": ["animate", "--speed", 1, "--frames"],
    "frames in tars": ["animate", "--speed", 1, "--format", "tar", "--tar-scenes", 6, "--frames"],
}


@pytest.mark.parametrize("name", JOBS)
def test_shards_and_resumed_runs_give_an_unbroken_runs_files(trispawn, device, name):
    def run(count, folder, *flags, on=device):
        trispawn(*JOBS[name], count, *SMALL, *MIXED, *ALL, *flags, "--device", on, "-o", folder)

    run(21, "whole", "--threads", 1, on="cpu")
    wanted = tree("whole")
    assert not any("parts" in path for path in wanted)
    for shard in ("2/3", "0/3", "1/3"):
        run(21, "shards", "--shard", shard, "--threads", 3)
    assert not Path("shards/annotations.json").exists()
    pictures = {path: path.stat().st_ino for path in Path("shards").rglob("0*.*")}
    run(21, "shards")
    assert tree("shards") == wanted
    assert pictures == {path: path.stat().st_ino for path in pictures}

    run(13, "grown")
    run(21, "grown", "--threads", 5)
    assert tree("grown") == wanted
    run(4, "grown")
    run(21, "grown", "--shard", "0/2")
    assert tree("grown") == wanted
    for path in [path for path in wanted if wanted[path] and path != "trispawn.ini"][::3]:
        Path("grown", path).unlink()
    run(21, "grown")
    assert tree("grown") == wanted
    for path in ("annotations.json", "train.txt"):
        Path("grown", path).unlink(missing_ok=True)
    run(21, "grown")
    assert tree("grown") == wanted


def test_a_shorter_run_does_not_merge_a_longer_runs_annotations(trispawn):
    trispawn("batch", *SMALL, *ALL, "--scenes", 9, "--shard", "0/2", "-o", "set")
    trispawn("batch", *SMALL, *ALL, "--scenes", 4, "-o", "set")
    assert {one["image_id"] for one in annotations("set")["annotations"]} == {0, 1, 2, 3}


def test_a_particle_keeps_its_id_through_a_film(trispawn, device):
    scene = [*SMALL, *MIXED, "--speed", 2, "--direction", 0, "--spin", 0, "--device", device]
    trispawn("animate", *scene, *ALL, "--frames", 10, "--time", 0.5, "-o", "film")
    starts, seen = {}, 0
    for one in annotations("film")["annotations"]:
        x, *rest = one["full_bbox"]
        start = [x - 2 * one["image_id"], *rest, one["category_id"]]
        assert starts.setdefault(one["shape_id"], start) == pytest.approx(start, abs=0.011)
        seen += 1
    assert seen > 4 * len(starts)
    alone = trispawn("render", *scene, "--time", 7.5, "--rule", "ids", "-o", "-")
    assert np.array_equal(ids_of(io.BytesIO(alone)), ids_of("film/ids/000/000007.png"))


@pytest.mark.usefixtures("photo")
@pytest.mark.parametrize("ground", ["palette:red,tan,blue", "ramp:black,gold", "crop:photo.png"])
def test_a_scene_is_the_same_alone_in_a_batch_and_in_a_shard(trispawn, device, ground):
    scene = [*SMALL, *MIXED, "--count", "2..30", "--background", ground]
    scene += ["--color", "sample:photo.png,3"]
    job = ["batch", *scene, *ALL, "--format", "tar", "--tar-scenes", 4, "--scenes", 12]
    trispawn(*job, "--device", device, "-o", "whole")
    trispawn(*job, "--device", device, "--shard", "1/2", "-o", "shard")
    files = members("shard/000001.tar")
    assert files == members("whole/000001.tar")
    for k in range(4, 8):
        render = ["render", *scene, "--scene", k, "--device", "cpu", "-o", "-"]
        assert same(trispawn(*render), files[f"{k:06}.png"])
        ids = ids_of(io.BytesIO(trispawn(*render, "--rule", "ids")))
        assert np.array_equal(ids, ids_of(io.BytesIO(files[f"{k:06}.ids.png"])))


def test_bad_requests_are_named(trispawn):
    batch = ["batch", "--scenes", 1, "-o", "set"]
    for words, *flags in [
        ("some of ids, coco, yolo and", "--annotate", "coco,voc"),
        ("some of ids, coco, yolo and", "--annotate", "coco,"),
        ("some of ids, coco, yolo and", "--annotate", ""),
        ("--val is only for", "--annotate", "ids", "--val", 0.5),
        ("--min-area is only for", "--annotate", "ids", "--min-area", 3),
        ("min-area is '0'", "--annotate", "coco", "--min-area", 0),
        ("16777215 for --annotate", "--annotate", "ids", "--count", 2**24),
        ("2^31 - 1 pixels", "--annotate", "yolo", "--size", "65536x32768"),
    ]:
        assert words in trispawn.refuses(*batch, *flags)
    assert "only for a folder" in trispawn.refuses("animate", "--frames", 2, *ALL, "-o", "film.png")


def test_a_folder_keeps_its_annotations_and_a_users_own(trispawn):
    batch = ["batch", *SMALL, "--scenes", 1, "-o", "set"]
    trispawn(*batch, "--annotate", "coco,ids")
    trispawn(*batch, "--annotate", "ids,COCO,ids", "--min-area", 1)
    for flags in ([], ALL, ["--annotate", "ids,coco", "--min-area", 2]):
        assert "another recipe" in trispawn.refuses(*batch, *flags)
    shutil.rmtree("set/000")
    assert "another recipe" in trispawn.refuses(*batch, *ALL)
    Path("set/trispawn.ini").unlink()
    assert "holds annotations.json" in trispawn.refuses(*batch, *ALL)


@pytest.mark.parametrize(("flags", "share"), [([], 0.1), (["--val", 0.25], 0.25)])
def test_validation_is_apart_and_stays_so_as_a_set_grows(trispawn, flags, share):
    batch = ["batch", "--size=8x8", "--count=1", "--annotate=coco,yolo", *flags, "-o", "set"]
    trispawn(*batch, "--scenes", 150)
    before = lines("set/val.txt")
    trispawn(*batch, "--scenes", 600)
    train, val = lines("set/train.txt"), lines("set/val.txt")
    assert val[: len(before)] == before
    assert len({*train, *val}) == len(train) + len(val) == 600
    assert len(val) == pytest.approx(600 * share, abs=2)
    assert Path("set/val.json").exists() == bool(flags)
    for name, listed in [("train", train), ("val", val)] if flags else []:
        coco = json.loads(Path(f"set/{name}.json").read_text())
        assert ["./" + one["file_name"] for one in coco["images"]] == listed
        assert {one["image_id"] for one in coco["annotations"]} <= {i["id"] for i in coco["images"]}


@pytest.mark.parametrize(
    "look",
    [
        "--opacity 0.002",
        "--blend add --background white",
        "--color black",
        "--color palette:pastel --background palette:pastel --opacity 1",
        "--opacity 0..0.05 --shape disc --fill soft",
    ],
)
def test_only_shapes_that_can_be_seen_are_annotated(trispawn, device, look):
    scene = ["--size=96x64", "--count=30", "--radius=3..14", *look.split()]
    trispawn("batch", *scene, "--scenes=3", "--annotate=coco", "--device", device, "-o", "set")
    for k in range(3):
        header, *rows = trispawn("spawn", *scene, "--scene", k, "-o", "-").splitlines(keepends=True)
        whole = pixels(f"set/000/{k:06}.png")
        for one in annotations("set")["annotations"]:
            if one["image_id"] == k:
                rest = b"".join([header, *rows[: one["shape_id"] - 1], *rows[one["shape_id"] :]])
                without = trispawn("draw", "-", *scene, "--scene", k, "-o", "-", input=rest)
                assert np.abs(pixels(without) - whole).max() > 2


@pytest.mark.parametrize("rule", ["sharp", "smooth"])
@pytest.mark.parametrize("veil", [[], ["--layer=b", "--count=1", "--opacity=0.002"]])
def test_a_shape_that_is_left_out_gives_its_pixels_to_one_of_its_colour(
    trispawn, device, rule, veil
):
    crowd = ["--size=256x256", "--layer=a", "--count=300", "--color=palette:pastel", "--opacity=1"]
    batch = ["batch", "--scenes=12", "--device", device]
    trispawn(*batch, "--rule", rule, "--annotate=ids", *crowd, *veil, "-o", "set")
    trispawn(*batch, "--rule=sharp", *crowd, "-o", "colours")
    for k in range(12):
        ids = pixels(f"set/000/{k:06}.ids.png")[..., :3] @ [1, 256, 65536]
        colours = pixels(f"colours/000/{k:06}.png")[..., :3] @ [1, 256, 65536]
        assert len(np.unique(ids << 24 | colours)) == len(np.unique(ids)) > 50


def test_a_veil_that_cannot_be_seen_hides_no_label(trispawn, device):
    below = ["--size=96x64", "--layer=a", "--count=9", "--radius=5..9", "--color=red"]
    veil = ["--layer=b", "--count=3", "--radius=300", "--opacity=0.002"]
    for folder, scene in (("plain", below), ("veiled", below + veil)):
        trispawn("batch", *scene, "--scenes=2", "--annotate=yolo", "--device", device, "-o", folder)
    assert tree("veiled/labels") == tree("plain/labels")
    assert lines("plain/labels/000/000001.txt")


@pytest.mark.usefixtures("photo")
def test_a_sprites_category_is_its_layer_or_else_its_file(trispawn):
    sprite = ["--fill", "image:photo.png"]
    batch = ["batch", *SMALL, "--shape=box", "--scenes=1", "--annotate=coco"]
    trispawn(*batch, "--layer=cat", *sprite, "--layer", "a: cup", *sprite, "--layer=c", "-o", "a")
    trispawn(*batch, *sprite, "-o", "b")
    names = [[one["name"] for one in annotations(folder)["categories"]] for folder in "ab"]
    assert names == [["cat", "a: cup", "box"], ["photo"]]


def test_a_wrapped_shape_has_a_box_for_each_piece(trispawn, device):
    square = ["--count=1", "--shape=box", "--x=1", "--y=2", "--radius=5", "--angle=0", "--wrap"]
    trispawn("batch", *square, "--size=40x30", "--scenes=1", *ALL, "--device", device, "-o", "set")
    boxes = sorted(one["bbox"] for one in annotations("set")["annotations"])
    assert boxes == [[0, 0, 6, 7], [0, 27, 6, 3], [36, 0, 4, 7], [36, 27, 4, 3]]


def test_each_life_has_a_track_of_its_own(trispawn):
    scene = [*SMALL, "--birth=0..20", "--life=8", "--loop=20", "--frames=50"]
    trispawn("animate", *scene, "--annotate=coco", "-o", "film")
    tracks = {}
    for one in annotations("film")["annotations"]:
        tracks.setdefault(one["track_id"], []).append((one["image_id"], one["shape_id"]))
    assert len(tracks) > 24
    assert all(
        np.ptp(seen, axis=0)[0] < 8 and np.ptp(seen, axis=0)[1] == 0 for seen in tracks.values()
    )


@pytest.mark.parametrize("first", [8, 98, 998, 9998, 99998, 999998, 1000002998])
def test_numbers_of_every_length_are_spelled(trispawn, first):
    scene = ["--size=9x9", "--count=1", "--shape=disc", "--x=4", "--y=4", "--radius=1004.05"]
    trispawn("batch", *scene, "--scene", first, "--scenes=3", "--annotate=coco", "-o", "set")
    found = annotations("set")["annotations"]
    assert [one["image_id"] for one in found] == [first, first + 1, first + 2]
    assert found[0]["full_bbox"] == [-1000.05, -1000.05, 2008.1, 2008.1]
