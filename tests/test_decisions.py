"""Edits to a result win on later runs, for the rows that they are about and no others."""

import itertools

import openpyxl
import pytest

from tablext_es import InputError
from tests.support.editing import CONFIRM, REJECT, answers, choose, edit, sure
from tests.support.files import entities, run, write

GARAGES = """
    Code,Name,Town,Date
    G1,Lantern Garage,Ely,2001-03-04
    G2,Lantern Garage,Rye,2002-05-06
    G3,Otter Cycles,Bath,2003-07-08
    G4,Pike Glazing,Wells,2004-09-10
    G5,Heron Roofing,Deal,2005-11-12
"""


@pytest.fixture
def garages(tablext, tmp_path):
    tablext.load_kb(write(tmp_path / "garages.csv", GARAGES), id="Code", label="Name")
    return tablext


@pytest.fixture
def decided(tablext, tmp_path):
    """Links a table, edits the result, and returns its path."""
    numbers = itertools.count()

    def decide(table, changes, **options):
        path = tmp_path / f"decided-{next(numbers)}.csv"
        tablext.link(table, key="Payee", **options).write(path)
        return edit(path, changes)

    return decide


def link(tablext, table, decisions, **options):
    return tablext.link(table, key="Payee", decisions=decisions, **options)


def test_edits_to_the_output_win_on_later_runs(world, tmp_path):
    result = tmp_path / "linked.csv"
    world.link({"Name": ["Brazil", "Japan", "Zanj", "Peru"]}).write(result)
    assert result.read_text().startswith("Name,entity_id,entity_label,entity_confidence,entity_status")
    edit(result, {2: choose("Brazil_(1985_film)"), 3: REJECT, 4: choose("Kenya")})
    next_month = {"Name": ["Canada", "Zanj", "Japan", "Brazil"]}
    for _ in range(2):  # the second result carries the decisions on
        links = world.link(next_month, decisions=result)
        assert entities(links) == ["Canada", "Kenya", None, "Brazil_(1985_film)"]
        links.write(result, overwrite=True)


@pytest.mark.parametrize("number", ["Invoice", "Rechnung"])
def test_a_decision_does_not_depend_on_the_invoice(garages, decided, number):
    march = {
        number: ["I-1", "I-2", "I-3"],
        "Date": ["2024-03-01", "2024-03-02", "2024-03-05"],
        "Payee": ["ZQ", "ZQ", "Pike Glazing"],
        "Sum": ["10.50", "7.25", "3.00"],
    }
    april = {number: ["I-8"], "Date": ["2024-04-01"], "Payee": ["zq"], "Sum": ["99.10"]}
    assert sure(link(garages, april, decided(march, {2: choose("G3")}))) == ["G3"]


@pytest.mark.parametrize("header", ["Town", "City", "Ort"])
def test_a_decision_does_not_reach_another_towns_namesake(garages, decided, header):
    file = decided({"Payee": ["ZQ"], header: ["Ely"]}, {2: choose("G1")})
    links = link(garages, {"Payee": ["ZQ", "ZQ"], header: ["Rye", "ELY"]}, file)
    assert links.rows[0].entity != "G1"
    assert sure(links)[1] == "G1"


def test_a_rejection_does_not_reach_another_towns_namesake(garages, decided):
    file = decided({"Payee": ["Lantern Garage"], "Town": ["Ely"]}, {2: REJECT})
    assert entities(link(garages, {"Payee": ["Lantern Garage"] * 2, "Town": ["Rye", "Ely"]}, file)) == ["G2", None]


def test_a_decision_without_a_town_holds_only_where_the_town_bears_it_out(garages, decided):
    file = decided({"Payee": ["ZQ", "Otter Cycles"], "Town": ["", "Bath"]}, {2: choose("G1")})
    assert sure(link(garages, {"Payee": ["ZQ"] * 3, "Town": ["Ely", "Rye", ""]}, file)) == ["G1", None, "G1"]


def test_a_row_without_a_town_is_for_review_where_the_entity_has_a_namesake(garages, decided):
    file = decided({"Payee": ["ZQ", "XV"], "Town": ["Ely", "Bath"]}, {2: choose("G1"), 3: choose("G3")})
    assert answers(link(garages, {"Payee": ["ZQ", "XV"]}, file)) == [("G1", "review"), ("G3", "linked")]


def test_differing_decisions_go_by_the_column_that_they_depend_on(garages, decided):
    table = {"Beleg": ["a1", "a2", "a3"], "Payee": ["ZQ"] * 3, "Depot": ["North", "South", "North"]}
    file = decided(table, {2: choose("G1"), 3: choose("G2"), 4: choose("G1")})
    later = {"Beleg": ["b1", "b2", "b3"], "Payee": ["ZQ"] * 3, "Depot": ["South", "North", "West"]}
    assert sure(link(garages, later, file)) == ["G2", "G1", None]


