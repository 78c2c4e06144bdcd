"""Linking a table's columns by any method, and summing up what the links show."""

from collections.abc import Sequence
from dataclasses import replace

from tablext_es.kb.lookup import Entities
from tablext_es.link.blocks import link_blocks
from tablext_es.link.decisions.applying import apply_decisions, decide_rows
from tablext_es.link.decisions.layout import linked_columns, without_results
from tablext_es.link.decisions.precedents import is_about_another_column
from tablext_es.link.model import Linker, mention_column
from tablext_es.link.options import LinkOptions
from tablext_es.link.result import Link, LinkedColumn, Links
from tablext_es.link.summary import Summary
from tablext_es.match.model import Mention
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.progress import OnProgress, Progress, ignore
from tablext_es.tables.people import person_name_columns
from tablext_es.tables.table import Table
from tablext_es.values.text import fold


def _linker(options: LinkOptions) -> Linker:
    # Imported here, because numpy is slow to import and most runs of `extend` do without it.
    if options.method == "auto":
        from tablext_es.match.matcher import match_table

        return match_table
    from tablext_es.link.paper.methods import paper_linker

    return paper_linker(options)


def _link_column(
    entities: Entities,
    table: Table,
    positions: Sequence[int],
    linker: Linker,
    on_progress: OnProgress,
    with_nameless: bool = False,
) -> LinkedColumn:
    column, by_row = mention_column(table, positions, with_nameless)
    found: list[Link] = []
    summary = Summary()
    for block in link_blocks(linker, entities, column):
        found += block.links
        summary.merge(block.summary)
        on_progress(Progress("Linking", len(found), "rows", len(found) / len(column.mentions)))
    links: dict[Mention | None, Link] = dict(zip(column.mentions, found, strict=True))
    links[None] = Link(0, "")
    rows = [
        Link(number, key, *links[mention][2:])
        for number, key, mention in zip(table.row_numbers, table.joined_cells(positions), by_row, strict=True)
    ]
    column_type = summary.column_type(entities)
    return LinkedColumn(positions[0] + 1, column.header, column_type, rows, summary.properties(column))


def key_positions(table: Table, options: LinkOptions) -> list[int]:
    """The columns that together hold each row's name."""
    table.require_rows()
    if options.key:
        return table.key_columns(options.key)
    if person := person_name_columns(table):
        return person
    headers = [fold(header) for header in table.headers]
    wanted = [fold(header) for header in options.label_headers]
    if wanted and all(header and headers.count(header) == 1 for header in wanted):
        return [headers.index(header) for header in wanted]
    if options.method != "auto":
        from tablext_es.link.paper.lookups import label_column

        if (position := label_column(table)) is not None:
            return [position]
    return table.key_columns([])


def _edited_files(
    given: Table, table: Table, key: Sequence[int], links: list[Link], options: LinkOptions
) -> list[Table]:
    """The table itself, where it is an earlier result for the same column, and then the files that win over it."""
    headers = [table.column_name(position) for position in key]
    for file in options.decisions:
        if is_about_another_column(file, headers, links):
            raise InputError(
                f"The links in {file.id} are those of {file.quote_columns(linked_columns(file))}, "
                f"not of {table.quote_columns(key)}. Check --key."
            )
    if table is given or is_about_another_column(given, headers, links):
        return list(options.decisions)
    return [given, *options.decisions]


def _key_notes(entities: Entities, table: Table, key: Sequence[int], column: LinkedColumn) -> list[str]:
    """Signs that the wrong column, or the wrong first row, was taken."""
    notes = []
    if not any(link.entity for link in column.rows):
        notes.append(
            f"No name in {table.quote_columns(key)} was found. Check the key column (--key) and the knowledge base."
        )
    if len(key) == 1 and (first := table.header_as_name(key[0])):
        namesakes = entities.named([first])[first]
        if any(column.type in entity.types or not (column.type or entity.types) for entity in namesakes):
            notes.append(table.header_hint(key[0]))
    return notes


def link_table(entities: Entities, given: Table, options: LinkOptions, on_progress: OnProgress = ignore) -> Links:
    table = without_results(given)
    if options.method == "ontology" and not table.header_row:
        raise InputError(
            f"{table.id} has no header, and --method ontology takes its properties from one. Use another method."
        )
    key, linker = key_positions(table, options), _linker(options)
    notes = list(table.notes)
    if len(key) > 1 and not options.key:
        notes.append(f"The names were taken from {table.quote_columns(key)}. --key takes other columns.")

    def with_decisions(column: LinkedColumn, positions: Sequence[int], start: str) -> LinkedColumn:
        if not files:
            return column
        rows, remarks = apply_decisions(entities, table, positions, column.rows, files, start)
        notes.extend(remarks)
        return replace(column, rows=rows)

    first = _link_column(entities, table, key, linker, on_progress, with_nameless=options.method == "auto")
    files = _edited_files(given, table, key, first.rows, options)
    first = with_decisions(first, key, "")
    if options.decided_rows:
        first = replace(first, rows=decide_rows(entities, first.rows, options.decided_rows))
    columns = [first]
    for position, profile in enumerate(table.profiles):
        if options.all_columns and profile.type == "text" and position not in key:
            column = _link_column(entities, table, [position], linker, on_progress)
            columns.append(with_decisions(column, [position], f"{table.column_name(position)} "))
    notes += _key_notes(entities, table, key, first)
    return Links(table, columns, notes, has_several_kbs=len(entities.kbs) > 1)
