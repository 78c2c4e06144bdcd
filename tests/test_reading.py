"""One table, saved in the ways that people save it."""

import bz2
import csv
import gzip
import io
import json
import lzma
import shutil
import zipfile

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es import InputError
from tablext_es.formats.reading import ReadOptions, read_tables, read_upload
from tests.support.files import cells, run, write
from tests.support.reading import read
from tests.support.web import serving_files

HEADERS = ["Country", "Code", "Dial", "Area"]
ROWS = [["Namibia", "NA", "00264", "825615"], ["Côte d'Ivoire", "CI", "00225", "322463"], ["Nan", "NN", "007", "12"]]
CLEAN = "".join(",".join(row) + "\n" for row in [HEADERS, *ROWS])
FRAME = pandas.DataFrame(ROWS, columns=HEADERS)


def workbook(**sheets):
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def zipped(name, data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, data)
    return packed.getvalue()


def open_document():
    def row(cells):
        texts = (
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>' for cell in cells
        )
        return f"<table:table-row>{''.join(texts)}</table:table-row>"

    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = f'<table:table table:name="One">{"".join(map(row, [HEADERS, *ROWS]))}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return packed.getvalue()


SAVED = {
    "semicolons.csv": CLEAN.replace(",", ";"),
    "pipes.txt": CLEAN.replace(",", "|"),
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "typed.csv": CLEAN.replace(",", ", "),
    "hint.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "wide.csv": CLEAN.encode("utf-16"),
    "titled.csv": f"Countries and their codes,,,\n,,,\n{CLEAN},,,\nSource: our own atlas,,,\n",
    "gaps.csv": "\n" + "".join(f",{line},\n\n" for line in CLEAN.splitlines()),
    "t.csv.gz": gzip.compress(CLEAN.encode()),
    "t.csv.bz2": bz2.compress(CLEAN.encode()),
    "t.csv.xz": lzma.compress(CLEAN.encode()),
    "t.zip": zipped("inner/t.csv", CLEAN),
    "t.xlsx": workbook(Cover=[["Exported on Monday"]], Data=[["Atlas"], [], HEADERS, *ROWS]),
    "t.ods": open_document(),
    "t.parquet": FRAME.to_parquet(),
    "t.json": FRAME.to_json(orient="records"),
    "columns.json": FRAME.to_json(),
    "doubled.csv": CLEAN.replace("\n", "\r\r\n"),
    "t.jsonl": FRAME.to_json(orient="records", lines=True),
    "array.jsonl": FRAME.to_json(orient="records"),
    "t.html": FRAME.to_html(index=False),
    "export.xls": FRAME.to_html(index=False),
    "web.json": json.dumps({"relation": list(zip(HEADERS, *ROWS, strict=True)), "hasHeader": True}),
    "vertical.json": json.dumps({"relation": [HEADERS, *ROWS], "hasHeader": True, "tableOrientation": "VERTICAL"}),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_same_table_however_it_was_saved(name):
    table = read(name, SAVED[name])
    assert (table.headers, table.rows, table.key) == (HEADERS, ROWS, 0)
    assert [profile.type for profile in table.profiles] == ["text", "text", "text", "number"]


def test_ragged_rows_and_odd_headers():
    table = read("t.csv", "Name,,Size,Size\nOak,x,1\nElm,y,2,3,extra\n")
    assert table.rows == [["Oak", "x", "1", "", ""], ["Elm", "y", "2", "3", "extra"]]
    with pytest.raises(InputError, match="Give its number: 3 or 4"):
        table.find_column("Size")


def test_a_row_of_units_belongs_to_the_header():
    assert read("t.csv", "Lake,Depth,Area\n,m,km²\nBaikal,1642,31722\nMalawi,706,29600\n").headers == [
        "Lake",
        "Depth m",
        "Area km²",
    ]


def test_a_page_has_spans_and_no_footnotes_or_layout():
    page = """<table role="presentation"><tr><td>Menu</td><td>Help</td></tr><tr><td>a</td><td>b</td></tr></table>
        <table><tr><th rowspan="2">Lake</th><th colspan="2">Depth</th></tr><tr><th>mean</th><th>most</th></tr>
        <tr><td>Baikal<sup class="reference">[1]</sup></td><td rowspan="2">744</td><td>1642</td></tr>
        <tr><td>Malawi</td><td>706</td></tr></table>"""
    table = read("t.html", page)
    assert (table.headers, table.rows) == (
        ["Lake", "Depth mean", "Depth most"],
        [["Baikal", "744", "1642"], ["Malawi", "744", "706"]],
    )


def test_every_sheet_is_a_table_and_one_can_be_chosen():
    data = workbook(Africa=[HEADERS, *ROWS], Other=[HEADERS, ROWS[2]])
    assert [table.id for table in read_upload("t.xlsx", data, ReadOptions())] == ["t.xlsx#Africa", "t.xlsx#Other"]
    assert read("t.xlsx", data, sheet="other").rows == [ROWS[2]]
    with pytest.raises(InputError, match="Choose from 'Africa', 'Other'"):
        read("t.xlsx", data, sheet="Asia")


@pytest.mark.parametrize(
    "text",
    [
        "Lake;Area (km²);Surveyed\nBaikal;31.722,5;14.03.1991\nMalawi;29.600,25;02.05.1987\n"
        "Балхаш;16.400;30.06.2001\nTotal;77.722,75;\n",
        "Lake,Area (km²),Surveyed\nBaikal\u00a0,31\u00a0722.5,3/14/1991\n<b>Malawi</b>,２９６００.２５,5/2/1987\n"
        "Балхаш,16400,6/30/2001\n",
    ],
)
def test_other_notations_give_the_same_values(embedded, tmp_path, text):
    embedded.index(write(tmp_path / "lakes.csv", text))
    extension = embedded.extend(["Baikal", "Malawi", "балхаш", "Total"])
    parsed = {
        column.name: [value.parsed for cell in column.cells for value in cell.values] for column in extension.columns
    }
    assert parsed == {"Area (km²)": [31722.5, 29600.25, 16400], "Surveyed": ["1991-03-14", "1987-05-02", "2001-06-30"]}


@given(
    st.lists(
        st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=2, max_size=2), max_size=5
    )
)
def test_any_cells_come_back_from_csv(pairs):
    rows, text = [["row", *pair] for pair in pairs] + [["last", "1", "2"]], io.StringIO()
    csv.writer(text).writerows([["a", "b", "c"], ["first", "1", "2"], *rows])
    assert read("t.csv", text.getvalue(), header=True, encoding="utf-8", separator=",").rows[1:] == rows


