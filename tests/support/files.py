"""Small helpers for writing inputs and reading results."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "tablext_es"]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def write_all(folder, **tables):
    for name, text in tables.items():
        write(folder / f"{name}.csv", text)
    return folder


def run(*arguments, stdin=None, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", **options
    )


def cells(extension, name):
    """A column as a dictionary from each key to its text."""
    return {key: cell.text for key, cell in zip(extension.keys, extension[name].cells, strict=True)}


def names(extension):
    return [column.name for column in extension.columns]
