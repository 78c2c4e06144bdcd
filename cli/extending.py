"""The `extend` command."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Annotated

from typer import Option

from tablext_es.cli import options
from tablext_es.cli.corpus import report_problems
from tablext_es.cli.delivery import Destination, Rendered
from tablext_es.extend.result import Extension
from tablext_es.formats.reading import FIRST_SHEET
from tablext_es.runtime.errors import InputError


def _render(destination: Destination, why: Sequence[str], recipe: str | None, extension: Extension) -> Rendered:
    if recipe:
        extension.save_recipe(recipe)
    return destination.render(extension, [line for name in why for line in extension.why(name)])


def _preview(extension: Extension) -> None:
    from tablext_es.cli.preview import print_extension

    print_extension(extension)


def extend(
    files: options.Files,
    key: Annotated[
        list[str] | None, Option(metavar="COL", help="A key column: a header, or a number from 1. Repeatable.")
    ] = None,
    add: Annotated[list[str] | None, Option(metavar="NAME", help="Ask for a column by name. Repeatable.")] = None,
    fill: Annotated[bool, Option("--fill", help="Complete the file's own blank cells.")] = False,
    top: Annotated[int | None, Option(metavar="N", help="How many columns. Default: 10, or all in JSON Lines.")] = None,
    corpus: Annotated[
        str | None, Option(metavar="PATH", help="Answer from this path alone, indexing it first.")
    ] = None,
    prefer: Annotated[
        list[str] | None, Option(metavar="SOURCE", help="A file, folder or glob whose values win. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="SOURCE", help="A file, folder or glob not to use. Repeatable.")
    ] = None,
    why: Annotated[
        list[str] | None, Option(metavar="NAME", help="Say where this column is, or why it is missing.")
    ] = None,
    recipe: Annotated[str | None, Option(metavar="FILE", help="Replay saved columns, units and corrections.")] = None,
    save_recipe: Annotated[str | None, Option(metavar="FILE", help="Save this result's choices as a recipe.")] = None,
    use_kb: Annotated[bool, Option("--kb/--no-kb", help="Whether to use the store's knowledge bases.")] = True,
    max_tables: Annotated[int | None, Option(metavar="N", help="How many tables to read where many match.")] = None,
    method: Annotated[str, Option(metavar="M", help="auto, thesis, search-join or infogather.")] = "auto",
    fd: Annotated[
        str | None, Option(metavar="M", help="For thesis: error-threshold, violation-detectability or column-grouping.")
    ] = None,
    rank: Annotated[str | None, Option(metavar="M", help="For thesis: header, row or both.")] = None,
    output: options.Output = None,
    format: options.Format = None,
    overwrite: options.Overwrite = False,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    encoding: options.Encoding = None,
    notation: options.Notation = None,
    store: options.Store = None,
    prefix: options.Prefix = None,
    trace: options.Trace = False,
) -> None:
    """Add ranked columns to a table, add columns by name, or fill its blanks."""
    destination = Destination.of([*files, *filter(None, [recipe])], output, format, overwrite)
    if save_recipe and (len(files) > 1 or os.path.isdir(files[0]) or not save_recipe.lower().endswith(".json")):
        raise InputError("--save-recipe takes one table, and a file name that ends in .json.")
    with ExitStack() as stack:
        tablext = stack.enter_context(options.open_client(store, prefix, trace))
        if corpus:
            tablext = stack.enter_context(tablext.collection_for(corpus))
            report_problems(tablext.index(corpus))
        results = tablext.extend_each(
            files,
            partial(_render, destination, why or (), save_recipe),
            key=key,
            add=add,
            fill=fill,
            top=top,
            prefer=prefer,
            exclude=exclude,
            use_kb=use_kb,
            max_tables=max_tables,
            method=method,
            fd=fd,
            rank=rank,
            recipe=recipe,
            **options.reading(
                header,
                sheet or (FIRST_SHEET if save_recipe else destination.sheet(sheet)),
                separator,
                encoding,
                notation,
            ),
        )
        destination.deliver(results, _preview, files, tablext.is_source)
