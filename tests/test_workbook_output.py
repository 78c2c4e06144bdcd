"""A result changes its own sheet of the user's workbook, and nothing else."""

import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es.formats.xlsx.package import escaped, parse, unescaped
from tests.support.files import write, write_all
from tests.support.office import change_part, new_workbook, parts, write_rows

FERRIES = """
    Ferry,Port,Dial,Rebate,Launched
    Ada,Cork,+353,15%,2001-05-14
    Fram,Oslo,+47,7.5%,1998-11-30
    Maud,Kiel,+49,10%,2015-02-21
"""
OWN = [["Ferry", "Seats"], ["Ada", 120], ["Fram", 80], ["Maud", 95]]


@pytest.fixture
def extended(embedded, tmp_path):
    """Extends in.xlsx, and gives the result's path."""
    embedded.index(write_all(tmp_path / "drive", ferries=FERRIES))

    def extend(source="in.xlsx", target="out.xlsx", **arguments):
        embedded.extend(tmp_path / source, **(arguments or {"add": "Port"})).write(tmp_path / target)
        return tmp_path / target

    return extend


@pytest.fixture
def workbook(tmp_path):
    return lambda: new_workbook(tmp_path / "in.xlsx")


def sheet_of(path, **options):
    return openpyxl.load_workbook(path, **options).worksheets[0]


@pytest.fixture
def elaborate(workbook, tmp_path):
    with workbook() as (book, sheet):
        sheet.add_table("A1:C4", {"data": OWN[1:], "columns": [{"header": name} for name in (*OWN[0], "Twice")]})
        for row, (_, seats) in enumerate(OWN[1:], 2):
            sheet.write_formula(f"C{row}", f"=B{row}*2", None, 2 * seats)
        sheet.data_validation("B2:B4", {"validate": "integer", "criteria": ">", "value": 0})
        sheet.insert_textbox("H2", "Mind the tide")
        sheet.write_comment("A2", "Refitted")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$B$2:$B$4"})
        sheet.insert_chart("H12", chart)
        book.add_worksheet("Budget").write_formula("A1", "=SUM(Data!B2:B4)", None, 295)
    return tmp_path / "in.xlsx"


def test_charts_text_boxes_comments_and_other_sheets_are_copied_byte_for_byte(elaborate, extended):
    before, after = parts(elaborate), parts(extended())
    assert {name for name in before if before[name] != after[name]} == {
        "[Content_Types].xml",
        "_rels/.rels",
        "xl/_rels/workbook.xml.rels",
        "xl/styles.xml",
        "xl/tables/table1.xml",
        "xl/workbook.xml",
        "xl/worksheets/sheet1.xml",
    }


def test_formulas_keep_their_values_and_validations_stay(elaborate, extended):
    path = extended()
    assert (sheet_of(path)["C2"].value, sheet_of(path, data_only=True)["C2"].value) == ("=B2*2", 240)
    assert str(sheet_of(path).data_validations.dataValidation[0].sqref) == "B2:B4"


def test_libreoffice_shows_the_result(elaborate, extended, libreoffice):
    shown = libreoffice(extended(add=["Port", "Dial", "Launched"]), "csv").read_text().splitlines()
    assert shown[:2] == ["Ferry,Seats,Twice,Port,Dial,Launched", "Ada,120,240,Cork,+353,2001-05-14"]


def test_libreoffice_finds_the_chart_the_text_box_and_the_wider_table(elaborate, extended, libreoffice):
    content = parts(libreoffice(extended(), "ods"))["content.xml"].decode()
    assert [found in content for found in ("Mind the tide", "<draw:object", "Data.A1:Data.D4")] == [True] * 3


def test_libreoffice_shows_a_new_workbook(extended, libreoffice, tmp_path):
    write(tmp_path / "in.csv", 'Ferry,,Remark\nAda,,=1+1\n\nFram,,"<b> & ""x"""\n')
    assert libreoffice(extended("in.csv"), "csv").read_text().splitlines() == [
        "Ferry,,Remark,Port",
        "Ada,,=1+1,Cork",
        ",,,",
        'Fram,,"<b> & ""x""",Oslo',
    ]


def table_of(path):
    (table,) = sheet_of(path).tables.values()
    return table.ref, table.autoFilter.ref, [column.name for column in table.tableColumns]


def test_a_table_with_totals_widens_and_its_filter_too(workbook, extended):
    with workbook() as (_, sheet):
        columns = [{"header": "Ferry", "total_string": "Total"}, {"header": "Seats", "total_function": "sum"}]
        sheet.add_table("B3:C7", {"data": OWN[1:], "columns": columns, "total_row": True})
    assert table_of(extended()) == ("B3:D7", "B3:D6", ["Ferry", "Seats", "Port"])


def test_new_columns_go_between_a_table_and_a_note_beside_it(workbook, extended):
    with workbook() as (_, sheet):
        sheet.add_table("A1:B4", {"data": OWN[1:], "columns": [{"header": name} for name in OWN[0]]})
        sheet.write("F2", "ask the office")
    assert table_of(extended())[0] == "A1:C4"


def test_a_table_widens_over_a_column_typed_next_to_it(workbook, extended):
    with workbook() as (_, sheet):
        sheet.add_table("A1:B4", {"data": OWN[1:], "columns": [{"header": name} for name in OWN[0]]})
        sheet.write_column("C1", ["Crew", 9, 7, 8])
    assert table_of(extended()) == ("A1:D4", "A1:D4", ["Ferry", "Seats", "Crew", "Port"])


