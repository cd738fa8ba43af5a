"""The source lies by stage, and its dependencies point one way."""

import graphlib
import re
from collections import defaultdict

STAGES = "core random spawn move draw label fit encode picture recipe cli".split()


def stage_of(path):
    return STAGES.index(path.split("/")[0])


def test_no_file_includes_a_later_stage(root):
    sources = [path for top in ("src", "kernels") for path in (root / top).rglob("*.[ch]*")]
    assert len(sources) > 100
    for path in sources:
        own = stage_of("/".join(path.relative_to(root).parts[1:]))
        for header in re.findall(r'#include "(.*)"', path.read_text()):
            assert stage_of(header) <= own, path
            # Beside core/, the command line uses only the public header.
            assert STAGES[own] != "cli" or header.startswith(("cli/", "core/")), path


def test_no_file_calls_a_later_stage_and_none_call_in_a_circle(root, build, run):
    homes, needs = {}, defaultdict(set)
    for source in [*(root / "src").rglob("*.c"), *(root / "kernels").rglob("*.cu")]:
        relative = source.relative_to(root)
        compiled = build / f"obj/{relative}.o"
        name = "/".join(relative.parts[1:])
        for line in run("nm", "-gP", compiled).splitlines() if compiled.exists() else []:
            symbol, kind, *_ = line.split()
            if kind == "U":
                needs[name].add(symbol)
            elif kind in "TRDB":
                homes[symbol] = name
    calls = {name: {homes[one] for one in used if one in homes} for name, used in needs.items()}
    assert "spawn/spawn.c" in calls["draw/source.c"]
    for name, called in calls.items():
        assert all(stage_of(other) <= stage_of(name) for other in called), name
    graphlib.TopologicalSorter(calls).prepare()


def test_the_operating_system_is_called_in_one_place(root):
    headers = re.compile(
        r"#include <(sys/.*|windows|io|unistd|fcntl|dirent|dlfcn|spawn|sched|signal)\.h>"
    )
    for path in (root / "src").rglob("*.[ch]"):
        assert path.is_relative_to(root / "src/core/os") or not headers.search(
            path.read_text()
        ), path
