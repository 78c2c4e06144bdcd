"""Linking a table's columns by any method, in blocks, and summing up what the links show."""

import math
from collections import Counter
from dataclasses import replace

from tablext_es.kb.lookup import Entities
from tablext_es.link.decisions import apply_decisions, decide_rows, without_results
from tablext_es.link.model import Linker, mention_column
from tablext_es.link.options import LinkOptions
from tablext_es.link.result import Link, LinkedColumn, Links, Property, RunnerUp
from tablext_es.match.matcher import match_table
from tablext_es.match.model import Mention, MentionColumn, Verdict
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.progress import OnProgress, Progress, ignore
from tablext_es.tables.table import Table

_BLOCK_SIZE = 6_000  # rows that are weighed together; it bounds the memory
_RUNNERS_UP = 3
_DESCRIPTION_CHARACTERS = 140


def _linker(options: LinkOptions) -> Linker:
    if options.method == "auto":
        return match_table
    from tablext_es.link.paper.methods import paper_linker  # numpy is slow to import

    return paper_linker(options)


def blocks(column: MentionColumn) -> list[MentionColumn]:
    count = math.ceil(len(column.mentions) / _BLOCK_SIZE)
    size = math.ceil(len(column.mentions) / count) if count else 0
    return [replace(column, mentions=column.mentions[n * size : (n + 1) * size]) for n in range(count)]


def _as_link(verdict: Verdict) -> Link:
    entity = verdict.entity
    others = [
        RunnerUp(other.id, other.label, other.kb, round(confidence, 3), other.summary[:_DESCRIPTION_CHARACTERS])
        for other, confidence in verdict.candidates[bool(entity) :][:_RUNNERS_UP]
    ]
    if entity is None:
        return Link(0, "", evidence=verdict.evidence, runners_up=others)
    confidence, about = round(verdict.candidates[0].confidence, 3), entity.summary[:_DESCRIPTION_CHARACTERS]
    return Link(0, "", verdict.status, entity.id, entity.label, entity.kb, confidence, about, verdict.evidence, others)


def _column_type(entities: Entities, types: Counter[str], typed: int) -> str | None:
    """The most specific type that most of the typed entities have."""
    common = [name for name, count in types.items() if count > 0.6 * typed]
    return min(common, key=entities.type_share, default=None)


def _properties(column: MentionColumn, agreements: Counter[tuple[int, str]]) -> list[Property]:
    found: dict[int, Property] = {}
    for (position, name), rows in sorted(agreements.items(), key=lambda item: (-item[1], item[0])):
        if rows >= min(len(column.mentions), max(2, len(column.mentions) // 10)):
            other = column.context[position]
            found.setdefault(position, Property(other.position + 1, other.header, name, rows))
    return sorted(found.values())


def _link_column(
    entities: Entities, table: Table, position: int, linker: Linker, on_progress: OnProgress
) -> LinkedColumn:
    column, by_row = mention_column(table, position)
    links: dict[Mention | None, Link] = {None: Link(0, "")}
    types, agreements, typed = Counter[str](), Counter[tuple[int, str]](), 0
    for block in blocks(column):
        for mention, verdict in zip(block.mentions, linker(entities, block), strict=True):
            links[mention] = _as_link(verdict)
            if entity := verdict.entity:
                types.update(entity.types)
                agreements.update(verdict.agreements)
                typed += bool(entity.types)
        entities.forget()
        on_progress(Progress("Linking", len(links) - 1, "rows", (len(links) - 1) / len(column.mentions)))
    rows = [
        Link(number, key, *links[mention][2:])
        for number, key, mention in zip(table.row_numbers, table.columns[position], by_row, strict=True)
    ]
    return LinkedColumn(
        position + 1, column.header, _column_type(entities, types, typed), rows, _properties(column, agreements)
    )


def key_position(table: Table, options: LinkOptions) -> int:
    table.require_rows()
    if options.key is None and options.method != "auto":
        from tablext_es.link.paper.lookups import label_column

        if (position := label_column(table)) is not None:
            return position
    return table.key_columns([] if options.key is None else [options.key])[0]


def link_table(entities: Entities, given: Table, options: LinkOptions, on_progress: OnProgress = ignore) -> Links:
    table = without_results(given)
    edited = options.decisions or (given if table is not given else None)
    if options.method == "ontology" and not table.header_row:
        raise InputError(
            f"{table.id} has no header, and --method ontology takes its properties from one. Use another method."
        )
    key, linker = key_position(table, options), _linker(options)
    others = [
        i for i, profile in enumerate(table.profiles) if options.all_columns and profile.type == "text" and i != key
    ]
    columns = []
    for position in (key, *others):
        column = _link_column(entities, table, position, linker, on_progress)
        if edited:
            start = "" if position == key else f"{table.column_name(position)} "
            column = replace(column, rows=apply_decisions(entities, table, position, column.rows, edited, start))
        if options.decided_rows and position == key:
            column = replace(column, rows=decide_rows(entities, column.rows, options.decided_rows))
        columns.append(column)
    notes = list(table.notes)
    if not any(link.entity for link in columns[0].rows):
        notes.append(
            f"No name in {table.column_name(key)!r} was found. Check the key column (--key) and the knowledge base."
        )
    if first := table.header_as_name(key):
        namesakes = entities.named([first])[first]
        notes += [table.header_hint(key)] * any(
            columns[0].type in e.types or not (columns[0].type or e.types) for e in namesakes
        )
    return Links(table, columns, notes)
