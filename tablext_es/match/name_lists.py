"""Matching against names that are at hand, such as those of a corpus table, and not in a knowledge base."""

from collections import Counter
from collections.abc import Collection, Sequence

from tablext_es.kb.entity import Entity
from tablext_es.kb.names import name_terms
from tablext_es.match.candidates import Candidate
from tablext_es.match.model import Mention, MentionColumn, Verdict
from tablext_es.match.pairs import Record, read_rows
from tablext_es.match.trees import shipped_model
from tablext_es.match.verdicts import decide
from tablext_es.match.weighing import Weighing


class NameList:
    """The statistics of a list of name keys."""

    def __init__(self, keys: Collection[str]) -> None:
        self.size = len(keys)
        self._counts = Counter(word for key in keys for word in set(key.split()))

    def word_counts(self, words: Collection[str]) -> dict[str, int]:
        return {word: self._counts[word] for word in words}

    def type_share(self, type_name: str) -> float:
        return 1.0


def _record(name: str) -> Record:
    return Record(Entity("", name, name, [], [], "", 0.0, {}, name_terms(name, [])))


def match_names(choices: Sequence[tuple[str, Sequence[str]]], listed: NameList) -> list[Verdict]:
    """For each name with its candidates, a verdict that no other name has a part in. An entity's id is its name."""
    column = MentionColumn("", [Mention(name) for name, _ in choices])
    rows = read_rows(column)
    records = {name: _record(name) for _, names in choices for name in names}
    weighing = Weighing(column, rows, listed, shipped_model())
    weighing.add(
        [Candidate(row, records[name]) for row, (_, names) in zip(rows, choices, strict=True) for name in names]
    )
    return decide(weighing, {})
