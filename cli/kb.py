"""The `kb` commands."""

from typing import Annotated

from typer import Argument, Option, Typer

from tablext_es.cli import options
from tablext_es.cli.terminal import count, say

app = Typer(help="Load and remove knowledge bases.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def load(
    paths: Annotated[list[str], Argument(metavar="PATH...", help="JSON Lines, RDF, Wikidata dumps, or plain tables.")],
    name: Annotated[str | None, Option(metavar="KB", help="Its name. Default: that of the first path.")] = None,
    id: Annotated[str | None, Option(metavar="COL", help="A plain list's column of ids. Default: the names.")] = None,
    label: Annotated[
        list[str] | None,
        Option(metavar="COL", help="A plain list's column of names. Several are one name. Default: find out."),
    ] = None,
    alias: Annotated[
        list[str] | None, Option(metavar="COL", help="A plain list's column of other names. Repeatable.")
    ] = None,
    type: Annotated[list[str] | None, Option(metavar="NAME", help="The type of a plain list's entities.")] = None,
    language: Annotated[str, Option(metavar="CODE", help="The language to take from RDF and Wikidata.")] = "en",
    skip_malformed: Annotated[
        bool, Option("--skip-malformed", help="Count malformed lines and rows instead of stopping.")
    ] = False,
    header: options.Header = None,
    sheet: options.Sheet = None,
    separator: options.Separator = None,
    encoding: options.Encoding = None,
    store: options.Store = None,
    prefix: options.Prefix = None,
    trace: options.Trace = False,
) -> None:
    """Load files as one knowledge base, in the place of any of that name."""
    with options.open_client(store, prefix, trace) as tablext:
        report = tablext.load_kb(
            paths,
            name=name,
            id=id,
            label=label,
            alias=alias,
            type=type,
            language=language,
            skip_malformed=skip_malformed,
            **options.reading(header, sheet, separator, encoding, None),
        )
    for note in report.notes:
        say(note)
    summary = f"Knowledge base {report.name!r}: {count(report.entities, 'entity', 'entities')}"
    summary += ", unchanged." if report.was_unchanged else "."
    if report.replaced_entities is not None:
        summary += f" It replaces the earlier one of that name, which had {report.replaced_entities:,}."
    if report.skipped_lines:
        summary += f" Skipped {count(report.skipped_lines, 'malformed line')}."
    say(summary)


@app.command()
def embed(
    kb: Annotated[str | None, Option("--kb", metavar="KB", help="Only this knowledge base.")] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="For the walks and the training.")] = 0,
    store: options.Store = None,
    prefix: options.Prefix = None,
) -> None:
    """Train entity vectors, for the embeddings and hybrid methods."""
    with options.open_client(store, prefix) as tablext:
        for name, made in tablext.embed(kb, seed=seed).items():
            say(f"Knowledge base {name!r}: {count(made, 'vector')}.")


@app.command()
def remove(
    name: Annotated[str, Argument(metavar="KB")], store: options.Store = None, prefix: options.Prefix = None
) -> None:
    """Remove a knowledge base from the store."""
    with options.open_client(store, prefix) as tablext:
        tablext.remove_kb(name)
    say(f"Removed the knowledge base {name!r}.")
