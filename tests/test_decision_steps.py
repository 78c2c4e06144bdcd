"""The steps of applying decisions that need no engine."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es import InputError
from tablext_es.formats.frames import table_from_memory
from tablext_es.kb.entity import Entity
from tablext_es.link.decisions.model import Precedent, Row
from tablext_es.link.decisions.reach import find_rulings
from tablext_es.link.decisions.reading import read_edits
from tablext_es.link.decisions.telling import describing_columns
from tablext_es.values.agreement import are_same_value

TOWNS = ["Ely", "Rye", "Bath"]


def entity(name, **facts):
    return Entity("list", name, name, [], [], "", 0, {key: [value] for key, value in facts.items()}, [])


IN_TOWN = {town: entity(f"in {town}", Town=town) for town in TOWNS}


def read(entity_id, label, status, proposal):
    record = {"entity_id": entity_id, "entity_label": label, "entity_status": status, "entity_proposal": proposal}
    (row,) = read_edits(table_from_memory([{"Name": "x", **record}])).rows
    return row.is_decided, row.entity and row.entity.text


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("A", "Ash", "linked", "linked: A"), (False, "A")),
        (("A", "Ash", "review", "review: A"), (False, "A")),
        (("A", "Ash", "Linked", "review: A"), (True, "A")),
        (("A", "Ash", "none", "linked: A"), (True, None)),
        (("", "Ash", "linked", "linked: A"), (True, None)),
        (("B", "Ash", "review", "review: A"), (True, "B")),
        (("B", "", "none", "none"), (True, "B")),
        (("B", "Beech", "linked", "none"), (True, "B")),
        (("B", "Beech", "none", "none"), (True, None)),
        (("", "", "none", "decided"), (True, None)),
        (("A", "Ash", "linked", "decided: trees::A"), (True, "trees::A")),
        (("7", "Ash", "review", "review: 007"), (False, "007")),
        (("7.0", "Ash", "review", "review: 7"), (False, "7")),
        (("'-A", "Ash", "linked", "linked: -A"), (False, "-A")),
        (("A", "", "", ""), (True, "A")),
        (("", "", "", ""), (False, None)),
    ],
)
def test_what_a_row_says(cells, expected):
    assert read(*cells) == expected


def test_an_unknown_status_is_refused():
    with pytest.raises(InputError, match="'maybe'"):
        read("A", "Ash", "maybe", "review: A")


@pytest.mark.parametrize(
    ("cell", "fact", "agrees"),
    [
        ("ELY", "Ely", True),
        ("CB7 4DL", "cb74dl", True),
        ("2134", "02134", True),
        ("1,200", "1200", True),
        ("4 March 2001", "2001-03-04", True),
        ("03/04/2001", "05/06/2001", False),
        ("Portland (Maine)", "Portland (Oregon)", False),
        ("Ely", "Rye", False),
        ("", "", False),
    ],
)
def test_agreement(cell, fact, agrees):
    assert are_same_value(cell, fact) is agrees


def test_which_columns_describe_the_entity():
    linked = [
        (Row("a", {"ort": "Ely", "born": "1990-01-02", "date": "2024-05-06", "qty": "5", "country": "GB"}),
         entity("a", Town="Ely", Birthday="1990-01-02", Date="2001-01-01", Limit="5", Country="England")),
        (Row("b", {"ort": "Rye", "born": "1985-03-04", "date": "2024-05-07", "qty": "8", "country": "GB"}),
         entity("b", Town="Rye", Birthday="1985-03-04", Date="2002-02-02", Limit="90", Country="Wales")),
    ]  # fmt: skip
    assert describing_columns(linked[0][0].cells, linked) == {
        "ort": {"Town"},
        "born": {"Birthday"},
        "country": {"Country"},
    }


rows = st.builds(
    lambda name, town, order: Row(name, {"town": town, "order": str(order)}),
    st.sampled_from(["a", "b"]),
    st.sampled_from(TOWNS),
    st.integers(1, 5),
)


@given(st.lists(rows, min_size=1, max_size=8), st.lists(st.tuples(rows, st.integers(0, 2)), max_size=8))
def test_a_decision_reaches_exactly_the_rows_of_its_name_and_town(table, decided):
    precedents = [Precedent(row, IN_TOWN[row.cells["town"]], file=file) for row, file in decided]
    known = {(row.name, row.cells["town"]) for row, _ in decided}
    rulings = find_rulings(table, precedents, {"town": {"Town"}})
    assert {number: tuple(ruling) for number, ruling in rulings.items()} == {
        number: (IN_TOWN[row.cells["town"]], "")
        for number, row in enumerate(table)
        if (row.name, row.cells["town"]) in known
    }


@given(st.lists(st.tuples(rows, st.sampled_from([None, *IN_TOWN.values()])), min_size=1, max_size=8))
def test_the_rows_that_were_decided_get_their_own_decisions_back(decided):
    precedents = [Precedent(row, outcome) for row, outcome in decided]
    rulings = find_rulings([row for row, _ in decided], precedents, {})
    assert [tuple(rulings[number]) for number in range(len(decided))] == [(outcome, "") for _, outcome in decided]
