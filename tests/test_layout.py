"""Titles, headers and notes are found, and no row is taken for one of them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.reading import read

LIGHTS = "Lighthouse,Height,Keeper\nFastnet,54,Orla\nEddystone,49,Tom\nCordouan,68,Luc\nHornby,9,Mia\n"
NAMES = ["Fastnet", "Eddystone", "Cordouan", "Hornby"]


def first_cells(table):
    return [row[0] for row in table.rows]


@pytest.mark.parametrize(
    "ending",
    [
        "\nThe Old Head of Kinsale Signal Tower,,\nTuskar,,\n",
        "\nMinistry of harbours and coastal lights,,\n",
        "\nTuskar,not measured,\n",
        "Tuskar,,\n,ask Orla,\n",
        "\n*Tuskar,,\n",
        "\nSource: the almanac,,\nTuskar,,\n",
        "\nKey West,,\n",
        "\nuk,,Orla\n?,,Tom\n",
    ],
)
def test_a_line_that_may_be_a_row_is_one(ending):
    assert len(read("t.csv", LIGHTS + ending).rows) == len(NAMES) + len(ending.strip().splitlines())


@pytest.mark.parametrize(
    "ending",
    [
        "Source: the almanac,,\n",
        "\nNotes:\nHeights above ground\nOrla has retired\n",
        "\nFlags,,\ne,estimated,\n:,not available,\n",
        "\n* measured in 1990,,\n",
        "\np = provisional,,\n",
        "\nSource: the almanac, the board\n",
        "\nAll heights are given in metres above the ground.,,\n",
    ],
)
def test_notes_are_no_rows(ending):
    assert first_cells(read("t.csv", LIGHTS + ending)) == NAMES


def test_names_above_a_note_stay():
    assert first_cells(read("t.csv", f"{LIGHTS}\nTuskar,,\nSource: the almanac,,\n")) == [*NAMES, "Tuskar"]


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans(), st.integers(1, 8)), min_size=1, max_size=12))
def test_every_named_row_is_read_however_sparse(shapes):
    lines, names = [], []
    for number, (follows_gap, has_height, has_keeper, words) in enumerate(shapes):
        names.append(" ".join([f"Light{number}", *["Rock"] * (words - 1)]))
        lines.append("\n" * follows_gap + f"{names[-1]},{'12' * has_height},{'Orla' * has_keeper}\n")
    assert first_cells(read("t.csv", "Lighthouse,Height,Keeper\n" + "".join(lines))) == names


def test_one_wide_row_makes_no_titles_of_the_rows_above_it():
    table = read("t.csv", "Lighthouse,Height,,,\nFastnet,54,,,\nHornby,9,,,\nTuskar,tall,ask,Orla,soon\nHook,35,,,\n")
    assert first_cells(table) == ["Fastnet", "Hornby", "Tuskar", "Hook"]


@pytest.mark.parametrize(
    "titles",
    [
        "Publisher,Lights Board\nTowers of the western coasts\n\n",
        "Towers of the coast, 2024\n",
        "Report:,Towers\nPrinted:,2024-03-01\n\n",
    ],
)
def test_a_line_as_wide_as_the_header_may_be_a_title(titles):
    table = read("t.csv", f"{titles}Lighthouse,Height\nFastnet,54\nHornby,9\nHook,35\n")
    assert (table.headers, len(table.rows)) == (["Lighthouse", "Height"], 3)


@pytest.mark.parametrize(
    "text",
    [
        "Lighthouse,Height\nFastnet,54\nHornby,9\nHook,35\n\nCoast,Q1,Q2,Q3\nEast,1,2,3\nWest,4,5,6\n",
        "Lighthouse,Height,,,,\nFastnet,54,,,,\nHornby,9,,Rate,Base,Year\nHook,35,,1.2,EUR,2024\n",
        "Lighthouse,Keeper,,,\nFastnet,,,,\nHornby,,,,\nHook,Tom,x,y,z\nTuskar,Mia,u,v,w\n",
        "Lighthouse,Q1,Q2,\nFastnet,pending,pending,call\nHornby,6,7,\nHook,5,8,\nTuskar,3,2,\n",
        "Lighthouse,Score,Score\nFastnet,absent,absent\nHornby,6,7\nHook,5,8\n",
        "Report,Towers\nYear,2024\nLighthouse,Height,Keeper\nFastnet,54,Orla\nHornby,9,Mia\nHook,35,Tom\n",
    ],
    ids=["table below", "box beside", "sparse start", "pending", "one header twice", "lines above"],
)
def test_the_first_rows_are_neither_titles_nor_tiers(text):
    table = read("t.csv", text)
    assert (table.headers[0], first_cells(table)[:3]) == ("Lighthouse", ["Fastnet", "Hornby", "Hook"])


def test_each_column_is_named_by_both_tiers():
    table = read(
        "t.csv", ",2021,,2022,\nLighthouse,Visits,Cost,Visits,Cost\nFastnet,410,75,520,81\nHook,930,64,880,66\n"
    )
    assert table.headers == ["Lighthouse", "2021 Visits", "2021 Cost", "2022 Visits", "2022 Cost"]


def test_a_column_is_found_by_its_lowest_tier(embedded):
    text = "Tower,Contact,Contact,Size\nName,Keeper,Phone,Height\nFastnet,Orla,x71,54\nHook,Tom,x72,35\n"
    embedded.index_bytes({"towers.csv": text.encode()})
    (column,) = embedded.extend(["Fastnet", "Hook"], add="Keeper").columns
    assert (column.name, column.values, column.cells[0].confidence > 0.7) == ("Keeper", [["Orla"], ["Tom"]], True)
    assert read("t.csv", text).find_column("Keeper") == 1


def test_a_page_says_which_rows_are_its_header():
    page = """<table><tr><th rowspan=2>Ship</th><th colspan=2>Port</th></tr><tr><th>from</th><th>to</th></tr>
        <tr><th>Ada</th><td></td><td></td></tr><tr><th>Fram</th><td>–</td><td>–</td></tr></table>"""
    table = read("t.html", page)
    assert (table.headers, first_cells(table)) == (["Ship", "Port from", "Port to"], ["Ada", "Fram"])


def test_a_key_may_stand_in_any_column(embedded):
    embedded.index_bytes(
        {"t.csv": b"Height,Builder,Lighthouse\n54,Douglass,Fastnet\n68,Foix,Cordouan\n9,Dawson,Hornby\n"}
    )
    assert embedded.extend({"Lighthouse": ["Hornby", "Fastnet"]}, add="Height")["Height"].values == [["9"], ["54"]]


@pytest.mark.parametrize(("last", "name"), [("Total,,12", ""), ("Total,Paris,12", "Total")])
def test_a_closing_total_is_no_name_unless_it_is_described(last, name):
    assert read("t.csv", f"Firm,Seat,Wells\nEni,Rome,5\nShell,London,7\n{last}\n").names_in(0)[-1] == name


def test_dates_that_lost_their_format_are_pointed_out():
    (note,) = read("t.csv", "Lighthouse,Visits,Due date\nFastnet,44100,45352\nHook,45200,45401\n").ambiguities
    assert note.startswith("In 'Due date', 45352 was read as a number")
