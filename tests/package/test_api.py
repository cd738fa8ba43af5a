"""What the library exports, and that the programs of earlier releases and of the docs build."""

import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCKS = {
    f"{page.stem}-{index}": block
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for index, block in enumerate(re.findall(r"```(c|cpp)\n(.*?)```", page.read_text(), re.DOTALL))
    if "trispawn" in block[1]
}
# What the examples take as given.
GIVEN = {
    "c": "#include <stdio.h>\n#include <trispawn.h>\n"
    "trispawn_context *context; trispawn_frame frame, batch; void *weights;\n",
    "cpp": "#define cimg_display 0\n#include <CImg.h>\n#include <trispawn_cimg.hpp>\n"
    "extern cimg_library::CImg<unsigned char> image, background; extern int frame;\n"
    "extern trispawn::Context context; extern trispawn::Particles particles;\n",
}


@pytest.mark.parametrize(
    ("library", "table"), [("libtrispawn.so", "--dynamic"), ("libtrispawn.a", "--extern-only")]
)
def test_exactly_the_public_functions_are_exported(library, table, run, root, build, tmp_path):
    run("gcc", "-fsyntax-only", "-aux-info", tmp_path / "prototypes", root / "include/trispawn.h")
    declared = re.findall(r"extern .*?(trispawn_\w+) \(", (tmp_path / "prototypes").read_text())
    exported = run("nm", table, "--defined-only", "--format=just-symbols", build / library)
    assert set(exported.split()) == set(declared)


@pytest.mark.parametrize("source", sorted(ROOT.glob("tests/frozen/*/*.c")), ids=lambda p: p.stem)
def test_a_program_of_an_earlier_release_builds_and_runs(run, root, build, source, tmp_path):
    flags = ["-Werror", "-ffp-contract=off", "-I", root / "include", "-L", build]
    run("cc", *flags, source, "-ltrispawn", "-lm", cwd=tmp_path)
    printed = run("./a.out", cwd=tmp_path, LD_LIBRARY_PATH=str(build))
    assert printed or (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", BLOCKS)
def test_an_example_of_the_docs_compiles(run, root, name, tmp_path):
    language, block = BLOCKS[name]
    outside = re.match(r"((#include.*\n|\n)*((static|int main).*\n(.*\n)*?}\n)?)", block)[1]
    source = tmp_path / f"example.{language}"
    source.write_text(f"{GIVEN[language]}{outside}void run(void) {{{block[len(outside) :]}}}\n")
    folders = ["-I", root / "include", "-I", os.environ["CIMG_INCLUDE"]]
    run("cc", "-fsyntax-only", "-Werror", *folders, source)
