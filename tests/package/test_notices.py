"""What is installed carries the notices of the others' work in it, or is not made."""

import os
import subprocess

import pytest


def test_an_installation_has_the_notices(run, root, tmp_path):
    run("make", "install", f"PREFIX={tmp_path}", cwd=root)
    notices = (tmp_path / "share/doc/trispawn/NOTICES").read_text()
    assert "Sean Barrett" in notices and "Permission is hereby granted" in notices
    assert "based in part on the work of the Independent JPEG Group" in notices
    for words in ("U.S. Government End Users", "D. E. Shaw Research", "Mutsuo Saito"):
        assert (words in notices) == (os.environ["TRISPAWN_CUDA"] == "1")
    assert "#define" not in notices


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("LICENCE_DIR={}", "The licence of libdeflate is not found"),
        ("CPPFLAGS=-I{}", "The notice of stb is not found"),
        ("CODEC_LIBS=-lunheard", "where the licence of -lunheard is"),
    ],
)
def test_a_missing_notice_stops_the_build(root, tmp_path, setting, cause):
    (tmp_path / "stb").mkdir()
    (tmp_path / "stb/stb_image_write.h").write_text("/* A copy with its licence cut away. */\n")
    notices = tmp_path / "build/wheel/NOTICES"
    make = ["make", f"BUILD={tmp_path}/build", setting.format(tmp_path), notices]
    result = subprocess.run(make, cwd=root, capture_output=True, text=True)
    assert result.returncode != 0 and cause in result.stderr
    assert not notices.exists()
