"""Small helpers for writing inputs and reading results."""

import json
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


def entities(links):
    return [link.entity for link in links.rows]


def write_lines(path, records):
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def stored(tablext, entity_id):
    (entity,) = tablext.with_entities(lambda found: found.with_ids([entity_id]))[entity_id]
    return entity


def assert_one_line(result, status, words):
    assert (result.returncode, result.stderr.count("\n")) == (status, 1), result.stderr
    assert words in result.stderr
