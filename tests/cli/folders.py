"""Reads whole folders, to compare them."""

from pathlib import Path


def files(folder):
    """The bytes of each file, by its path from the folder, in order."""
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}
