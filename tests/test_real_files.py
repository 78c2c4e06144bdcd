"""The benchmark folder's files, as their makers saved them."""

import csv
import json
import tarfile

import pytest

from tablext_es.formats.reading import ReadOptions, read_tables, read_upload

# For each table of a file: a header and its place from 1, and the number of data rows.
EXPECTED = {
    "csvkit/Datagov_FY10_EDU_recp_by_State.csv": [("State Name", 1, 53)],
    "csvkit/FY09_EDU_Recipients_by_State.csv": [("Code", 3, 52)],
    "csvkit/acs2012_5yr_population.csv": [("name", 2, 93)],
    "csvkit/ks_1033_data.csv": [("county", 2, 1575)],
    "csvkit/mac_newlines.csv": [("c", 3, 2)],
    "csvkit/ne_1033_data.xlsx": [("county", 2, 1036)],
    "csvkit/sheets.xlsx": [("date", 2, 5), ("a", 1, 1)],
    "csvkit/test_latin1.csv": [("a", 1, 2)],
    "csvkit/test_skip_lines.xlsx": [("text", 1, 5)],
    "csvkit/test_utf16_big.csv": [("a", 1, 2)],
    "csvkit/test_utf16_little.csv": [("a", 1, 2)],
    "csvkit/test_utf8_bom.csv": [("foo", 1, 2)],
    "pydata_book/fdic_failed_bank_list.html": [("Bank Name", 1, 547)],
    "readxl/datasets.xlsx": [("mpg", 1, 32), ("feed", 2, 71), ("lat", 1, 1000)],
    "readxl/deaths.xlsx": [("Name", 1, 10)] * 2,
    "readxl/geometry.xlsx": [("B3", 1, 3)],
    "readxl/type-me.xlsx": [("description", 2, 10), ("explanation", 2, 7), ("explanation", 2, 7), ("text", 1, 6)],
    "vega/airports.csv": [("iata", 1, 3376)],
    "vega/disasters.csv": [("Entity", 1, 803)],
    "vega/gapminder-health-income.csv": [("country", 1, 187)],
    "vega/movies.json": [("Title", 1, 3201)],
    "vega/population_engineers_hurricanes.csv": [("state", 1, 52)],
    "vega/unemployment.tsv": [("rate", 2, 3218)],
    "vega/us-state-capitals.json": [("state", 3, 50)],
    "w3c_csvw/2010_Occupations.csv": [("O*NET-SOC 2010 Title", 2, 1110)],
    "w3c_csvw/EG.csv": [("المحافظة", 1, 29)],
    "w3c_csvw/ESCC-payment-data-Q2281011.csv": [("Amount", 3, 5767)],
    "w3c_csvw/HXL_3W_samples_draft_Multilingual.csv": [("Fuente", 2, 34)],
    "w3c_csvw/mth-10-january-2014.csv": [("Entity", 2, 89)],
    "w3c_csvw/ni.2449-S3.csv": [("RPKM Cont", 3, 492)],
    "w3c_csvw/ni.2449-S3.xls": [("RPKM Cont", 3, 492)],
    "w3c_csvw/soc_structure_2010.csv": [("Major Group", 1, 1421)],
    "wikipedia_html/200-page_26.html": [("ICAO", 2, 562)],
    "wikipedia_html/203-page_307.html": [("", 1, 3), ("League Pos.", 2, 31)],
    "wikipedia_html/203-page_560.html": [("Name", 1, 237)],
    "wikipedia_html/203-page_768.html": [
        ("Season", 1, 3),
        *(("Episode Title", 3, n) for n in (13, 26, 26)),
        ("Title", 2, 1),  # the synopsis that spans the row under the film is a note
    ],
    "wikipedia_html/203-page_83.html": [("Column", 1, 11), ("Company", 2, 66)],
}


@pytest.mark.parametrize("name", EXPECTED)
def test_header_and_row_count(benchmark_folder, name):
    tables = read_tables(str(benchmark_folder / "data/user-files" / name), ReadOptions())
    found = [
        (table.headers[place - 1], place, len(table.rows))
        for table, (_, place, _) in zip(tables, EXPECTED[name], strict=True)
    ]
    assert found == EXPECTED[name]


def test_csv_spectrum(benchmark_folder):
    folder = benchmark_folder / "data/user-files/csv_spectrum"
    files = list(folder.glob("csvs/*.csv"))
    assert len(files) == 12
    for file in files:
        data = file.read_bytes()
        if file.stem.endswith("crlf") and b"\r" not in data:  # a copy whose line ends were converted on its way here
            data = data.replace(b"\n", b"\r\n")
        (table,) = read_upload(file.name, data, ReadOptions())
        expected = json.loads((folder / f"json/{file.stem}.json").read_bytes())
        if isinstance(expected, dict):  # this one pair of files disagrees about a phone number
            expected = [expected | {table.headers[0]: list(csv.reader(file.read_text().splitlines()))[1][0]}]
        assert [dict(zip(table.headers, row, strict=True)) for row in table.rows] == expected, file.name


def test_web_data_commons_tables(benchmark_folder):
    path = benchmark_folder / "data/t2dv2-json.tar.xz"
    tables = {table.id.partition("!")[2]: table for table in read_tables(str(path), ReadOptions())}
    with tarfile.open(path) as archive:
        stated = {
            m.name.removeprefix("./"): json.loads(archive.extractfile(m).read().decode("latin-1"), strict=False)
            for m in archive
            if m.isfile()
        }
    assert len(stated) == 779
    for name, document in stated.items():
        lines = document["relation"]
        rows = lines if document["tableOrientation"] == "VERTICAL" else list(zip(*lines, strict=True))
        has_header = document["headerRowIndex"] == 0
        assert len(tables[name].rows) == len(rows) - has_header, name
        for header, own in zip(tables[name].headers, rows[0], strict=True):
            assert header == (own if has_header else "") or not own.isascii(), name
