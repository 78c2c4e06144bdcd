"""Typed files are read as a person sees them."""

import datetime
import io

import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es.formats.frames import table_from_memory
from tablext_es.formats.sheets.number_formats import formatter
from tablext_es.values.numbers import parse_quantity
from tests.support.office import change_part, new_workbook, write_rows
from tests.support.reading import read


@pytest.mark.parametrize(
    ("code", "number", "text"),
    [
        ("General", 0.1 + 0.2, "0.3"),
        ("#,##0.00", 1234.5, "1234.5"),
        ("00000", 501, "00501"),
        ("00000\\-0000", 21341234, "02134-1234"),
        ('"INV-"0000', 42, "INV-0042"),
        ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 5550100002, "(555) 010-0002"),
        ("\\+0", 49, "+49"),
        ("0%", 0.07, "7%"),
        ("0%", 0.075, "7.5%"),
        ("0.00%", -0.5, "-50.00%"),
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', -1200.5, "-$1,200.50"),
        ("#,##0.00\\ [$€-407]", 9.9, "9.90 €"),
        ("[$CHF]\\ #,##0", 1250, "CHF 1,250"),
        ('0.0 "kg"', 12.5, "12.5 kg"),
        ('#,##0,"k"', 12500, "12500"),
        ("0.00E+00", 12500, "12500"),
        ('0.0 "Cr";0.0 "Dr"', -5, "5.0 Dr"),
        ('"Yes";;"No"', 0, "No"),
        ("#\\ ###\\ ##0", 234, "234"),
        ("[Red]0;[Blue]0", -4, "-4"),
        ("[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", 45352, "2024-03-01"),
        ("d/m/yy h:mm", 45352.75, "2024-03-01 18:00:00"),
        ("mmm-yy", 45352, "March 2024"),
        ("h:mm AM/PM", 0.354166667, "08:30:00"),
        ("[h]:mm", 1.5625, "37:30:00"),
        ("yyyy-mm-dd", 1e9, "1000000000"),
    ],
)
def test_what_a_number_format_says(code, number, text):
    assert formatter(code)(float(number)) == text


@given(st.integers(-(10**9), 10**9), st.sampled_from(['"$"#,##0', "0.0\\ [$€-1]", "#,##0;(#,##0)", '0 "km"']))
def test_a_format_never_changes_an_amount(thousandths, code):
    assert parse_quantity(formatter(code)(thousandths / 1000)).number == thousandths / 1000


@pytest.fixture
def depots(tmp_path):
    with new_workbook(tmp_path / "depots.xlsx") as (book, sheet):
        formats = [book.add_format({"num_format": code}) for code in ("00000", "0%", '"£"#,##0', "dd/mm/yy")]
        sheet.merge_range("A1:F1", "Depots and their terms")
        sheet.write_row("A2", ["Region", "Depot", "Zip", "Rebate", "Rent", "Opened"])
        sheet.merge_range("A3:A4", "Coast")
        for row, (depot, *values) in enumerate(
            [
                ("Quay", 2134, 0.15, 900, datetime.date(2020, 3, 1)),
                ("Pier", 501, 0.075, 750, datetime.date(2021, 4, 2)),
                ("Moor", 10001, 1, -40, datetime.date(2022, 5, 3)),
            ],
            2,
        ):
            sheet.write(row, 1, depot)
            for column, value in enumerate(values):
                sheet.write(row, column + 2, value, formats[column])
        hidden = book.add_worksheet("Old")
        write_rows(hidden, [["Depot", "Rent"], ["Quay", 1]])
        hidden.hide()
    return tmp_path / "depots.xlsx"


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_formats_and_merged_cells_in_each_kind_of_workbook(depots, libreoffice, kind):
    table = read(f"t.{kind}", libreoffice(depots, kind).read_bytes())
    assert table.rows == [
        ["Coast", "Quay", "02134", "15%", "£900", "2020-03-01"],
        ["Coast", "Pier", "00501", "7.5%", "£750", "2021-04-02"],
        ["", "Moor", "10001", "100%", "-£40", "2022-05-03"],
    ]


def test_a_workbook_that_counts_days_from_1904(tmp_path):
    with new_workbook(path := tmp_path / "t.xlsx", date_1904=True, default_date_format="d mmm yy") as (_, sheet):
        write_rows(sheet, [["Depot", "Opened"], ["Quay", datetime.date(2020, 3, 1)]])
    assert read("t.xlsx", path.read_bytes()).rows == [["Quay", "2020-03-01"]]


def test_rich_text_and_escapes_are_plain_text(tmp_path):
    with new_workbook(path := tmp_path / "t.xlsx") as (book, sheet):
        write_rows(sheet, [["Depot", "Remark"], ["", "a\x07b _x0041_"]])
        sheet.write_rich_string("A2", "Old ", book.add_format({"bold": True}), "Quay")
    assert read("t.xlsx", path.read_bytes()).rows == [["Old Quay", "a\x07b _x0041_"]]


def test_formulas_without_a_saved_value_are_pointed_out(tmp_path):
    with new_workbook(path := tmp_path / "t.xlsx") as (_, sheet):
        write_rows(sheet, [["Depot", "Rent"], ["Quay", "=2*3"]])
    change_part(path, "xl/worksheets/sheet1.xml", b"<v>0</v>", b"")
    assert "no saved value" in read("t.xlsx", path.read_bytes()).notes[0]


def parquet(*columns):
    data = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(list(columns), names=["Value"] * len(columns)), data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (4.35, pyarrow.float32(), "4.35"),
        (b"Quay", pyarrow.binary(), "Quay"),
        (1_700_000_000_000_000_001, pyarrow.timestamp("ns"), "2023-11-14 22:13:20.000000001"),
        (86_400, pyarrow.timestamp("s"), "1970-01-02"),
        (3_000_000, pyarrow.date32(), "10183-09-21"),
    ],
)
def test_parquet_types_also_under_one_name(value, kind, text):
    column = pyarrow.array([value, None], kind)
    assert read("t.parquet", parquet(column, column)).rows == [[text, text], ["", ""]]


def test_short_floats_in_data_frames():
    frames = [
        pandas.DataFrame({"Fee": [4.35, None]}, dtype="float32"),
        polars.DataFrame({"Fee": [4.35, None]}, {"Fee": polars.Float32}),
    ]
    assert [table_from_memory(frame).rows for frame in frames] == [[["4.35"], [""]]] * 2


def test_half_an_emoji_in_json_costs_only_itself():
    table = read("t.json", r'[{"a": "cut \ud83d", "b": "\ud83d\ude00 \\ud83d"}]')
    assert table.rows == [["cut \N{REPLACEMENT CHARACTER}", "😀 \\ud83d"]]


def test_a_list_of_placeholders_is_an_empty_cell(embedded):
    ships = b'[{"Ship": "Ada", "Ports": ["Cork", "Hull"]}, {"Ship": "Fram", "Ports": ["tba", "unknown"]}]'
    embedded.index_bytes({"ships.json": ships})
    assert embedded.extend({"Ship": ["Ada", "Fram"]})["Ports"].values == [["Cork", "Hull"], []]
