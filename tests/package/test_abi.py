"""What the library exports, and that programs built against the first release keep working."""

import re

import pytest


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


def test_frozen_functions_keep_their_signatures(run, root, tmp_path):
    frozen = prototypes(run, root / "tests/frozen/include", tmp_path)
    assert "trispawn_render" in frozen
    assert frozen.items() <= prototypes(run, root / "include", tmp_path).items()


def layout_facts(header):
    """A C expression for each enumerator, and for each field's place and size."""
    for body in re.findall(r"typedef enum trispawn_\w+ {(.*?)}", header, re.DOTALL):
        yield from re.findall(r"TRISPAWN_\w+", body)
    for name, body in re.findall(r"typedef struct (trispawn_\w+) {(.*?)} \1;", header, re.DOTALL):
        while "{" in body:  # A union counts as one field.
            body = re.sub(r"{[^{}]*}", "", body)
        for field in re.findall(r"(\w+)(?:\[\w+\])*[,;]", body):
            yield f"offsetof({name}, {field})"
            yield f"sizeof((({name} *)0)->{field})"


def test_frozen_fields_and_enumerators_keep_their_places(run, root, tmp_path):
    frozen = root / "tests/frozen/include"
    facts = list(layout_facts(run("cc", "-E", "-P", frozen / "trispawn.h")))
    assert {"TRISPAWN_RULE_SHARP", "offsetof(trispawn_frame, height)"} <= set(facts)
    prints = "".join(f'printf("{fact} %ld\\n", (long){fact});\n' for fact in facts)
    source = tmp_path / "facts.c"
    source.write_text(f"#include <stdio.h>\n#include <trispawn.h>\nint main(void) {{{prints}}}\n")

    def values(include):
        run("cc", "-I", include, source, cwd=tmp_path)
        return run(tmp_path / "a.out").splitlines()

    assert values(root / "include") == values(frozen)


def test_a_program_built_against_the_frozen_headers_works(run, root, build, tmp_path):
    def picture(include):
        source = root / "tests/frozen/picture.c"
        run("cc", "-I", include, source, "-L", build, "-ltrispawn", cwd=tmp_path)
        run("./a.out", cwd=tmp_path, LD_LIBRARY_PATH=str(build))
        return (tmp_path / "picture.png").read_bytes()

    assert picture(root / "tests/frozen/include") == picture(root / "include")
