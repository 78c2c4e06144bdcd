"""The columns that tell namesakes apart: a town or a birth date, but not an order's number, date or amount."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from tablext_es.kb.entity import Entity
from tablext_es.link.decisions.model import Outcome, Precedent, Row
from tablext_es.tables.headers import are_synonyms, read_header
from tablext_es.tables.profile import majority_type, spread
from tablext_es.values.agreement import are_same_value
from tablext_es.values.text import DIGIT, fold

LinkedRow = tuple[Row, Entity]

ID_FACT = ""  # stands for the entity's own id among the names of its facts
_LEAST_AGREEING_SHARE = 1 / 3  # low, because a column taken wrongly costs a link, and one missed makes a wrong one
_FEWEST_ROWS_THAT_PROVE = 2  # one number may agree, or fail to, by chance
_SAMPLE_SIZE = 24
_FRACTION = re.compile(r"\d[.,]\d|[$€£¥]")
_TRANSACTION_WORDS = frozenset({
    "order", "invoice", "receipt", "transaction", "payment", "booking", "ticket", "po", "document", "doc", "line",
    "row", "ref", "reference", "amount", "total", "sum", "net", "gross", "price", "cost", "value", "quantity", "qty",
    "date", "time", "month", "week", "item", "description", "memo", "note", "comment", "remark",
})  # fmt: skip
_PARTY_WORDS = frozenset({
    "account", "customer", "client", "supplier", "vendor", "member", "employee", "tax", "vat", "iban", "branch",
    "store", "site", "address", "street", "postcode", "zip", "phone", "email",
})  # fmt: skip
_BIRTH_WORDS = frozenset({"birth", "born", "dob", "birthday", "birthdate", "founded"})


def fact_values(entity: Entity, facts: Collection[str]) -> list[str]:
    values = [value for name, value in entity.statements() if name in facts]
    return [*values, entity.id] if ID_FACT in facts else values


def _agreeing_facts(cell: str, entity: Entity) -> set[str]:
    facts = {name for name, value in entity.statements() if are_same_value(cell, value)}
    if cell.strip() == entity.id and not entity.id.isdecimal():  # row numbers are ids of something too
        facts.add(ID_FACT)
    return facts


def _facts_of_column(column: str, linked: Sequence[LinkedRow], fact_names: Collection[str]) -> set[str]:
    pairs = {(row.cells[column], entity) for row, entity in linked if fold(row.cells.get(column, ""))}
    agreeing = Counter(fact for cell, entity in pairs for fact in _agreeing_facts(cell, entity))
    has_digits = bool(pairs) and all(DIGIT.search(cell) for cell, _ in pairs)
    fewest = _FEWEST_ROWS_THAT_PROVE if has_digits else 1
    needed = max(fewest, _LEAST_AGREEING_SHARE * len({entity for _, entity in pairs}))
    facts = {fact for fact, count in agreeing.items() if count >= needed}
    for fact in fact_names:
        if not are_synonyms(column, fact):
            continue
        # An order's Date is not the customer's Date. Words may just be spelled in another way.
        compared = sum(fact in entity.facts for _, entity in pairs)
        is_refuted = has_digits and compared >= _FEWEST_ROWS_THAT_PROVE and not agreeing[fact]
        if not is_refuted:
            facts.add(fact)
    return facts


def describing_columns(columns: Iterable[str], linked: Sequence[LinkedRow]) -> dict[str, set[str]]:
    """The columns that describe the entity, each with the facts that it corresponds to by its header or its cells."""
    fact_names = {name for _, entity in linked for name in entity.facts}
    facts = {column: _facts_of_column(column, linked, fact_names) for column in columns}
    return {column: own for column, own in facts.items() if own}


def _values(column: str, precedents: Iterable[Precedent]) -> set[str]:
    return {fold(precedent.row.cells.get(column, "")) for precedent in precedents} - {""}


def transaction_columns(columns: Iterable[str], precedents: Sequence[Precedent]) -> set[str]:
    """Those that are about the row and not about its entity."""
    by_entity: dict[tuple[str, Entity], list[Precedent]] = defaultdict(list)
    for precedent in precedents:
        if isinstance(precedent.outcome, Entity):
            by_entity[precedent.row.name, precedent.outcome].append(precedent)
    repeated = [rows for rows in by_entity.values() if len(rows) > 1]

    def is_about_the_row(column: str) -> bool:
        words = read_header(column).words
        if _BIRTH_WORDS.intersection(words):
            return False
        sample = [precedent.row.cells.get(column, "") for precedent in spread(precedents, _SAMPLE_SIZE)]
        kind = majority_type(sample)
        is_amount = kind == "number" and any(map(_FRACTION.search, sample))
        if _TRANSACTION_WORDS.intersection(words) or kind == "date" or is_amount:
            return True
        varying = sum(len(_values(column, rows)) > 1 for rows in repeated)
        return varying >= _FEWEST_ROWS_THAT_PROVE and 2 * varying > len(repeated)

    return set(filter(is_about_the_row, columns))


def serial_columns(columns: Iterable[str], precedents: Sequence[Precedent]) -> set[str]:
    """Those with another number in each row of a file, like an order number under a header in any language."""

    def is_serial(column: str) -> bool:
        if (_PARTY_WORDS | _BIRTH_WORDS).intersection(read_header(column).words):
            return False
        cells = [(own.file, own.row.cells[column]) for own in precedents if own.row.cells.get(column)]
        return len(set(cells)) == len(cells) and all(DIGIT.search(cell) for _, cell in cells)

    return set(filter(is_serial, columns))


def _determines_outcome(column: str, precedents: Sequence[Precedent]) -> bool:
    outcomes: dict[str, set[Outcome]] = defaultdict(set)
    for precedent in precedents:
        outcomes[fold(precedent.row.cells.get(column, ""))].add(precedent.outcome)
    return all(len(own) == 1 for own in outcomes.values())


def deciding_columns(columns: Iterable[str], precedents: Sequence[Precedent]) -> set[str]:
    """The columns on which the differing outcomes of rows that are otherwise alike depend."""
    if len({precedent.outcome for precedent in precedents}) < 2:
        return set()
    varying = {column for column in columns if len(_values(column, precedents)) > 1}
    determining = {column for column in varying if _determines_outcome(column, precedents)}
    # A column with another value in every row would explain any outcomes, so it is the last resort.
    repeating = {column for column in determining if len(_values(column, precedents)) < len(precedents)}
    return repeating or determining or varying
