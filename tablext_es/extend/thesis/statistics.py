"""How often values occur, alone and in one row, counted in tables over the whole corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from tablext_es.corpus.reader import Corpus
from tablext_es.values.text import fold


def count_pairs(corpus: Corpus, pairs: Iterable[tuple[str, str]]) -> Counter[tuple[str, str]]:
    """For each (name, value), the number of tables in which the two share a row. One query, not one a pair."""
    partners: dict[str, set[str]] = defaultdict(set)
    for name, value in pairs:
        partners[name].add(value)
    seen: set[tuple[str, str, str]] = set()
    for table, cells in corpus.rows_anywhere(partners) if partners else ():
        row = set(map(fold, cells))
        seen.update((table, name, value) for name in row if name in partners for value in row & partners[name])
    return Counter((name, value) for _, name, value in seen)


def npmi(together: int, first: int, second: int, total: int) -> float:
    """Equation 3.6, from counts of tables."""
    if not together or not first or not second:
        return -1.0
    if together >= total:
        return 1.0
    return math.log(together * total / (first * second)) / -math.log(together / total)


def mean(numbers: Collection[float]) -> float:
    return math.fsum(numbers) / len(numbers) if numbers else 0.0
