"""The binding restates the C headers. The C compiler says whether it does so truly."""

import ctypes
import re
import subprocess
import typing
from pathlib import Path

import trispawn
from trispawn import _c

INCLUDE = Path(__file__).parents[2] / "include"


def compile_c(lines):
    source = "#include <stddef.h>\n#include <trispawn.h>\n" + "\n".join(lines)
    command = ["cc", "-std=c11", "-fsyntax-only", f"-I{INCLUDE}", "-xc", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr


def holds(claim):
    return f'_Static_assert({claim}, "{claim}");'


def test_structs_have_the_layout_of_the_headers():
    lines = []
    for name, struct in _c.STRUCTS.items():
        lines.append(holds(f"sizeof(trispawn_{name}) == {ctypes.sizeof(struct)}"))
        for field, kind in struct._fields_:
            member, place = f"((trispawn_{name} *)0)->{field}", getattr(struct, field)
            lines.append(holds(f"offsetof(trispawn_{name}, {field}) == {place.offset}"))
            lines.append(holds(f"sizeof {member} == {place.size}"))
            lines.append(
                holds(f"_Generic({member}, float: 1, default: 0) == {int(kind is ctypes.c_float)}")
            )
    compile_c(lines)


def test_constants_have_the_values_of_the_headers():
    constants = {
        name: value for name, value in vars(_c).items() if name.isupper() and type(value) is int
    }
    for table in ("GENERATOR", "ELEMENT", "FORMAT", "ENCODER"):
        for name, value in getattr(_c, table + "S").items():
            constants[f"{table}_{name.replace('uint32', 'word').upper()}"] = value
    assert len(constants) > 25
    compile_c(holds(f"TRISPAWN_{name} == {value}") for name, value in constants.items())


def test_functions_have_the_parameters_of_the_headers():
    headers = "".join(path.read_text() for path in INCLUDE.glob("trispawn/*.h"))
    lines = []
    for name, (_, *kinds) in _c.FUNCTIONS.items():
        declared = re.search(rf"TRISPAWN_API [^(;]*\btrispawn_{name}\(([^)]*)\);", headers)[1]
        parameters = [] if declared == "void" else " ".join(declared.split()).split(", ")
        assert len(parameters) == len(kinds), name
        for parameter, kind in zip(parameters, kinds, strict=True):
            c_type = re.sub(r"\w+$", "", parameter)
            lines.append(holds(f"sizeof({c_type}) == {ctypes.sizeof(kind)}"))
    compile_c(lines)


def test_the_typed_keywords_are_the_librarys_options():
    typed = set(typing.get_type_hints(trispawn.Options))
    assert typed == {*trispawn.options(), "preset", "recipe"}
    assert trispawn.options()["radius"].default == "10..60"
