"""Linking to one list in one call, and names that stand in several columns."""

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pandas as pd
import polars as pl
import pytest

from tablext_es import InputError
from tablext_es.formats.frames import table_from_memory
from tablext_es.kb.list_columns import find_list_columns
from tablext_es.link.model import mention_column
from tablext_es.tables.people import person_name_columns
from tests.support.files import assert_one_line, entities, run, stored, write
from tests.support.web import service

SHOPS = "Shop no,Shop,Town\nS-1,Otter Cycles,Bath\nS-2,Pike Glazing,Wells\nS-3,Heron Roofing,Deal\n"
COLUMNS = {"Code": ["S-1", "S-2"], "Shop": ["Otter Cycles", "Pike Glazing"]}
NAMES = ["Pike Glazing", "Otter Cycles", "Mole Drains"]
LINKED = ["S-2", "S-1", None]
STAFF = "Badge,Given name,Middle name,Surname\nB1,Ida,,Quist\nB2,Ida,Maria,Varga\nB3,Tomas,,Quist\n"


@pytest.fixture
def shops(tmp_path):
    return write(tmp_path / "shops.csv", SHOPS)


@pytest.fixture
def bills(tmp_path):
    return write(tmp_path / "bills.csv", "Payee,Sum\nPike Glazing,4\nOtter Cycles,9\nMole Drains,2\n")


def test_one_call_on_an_empty_store_says_which_columns_it_took(tablext, shops):
    links = tablext.link(NAMES, to=shops)
    assert (entities(links), links.rows[0].kb) == (LINKED, "shops")
    assert "The ids were taken from 'Shop no', and the names from 'Shop'" in links.notes[0]


def test_the_list_and_the_knowledge_bases_do_not_see_each_other(tablext, shops, tmp_path):
    tablext.load_kb(write(tmp_path / "others.csv", "No,Name\nO-1,Mole Drains\n"), id="No", label="Name")
    assert entities(tablext.link(NAMES, to=shops)) == LINKED
    assert entities(tablext.link(NAMES)) == [None, None, "O-1"]
    assert tablext.extend(NAMES, add="Town").columns == []


def test_a_changed_list_is_loaded_again(tablext, shops):
    tablext.link(NAMES, to=shops)
    write(shops, SHOPS.replace("Pike Glazing", "Mole Drains"))
    assert entities(tablext.link(NAMES, to=shops)) == [None, "S-1", "S-2"]
    assert len(tablext.status().lists) == 1


def test_an_unchanged_list_is_not_loaded_again(place, shops):
    steps = []
    with place.open(on_progress=lambda progress: steps.append(progress.step)) as tablext:
        for _ in range(2):
            write(shops, SHOPS)
            tablext.link(NAMES, to=shops)
    assert steps.count("Loading") == 1


def test_status_shows_the_list_and_drop_deletes_it(tablext, shops, bills):
    for path in (shops, bills):
        tablext.link(NAMES, to=path)
    assert {kept.path: kept.entities for kept in tablext.status().lists} == {str(shops): 3, str(bills): 3}
    assert tablext.status().entities == 0
    tablext.drop_list(bills)
    assert [kept.path for kept in tablext.status().lists] == [str(shops)]
    tablext.drop()
    assert tablext._store.engine.index_names() == []