def test_differing_decisions_may_depend_on_a_number(garages, decided):
    file = decided({"Payee": ["ZQ"] * 2, "Konto": ["41", "52"], "Sum": ["1", "2"]}, {2: choose("G1"), 3: choose("G2")})
    assert sure(link(garages, {"Payee": ["ZQ"] * 2, "Konto": ["52", "63"], "Sum": ["7", "8"]}, file)) == ["G2", None]


def test_differing_decisions_that_nothing_explains_hold_for_their_own_rows_alone(garages, decided):
    file = decided({"Order": ["1", "2"], "Payee": ["ZQ"] * 2}, {2: choose("G1"), 3: choose("G2")})
    links = link(garages, {"Order": ["2", "1", "3"], "Payee": ["ZQ"] * 3}, file)
    assert sure(links) == ["G2", "G1", None]
    assert "differ" in links.rows[2].evidence[0]


def test_files_add_up_and_a_later_one_wins(garages, decided):
    first = decided({"Order": ["1", "2"], "Payee": ["ZQ", "XV"]}, {2: choose("G3"), 3: choose("G4")})
    second = decided({"Order": ["3", "4"], "Payee": ["ZQ", "XV"]}, {2: choose("G5")})
    table = {"Order": ["1", "9"], "Payee": ["ZQ", "XV"]}
    assert sure(link(garages, table, [first, second])) == ["G5", "G4"]
    assert sure(link(garages, table, [second, first])) == ["G3", "G4"]


def test_decisions_may_be_records_or_several_tables_in_memory(garages):
    table = {"Payee": ["ZQ", "XV"]}
    records = [{"Payee": "ZQ", "entity_id": "G3"}]
    assert sure(link(garages, table, records)) == ["G3", None]
    assert sure(link(garages, table, [records, {"Payee": ["XV"], "entity_id": ["G4"]}])) == ["G3", "G4"]


def test_a_linked_files_own_edits_add_up_with_other_files(garages, decided):
    own = decided({"Payee": ["ZQ", "XV"]}, {2: choose("G3")})
    assert sure(link(garages, own, decided({"Payee": ["XV"]}, {2: choose("G4")}))) == ["G3", "G4"]


def test_a_decision_can_be_taken_back_in_the_result_that_carries_it(garages, decided):
    table = {"Payee": ["ZQ"]}
    carried = decided(table, {2: REJECT}, decisions=decided(table, {2: choose("G3")}))
    assert answers(link(garages, table, carried)) == [(None, "none")]


def test_an_entity_that_has_left_makes_only_its_row_review(garages, decided, tmp_path):
    table = {"Payee": ["ZQ", "XV"]}
    file = decided(table, {2: choose("G3"), 3: choose("G5")})
    garages.load_kb(write(tmp_path / "garages.csv", GARAGES.replace("G5", "G6")), id="Code", label="Name")
    links = link(garages, table, file)
    assert answers(links) == [("G3", "linked"), (None, "review")]
    assert "'G5' is not in the knowledge base" in links.rows[1].evidence[0]
    assert any("Row 3" in note for note in links.notes)


def test_an_id_that_now_has_another_name_is_for_review(garages, decided, tmp_path):
    table = {"Payee": ["ZQ"]}
    carried = decided(table, {}, decisions=decided(table, {2: choose("G5")}))
    garages.load_kb(write(tmp_path / "garages.csv", GARAGES.replace("Heron Roofing", "Mole Drains")), id=1, label=2)
    assert answers(link(garages, table, carried)) == [(None, "review")]


def test_ids_without_their_zeros_work_where_they_mean_one_entity(tablext, decided, tmp_path):
    text = "No,Name\n0041,Otter Cycles\n0052,Pike Glazing\n007,Heron Roofing\n7,Mole Drains\n"
    tablext.load_kb(write(tmp_path / "list.csv", text), id="No", label="Name")
    table = {"Payee": ["Otter Cycles", "ZQ", "XV"]}
    links = link(tablext, table, decided(table, {2: choose("41"), 3: choose("52"), 4: choose("7")}))
    assert sure(links) == ["0041", "0052", None]
    assert links.rows[0].overruled is None


def test_decisions_for_one_column_are_not_applied_to_another(garages, decided):
    table = {"Payee": ["Otter Cycles", "ZQ"], "Agent": ["Pike Glazing", "Heron Roofing"]}
    file = decided(table, {3: choose("G1")})
    assert sure(garages.link(file, key="Agent")) == ["G4", "G5"]
    with pytest.raises(InputError, match="those of 'Payee'"):
        garages.link(table, key="Agent", decisions=file)


def test_a_decision_holds_for_a_name_in_two_columns(garages, tmp_path):
    table = {"First name": ["Ida", "Ida"], "Last name": ["Quist", "Varga"]}
    garages.link(table).write(path := tmp_path / "people.csv")
    assert sure(garages.link(table, decisions=edit(path, {3: choose("G4")}))) == [None, "G4"]


@pytest.mark.parametrize("header", ["legal_entity_id", "entity_id", "parent entity_label"])
def test_linking_again_keeps_the_users_own_columns(garages, decided, header):
    once = decided({"Payee": ["Otter Cycles", "Pike Glazing"], header: ["X-1", "X-2"]}, {})
    assert garages.link(once, key="Payee").render("csv").splitlines() == once.read_bytes().splitlines()


