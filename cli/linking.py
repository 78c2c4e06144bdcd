"""The `link` command."""

from typing import Annotated

from typer import Option

from tablext_es.calls.arguments import LinkArguments
from tablext_es.cli import options
from tablext_es.cli.delivery import Destination
from tablext_es.cli.terminal import say
from tablext_es.link.result import Links
from tablext_es.runtime.errors import InputError


def _preview(links: Links) -> None:
    from tablext_es.cli.preview import print_links

    print_links(links)


def link(
    files: options.Files,
    key: Annotated[
        list[str] | None,
        Option(metavar="COL", help="The column of names: a header, or a number from 1. Several are one name."),
    ] = None,
    to: Annotated[
        str | None, Option(metavar="LIST", help="Link to this table alone, loading it first if it is new or changed.")
    ] = None,
    id: Annotated[str | None, Option(metavar="COL", help="The list's column of ids. Default: find out.")] = None,
    label: Annotated[
        list[str] | None,
        Option(metavar="COL", help="The list's column of names. Several are one name. Default: find out."),
    ] = None,
    to_sheet: Annotated[str | None, Option(metavar="NAME", help="The list's sheet. Default: the first.")] = None,
    to_header: Annotated[
        bool | None, Option("--to-header/--to-no-header", help="Whether the list has a header. Default: find out.")
    ] = None,
    kb: Annotated[str | None, Option("--kb", metavar="KB", help="Only this knowledge base.")] = None,
    type: Annotated[list[str] | None, Option(metavar="NAME", help="Only entities of this type. Repeatable.")] = None,
    all_columns: Annotated[bool, Option("--all-columns", help="Link every text column.")] = False,
    decisions: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="An earlier result with your edits, which win. Repeatable; a later file wins."),
    ] = None,
    method: Annotated[
        str, Option(metavar="M", help="auto, lookup, refined, factbase, embeddings, ontology, hybrid-1 or hybrid-2.")
    ] = "auto",
    ontologies: Annotated[
        str | None, Option(metavar="FOLDER", help="Only write table.owl and kb.owl, for an outside matcher.")
    ] = None,
    alignment: Annotated[
        str | None, Option(metavar="FILE", help="For ontology: the outside matcher's alignment.")
    ] = None,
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
    """Find which entity each row is."""
    destination = Destination.of([*files, *(decisions or ())], output, format, overwrite, list_file=to)
    arguments: LinkArguments = {
        **options.reading(header, destination.sheet(sheet), separator, encoding, notation),
        "key": key,
        "kb": kb,
        "to": to,
        "id": id,
        "label": label,
        "to_sheet": to_sheet,
        "to_header": to_header,
        "type": type,
        "all_columns": all_columns,
        "decisions": decisions,
        "decided_rows": None,
        "method": method,
        "alignment": alignment,
    }
    with options.open_client(store, prefix, trace) as tablext:
        if not ontologies:
            results = tablext.link_each(files, destination.render, **arguments)
            destination.deliver(results, _preview, files, tablext.is_source)
        elif len(files) == 1:
            say(f"Wrote {' and '.join(map(str, tablext.write_ontologies(files[0], ontologies, **arguments)))}.")
        else:
            raise InputError("--ontologies takes one table. Give one file.")