def test_runs_at_once_all_work(place, shops, bills):
    def link(options):
        result = run("link", bills, "--to", shops, "--format", "jsonl", *options, *place.options)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)["rows"][0]["entity"]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(link, [[], [], ["--id", "Town", "--label", "Shop"]])) == ["S-2", "S-2", "Wells"]


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_a_list_in_memory_leaves_nothing_behind(tablext, make, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setenv("XDG_CACHE_HOME", str(scratch))
    assert entities(tablext.link(NAMES, to=make(COLUMNS))) == LINKED
    assert tablext._store.engine.index_names() == []
    assert [path for path in scratch.rglob("*") if path.is_file()] == []


def test_a_list_of_names_has_them_as_ids(embedded):
    assert entities(embedded.link(["OTTER CYCLES"], to=["Otter Cycles", "", "Pike Glazing"])) == ["Otter Cycles"]


def test_many_files_in_worker_processes(embedded, bills, tmp_path):
    for number in range(32):
        write(tmp_path / "all" / f"{number}.csv", bills.read_text())
    results = embedded.link_each(tmp_path / "all", to=COLUMNS)
    assert list(map(entities, results)) == [LINKED] * 32


def test_the_tables_reading_options_are_not_the_lists(embedded, tmp_path):
    workbook = openpyxl.Workbook()
    sheets = {"Old": [["No", "Shop"], ["X-1", "Otter Cycles"], ["X-2", "Tern Taxis"]], "Bills": [[n] for n in NAMES]}
    sheets["New"] = [line.split(",") for line in SHOPS.splitlines()]
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path := tmp_path / "book.xlsx")
    links = embedded.link(path, sheet="Bills", header=False, to=path)
    assert entities(links) == [None, "X-1", None]
    assert "--to-sheet takes another" in " ".join(links.notes)
    assert entities(embedded.link(path, sheet="Bills", header=False, to=path, to_sheet="New")) == LINKED


def test_no_result_replaces_the_list(embedded, shops, bills, tmp_path):
    command = ["link", "--to", shops, "--overwrite", "--store", tmp_path / "store"]
    assert_one_line(run(*command, bills, "-o", shops), 2, "is the list")
    namesake = write(tmp_path / "in" / "shops.csv", bills.read_text())
    assert "is the list" in run(*command, namesake, "-o", f"{tmp_path}{os.sep}").stderr
    with pytest.raises(InputError, match="is the list"):
        embedded.link(bills, to=shops).write(shops, overwrite=True)
    assert shops.read_text() == SHOPS


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"to": COLUMNS, "kb": "shops"}, "Give one of them"),
        ({"id": "Code"}, "Name it with --to"),
        ({"to": COLUMNS, "label": "Name"}, "no column 'Name'"),
        ({"to": COLUMNS, "method": "embeddings"}, "needs vectors"),
        ({"to": {"No": ["1", "1"], "Shop": ["Ash", "Elm"]}, "id": "No"}, "gives the id 1 to 'Elm'"),
        ({"to": "."}, "is a folder"),
        ({"to": "missing.csv"}, "does not exist"),
    ],
)
def test_a_wrong_call_says_what_to_do(embedded, arguments, words):
    with pytest.raises(InputError, match=words):
        embedded.link(NAMES, **arguments)


