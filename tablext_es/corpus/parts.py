"""Terms that are too many for one document, in parts of their own."""

from collections.abc import Iterable, Iterator, Sequence

from tablext_es.engine.queries import Document

# Kibana cannot highlight a field past a million characters, and a cluster limits a request's size.
MOST_CHARACTERS = 250_000
COLUMN_TERMS = ("values", "repeats", "names")
_OVERHEAD = 3  # two quotes and a comma for each term


def is_too_long(*fields: Sequence[str]) -> bool:
    return sum(sum(map(len, terms)) + _OVERHEAD * len(terms) for terms in fields) > MOST_CHARACTERS


def slices(terms: Iterable[str]) -> Iterator[list[str]]:
    held: list[str] = []
    size = 0
    for term in terms:
        if held and size + len(term) > MOST_CHARACTERS:
            yield held
            held, size = [], 0
        held.append(term)
        size += len(term) + _OVERHEAD
    if held:
        yield held


def part_documents(column: Document, field: str, terms: Iterable[str]) -> Iterator[Document]:
    """Each describes its column as the column's own document does, so that a search needs nothing else."""
    empty = {**column, **{name: [] for name in (*COLUMN_TERMS, "words")}}
    for number, held in enumerate(slices(terms)):
        yield {**empty, "uid": f"{column['uid']}.{field}.{number}", field: held}
