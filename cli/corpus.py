"""The commands that keep and search the corpus."""

import csv
import io
import sys
from dataclasses import asdict
from itertools import islice
from typing import Annotated

import orjson
from typer import Argument, Exit, Option

from tablext_es.calls.arguments import load_table
from tablext_es.cli import options
from tablext_es.cli.terminal import count, emit, say
from tablext_es.corpus.indexing import IndexReport
from tablext_es.formats.reading import ReadOptions
from tablext_es.formats.writing import as_text
from tablext_es.runtime.errors import InputError, check_choice

_MOST_NOTES = 20
_MOST_AMBIGUITIES = 5

Listing = Annotated[str | None, Option(metavar="FORMAT", help="csv or jsonl.")]


def _say_of_tables(remarks: dict[str, str], most: int) -> None:
    for table, what in islice(remarks.items(), most):
        say(f"{table}: {what}")
    if len(remarks) > most:
        say(f"{count(len(remarks) - most, 'more table')} like that.")


def report_problems(report: IndexReport) -> None:
    for problem in report.problems:
        say(problem)
    for file, reason in report.skipped.items():
        say(f"Left out {file}: {reason}")
    _say_of_tables(report.notes, _MOST_NOTES)
    _say_of_tables(report.ambiguous, _MOST_AMBIGUITIES)


def index(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Files, folders, archives, URLs, or - for standard input.")
    ],
    include_outputs: Annotated[bool, Option("--include-outputs", help="Index tablext's own outputs too.")] = False,
    prune: Annotated[
        bool, Option("--prune", help="Drop missing files also where a folder is empty, or another machine had them.")
    ] = False,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    encoding: options.Encoding = None,
    notation: options.Notation = None,
    store: options.Store = None,
    prefix: options.Prefix = None,
    trace: options.Trace = False,
) -> None:
    """Add or update tables, and drop those gone from the folders."""
    with options.open_client(store, prefix, trace) as tablext:
        report = tablext.index(
            paths,
            include_outputs=include_outputs,
            prune=prune,
            **options.reading(header, sheet, separator, encoding, notation),
        )
    report_problems(report)
    if not (report.tables or report.removed or report.failed or report.skipped or report.kept):
        raise InputError(f"There is no table file in {', '.join(paths)}. Check the path.")
    say(
        f"{count(report.tables, 'table')}: "
        + f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged."
        + f" {report.removed:,} removed." * bool(report.removed)
        + f" {count(len(report.failed), 'file')} failed." * bool(report.failed)
    )
    if report.failed or (report.kept and not report.tables):
        raise Exit(1 if report.tables else 2)


def remove(
    tables: Annotated[
        list[str], Argument(metavar="TABLE...", help="Table ids, or the files or folders that they came from.")
    ],
    store: options.Store = None,
    prefix: options.Prefix = None,
    trace: options.Trace = False,
) -> None:
    """Remove tables from the store. Their files stay."""
    with options.open_client(store, prefix, trace) as tablext:
        say(f"Removed {count(tablext.remove(tables), 'table')}.")


def drop(
    yes: Annotated[bool, Option("--yes", help="Confirm; it cannot be undone.")] = False,
    corpus: Annotated[
        str | None, Option(metavar="PATH", help="Drop the collection that `extend --corpus PATH` made.")
    ] = None,
    to: Annotated[str | None, Option(metavar="LIST", help="Drop the collection that `link --to LIST` made.")] = None,
    store: options.Store = None,
    prefix: options.Prefix = None,
) -> None:
    """Delete one collection, with the copies that --corpus and --to made beside it."""
    if corpus and to:
        raise InputError("--corpus and --to each name a collection to drop. Give one of them.")
    with options.open_client(store, prefix) as opened, opened.collection_for(corpus) if corpus else opened as tablext:
        if not yes:
            doomed = f"the store's copy of {to}" if to else f"the whole collection {tablext.prefix!r}"
            raise InputError(f"This deletes {doomed}. Add --yes to do it.")
        dropped = tablext.drop_list(to) if to else tablext.drop()
        for name in dropped:
            say(f"Dropped the collection {name!r}.")
        if not dropped:
            wanted = f"for {corpus or to}" if corpus or to else repr(tablext.prefix)
            say(f"There is no collection {wanted} in this store, so nothing was dropped.")


def status(
    format: Annotated[str | None, Option(metavar="FORMAT", help="jsonl, which a pipe gets anyway.")] = None,
    store: options.Store = None,
    prefix: options.Prefix = None,
    trace: options.Trace = False,
) -> None:
    """Count what the collection holds."""
    check_choice("format", format or "jsonl", ["jsonl"])
    with options.open_client(store, prefix, trace) as tablext:
        found = tablext.status()
    if format or not sys.stdout.isatty():
        emit(orjson.dumps(asdict(found)) + b"\n")
    else:
        lines = [f"{count(found.tables, 'table')}, {count(found.columns, 'column')}, {count(found.rows, 'row')}"]
        lines += [
            f"Knowledge base {name}: {count(size, 'entity', 'entities')}"
            for name, size in found.knowledge_bases.items()
        ]
        for copy in found.corpora:
            size = "damaged" if copy.tables is None else count(copy.tables, "table")
            lines.append(f"--corpus {copy.path or f'(prefix {copy.prefix})'}: {size}")
        for kept in found.lists:
            size = "not loaded" if kept.entities is None else count(kept.entities, "entity", "entities")
            lines.append(f"--to {kept.path or f'(prefix {kept.prefix})'}: {size}")
        emit("\n".join([*lines, ""]).encode())
    if not (found.tables or found.entities or found.corpora or found.lists):
        say("The store is empty. docs/getting-data.md says where to find tables and knowledge bases.")


def search(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="Find tables that overlap its key column.")] = None,
    text: Annotated[str | None, Option(metavar="WORDS", help="Find tables by their titles, headers and cells.")] = None,
    key: Annotated[str | None, Option(metavar="COL", help="The key column: a header, or a number from 1.")] = None,
    top: Annotated[int, Option(metavar="N", help="How many tables.")] = 20,
    format: Listing = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    encoding: options.Encoding = None,
    store: options.Store = None,
    prefix: options.Prefix = None,
    trace: options.Trace = False,
) -> None:
    """List the tables that overlap a file's key column, or match words."""
    check_choice("format", format or "csv", ["csv", "jsonl"])
    with options.open_client(store, prefix, trace) as tablext:
        table = load_table(file, ReadOptions(header, sheet, separator, encoding)) if file else None
        for note in table.notes if table else ():
            say(note)
        hits = tablext.search(table, text=text, key=key, top=top)
    rows = [[hit.table, f"{hit.score:g}", str(hit.column or ""), ", ".join(hit.headers)] for hit in hits]
    headers = ["table", "score" if text else "shared", "column", "headers"]
    if not hits:
        say("No table matches. Try other words or another key column, or index more tables.")
    elif format == "jsonl":
        emit(b"".join(orjson.dumps(hit) + b"\n" for hit in hits))
    elif format or not sys.stdout.isatty():
        lines = io.StringIO()
        csv.writer(lines).writerows([headers, *(map(as_text, row) for row in rows)])
        emit(lines.getvalue().encode())
    else:
        from tablext_es.cli.preview import print_listing

        print_listing(headers, rows)