def test_the_service_takes_a_list_and_several_decision_files(tmp_path):
    files = [
        ("file", ("bills.csv", b"Given,Family\nIda,Quist\nZed,Orr\nUna,Pym\n")),
        ("to", ("staff.csv", STAFF.encode())),
        ("decisions", ("a.csv", b"Given,Family,entity_id\nZed,Orr,B1\nUna,Pym,B2\n")),
        ("decisions", ("b.csv", b"Given,Family,entity_id\nZed,Orr,B3\n")),
    ]
    fields = {"key": ["Given", "Family"], "id": "Badge", "label": ["Given name", "#4"]}
    with service("--store", tmp_path / "store") as served:
        answer = served.http.post("/api/link", files=files, data=fields).json()
        assert [row["entity"] for row in answer["rows"]] == ["B1", "B3", "B2"]
        assert served.http.post("/api/link", files=files[:1], data={"to": "staff.csv"}).status_code == 422
        assert served.http.get("/api/status").json()["lists"] == []


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Shop": ["Ash Ltd", "Elm Ltd"], "Ref": ["x", "y"]}, "Ref"),
        ({"Article": ["AB-1", "AB-2"], "Title": ["Red mug", "Blue mug"], "Maker code": ["M1", "M2"]}, "Article"),
        ({"Kundennr.": ["17", "204"], "Firma": ["Ash AG", "Elm AG"]}, "Kundennr."),
        ({"#": ["1", "2"], "CustomerID": ["ALFKI", "ANATR"], "Name": ["Ash Ltd", "Elm Ltd"]}, "CustomerID"),
        ({"No": ["1", "2"], "Name": ["Ash Ltd", "Elm Ltd"], "Tax ID": ["GB1", "GB2"]}, "No"),
        ({"No": ["C1", "C2", ""], "Name": ["Ash Ltd", "Elm Ltd", "Total"], "Sum": ["1", "2", "3"]}, "No"),
        ({"No": ["C1", "C2", "C3"], "Shop": ["Ash Ltd", "Ash Ltd", "Elm Ltd"], "Wo": ["Bath", "Deal", "Wells"]}, "No"),
        ({"Town": ["Bath", "Deal"], "Firma": ["Ash Ltd", "Elm Ltd"]}, None),
        ({"Price": ["12", "15"], "Name": ["Red mug", "Blue mug"]}, None),
        ({"Name": ["Ash Ltd", "Elm Ltd"], "Zip code": ["02134", "10001"], "Phone number": ["5551", "5552"]}, None),
        ({"Name": ["Ash Ltd", "Elm Ltd"], "Where": ["CB74DL", "TN317LA"], "Since": ["2020-01-02", "2021-03-04"]}, None),
        ({"Name": ["Tea", "Rice"], "Pack": ["250g", "500g"], "Staff": ["12", "14"]}, None),
        ({"ID": ["1", "1"], "Name": ["Ash Ltd", "Elm Ltd"]}, None),
        ({"ID": ["1", ""], "Name": ["Ash Ltd", "Elm Ltd"]}, None),
    ],
)
def test_the_id_column(columns, expected):
    table = table_from_memory(columns)
    found = find_list_columns(table, None, [])
    assert (None if found.id is None else table.headers[found.id]) == expected
    assert table.headers[found.label[0]] in ("Shop", "Title", "Firma", "Name")


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        (["Surname", "Forename"], [1, 0]),
        (["firstName", "middle_name", "LASTNAME"], [0, 1, 2]),
        (["Prénom", "Nom"], [0, 1]),
        (["Guest first name", "Guest last name"], [0, 1]),
        (["Company", "Contact first name", "Contact last name"], []),
        (["First name", "Town"], []),
        (["First seen", "Last seen"], []),
    ],
)
def test_headers_that_say_first_and_last_name(headers, expected):
    assert person_name_columns(table_from_memory({header: ["Quist", "Varga"] for header in headers})) == expected


def test_the_names_columns_are_joined_without_blanks_and_are_no_context():
    table = table_from_memory({"A": ["Ida", "Tomas"], "Town": ["Ely", "Rye"], "B": ["", "J."], "C": ["Quist", "N/A"]})
    column, _ = mention_column(table, [0, 2, 3])
    assert column.mentions == [("Ida Quist", ("Ely",)), ("Tomas J.", ("Rye",))]
    assert [other.header for other in column.context] == ["Town"]


def test_first_and_last_name_are_found_on_both_sides(tablext, tmp_path):
    table = {"Last name": ["Quist", "Quist"], "First name": ["Tomas", "Ida"]}
    links = tablext.link(table, to=write(tmp_path / "staff.csv", STAFF))
    assert [(link.key, link.entity) for link in links.rows] == [("Tomas Quist", "B3"), ("Ida Quist", "B1")]


def test_kb_load_joins_several_labels(embedded, tmp_path):
    embedded.load_kb(write(tmp_path / "staff.csv", STAFF), id="Badge", label=["Surname", "Given name"])
    entity = stored(embedded, "B2")
    assert (entity.label, entity.facts) == ("Varga Ida", {"Middle name": ["Maria"]})


def test_kb_load_without_an_id_still_takes_the_names(embedded, shops):
    embedded.load_kb(shops)
    assert entities(embedded.link(NAMES[:1])) == ["Pike Glazing"]
