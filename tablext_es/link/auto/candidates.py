"""A row's candidates, with the features that do not depend on the other rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tablext_es.kb.entity import Entity
from tablext_es.link.auto.comparing import RowFit, compare
from tablext_es.link.auto.names import Name, NameFit, name_fit, read_name
from tablext_es.link.auto.traits import RowValues, Traits, content_words
from tablext_es.link.model import Mention, MentionColumn
from tablext_es.tables.headers import read_header
from tablext_es.tables.thesaurus import related_words
from tablext_es.values.spelling import is_typo

_MOST_BARE_NAMESAKES = 40
_LEAST_SIMILARITY = 0.35  # of a candidate that has only some of the name's words


class Standing(NamedTuple):
    popularity: float
    is_qualified: float  # its label needs a qualifier, so it is not the first meaning of its name
    header_fits: float
    fact_count: float
    is_one_word_of_many: float  # a genus for a species, a town for its club


OWN_FEATURES = (*NameFit._fields, *Standing._fields, *RowFit._fields)


@dataclass(slots=True, eq=False)
class Candidate:
    traits: Traits
    name: NameFit
    row: RowFit
    features: tuple[float, ...]
    agreements: list[tuple[int, str]]
    closeness: float  # 1 for the same name; less for a near one that a slip or the row's cells explain; else 0
    rivalry: tuple[float, ...] = ()
    table_features: tuple[float, ...] = ()
    probability: float = 0.0


@dataclass(slots=True, eq=False)
class Row:
    mention: Mention
    name: Name
    values: RowValues
    candidates: list[Candidate] = field(default_factory=list)  # the likeliest first, once scored
    weighed: set[Entity] = field(default_factory=set)  # the candidates, and those dropped as unlikely
    none_features: tuple[float, ...] = ()

    @property
    def confidence(self) -> float:
        return self.candidates[0].probability if self.candidates else 0.0


class CandidateMaker:
    """Works out once for a table what several rows share."""

    def __init__(self, column: MentionColumn, most_namesakes: int = 20) -> None:
        self._most_namesakes = most_namesakes
        header = read_header(column.header)
        self._header_words = frozenset() if header.is_generic else header.core | related_words(header.core)
        self._traits: dict[Entity, Traits] = {}
        self._fits: dict[tuple[str, Entity], NameFit] = {}
        self.rows: list[Row] = []
        for mention in column.mentions:
            name = read_name(mention.name, column.header)
            self.rows.append(Row(mention, name, RowValues(mention, name.words, column.context)))

    def traits(self, entity: Entity) -> Traits:
        return self._traits.get(entity) or self._traits.setdefault(entity, Traits(entity))

    def candidate(self, row: Row, entity: Entity, fit: NameFit) -> Candidate:
        traits = self.traits(entity)
        row_fit, agreements = compare(row.values, traits)
        header_fits = not self._header_words.isdisjoint(traits.words)
        popularity, facts = math.log1p(entity.popularity) / 5, math.log1p(len(entity.facts))
        is_one_word = fit.lacks_words and len(traits.label_words) == 1
        standing = (popularity, bool(traits.qualifier), header_fits, facts, is_one_word)
        closeness = float(fit.similarity == 1 or fit.other_form or (fit.part_of_cell and row_fit.qualifier_agrees))
        if (
            not closeness
            and not fit.other_numbers
            and fit.similarity > 0.6
            and (agreements or is_typo(row.name.key, entity.names[0]))
        ):
            closeness = (fit.similarity - 0.6) / 0.4
        return Candidate(traits, fit, row_fit, (*fit, *standing, *row_fit), agreements, closeness)

    def add(self, row: Row, entities: Iterable[Entity]) -> None:
        """Of very many namesakes, keeps the first, and those that the row itself points to."""
        hints = row.values.words | row.values.years
        for number, entity in enumerate(dict.fromkeys(entities)):
            if entity in row.weighed:
                continue
            if number >= self._most_namesakes and hints.isdisjoint(content_words(entity.label)):
                is_bare = content_words(entity.label) == row.name.words  # as all are in a list of customers
                if not is_bare or (number >= _MOST_BARE_NAMESAKES and not compare(row.values, self.traits(entity))[1]):
                    continue
            row.weighed.add(entity)
            key = (row.mention.name, entity)
            fit = self._fits.get(key) or self._fits.setdefault(key, name_fit(row.name, entity))
            if (
                fit.similarity >= _LEAST_SIMILARITY
                or fit.cell_words_found == 1
                or fit.label_words_found == 1
                or fit.other_form
                or fit.part_of_cell
            ):
                row.candidates.append(self.candidate(row, entity, fit))
