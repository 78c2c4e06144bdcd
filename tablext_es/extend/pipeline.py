"""search -> select -> group -> consolidate -> rank, for every method."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from rapidfuzz import fuzz, process

from tablext_es.corpus.reader import Corpus
from tablext_es.extend.auto.method import AUTO
from tablext_es.extend.columns import name_with_source
from tablext_es.extend.linked_file import find_key_columns, read_links, without_rejected
from tablext_es.extend.method import Method
from tablext_es.extend.model import Found, Group, Job, Wanted
from tablext_es.extend.options import ExtendOptions
from tablext_es.extend.recipe import Choice, Recipe, RowFinder
from tablext_es.extend.result import EMPTY, Column, Extension
from tablext_es.kb.lookup import Entities
from tablext_es.link.decisions.layout import all_result_columns
from tablext_es.match.model import Scored
from tablext_es.tables.headers import is_telling
from tablext_es.tables.output import distinct_names
from tablext_es.tables.table import Table
from tablext_es.values.text import clean, fold

_CLOSE_HEADERS = 6


def _method(name: str) -> Method:
    if name == "auto":
        return AUTO
    from tablext_es.extend.thesis.methods import METHODS  # numpy is slow to import

    return METHODS[name]


def _find_groups(job: Job, method: Method) -> tuple[Found, list[Group]]:
    found = without_rejected(job, method.search(job))
    if not found.matches:
        if job.entities is None:
            job.corpus.require_tables()
        job.notes.append(
            f"No table in the store is about the names in {job.table.column_name(job.key_columns[0])!r}. "
            "Check the key column (--key), or index more tables."
        )
    return found, method.group(job, found, method.select(job, found))


def _discover(job: Job, method: Method) -> list[Column]:
    found, groups = _find_groups(job, method)
    columns = [method.consolidate(job, found, group) for group in groups]
    scores = method.rank(job, found, groups, columns) if columns else []
    kept = (replace(column, score=score) for column, score in zip(columns, scores, strict=True) if score >= 0)
    ranked = sorted(kept, key=lambda column: -column.score)
    if found.matches and not ranked:
        job.notes.append(
            "Tables hold these names, but gave no new column that is sure enough. --why NAME explains one."
        )
    uses = Counter(column.name for column in ranked)
    names = distinct_names((name_with_source(c) if uses[c.name] > 1 else c.name for c in ranked), job.table.headers)
    return [replace(column, name=name) for column, name in zip(ranked, names, strict=True)]


def _closest_headers(name: str, found: Found) -> str:
    headers = {
        fold(h): clean(h) for match in found.matches for i, h in enumerate(match.table.headers) if i != match.column
    }
    close = process.extract(fold(name), list(filter(None, headers)), scorer=fuzz.WRatio, limit=_CLOSE_HEADERS)
    return f" The closest are {', '.join(repr(headers[header]) for header, _, _ in close)}." if close else ""


def _answer(job: Job, wanted: Wanted, method: Method, unit: str = "") -> Column | None:
    job = replace(job, wanted=wanted)
    found, groups = _find_groups(job, method)
    if (group := method.choose(job, found, groups)) is None:
        if found.matches:
            closest = _closest_headers(wanted.name, found)
            job.notes.append(f"No source has a column like {wanted.name!r} for these names.{closest}")
        return None
    column = method.consolidate(job, found, replace(group, unit=unit))
    column = replace(column, asked=wanted.name, score=column.coverage, position=wanted.position)
    if wanted.position is None:
        if not column.coverage and group.members[0].likeness:
            job.notes.append(f"The sources give several values for each {wanted.name!r}, so its cells stay empty.")
        return replace(column, name=column.name if group.keeps_name else wanted.named_with(column.unit))
    own = job.table.columns[wanted.position]
    cells = [EMPTY if text.strip() else cell for text, cell in zip(own, column.cells, strict=True)]
    return replace(column, name=wanted.name, cells=cells)


def _blank_columns(job: Job) -> list[Wanted]:
    table = job.table
    left_alone = {*job.key_columns, *all_result_columns(table)}
    wanted = [
        Wanted(table.headers[position], position)
        for position, cells in enumerate(table.columns)
        if position not in left_alone and not all(map(str.strip, cells))
    ]
    if not wanted:
        job.notes.append("The table has no blank cell to fill. Leave out --fill to get new columns.")
    return wanted


def _shared_sources(choice: Choice, group: Group) -> float:
    """By file name, so that a recipe still works where the folder has moved."""
    known = {(os.path.basename(table), header) for table, header in choice.sources}
    return sum((os.path.basename(member.match.table.id), member.header) in known for member in group.members)


def _replay(job: Job, recipe: Recipe, method: Method) -> Iterator[Column]:
    discovered, finder = cache(lambda: _find_groups(job, method)), RowFinder(job.table, job.key_columns)
    for choice in recipe.columns:
        position = job.table.find_column(choice.name) if choice.fills else None
        name = choice.asked or next((header for _, header in choice.sources if is_telling(header)), choice.name)
        groups = discovered()[1] if choice.sources and not (choice.asked or choice.fills) else []
        column: Column | None
        if (group := max(groups, key=lambda g: _shared_sources(choice, g), default=None)) and _shared_sources(
            choice, group
        ):
            column = method.consolidate(job, discovered()[0], replace(group, unit=choice.unit))
        else:
            column = _answer(job, Wanted(name, position), method, choice.unit)
        if column and choice.unit and column.unit != choice.unit:
            job.notes.append(f"No source gives {choice.name!r} in {choice.unit} any more, so it stays empty.")
            column = None
        # The layout is kept, because next month's spreadsheet relies on it.
        column = column or Column("", "single", "text", [EMPTY] * len(job.table.rows), [], 0.0, "No source has it.")
        corrected: dict[int, str] = {}
        for identity, value in choice.corrections:
            if (rows := finder.find(identity)) is None:
                row = ", ".join(identity.values())
                job.notes.append(f"It is unclear which row is {row!r} now, so its {choice.name!r} was not corrected.")
            corrected |= dict.fromkeys(rows or (), value)
        column = replace(column, name=choice.name, asked=choice.asked, position=position, unit=choice.unit)
        yield column.corrected(job.table, corrected)


def extend_table(
    corpus: Corpus,
    entities: Entities | None,
    table: Table,
    options: ExtendOptions,
    links: Mapping[int, Scored] | None = None,
) -> Extension:
    """`links` gives the rows' entities where the caller knows them."""
    table.require_rows()
    key_columns = find_key_columns(table, options.key)
    linked_file = read_links(table, key_columns[0])
    job = Job(table, key_columns, options, corpus, entities, links=dict(links or {}), linked_file=linked_file)
    method = _method(options.method)
    if options.recipe or options.fill or options.add:
        wanted = [*(_blank_columns(job) if options.fill else ()), *map(Wanted, dict.fromkeys(options.add))]
        columns = list(_replay(job, options.recipe, method)) if options.recipe else []
        filled = {column.position for column in columns} - {None}
        columns += filter(None, (_answer(job, own, method) for own in wanted if own.position not in filled))
        options = replace(options, top=options.top or len(columns) or None)
    else:
        columns = _discover(job, method)
    notes = list(dict.fromkeys([*table.notes, *job.notes]))
    return Extension(table, job.key_columns, columns[: options.top], options, notes, job.rejected)
