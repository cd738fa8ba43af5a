"""A build may go without any of its decoders."""

import subprocess

from PIL import Image


def test_a_build_without_decoders_refuses_pictures_by_name(run, root, tmp_path):
    program = tmp_path / "trispawn"
    run("make", program, f"BUILD={tmp_path}", "DECODERS=", "CUDA=0", "CFLAGS=-O0", cwd=root)
    needs = run("nm", "--undefined-only", program)
    assert "malloc" in needs
    assert not [
        one for one in ("jpeg_read", "png_read", "WebPDemux", "DGif", "cms") if one in needs
    ]
    for name in ("PNG", "JPEG", "WebP", "GIF", "TIFF", "AVIF", "BMP"):
        Image.new("RGB", (8, 8)).save(tmp_path / "in.pic", name)
        render = [program, "render", "--background=in.pic", "-o", "a.png"]
        result = subprocess.run(render, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 1
        assert f"cannot read in.pic: this build has no decoder for {name}" in result.stderr
