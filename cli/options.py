"""The options that several commands share, and the client that they open."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Annotated

from typer import Argument, Option

from tablext_es.calls.arguments import ReadArguments
from tablext_es.cli.terminal import showing_progress, visible
from tablext_es.client import Tablext
from tablext_es.runtime.progress import ignore

Store = Annotated[
    str | None,
    Option(metavar="FOLDER|URL", help="A folder, or a cluster's URL. Default: $TABLEXT_STORE, else your data folder."),
]
Prefix = Annotated[str | None, Option(metavar="NAME", help="The collection. Default: $TABLEXT_PREFIX, else tablext.")]
Trace = Annotated[bool, Option("--trace", help="Print each engine request, in the form of Kibana's console.")]

Files = Annotated[list[str], Argument(metavar="FILE...", help="Files, folders, URLs, or - for standard input.")]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether the table has a header. Default: find out.")
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="A workbook's sheet or a page's table, by name or number.")]
Separator = Annotated[str | None, Option(metavar="CHAR", help="The CSV separator, or 'tab'. Default: find out.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The text encoding, such as cp1252. Default: find out.")]
Notation = Annotated[
    str | None, Option(metavar="eu|uk|us", help="How to read 1.234 and 01/02/2024 where the table does not show it.")
]

Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write here; a folder for several tables.")
]
Format = Annotated[str | None, Option(metavar="FORMAT", help="csv, tsv, jsonl, xlsx or parquet. Default: that of -o.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Let -o replace any file, and keep titles and notes.")]


def reading(
    header: bool | None, sheet: str | None, separator: str | None, encoding: str | None, notation: str | None
) -> ReadArguments:
    return {"header": header, "sheet": sheet, "separator": separator, "encoding": encoding, "notation": notation}


def _print_request(request: str) -> None:
    print("\n".join(map(visible, request.split("\n"))), file=sys.stderr)


@contextmanager
def open_client(
    store: str | None, prefix: str | None, trace: bool = False, is_quiet: bool = False
) -> Iterator[Tablext]:
    with (
        nullcontext(ignore) if is_quiet else showing_progress() as on_progress,
        Tablext(store, prefix=prefix, trace=_print_request if trace else None, on_progress=on_progress) as tablext,
    ):
        yield tablext