@given(st.sampled_from(sorted(SAVED)), st.integers(0, 400), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_clearly(name, position, noise):
    data = SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name]
    try:
        tables = read_upload(name, data[:position] + noise + data[position + 3 :], ReadOptions())
    except InputError as error:
        assert str(error).startswith(f"Cannot use {name}: ")
    else:
        assert all(len(row) == len(table.headers) for table in tables for row in table.rows)


def test_urls_and_standard_input_for_every_command(tmp_path):
    write(tmp_path / "site/atlas.html", SAVED["t.html"])
    options = ["--store", tmp_path / "store"]
    with serving_files(tmp_path / "site") as url:
        secret = url.replace("//", "//someone:hunter2@")
        assert run("index", f"{secret}/atlas.html", *options).returncode == 0
        assert run("kb", "load", "-", "--id", "Code", "--label", "Country", *options, stdin=CLEAN).returncode == 0
        linked = run("link", f"{secret}/atlas.html", "--format", "jsonl", *options)
        failed = run("extend", f"{secret}/none.csv", *options)
        with pytest.raises(InputError, match="404"):
            read_tables(f"{url}/none.csv", ReadOptions())
    extended = run("extend", "-", "--format", "jsonl", *options, stdin="Country\nNamibia\nNan\n")
    assert [row["entity"] for row in json.loads(linked.stdout)["rows"]] == ["NA", "CI", "NN"]
    assert f'"{url}/atlas.html#table 1"' in extended.stdout
    assert "hunter2" not in "".join(result.stdout + result.stderr for result in (linked, failed, extended))


def test_archive_members_never_reach_the_disk(embedded, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/t.zip").write_bytes(zipped("../escaped.csv", CLEAN))
    assert embedded.index(tmp_path / "in").added == 1
    assert not list(tmp_path.rglob("escaped.csv"))
    shutil.rmtree(tmp_path / "in")
    assert cells(embedded.extend(["Namibia", "Nan"]), "Code") == {"Namibia": "NA", "Nan": "NN"}


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("45<sup>1</sup>", "45¹"),
        ("<del>10</del><ins>12</ins>", "12"),
        ('<span hidden>0</span><span style="DISPLAY: NONE">0</span>7', "7"),
        ("5<div>6</div>", "5 6"),
    ],
)
def test_a_pages_cell_is_what_a_browser_shows(cell, shown):
    page = f"""<table><thead><th rowspan=2>Lake</th><th>Depth</th></thead>
        <form><tr><td>Tana</td><td>{cell}</td></tr></form></table>"""
    table = read("t.html", page)
    assert (table.headers, table.rows) == (["Lake", "Depth"], [["Tana", shown]])


def test_a_page_says_its_own_encoding():
    page = """<meta charset="iso-8859-15">
        <table><tr><th>Lake</th><th>Fare</th></tr><tr><td>Tana</td><td>5 €</td></tr></table>"""
    assert read("t.html", page.encode("iso-8859-15")).rows == [["Tana", "5 €"]]


@pytest.mark.parametrize("name", ["t.parquet", "t.json"])
def test_names_in_an_unnamed_index_are_kept(name):
    frame = FRAME.set_index("Country").rename_axis(None)
    table = read(name, frame.to_parquet() if name == "t.parquet" else frame.to_json(orient="split"))
    assert table.columns[table.headers.index("")] == tuple(row[0] for row in ROWS)


def test_a_null_among_records_is_a_blank_row():
    assert read("t.json", '[{"Lake": "Tana"}, null]').rows == [["Tana"], [""]]
