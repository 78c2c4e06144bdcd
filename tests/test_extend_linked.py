"""`extend` obeys a file that `link -o` wrote."""

import pytest

from tests.support.editing import REJECT, choose, edit
from tests.support.files import write

SHOPS = """
    Code,Name,Town,Phone
    G1,Lantern Garage,Ely,555-0101
    G2,Lantern Garage,Rye,555-0102
    G3,Otter Cycles,Bath,555-0103
    G4,Pike Glazing,Wells,555-0104
    G5,Heron Roofing,Deal,555-0105
"""


@pytest.fixture
def shops(tablext, tmp_path):
    path = write(tmp_path / "lists" / "shops.csv", SHOPS)
    tablext.load_kb(path, id="Code", label="Name")
    return path


@pytest.fixture
def linked(tablext, shops, tmp_path):
    def link(table, changes, **options):
        tablext.link(table, **options).write(path := tmp_path / "linked.csv")
        return edit(path, changes)

    return link


def phones(tablext, path, **options):
    return [cell.text[-1:] for cell in tablext.extend(path, add="Phone", **options)["Phone"].cells]


def test_each_row_gets_the_facts_of_the_entity_that_the_file_gives_it(tablext, linked):
    names = ["Otter Cycles", "Otter Cycles", "Pike Glazing", "ZQ", "Lantern Garage", "Lantern Garage"]
    path = linked({"Payee": names}, {3: REJECT, 4: choose("G5"), 5: choose("G1"), 6: choose("shops::G2")})
    assert phones(tablext, path) == ["3", "", "5", "1", "2", ""]


def test_a_file_of_nothing_but_rejections_gets_no_facts(tablext, linked):
    path = linked({"Payee": ["Otter Cycles", "Pike Glazing"]}, {2: REJECT, 3: REJECT})
    assert not any(column.coverage for column in tablext.extend(path, add="Phone").columns)


def test_a_row_that_was_added_since_is_looked_up(tablext, linked):
    path = linked({"Payee": ["Otter Cycles", "Pike Glazing"]}, {})
    path.write_text(path.read_text() + "Heron Roofing,,,,,\n")
    assert phones(tablext, path) == ["3", "4", "5"]


@pytest.mark.parametrize("key", [None, "entity_id"])
def test_the_rejected_entity_does_not_come_back_from_the_corpus(tablext, linked, shops, key):
    path = linked({"Payee": ["Otter Cycles", "Pike Glazing", "Heron Roofing"]}, {3: REJECT}, to=shops)
    assert phones(tablext, path, corpus=shops.parent, key=key) == ["3", "", "5"]


def test_links_of_another_column_are_not_taken_for_the_keys(tablext, linked):
    table = {"Payee": ["Otter Cycles", "Pike Glazing"], "Agent": ["Heron Roofing", "Otter Cycles"]}
    assert phones(tablext, linked(table, {}, key="Payee"), key="Agent") == ["5", "3"]


def test_the_linked_column_is_the_key(tablext, linked):
    table = {"Clerk": ["Ida Quist", "Tomas Varga"], "Payee": ["Otter Cycles", "Pike Glazing"]}
    assert phones(tablext, linked(table, {}, key="Payee")) == ["3", "4"]


def test_a_file_that_was_linked_to_another_list_is_looked_up_anew(tablext, linked):
    other = {"No": ["G5", "G3"], "Name": ["Otter Cycles", "Pike Glazing"]}
    assert phones(tablext, linked({"Payee": other["Name"]}, {}, to=other)) == ["3", "4"]


def test_fill_leaves_the_link_columns_alone(tablext, linked):
    path = linked({"Payee": ["Otter Cycles", "Pike Glazing", "ZQ"], "Town": ["Bath", "", ""]}, {})
    extension = tablext.extend(path, fill=True)
    assert [column.name for column in extension.columns] == ["Town"]
    assert not any("entity_" in note for note in extension.notes)
