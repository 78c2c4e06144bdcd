"""The `export` and `import` commands."""

from typing import Annotated

from typer import Argument

from tablext_es.cli import options
from tablext_es.cli.terminal import count, say

File = Annotated[str, Argument(metavar="FILE.zip")]


def export(file: File, store: options.Store = None, prefix: options.Prefix = None) -> None:
    """Write all tables and knowledge bases to one file, as a backup or for another store."""
    with options.open_client(store, prefix) as tablext:
        report = tablext.export(file)
    say(f"Wrote {count(report.tables, 'table')} and {count(report.entities, 'entity', 'entities')} to {file}.")


def import_(file: File, store: options.Store = None, prefix: options.Prefix = None) -> None:
    """Read a file that `export` wrote."""
    with options.open_client(store, prefix) as tablext:
        report = tablext.import_(file)
    say(f"Read {count(report.tables, 'table')} and {count(report.entities, 'entity', 'entities')} from {file}.")
