"""Readable previews for a terminal."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tablext_es.cli.terminal import clear_progress, count, visible
from tablext_es.extend.result import Extension
from tablext_es.link.result import Links, Property
from tablext_es.tables.output import NewCell

_ROWS_SHOWN = 12
_WIDEST_COLUMN = 28
_PADDING = 3


def _text(value: str | NewCell, style: str = "") -> Text:
    if isinstance(value, NewCell):
        return _text(value.text + " ?" * value.is_doubtful, "yellow" if value.is_doubtful else "green")
    return Text(visible(" ".join(value.split())), style)


def _console() -> Console:
    clear_progress()
    return Console(highlight=False)


def print_listing(headers: Sequence[str], rows: Sequence[Sequence[str | NewCell]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        table.add_column(_text(header), overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row))
    _console().print(table)


def _print_wide(columns: Sequence[Sequence[str | NewCell]]) -> None:
    """Each column starts with its header. Those that do not fit go on in a block below, beside the first again."""
    console = _console()
    texts = [[_text(cell) for cell in column] for column in columns]
    widths = [max(1, min(_WIDEST_COLUMN, max(text.cell_len for text in column))) for column in texts]
    blocks = [[0]]
    for position in range(1, len(columns)):
        if blocks[-1][1:] and sum(widths[i] + _PADDING for i in (*blocks[-1], position)) > console.width:
            blocks.append([0])
        blocks[-1].append(position)
    for block in blocks:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for position in block:
            table.add_column(texts[position][0], max_width=widths[position], no_wrap=True)
        for row in zip(*(texts[position][1:] for position in block), strict=True):
            table.add_row(*row)
        console.print(table, "")


def print_extension(extension: Extension) -> None:
    if not extension.columns:
        return
    output, shown = extension.output(), extension.shown
    rows: list[Sequence[str | NewCell]] = [output.headers, *islice(output.rows(), _ROWS_SHOWN)]
    positions = [*extension.key_columns, *output.filling, *range(len(extension.table.headers), len(output.headers))]
    _console().print(_text(f"{extension.table.id}: {count(len(extension.table.rows), 'row')}", "bold"), "")
    _print_wide([[row[position] for row in rows] for position in positions])
    summary = []
    for column in shown:
        names = list(dict.fromkeys(os.path.basename(source.table) for source in column.sources))
        summary.append(
            [column.name, f"{column.coverage:.0%}", ", ".join(names[:3]) + f" +{len(names) - 3}" * (len(names) > 3)]
        )
    print_listing(["Column", "Rows", "Sources"], summary)
    hints = [
        *["? marks a doubtful cell."] * any(isinstance(c, NewCell) and c.is_doubtful for row in rows for c in row),
        *extension.output_notes("preview"),
        "-o result.xlsx saves every row, with the source of each cell.",
    ]
    _console().print("", _text(" ".join(hints), "dim"), sep="\n")


def _describe_property(links: Links, found: Property) -> str:
    stated = f"{links.table.column_name(found.column - 1)} is {found.property}"
    if found.agreement_weight is None:
        return stated
    return f"{stated} (weight {found.agreement_weight:+} if it agrees, {found.difference_weight:+} if not)"


def print_links(links: Links) -> None:
    for column in links.columns:
        statuses = Counter(link.status for link in column.rows)
        about = [
            f"{links.table.id}, {links.table.column_name(column.column - 1)}: "
            + ", ".join(f"{statuses[status]:,} {status}" for status in ("linked", "review", "none")),
            *([f"Type: {column.type}"] if column.type else []),
            *(_describe_property(links, found) for found in column.properties),
        ]
        _console().print(_text(". ".join(about) + ".", "bold"), "")
        rows: list[Sequence[str | NewCell]] = [
            [str(link.row), link.key, NewCell(link.entity, None, link.status == "review") if link.entity else "none",
             f"{link.confidence:.2f}" if link.entity else "", "; ".join(link.evidence)]
            for link in column.rows[:_ROWS_SHOWN]
        ]  # fmt: skip
        print_listing(["Row", "Name", "Entity", "Confidence", "Evidence"], rows)
        _console().print()
    _console().print(
        _text("? marks a link to review. -o result.csv saves every row; edit it and pass it to --decisions.", "dim")
    )
