import csv
import datetime
import errno
import io
import os

import openpyxl
import pandas
import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es import InputError, TablextError
from tablext_es.formats.writing import as_text
from tests.support.files import assert_one_line, run, write, write_all

STATIONS = """
    Station,Low,Opened,Code,Motto,=Call
    Vostok,-89.2,16 December 1957,007,=1+1,@SUM(A1)
    Summit,-67.2,1 April 1989,012,+cmd|x,-2+3
    Concordia,-84.7,13 February 2005,130,<b>ice</b>,plain
"""
NAMES = ["Vostok", "Summit", "Concordia"]


@pytest.fixture
def tablext(embedded, tmp_path):
    embedded.index(write_all(tmp_path / "corpus", stations=STATIONS))
    return embedded


def test_formulas_stay_text_and_negative_numbers_stay_numbers(tablext):
    extension = tablext.extend({"Station": NAMES})
    rows = list(csv.DictReader(io.StringIO(extension.render("csv").decode())))
    assert [(row["Low"], row["Motto"], row["'=Call"]) for row in rows[:2]] == [
        ("-89.2", "'=1+1", "'@SUM(A1)"), ("-67.2", "'+cmd|x", "'-2+3"),
    ]  # fmt: skip
    workbook = openpyxl.load_workbook(io.BytesIO(extension.render("xlsx")))
    assert not any(cell.data_type == "f" for sheet in workbook for row in sheet.iter_rows() for cell in row)
    first = dict(zip(*list(workbook["Table"].values)[:2], strict=True))
    assert (first["Low"], first["Opened"], first["Code"], first["Motto"]) == (
        -89.2,
        datetime.datetime(1957, 12, 16),
        "007",
        "=1+1",
    )
    assert ("Vostok", "Low", "-89.2", "yes") in [row[1:5] for row in workbook["Sources"].values]


@given(st.sampled_from("=+-@"), st.text(min_size=1))
def test_nothing_that_could_be_a_formula_is_left_bare(start, rest):
    text = as_text(start + rest)
    assert text == f"'{start}{rest}" or (start in "+-" and not set(rest) & set("(|!=&"))


def test_a_doubtful_cell_is_marked_in_excel(tablext, tmp_path):
    sheet = openpyxl.load_workbook(io.BytesIO(tablext.extend([*NAMES[:2], "Concrodia"], add="Code").render("xlsx")))[
        "Table"
    ]
    assert [(cell.value, cell.fill.fill_type) for cell in sheet["B"][1:]] == [
        ("007", None),
        ("012", None),
        ("130", "solid"),
    ]


def test_an_excel_input_keeps_its_sheets_formulas_and_formats(tablext, tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Polar stations of note"], [], ["Station", "Crew", "Twice"], *([name, 13, "=B4*2"] for name in NAMES)):
        workbook.active.append(row)
    workbook.active["B4"].number_format = "0.00"
    workbook.create_sheet("Budget")["A1"] = "=SUM(Sheet!B4:B6)"
    workbook.save(tmp_path / "in.xlsx")
    tablext.extend(tmp_path / "in.xlsx", add="Low").write(tmp_path / "out.xlsx")
    saved = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert saved.sheetnames == ["Sheet", "Budget", "Sources"]
    assert list(saved["Sheet"].values)[2:4] == [("Station", "Crew", "Twice", "Low"), ("Vostok", 13, "=B4*2", -89.2)]
    assert (saved["Sheet"]["B4"].number_format, saved["Budget"]["A1"].value) == ("0.00", "=SUM(Sheet!B4:B6)")


def test_parquet_and_data_frames_are_typed(tablext):
    given = pandas.DataFrame({"Station": NAMES, "Crew": [13, 5, None]}, index=[7, 8, 9])
    extension = tablext.extend(given)
    frame = extension.to_pandas()
    pandas.testing.assert_frame_equal(frame[given.columns], given)
    assert frame.loc[7, ["Low", "Code"]].tolist() == [-89.2, "007"]
    for typed in (
        tablext.extend(polars.DataFrame({"Station": NAMES})).to_polars(),
        polars.read_parquet(extension.render("parquet")),
    ):
        assert typed.select("Low", "Opened", "Code").row(0) == (-89.2, datetime.date(1957, 12, 16), "007")


def test_a_notebook_shows_markup_as_text(tablext):
    assert "&lt;b&gt;ice&lt;/b&gt;" in tablext.extend(NAMES)._repr_html_()


def test_a_failed_write_leaves_the_older_file_whole(tablext, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    older, extension = write(tmp_path / "out/result.csv", "older"), tablext.extend(NAMES)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(TablextError, match="No space left"):
        extension.write(older, overwrite=True)
    assert (older.read_text(), os.listdir(older.parent)) == ("older", ["result.csv"])


def test_an_input_is_not_overwritten_by_accident(tablext, tmp_path):
    query, options = write(tmp_path / "q.csv", "Station\nVostok\nSummit\n"), ["--store", tmp_path / "store"]
    (tmp_path / "link.csv").symlink_to(query)
    assert_one_line(run("extend", query, "-o", tmp_path / "link.csv", *options), 2, "--overwrite")
    assert_one_line(run("extend", query, "-o", tmp_path, *options), 2, "--overwrite")
    with pytest.raises(InputError, match="is the input"):
        tablext.extend(query).write(query)
    assert query.read_text() == "Station\nVostok\nSummit\n"
    run("extend", query, "-o", query, "--overwrite", *options)
    assert "-89.2" in query.read_text()


def test_a_folder_of_results_keeps_names_and_spares_unreadable_inputs(tablext, tmp_path):
    folder, options = (
        write(tmp_path / "in/St. Louis v1.2.tsv", "Station\nVostok\nSummit\n").parent,
        ["--store", tmp_path / "store"],
    )
    run("extend", folder, "-o", f"{tmp_path}/out/", *options)
    assert os.listdir(tmp_path / "out") == ["St. Louis v1.2.csv"]
    broken = write(folder / "St. Louis v1.2.csv", 'a,"b\n')
    assert (run("extend", folder, "-o", folder, *options).returncode, broken.read_text()) == (2, 'a,"b\n')


def test_excel_gets_text_where_a_number_or_date_would_change(tablext, tmp_path):
    tablext.index(write(tmp_path / "old.csv", "Station,Sighted\nVostok,28 January 1820\nSummit,2 May 1912\n"))
    extension = tablext.extend(write(tmp_path / "q.csv", "Station;Crew\nVostok;1.234\nSummit;5\n"), add="Sighted")
    assert list(openpyxl.load_workbook(io.BytesIO(extension.render("xlsx")))["Table"].values)[1] == (
        "Vostok",
        "1.234",
        "28 January 1820",
    )
