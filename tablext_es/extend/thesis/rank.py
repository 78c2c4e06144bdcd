"""Section 3.5: header relatedness and row relatedness."""

from collections import Counter

from tablext_es.extend.model import Found, Group, Job
from tablext_es.extend.result import Column
from tablext_es.extend.thesis.statistics import count_pairs, mean
from tablext_es.values.text import fold


def header_relatedness(job: Job, found: Found, columns: list[Column]) -> list[float]:
    """Equations 3.9 and 3.10. Where no table has the query's header, the matched columns' commonest stands in."""
    matched = Counter(fold(match.table.headers[match.column]) for match in found.matches)
    options = list(
        filter(None, dict.fromkeys([fold(job.key_header), *(header for header, _ in matched.most_common(2))]))
    )
    counts = job.corpus.tables_with_headers(options)
    query_header = next((header for header in options if counts[header]), None)
    if query_header is None:
        return [0.0] * len(columns)
    headers = [{fold(source.header) for source in column.sources} - {""} for column in columns]
    together = job.corpus.tables_with_headers(sorted(set().union(*headers)), beside=query_header)
    return [mean([together[header] / counts[query_header] for header in own]) for own in headers]


def row_relatedness(job: Job, found: Found, columns: list[Column]) -> list[float]:
    """Equations 3.11 and 3.12; an empty cell scores 0."""
    a_row_of = {subject: row for row, subject in enumerate(found.subject_of_row) if subject is not None}
    cells = [
        [
            [(found.names[subject], fold(value.text)) for value in column.cells[row].values]
            for subject, row in a_row_of.items()
        ]
        for column in columns
    ]
    together = count_pairs(job.corpus, (pair for column in cells for cell in column for pair in cell))
    alone = job.corpus.tables_holding({name for name, _ in together})
    return [
        mean([mean([together[pair] / max(1, alone.get(pair[0], 0)) for pair in cell]) for cell in column])
        for column in cells
    ]


def rank(job: Job, found: Found, groups: list[Group], columns: list[Column]) -> list[float]:
    measures = {"header": [header_relatedness], "row": [row_relatedness], "both": [header_relatedness, row_relatedness]}
    scores = [measure(job, found, columns) for measure in measures[job.options.rank or "both"]]
    return [mean(parts) for parts in zip(*scores, strict=True)]


def rank_by_coverage(job: Job, found: Found, groups: list[Group], columns: list[Column]) -> list[float]:
    """The Mannheim Search Join does not rank; this only gives its columns an order."""
    return [column.coverage for column in columns]