def test_a_table_never_takes_in_what_only_stands_beside_it(workbook, embedded, extended, tmp_path):
    with workbook() as (_, sheet):
        sheet.add_table("A1:B4", {"data": OWN[1:], "columns": [{"header": name} for name in OWN[0]]})
        sheet.write_column("D1", ["Rate", 1.2])
    extension = embedded.extend(tmp_path / "in.xlsx", add=["Port", "Dial"])
    extension.write(tmp_path / "out.xlsx")
    assert (table_of(tmp_path / "out.xlsx")[0], "could not be widened" in extension.notes[0]) == ("A1:B4", True)


def test_a_filter_widens_with_its_hidden_name(workbook, extended):
    with workbook() as (_, sheet):
        write_rows(sheet, OWN)
        sheet.autofilter("A1:B4")
    path = extended()
    assert (sheet_of(path).auto_filter.ref, b"Data!$A$1:$C$4" in parts(path)["xl/workbook.xml"]) == ("A1:C4", True)


def test_a_new_column_is_shown_where_the_rest_are_hidden(workbook, extended):
    with workbook() as (_, sheet):
        write_rows(sheet, OWN)
        sheet.set_column("C:XFD", None, None, {"hidden": True})
    columns = sheet_of(extended()).column_dimensions
    assert (columns["C"].hidden, columns["D"].hidden, columns["D"].max) == (False, True, 16_384)


def test_filled_cells_take_their_columns_format(workbook, extended):
    with workbook() as (book, sheet):
        write_rows(sheet, [["Ferry", "Rebate", "Launched"], ["Ada"], ["Fram"], ["Maud"]])
        for row, (rebate, day) in enumerate([(0.15, (2001, 5, 14)), (0.075, (1998, 11, 30))], 1):
            sheet.write(row, 1, rebate, book.add_format({"num_format": "0.0%"}))
            sheet.write(row, 2, datetime.date(*day), book.add_format({"num_format": "d mmm yy"}))
    filled = sheet_of(extended(fill=True))[4][1:]
    assert [(cell.value, cell.number_format) for cell in filled] == [
        (0.1, "0.0%"),
        (datetime.datetime(2015, 2, 21), "d mmm yy"),
    ]


def test_filled_cells_are_text_beside_cells_that_stay_text(extended, tmp_path):
    write(tmp_path / "in.csv", "Ferry,Rebate\nAda,15%\nFram,7.5%\nMaud,\n")
    assert [cell.value for cell in sheet_of(extended("in.csv", fill=True))["B"]] == ["Rebate", "15%", "7.5%", "10%"]


def test_a_cell_far_below_changes_nothing(workbook, extended):
    with workbook() as (book, sheet):
        write_rows(sheet, OWN)
        sheet.write_blank("XFD1048576", None, book.add_format({"bg_color": "red"}))
    assert next(sheet_of(extended(), read_only=True).iter_rows(max_col=3, values_only=True)) == (*OWN[0], "Port")


def test_a_strict_workbook_is_read_back(workbook, extended, embedded, tmp_path):
    with workbook() as (_, sheet):
        write_rows(sheet, OWN)
    for part in ("xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/sharedStrings.xml"):
        old, new = b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
        change_part(tmp_path / "in.xlsx", part, old, new)
    for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels", "_rels/.rels"):
        old, new = b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
        change_part(tmp_path / "in.xlsx", part, old, new)
    assert embedded.extend(extended()).table.rows[0] == ["Ada", "120", "Cork"]


def test_no_folder_of_this_machine_is_passed_on(workbook, extended, tmp_path):
    with workbook() as (_, sheet):
        write_rows(sheet, OWN)
    saved_in = (
        f'<m:AlternateContent xmlns:m="urn:m"><m:Choice><m:absPath url="{tmp_path}"/></m:Choice></m:AlternateContent>'
    )
    change_part(tmp_path / "in.xlsx", "xl/workbook.xml", b"<bookViews>", f"{saved_in}<bookViews>".encode())
    everything = b"".join(parts(extended()).values())
    assert (tmp_path.name.encode() in everything, b"ferries.csv" in everything) == (False, True)


@pytest.mark.parametrize(("target", "has_macros"), [("out.xlsm", True), ("out.xlsx", False)])
def test_macros_stay_only_in_a_file_that_may_hold_them(extended, tmp_path, target, has_macros):
    with new_workbook(tmp_path / "in.xlsm") as (book, sheet):
        write_rows(sheet, OWN)
        book.add_vba_project(str(write(tmp_path / "vbaProject.bin", "macros")))
    found = parts(extended("in.xlsm", target))
    assert ["xl/vbaProject.bin" in found, b"macroEnabled" in found["[Content_Types].xml"]] == [has_macros] * 2


def test_a_result_saved_by_another_program_is_still_no_evidence(workbook, extended, embedded, libreoffice):
    with workbook() as (_, sheet):
        write_rows(sheet, OWN)
    saved_again = libreoffice(extended(), "xlsx")
    assert list(embedded.index(saved_again).skipped) == [str(saved_again)]


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("_x0041\x00\r\uffff")))
def test_any_text_fits_into_a_sheet(text):
    element = parse(b"<t/>")
    element.text = escaped(text)
    assert unescaped(element.text) == text
