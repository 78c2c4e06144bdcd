"""search -> select -> group -> consolidate -> rank, for every method."""

from dataclasses import replace

from rapidfuzz import fuzz, process

from tablext_es.corpus.reader import Corpus
from tablext_es.extend.auto.method import AUTO
from tablext_es.extend.method import Method
from tablext_es.extend.model import Found, Job, Wanted
from tablext_es.extend.options import ExtendOptions
from tablext_es.extend.result import EMPTY, Column, Extension
from tablext_es.kb.lookup import Entities
from tablext_es.tables.output import distinct_names
from tablext_es.tables.table import Table
from tablext_es.tables.text import clean, fold

_CLOSE_HEADERS = 6


def _method(name: str) -> Method:
    if name == "auto":
        return AUTO
    from tablext_es.extend.thesis.methods import METHODS  # numpy is slow to import

    return METHODS[name]


def _search(job: Job, method: Method) -> Found:
    found = method.search(job)
    if not found.matches:
        if job.entities is None:
            job.corpus.require_tables()
        job.notes.append(
            f"No table in the store is about the names in {job.table.column_name(job.key_columns[0])!r}. "
            "Check the key column (--key), or index more tables."
        )
    return found


def _discover(job: Job, method: Method) -> list[Column]:
    found = _search(job, method)
    groups = method.group(job, found, method.select(job, found))
    columns = [method.consolidate(job, found, group) for group in groups]
    scores = method.rank(job, found, groups, columns) if columns else []
    ranked = sorted(
        (replace(c, score=s) for c, s in zip(columns, scores, strict=True) if s >= 0), key=lambda c: -c.score
    )
    if found.matches and not ranked:
        job.notes.append("Tables hold these names, but say nothing new about them. --why NAME explains a column.")
    names = distinct_names((column.name for column in ranked), job.table.headers)
    return [replace(column, name=name) for column, name in zip(ranked, names, strict=True)]


def _closest_headers(name: str, found: Found) -> str:
    headers = {
        fold(h): clean(h) for match in found.matches for i, h in enumerate(match.table.headers) if i != match.column
    }
    close = process.extract(fold(name), list(filter(None, headers)), scorer=fuzz.WRatio, limit=_CLOSE_HEADERS)
    return f" The closest are {', '.join(repr(headers[header]) for header, _, _ in close)}." if close else ""


def _answer(job: Job, wanted: Wanted, method: Method) -> Column | None:
    found = _search(job, method)
    group = method.choose(job, found, method.group(job, found, method.select(job, found)))
    if group is None:
        if found.matches:
            job.notes.append(
                f"No source has a column like {wanted.name!r} for these names.{_closest_headers(wanted.name, found)}"
            )
        return None
    column = method.consolidate(job, found, group)
    if wanted.position is None:
        name = (
            wanted.name if not column.unit or column.name.startswith(wanted.name) else f"{wanted.name} ({column.unit})"
        )
        return replace(
            column,
            name=column.name if column.name.startswith(f"{wanted.name} (") else name,
            asked=wanted.name,
            score=column.coverage,
        )
    own = job.table.columns[wanted.position]
    cells = [EMPTY if text.strip() else cell for text, cell in zip(own, column.cells, strict=True)]
    return replace(
        column, name=wanted.name, cells=cells, position=wanted.position, asked=wanted.name, score=column.coverage
    )


def _blank_columns(job: Job) -> list[Wanted]:
    table = job.table
    wanted = [
        Wanted(table.headers[position], position)
        for position, cells in enumerate(table.columns)
        if position not in job.key_columns and not all(map(str.strip, cells))
    ]
    if not wanted:
        job.notes.append("The table has no blank cell to fill. Leave out --fill to get new columns.")
    return wanted


def extend_table(corpus: Corpus, entities: Entities | None, table: Table, options: ExtendOptions) -> Extension:
    table.require_rows()
    job, method = Job(table, table.key_columns(options.key), options, corpus, entities), _method(options.method)
    if options.fill or options.add:
        wanted = [*(_blank_columns(job) if options.fill else ()), *map(Wanted, dict.fromkeys(options.add))]
        answers = (_answer(replace(job, wanted=attribute), attribute, method) for attribute in wanted)
        columns = [column for column in answers if column]
    else:
        columns = _discover(job, method)
    return Extension(
        table,
        job.key_columns,
        columns[: options.top],
        list(dict.fromkeys([*table.notes, *job.notes])),
        job.rejected,
        options.top,
    )
