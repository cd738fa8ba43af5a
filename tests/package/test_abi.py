"""What the library exports, and that programs built against any release keep working."""

import hashlib
import re
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parents[1].glob("frozen/*/include"))
HEADERS = "#include <trispawn.h>\n#include <trispawn/device.h>\n"
# Rows of the library's own tables, which may grow at their end as requests do.
ROWS = {"trispawn_option", "trispawn_builtin", "trispawn_attribute"}


def prototypes(run, include, folder):
    """The public functions' signatures, by name, as the compiler reads them."""
    listing = folder / "prototypes"
    run("gcc", "-fsyntax-only", "-aux-info", listing, include / "trispawn.h")
    found = re.findall(r"extern (.*?(trispawn_\w+) \(.*);", listing.read_text())
    return {name: signature for signature, name in found}


@pytest.mark.parametrize(
    ("library", "table"), [("libtrispawn.so", "--dynamic"), ("libtrispawn.a", "--extern-only")]
)
def test_exactly_the_public_functions_are_exported(library, table, run, root, build, tmp_path):
    exported = run("nm", table, "--defined-only", "--format=just-symbols", build / library)
    assert set(exported.split()) == set(prototypes(run, root / "include", tmp_path))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def test_frozen_functions_keep_their_signatures(run, root, release, tmp_path):
    frozen = prototypes(run, release / "include", tmp_path)
    assert "trispawn_render" in frozen
    assert frozen.items() <= prototypes(run, root / "include", tmp_path).items()


def test_the_device_header_keeps_its_functions(run, root, release, tmp_path):
    def signatures(include):
        listing = tmp_path / "prototypes"
        run("gcc", "-fsyntax-only", "-aux-info", listing, include / "trispawn/device.h")
        return set(re.findall(r"device\.h:.*?\*/ (static .*?\));", listing.read_text()))

    frozen = signatures(release / "include")
    assert any("trispawn_particle_at" in signature for signature in frozen)
    assert frozen <= signatures(root / "include")


def fields_of(body):
    """Each field's name, by way of any unions and structs that hold it."""
    while inner := re.search(r"(?:union|struct) {([^{}]*)} (\w+);", body):
        nested = "".join(f" {inner[2]}.{field};" for field in fields_of(inner[1]))
        body = body.replace(inner[0], f"{inner[2]};{nested}")
    return re.findall(r"([\w.]+)(?:\[\w+\])*[,;]", body)


def layout_facts(header):
    """A C expression for each enumerator, each field's place and size, and each fixed size."""
    for body in re.findall(r"enum (?:trispawn_\w+ )?{(.*?)}", header, re.DOTALL):
        yield from re.findall(r"TRISPAWN_\w+", body)
    for name, body in re.findall(r"typedef struct (trispawn_\w+) {(.*?)} \1;", header, re.DOTALL):
        if name not in ROWS and not body.lstrip().startswith("size_t size;"):
            yield f"sizeof({name})"
        for field in fields_of(body):
            yield f"offsetof({name}, {field})"
            yield f"sizeof((({name} *)0)->{field})"


def test_frozen_structs_and_enumerators_keep_their_layout(run, root, release, tmp_path):
    source = tmp_path / "facts.c"
    source.write_text(HEADERS)
    facts = list(layout_facts(run("cc", "-E", "-P", "-I", release / "include", source)))
    assert set(facts) >= {
        "TRISPAWN_RULE_SHARP",
        "TRISPAWN_PARTICLE_WORDS",
        "offsetof(trispawn_frame, height)",
        "offsetof(trispawn_spawner, shape.grid.jitter)",
        "sizeof(trispawn_spawner)",
        "sizeof(trispawn_particle)",
    }
    prints = "".join(f'printf("{fact} %ld\\n", (long){fact});\n' for fact in facts)
    source.write_text(f"#include <stdio.h>\n{HEADERS}int main(void) {{{prints}}}\n")

    def values(include):
        run("cc", "-I", include, source, cwd=tmp_path)
        return run(tmp_path / "a.out").splitlines()

    assert values(root / "include") == values(release / "include")


def test_programs_built_against_the_frozen_headers_work(run, root, build, release, tmp_path):
    def results(source, include):
        flags = ["-ffp-contract=off", "-I", include, "-L", build]
        run("cc", *flags, source, "-ltrispawn", "-lm", cwd=tmp_path)
        printed = run("./a.out", cwd=tmp_path, LD_LIBRARY_PATH=str(build))
        return printed or (tmp_path / "picture.png").read_bytes()

    programs = list(release.glob("*.c"))
    assert programs
    for source in programs:
        assert results(source, release / "include") == results(source, root / "include")


def test_the_headers_of_release_1_0_are_never_renewed(root):
    frozen = sorted((root / "tests/frozen/1.0/include").rglob("*.h*"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in frozen)).hexdigest()
    assert digest.startswith("5132d2cb9c767a98")
