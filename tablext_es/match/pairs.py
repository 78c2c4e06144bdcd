"""The two sides of a comparison, and the table with a line for each pair and a column for each feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from rapidfuzz import fuzz, process

from tablext_es.kb.entity import Entity
from tablext_es.kb.names import value_words
from tablext_es.match.arrays import Features, Flags, Ints
from tablext_es.match.cells import Cell, Kind, read_column
from tablext_es.match.model import Mention, MentionColumn
from tablext_es.tables.headers import read_header
from tablext_es.tables.profile import profile_column
from tablext_es.values.dates import YEAR
from tablext_es.values.names import Name, name_parts, read_name, whole_terms
from tablext_es.values.text import STOP_WORDS, content_words, fold_prose, name_key

_DESCRIPTION_CHARACTERS = 160  # its first sentence says what the thing is
_MOST_ALIASES = 60


@dataclass(eq=False)
class Row:
    number: int
    mention: Mention
    cells: Sequence[Cell | None]

    @cached_property
    def name(self) -> Name:
        return read_name(self.mention.name)

    @cached_property
    def terms(self) -> list[str]:
        return whole_terms(self.mention.name)

    @cached_property
    def part_terms(self) -> list[str]:
        return [name_key(part) for part in name_parts(self.mention.name)]

    @cached_property
    def other_cells(self) -> list[str]:
        return [cell for cell in self.mention.context if cell and cell != self.mention.name]

    @cached_property
    def cell_keys(self) -> list[str]:
        """Of the other cells that could be a name."""
        return [cell.reading.token if cell and cell.kind == Kind.TEXT else "" for cell in self.cells]

    @cached_property
    def context_words(self) -> frozenset[str]:
        """What the row says beyond the name itself."""
        remarks = frozenset((*self.name.qualifier, *self.name.after_comma))
        return remarks.union(*map(value_words, self.other_cells))

    @cached_property
    def years(self) -> frozenset[int]:
        return frozenset(int(word) for word in self.context_words if len(word) == 4 and YEAR.fullmatch(word))


def read_rows(column: MentionColumn) -> list[Row]:
    by_column = [
        read_column(other, [mention.context[position] for mention in column.mentions])
        for position, other in enumerate(column.context)
    ]
    return [
        Row(number, mention, [cells[number] for cells in by_column]) for number, mention in enumerate(column.mentions)
    ]


def read_each_row_alone(column: MentionColumn) -> list[Row]:
    """No other row has a say in what kind of value a cell holds."""
    rows = []
    for number, mention in enumerate(column.mentions):
        cells = [
            read_column(other._replace(profile=profile_column(other.header, [cell])), [cell])[0]
            for other, cell in zip(column.context, mention.context, strict=True)
        ]
        rows.append(Row(number, mention, cells))
    return rows


@dataclass(eq=False)
class Record:
    """An entity in the forms in which it is compared. Each is worked out when it is first needed."""

    entity: Entity

    @cached_property
    def name(self) -> Name:
        return read_name(self.entity.label)

    @cached_property
    def topic_words(self) -> frozenset[str]:
        """What kind of thing it is, by its label, description and types."""
        description = fold_prose(self.entity.description[:_DESCRIPTION_CHARACTERS]).split()
        type_words = (read_header(name).words for name in self.entity.types[:2])
        return content_words(self.entity.label).union(description, *type_words) - STOP_WORDS

    @cached_property
    def fact_words(self) -> frozenset[str]:
        return frozenset[str]().union(*(value_words(text) for _, text in self.entity.statements()))

    @cached_property
    def words(self) -> frozenset[str]:
        return self.topic_words | self.fact_words

    @cached_property
    def years(self) -> frozenset[int]:
        return frozenset(int(word) for word in self.words if len(word) == 4 and YEAR.fullmatch(word))

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """By name key. The label wins a tie."""
        names: dict[str, str] = {}
        for name in (self.entity.label, *self.entity.aliases):
            names.setdefault(name_key(name), name)
        return names

    def name_nearest_to(self, row: Row) -> Name:
        """Its label, or the alias that is more like the row's name."""
        if not self.entity.aliases or self.name.key in row.terms:
            return self.name
        for term in row.terms:
            if term in self._aliases:
                return read_name(self._aliases[term])
        keys = list(self._aliases)[:_MOST_ALIASES]
        nearest = process.extractOne(row.name.key, keys, scorer=fuzz.ratio)
        return read_name(self._aliases[nearest[0]]) if nearest else self.name


@dataclass(frozen=True)
class Pairs:
    rows: list[Row]
    records: list[Record]
    names: list[Name]  # the name of the record's that is compared
    features: Features

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def row_numbers(self) -> Ints:
        return np.array([row.number for row in self.rows], np.int64)

    @cached_property
    def row_names(self) -> list[Name]:
        return [row.name for row in self.rows]

    @cached_property
    def labels(self) -> list[Name]:
        return [record.name for record in self.records]

    def where(self, is_kept: Flags) -> Pairs:
        kept = is_kept.tolist()
        return Pairs(
            list(compress(self.rows, kept)),
            list(compress(self.records, kept)),
            list(compress(self.names, kept)),
            {name: values[is_kept] for name, values in self.features.items()},
        )

    def __add__(self, other: Pairs) -> Pairs:
        """With the features that the other has."""
        if not len(self) or not len(other):
            return self if len(self) else other
        features = {name: np.concatenate([self.features[name], values]) for name, values in other.features.items()}
        return Pairs(self.rows + other.rows, self.records + other.records, self.names + other.names, features)


NO_PAIRS = Pairs([], [], [], {})
