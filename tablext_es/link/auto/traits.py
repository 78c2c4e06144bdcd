"""What is compared: an entity's facts and words on one side, a row's cells on the other."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tablext_es.kb.entity import Entity
from tablext_es.link.model import ContextColumn, Mention
from tablext_es.tables.headers import read_header
from tablext_es.values.dates import YEAR, parse_date
from tablext_es.values.numbers import parse_quantity
from tablext_es.values.text import CACHE_SIZE, clean, fold, fold_prose, split_qualifier
from tablext_es.values.units import header_measure

STOP_WORDS = frozenset({
    "a", "an", "and", "are", "as", "at", "born", "by", "de", "for", "from", "has", "in", "is", "it", "its", "known",
    "of", "on", "or", "the", "to", "was", "were", "which", "who", "with", "also", "that", "he", "she", "his", "her",
    "s",
})  # fmt: skip
_DESCRIPTION_CHARACTERS = 160
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_DIGIT = re.compile(r"\d")
_ISO_DATE = re.compile(r"(\d{4})(?:-\d\d(?:-\d\d)?)?")
_MOST_CELL_WORDS = 40
_NOTHING = frozenset[str]()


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
    return cell_value.__wrapped__(split_qualifier(text)[0], "", False, None)


@lru_cache(maxsize=CACHE_SIZE)
def cell_value(cell: str, header: str, decimal_comma: bool, day_first: bool | None) -> Value:
    text = clean(cell)
    if not _DIGIT.search(text):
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


class Facts:
    __slots__ = ("measures", "texts", "words", "years")

    def __init__(self, entity: Entity) -> None:
        self.texts: list[tuple[str, Value]] = []
        self.measures: list[tuple[str, Value]] = []
        self.words, self.years = set[str](), set(YEAR.findall(entity.description[:_DESCRIPTION_CHARACTERS]))
        for name, values in entity.facts.items():
            for stated in values:
                value = fact_value(stated if isinstance(stated, str) else stated["label"])
                if value.words:
                    self.texts.append((name, value))
                    self.words |= value.words
                else:
                    self.measures.append((name, value))
                    self.years.add(value.year)
        self.years.discard("")


class Traits:
    """Facts and links are worked out on first use: a bare name needs neither, nor does a hopeless candidate."""

    __slots__ = ("_facts", "_links", "entity", "initials", "label_words", "label_years", "qualifier", "types", "words")

    def __init__(self, entity: Entity) -> None:
        self.entity, self.types, label = entity, frozenset(entity.types), entity.label
        self._facts: Facts | None = None
        self._links: set[str] | None = None
        self.label_words = self.words = content_words(label)
        self.qualifier, self.initials = _NOTHING, ""
        if not label.replace(" ", "").isalnum():
            self.qualifier = self.label_words - content_words(split_qualifier(label)[0].partition(", ")[0])
            place = label.partition(", ")[2].lower().split()
            self.initials = "".join(word[0] for word in place) if len(place) > 1 else ""  # Fayetteville, NC
        self.label_years = frozenset(YEAR.findall(label)) if "1" in label or "2" in label else _NOTHING
        if entity.description:
            self.words = self.words.union(fold_prose(entity.description[:_DESCRIPTION_CHARACTERS]).split()) - STOP_WORDS
        if entity.types:
            self.words = self.words.union(*(read_header(name).words for name in entity.types[:2]))

    @property
    def facts(self) -> Facts:
        if self._facts is None:
            self._facts = Facts(self.entity)
            self._facts.years |= self.label_years
        return self._facts

    @property
    def links(self) -> set[str]:
        """Its properties, and the entities that it refers to."""
        if self._links is None:
            self._links = {*self.entity.facts, *self.entity.references()}
        return self._links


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
