"""What is compared: an entity's facts and words on one side, a row's cells on the other."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tablext_es.kb.entity import Entity
from tablext_es.link.model import ContextColumn, Mention
from tablext_es.tables.dates import YEAR, parse_date
from tablext_es.tables.headers import read_header
from tablext_es.tables.numbers import parse_quantity
from tablext_es.tables.text import CACHE_SIZE, clean, fold, fold_prose, split_qualifier
from tablext_es.tables.units import header_measure

STOP_WORDS = frozenset({
    "a", "an", "and", "are", "as", "at", "born", "by", "de", "for", "from", "has", "in", "is", "it", "its", "known",
    "of", "on", "or", "the", "to", "was", "were", "which", "who", "with", "also", "that", "he", "she", "his", "her",
    "s",
})  # fmt: skip
_DESCRIPTION_CHARACTERS = 160
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_ISO_DATE = re.compile(r"(\d{4})(?:-\d\d(?:-\d\d)?)?")
_MOST_CELL_WORDS = 40


@lru_cache(maxsize=CACHE_SIZE)
def content_words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split()[:_MOST_CELL_WORDS]) - STOP_WORDS


class Value(NamedTuple):
    """A cell or a fact's value in each form in which it can be compared."""

    words: frozenset[str] = frozenset()
    numbers: tuple[float, ...] = ()  # as written, and in the base unit
    year: str = ""
    date: str = ""


@lru_cache(maxsize=CACHE_SIZE)
def fact_value(text: str) -> Value:
    if dated := _ISO_DATE.fullmatch(text):
        return Value(frozenset(), (float(text),) if len(text) == 4 else (), dated[1], text if len(text) == 10 else "")
    if _PLAIN_NUMBER.fullmatch(text):
        return Value(frozenset([text]) if text[0] == "0" else frozenset(), (float(text),))
    return cell_value(split_qualifier(text)[0], "", False, None)


@lru_cache(maxsize=CACHE_SIZE)
def cell_value(cell: str, header: str, decimal_comma: bool, day_first: bool | None) -> Value:
    text = clean(cell)
    if not any(map(str.isdigit, text)):
        return Value(content_words(cell))
    year = found[0] if (found := YEAR.search(text)) else ""
    if quantity := parse_quantity(text, decimal_comma):
        measure = header_measure(header)
        unit, number = (
            quantity.unit or measure.unit,
            quantity.number * (quantity.scale if quantity.scale > 1 else measure.scale),
        )
        return Value(frozenset(), (number, number * unit.factor) if unit else (number,), year if text == year else "")
    if date := parse_date(text, day_first):
        return Value(frozenset(), (), date[:4], date if len(date) == 10 else "")
    return Value(frozenset(word for word in content_words(cell) if not YEAR.fullmatch(word)), (), year)


class Traits:
    __slots__ = (
        "entity",
        "fact_words",
        "facts",
        "initials",
        "label_words",
        "label_years",
        "links",
        "measures",
        "qualifier",
        "types",
        "words",
        "years",
    )

    def __init__(self, entity: Entity) -> None:
        self.entity, self.types = entity, frozenset(entity.types)
        self.facts: list[tuple[str, Value]] = []
        self.measures: list[tuple[str, Value]] = []
        self.links, self.fact_words, self.years = set(entity.facts), set[str](), set[str]()
        for name, values in entity.facts.items():
            for stated in values:
                if isinstance(stated, str):
                    value = fact_value(stated)
                else:
                    value = fact_value(stated["label"])
                    self.links.add(stated["id"])
                if value.words:
                    self.facts.append((name, value))
                    self.fact_words |= value.words
                else:
                    self.measures.append((name, value))
                    self.years.add(value.year)
        label, description = entity.label, entity.description[:_DESCRIPTION_CHARACTERS]
        self.label_words = label_words = content_words(label)
        self.qualifier = label_words - content_words(split_qualifier(label)[0].partition(", ")[0])
        place = label.partition(", ")[2].lower().split()
        self.initials = "".join(word[0] for word in place) if len(place) > 1 else ""  # Fayetteville, NC
        self.label_years = frozenset(YEAR.findall(label))
        self.years.update(self.label_years, YEAR.findall(description))
        self.years.discard("")
        self.words = set(label_words)
        if description:
            self.words.update(fold_prose(description).split())
            self.words -= STOP_WORDS
        for type_name in entity.types[:2]:
            self.words.update(read_header(type_name).words)


class RowValues:
    __slots__ = ("cells", "qualifier", "words", "years")

    def __init__(self, mention: Mention, name_words: frozenset[str], columns: Sequence[ContextColumn]) -> None:
        values = (
            (position, cell_value(cell, column.header, bool(column.profile.decimal_comma), column.profile.day_first))
            for position, (cell, column) in enumerate(zip(mention.context, columns, strict=True))
            if cell and cell != mention.name
        )
        self.cells = [(position, value) for position, value in values if any(value)]
        # What was stripped from the name is context too.
        text, qualifier = split_qualifier(clean(mention.name))
        self.qualifier = (
            content_words(f"{qualifier} {text.partition(', ')[2]}") if qualifier or ", " in text else frozenset()
        )
        self.words = self.qualifier.union(*(value.words for _, value in self.cells)) - (name_words - self.qualifier)
        self.years = {value.year for _, value in self.cells if value.year}.union(YEAR.findall(qualifier))
