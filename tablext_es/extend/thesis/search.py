"""Section 3.1: tables with a column that overlaps the query, by exact values."""

from tablext_es.corpus.search import best_of_each_table, value_overlap
from tablext_es.extend.model import Found, Job, JoinedRow, Match
from tablext_es.values.text import fold

MINIMUM_OVERLAP = 0.3
_MAX_TABLES = 2_000


def search(job: Job, minimum_overlap: float = MINIMUM_OVERLAP, whole_tables: bool = False) -> Found:
    folded = list(map(fold, job.key_cells))
    subjects = {name: position for position, name in enumerate(filter(None, dict.fromkeys(folded)))}
    limit = job.options.max_tables or _MAX_TABLES
    columns = job.corpus.overlapping_columns("values", subjects, limit)
    if len(columns) == limit:
        job.notes.append(f"Only the {limit:,} columns that share the most names were tried; --max-tables tries more.")
    overlaps = {hit: value_overlap(hit.shared, hit.distinct, len(subjects)) for hit in columns}
    hits = best_of_each_table([h for h in columns if overlaps[h] > minimum_overlap and job.may_use(h.table, h.content)])
    tables = job.corpus.tables([hit.version for hit in hits])
    # A dependency is tested on all of a table's rows, not only on those about the query.
    whole = {hit.version for hit in hits if whole_tables and not hit.is_key}
    rows = job.corpus.rows(tables.keys() - whole, subjects) | job.corpus.rows(whole)
    matches = []
    for hit in hits:
        if hit.version not in tables:
            continue  # a writer has just removed it; the query will be run again
        table, own_rows = tables[hit.version].read_for(hit.column, subjects, rows[hit.version])
        joined = [
            JoinedRow(subjects[name], number, cells)
            for number, cells in own_rows
            if (name := fold(cells[hit.column])) in subjects
        ]
        all_rows = [row.cells for row in own_rows] if hit.version in whole else ()
        matches.append(Match(table, hit.column, hit.distinct, joined, overlaps[hit], hit.is_key, all_rows=all_rows))
    return Found(list(subjects), [subjects.get(name) for name in folded], matches)