@pytest.fixture
def two_lists(tablext, tmp_path):
    lists = {"buyers": "1,Otter Cycles\n2,Pike Glazing\n3,Tern Taxis\n", "sellers": "1,Mole Drains\n2,Wren Paints\n"}
    for name, rows in lists.items():
        tablext.load_kb(write(tmp_path / f"{name}.csv", "No,Name\n" + rows), id="No", label="Name")
    return tablext


def test_a_confirmed_proposal_stays_in_its_knowledge_base(two_lists, decided):
    table = {"Payee": ["Mole Drains", "Otter Cycles"]}
    confirmed = {"entity_status": "ok"}
    links = link(two_lists, table, decided(table, {2: confirmed, 3: confirmed}))
    assert [(row.kb, row.evidence) for row in links.rows] == [(kb, ["your decision"]) for kb in ("sellers", "buyers")]


def test_a_confirmed_proposal_of_the_release_goes_by_its_label(two_lists):
    record = {"Payee": "ZQ", "entity_id": "2", "entity_label": "Wren Paints", "entity_proposal": "review: 2"}
    assert link(two_lists, {"Payee": ["ZQ"]}, [record | CONFIRM]).rows[0].kb == "sellers"


def test_a_typed_id_of_two_knowledge_bases_is_not_guessed(two_lists, decided):
    table = {"Payee": ["ZQ", "XV", "JK"]}
    links = link(two_lists, table, decided(table, {2: choose("2"), 3: choose("sellers::2"), 4: choose("3")}))
    assert [row.label for row in links.rows] == [None, "Wren Paints", "Tern Taxis"]
    assert "buyers::2 (Pike Glazing) or sellers::2 (Wren Paints)" in links.rows[0].evidence[0]


def test_a_chosen_knowledge_base_is_carried_on(two_lists, decided):
    table = {"Payee": ["ZQ"]}
    carried = decided(table, {}, decisions=decided(table, {2: choose("sellers::2")}))
    assert link(two_lists, table, carried).rows[0].label == "Wren Paints"


def test_a_decision_does_not_reach_the_same_id_in_another_knowledge_base(two_lists, decided):
    file = decided({"Payee": ["Otter Cycles", "ZQ"]}, {3: choose("2")}, kb="buyers")
    assert answers(link(two_lists, {"Payee": ["ZQ"]}, file, kb="sellers")) == [(None, "review")]


def test_decided_rows_confirm_the_proposal_and_refuse_an_ambiguous_id(two_lists):
    names = ["Mole Drains", "ZQ"]
    links = two_lists.link(names, decided_rows={1: "1", 2: "buyers::2"})
    assert [row.label for row in links.rows] == ["Mole Drains", "Pike Glazing"]
    with pytest.raises(InputError, match="could be buyers::2"):
        two_lists.link(names, decided_rows={2: "2"})


def test_the_command_takes_several_files(garages, decided, place, tmp_path):
    files = [decided({"Payee": [name]}, {2: choose(own)}) for name, own in (("ZQ", "G3"), ("XV", "G4"))]
    table = write(tmp_path / "table.csv", "Payee\nXV\nZQ\n")
    result = run("link", table, "--header", "--decisions", files[0], "--decisions", files[1], *place.options)
    assert [line.split(",")[1] for line in result.stdout.splitlines()[1:]] == ["G4", "G3"]


def test_a_decision_on_one_of_two_like_rows_stays_with_that_row(world):
    table = {"Name": ["Congo", "Congo", "Peru"], "Account": [101, 205, 300]}
    edited = world.link(table).to_pandas()
    edited.loc[1, "entity_id"] = "Kenya"
    links = world.link({"Name": ["Congo", "Congo", "Congo"], "Account": [205, 101, 7]}, decisions=edited)
    assert [link.entity == "Kenya" for link in links.rows] == [True, False, False]


def test_linking_an_edited_workbook_again_keeps_the_rest_of_it(world, tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Item", "Cost"], ["Rent", 5], ["Sum", "=B2"]):
        workbook.active.append(row)
    sheet = workbook.create_sheet("Names")
    for row in (["Name"], ["Peru"], ["Japan"], ["Kenya"]):
        sheet.append(row)
    workbook.save(path := tmp_path / "book.xlsx")
    world.link(path, sheet="Names").write(path, overwrite=True)
    workbook = openpyxl.load_workbook(path)
    workbook["Names"]["E3"] = "none"
    workbook.save(path)
    assert entities(world.link({"Name": ["Japan", "Peru"]}, decisions=path)) == [None, "Peru"]
    world.link(path, sheet="Names").write(path, overwrite=True)
    workbook = openpyxl.load_workbook(path)
    assert (workbook["Sheet"]["B3"].value, list(workbook["Names"].values)[2][:5]) == (
        "=B2",
        ("Japan", None, None, None, "none"),
    )
    assert workbook["Names"].max_column == 6
