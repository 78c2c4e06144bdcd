"""An entity, as it is stored and as it comes back."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice
from typing import Any

from tablext_es.engine.queries import Document
from tablext_es.kb.names import acronym_words, fact_term, name_grams, name_terms, value_words
from tablext_es.values.text import fold, fold_prose

_INDEXED_DESCRIPTION = 2_000
_ALIASES_IN_FULL = 5
_NO_RECORD_TERMS = {"name_grams": "", "record_words": ""}

FactValue = str | dict[str, str]  # a literal, or a reference with its id and label


def value_text(value: FactValue) -> str:
    return value if isinstance(value, str) else value["label"]


@dataclass(eq=False, slots=True)
class Entity:
    kb: str
    id: str
    label: str
    aliases: list[str] = field(repr=False)
    types: list[str]  # the most specific first, where the source says so
    description: str = field(repr=False)
    popularity: float
    facts: dict[str, list[FactValue]] = field(repr=False)
    names: list[str] = field(repr=False)
    # By property, each dated statement, past ones too: its `value`, and any of `start`, `end` and `at`.
    history: dict[str, list[dict[str, FactValue]]] = field(default_factory=dict, repr=False)

    @property
    def summary(self) -> str:
        """Something by which a person can tell it from a namesake."""
        facts = (f"{name}: {value_text(values[0])}" for name, values in islice(self.facts.items(), 3))
        return self.description or "; ".join([*self.types[:1], *facts])

    def statements(self) -> Iterator[tuple[str, str]]:
        """Each fact as its property and the text of its value."""
        return ((name, value_text(value)) for name, values in self.facts.items() for value in values)

    def references(self) -> Iterator[str]:
        return (value["id"] for values in self.facts.values() for value in values if isinstance(value, dict))


def entity_uid(entity_id: str) -> str:
    """Engines limit the length of a document's id."""
    return blake2b(entity_id.encode(), digest_size=12).hexdigest()


def _record_terms(record: dict[str, Any]) -> Document:
    names = [record["label"], *record["aliases"][:_ALIASES_IN_FULL]]
    values = [value_text(value) for values in record["facts"].values() for value in values]
    grams = {gram for name in names for gram in name_grams(name)}
    words = {word for text in (*names, *values) for word in value_words(text)}
    words.update(acronym_words(record["label"]))
    return {"name_grams": " ".join(sorted(grams)), "record_words": " ".join(sorted(words))}


def entity_document(record: dict[str, Any], batch: int, has_record_terms: bool) -> Document:
    """Adds the search fields to a complete record."""
    uid = entity_uid(record["id"])
    facts = {
        fact_term(name, text)
        for name, values in record["facts"].items()
        for text in map(value_text, values)
        if not text[:1].isdigit()  # nothing is looked up by a number or a date
    }
    # The lowest rank wins a tie: the most popular entity, then by id.
    unpopularity = 0xFFFFF - min(0xFFFFF, round(20_000 * math.log1p(record["popularity"])))
    return {
        **record,
        "uid": uid,
        "batch": batch,
        "rank": unpopularity << 40 | int(uid[:10], 16),
        "names": name_terms(record["label"], record["aliases"]),
        "label_words": fold(record["label"]),
        "description_words": fold_prose(record["description"][:_INDEXED_DESCRIPTION]),
        "fact_terms": list(facts),
        **(_record_terms(record) if has_record_terms else _NO_RECORD_TERMS),
    }
