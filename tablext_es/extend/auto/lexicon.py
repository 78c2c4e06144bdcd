"""The query's names, and every term under which a source may list one of them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tablext_es.extend.model import Job
from tablext_es.values.dates import parse_date
from tablext_es.values.names import signs_in
from tablext_es.values.text import fold, name_key

_ORDINAL = re.compile(r"\d{1,3}(?:st|nd|rd|th)")
_SLOT_CERTAINTY = 0.45


def _is_slot(folded: str) -> bool:
    """'7 January' and '3rd' name a place in some list, and something else in the next one."""
    return bool(
        _ORDINAL.fullmatch(folded)
        or (len(folded) < 13 and " " in folded and len(parse_date(f"{folded} 2000") or "") == 10)
    )


class Name(NamedTuple):
    text: str  # as the first of its rows has it
    folded: str
    key: str
    rows: list[int]


class Sense(NamedTuple):
    """What a term stands for."""

    name: int
    certainty: float = 1.0
    beside: str = ""  # a term that the source's row must hold too
    rows: frozenset[int] | None = None  # of the query, where it stands for only some rows of that name


class Lexicon:
    def __init__(self, job: Job) -> None:
        names: dict[tuple[str, str], Name] = {}
        for row, cell in enumerate(job.key_cells):
            if folded := fold(cell):
                identity = (folded, signs_in(cell))
                if identity not in names:
                    names[identity] = Name(cell, folded, name_key(cell) or folded, [])
                names[identity].rows.append(row)
        self.names = list(names.values())
        self.keys = {name.key for name in self.names}
        self.is_numeric = 2 * sum(key.replace(" ", "").isdigit() for key in self.keys) > len(self.keys)
        self.senses: dict[str, list[Sense]] = defaultdict(list)
        slots = sum(_is_slot(name.folded) for name in self.names)
        is_slots = 2 * slots > len(self.names) and len(job.key_columns) == 1
        for number, name in enumerate(self.names):
            self.senses[name.key].append(Sense(number, _SLOT_CERTAINTY if is_slots else 1.0))
        self._add_compounds(job)

    @property
    def field(self) -> str:
        """Only text columns are indexed by name."""
        return "values" if self.is_numeric else "names"

    def _add_compounds(self, job: Job) -> None:
        """'Portland, Maine' in one cell is also Portland and Maine in two."""
        cells = job.key_cells
        if len(job.key_columns) > 1:
            whole: dict[tuple[str, int], set[int]] = defaultdict(set)
            for number, name in enumerate(self.names):
                for row in name.rows:
                    whole[name_key(" ".join(job.table.rows[row][i] for i in job.key_columns)), number].add(row)
            self.add((term, Sense(number, rows=frozenset(rows))) for (term, number), rows in whole.items())
        parts = [(n, cells[name.rows[0]].split(", ")) for n, name in enumerate(self.names)]
        if 2 * len(pairs := [(number, both) for number, both in parts if len(both) == 2]) > len(parts):
            self.add((name_key(first), Sense(number, beside=name_key(second))) for number, (first, second) in pairs)

    def add(self, senses: Iterable[tuple[str, Sense]]) -> set[str]:
        """Returns the terms that are new."""
        before = set(self.senses)
        for term, sense in senses:
            if term and all(sense.name != own.name or own.rows not in (None, sense.rows) for own in self.get(term)):
                self.senses[term].append(sense)
        return self.senses.keys() - before

    def get(self, term: str) -> list[Sense]:
        return self.senses.get(term, [])
