"""Odd separators, stray quotes, ragged rows and old encodings give the right cells, or name their line."""

import pytest

from tablext_es import InputError
from tests.support.reading import read, read_source

PARTS = "Part,Maker,Town,Land\nP1,Avon,Bath,UK\n{}\nP3,Kent,Hull,UK\nP4,Lind,Graz,Austria\n"


@pytest.mark.parametrize("separator", ["#", "^", "~", ":", "\x01"])
def test_an_unusual_separator_that_parts_every_line(separator):
    table = read("t.csv", "ship,tons\nAda,1200\nFram,402\n".replace(",", separator))
    assert table.rows == [["Ada", "1200"], ["Fram", "402"]]


@pytest.mark.parametrize(
    "names",
    [
        ["Holst, Gustav", "Bach, Anna", "Ravel, Maurice"],
        ["{oak|elm}", "{ash|yew|fir}", "pine"],
        ["C#", "F#", "Order #4"],
        ["Alien: Covenant", "Tron: Legacy"],
    ],
)
def test_punctuation_does_not_split_a_list_of_names(names):
    assert read("t.csv", "\n".join(["Name", *names])).rows == [[name] for name in names]


def test_columns_lined_up_with_spaces_are_pointed_out():
    assert "--separator" in read("t.csv", "ship    tons\nAda     1200\nFram    402\n").notes[0]


@pytest.mark.parametrize(
    ("name", "text", "titles"),
    [
        ("t.tsv", 'Title\tYear\n"Ash\t1990\nElm\t1991\nDisc 7"\t1992\n', ['"Ash', "Elm", 'Disc 7"']),
        ("t.tsv", 'Title\tYear\n"Ash\nand elm"\t1990\nYew\t1991\n', ["Ash\nand elm", "Yew"]),
        ("t.csv", 'Title,Year\n"Ash" revisited,1990\n"Elm, yew",1991\n', ['"Ash" revisited', "Elm, yew"]),
        ("t.csv", '"Title","Year"\n"Say \\"ash, elm\\" C:\\x","1990"\n', ['Say "ash, elm" C:\\x']),
        ("t.csv", '"Title","Year"\n"The "Ash" tree","1990"\n', ['The "Ash" tree']),
        ("t.csv", 'Title,Year\n"Elm, yew" ,1991\n', ["Elm, yew"]),
        ("t.csv", 'Title,Year\n"1 Ash St, Bath\nAvon",1991\n', ["1 Ash St, Bath\nAvon"]),
    ],
)
def test_quotes_that_are_text_and_quotes_that_enclose(name, text, titles):
    table = read(name, text)
    assert (table.headers, list(table.columns[0])) == (["Title", "Year"], titles)


SWALLOWED = 'Title,Year\nYew,1989\n"Ash,1990\nElm,1991\nDisc 7",1992\n'


def test_two_stray_quotes_do_not_swallow_rows():
    table = read("t.csv", SWALLOWED)
    assert (table.columns[0], "line 3" in table.notes[0]) == (("Yew", '"Ash', "Elm", 'Disc 7"'), True)


def test_a_named_separator_means_standard_quotes():
    assert len(read("t.csv", SWALLOWED, separator=",").rows) == 2


@pytest.mark.parametrize("line", ["P2,Cole, Sons,Cork,Ireland", "P2,Hull,UK", "P2,Cole,12,Cork,"])
def test_a_source_leaves_out_a_shifted_row(line):
    table = read_source(PARTS.format(line))
    assert (list(table.columns[0]), table.notes[0][:27]) == (["P1", "P3", "P4"], "1 row was left out: line 3 ")


def test_the_users_own_shifted_row_stays_but_is_not_looked_up():
    table = read("t.csv", PARTS.format("P2,Cole, Sons,Cork,Ireland").replace("Avon", '"Avon\nWorks"'))
    assert (table.rows[1][-1], table.names_in(1)) == ("Ireland", ["Avon\nWorks", "", "Kent", "Lind"])
    assert table.notes[0].startswith("1 row was not looked up: line 4 has 5 cells for 4 columns")


def test_an_unquoted_thousands_comma_is_no_remark():
    assert read_source("Ship,Tons\nAda,1,200\nFram,402\nMaud,292\n").columns[0] == ("Fram", "Maud")


def test_no_row_is_trusted_under_a_header_that_names_too_few_columns():
    table = read_source("tons,port\nAda,1200,Cork\nFram,402,Oslo\n")
    assert (table.rows, "line 2 and all after it" in table.notes[0]) == ([], True)


def test_a_row_that_lacks_its_last_cell_is_kept_and_named():
    table = read("t.csv", PARTS.format("P2,Cole,Cork"))
    assert (table.rows[1], "line 3" in table.notes[0]) == (["P2", "Cole", "Cork", ""], True)


def test_indexing_names_the_row_on_every_run(embedded, tmp_path):
    (file := tmp_path / "parts.csv").write_text(PARTS.format("P2,Cole, Sons,Cork,Ireland"))
    for _ in range(3):
        assert "line 3" in embedded.index(file).notes[str(file)]
        file.touch()


@pytest.mark.parametrize(
    ("encoding", "cells"),
    [
        ("cp850", ["Périgueux", "Mâcon", "Alençon", "Orléans", "Sète"]),
        ("mac_roman", ["Göttingen", "Würzburg", "Gießen", "Mönchengladbach", "Fürth"]),
        ("cp1250", ["Łukasz Wałęsa"]),
        ("cp1251", ["Иван Петров"]),
        ("cp1252", ["Muñoz"]),
        ("cp1252", ["Tromsø", "Århus", "Bodø"]),
        ("cp1252", [f"£{amount}" for amount in range(100, 400)]),
    ],
)
def test_an_old_encoding_is_read_and_named(encoding, cells):
    table = read("t.csv", "".join(["Code,Entry\n", *(f"A{n},{c}\n" for n, c in enumerate(cells))]).encode(encoding))
    assert (list(table.columns[1]), table.notes[0].startswith("Its encoding was taken to be")) == (cells, True)


def test_utf_8_needs_no_note():
    assert read("t.csv", "Town,Land\nSète,France\n").notes == []


def test_a_stray_byte_in_utf_8_is_named_by_its_line():
    with pytest.raises(InputError, match="line 3 is not utf-8"):
        read("t.csv", "Town,Fare\nSète,4\n".encode() + b"Bath,\xa35\n")


def test_a_character_that_is_common_in_cells_is_no_separator():
    table = read("t.csv", "Ship,Port,Trend\nAda,Cork,&minus;4\nFram,&minus;2\nMaud,&minus;1\n")
    assert table.headers == ["Ship", "Port", "Trend"]
