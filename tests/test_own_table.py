"""The user's table comes back as theirs, and -o replaces nothing that cannot be made again."""

import codecs
import datetime
import json
import os
import signal
import stat
import subprocess
import sys
import zipfile

import pyarrow
import pyarrow.parquet
import pytest

from tablext_es import InputError
from tablext_es.formats.replacing import replacing
from tablext_es.formats.writing import as_text
from tests.support.files import assert_one_line, run, write, write_all
from tests.support.office import new_workbook, write_rows

FERRIES = 'Ferry,Port,Fare\nAda,Cork,"1,234.5"\nFram,Tromsø,12.75\nMaud,Kiel,980\n'
QUERY = "Ferry\nAda\nFram\n"


@pytest.fixture
def tablext(embedded, tmp_path):
    embedded.index(write_all(tmp_path / "drive", ferries=FERRIES))
    return embedded


@pytest.fixture
def comes_back(tablext, tmp_path):
    def extend(text, add="Port", overwrite=False, name="q.csv"):
        (tmp_path / name).write_text(text)
        tablext.extend(tmp_path / name, add=add).write(tmp_path / "out.csv", overwrite=overwrite)
        return (tmp_path / "out.csv").read_text("utf-8-sig")

    return extend


def test_blank_rows_and_columns_keep_their_places(comes_back):
    assert (
        comes_back(",Ferry,,Crew\n,Ada,,9\n,,,\n,Maud,,\n") == ",Ferry,,Crew,Port\n,Ada,,9,Cork\n,,,,\n,Maud,,,Kiel\n"
    )


def test_a_spacer_column_is_in_a_data_frame_too(tablext, tmp_path):
    extension = tablext.extend(write(tmp_path / "q.csv", "Ferry,,Crew\nAda,,9\nMaud,,7\n"), add="Port")
    assert list(extension.to_pandas()) == ["Ferry", "column 2", "Crew", "Port"]


TITLED = "sep=;\nFerries of the north\n\nFerry;Crew\nAda;9\nMaud;7\n\nSource: the harbour office\n"


def test_overwrite_keeps_titles_and_notes(comes_back):
    assert comes_back(TITLED, overwrite=True) == (
        "sep=;\nFerries of the north\n\nFerry;Crew;Port\nAda;9;Cork\nMaud;7;Kiel\n\nSource: the harbour office\n"
    )


def test_otherwise_the_header_is_the_first_line(comes_back):
    assert comes_back(TITLED) == "Ferry;Crew;Port\nAda;9;Cork\nMaud;7;Kiel\n"


def test_header_tiers_are_read_the_same_after_overwrite(comes_back, tablext, tmp_path):
    comes_back(",2021,,2022,\nFerry,Trips,Cost,Trips,Cost\nAda,410,75,520,81\nMaud,930,64,880,66\n", overwrite=True)
    assert tablext.extend(tmp_path / "out.csv").table.headers[-2:] == ["2022 Cost", "Port"]


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("Ferry;Speed\nAda;12,5\nFram;9,25\n", "Ada;12,5;1.234,5"),
        ("Ferry;Speed\nAda;12.5\nFram;9.25\n", "Ada;12.5;1,234.5"),
        ("Ferry;Load\nAda;12 500,5\nFram;9 000\n", "Ada;12 500,5;1 234,5"),
        ("Ferry|Speed\nAda|12\nFram|9\n", "Ada|12|1,234.5"),
        ("Ferry\tSpeed\nAda\t12,5\nFram\t9,25\n", "Ada\t12,5\t1.234,5"),
    ],
)
def test_added_numbers_follow_the_files_separator_and_notation(comes_back, text, first_row):
    assert comes_back(text, add="Fare").splitlines()[1] == first_row


@pytest.mark.parametrize(
    ("text", "has_mark"),
    [("Ferry\nAda\nMaud\n", False), ("Ferry\nAda\nFram\n", True), ("\ufeffFerry\nAda\nMaud\n", True)],
)
def test_a_file_tells_excel_that_it_is_utf_8_where_that_matters(comes_back, tmp_path, text, has_mark):
    comes_back(text)
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8) == has_mark


def test_a_pipe_gets_no_byte_order_mark(tablext, tmp_path):
    result = run("extend", "-", "--add", "Port", "--store", tmp_path / "store", stdin=QUERY)
    assert result.stdout == "Ferry,Port\nAda,Cork\nFram,Tromsø\n"


@pytest.mark.parametrize(
    ("text", "is_guarded"),
    [
        ("+353 (21) 427-3251", False),
        ("+47 22 00 11 22", False),
        ("+49-431-9010", True),
        ("+4 - 3", True),
        ("+(1)", True),
    ],
)
def test_only_what_a_spreadsheet_would_work_out_gets_an_apostrophe(text, is_guarded):
    assert as_text(text) == "'" * is_guarded + text


def test_a_parquet_file_keeps_its_types(tablext, tmp_path):
    own = pyarrow.table({"Ferry": ["Ada", "Maud"], "Fare": [1234.5, None], "Due": [datetime.date(2024, 3, 1)] * 2})
    pyarrow.parquet.write_table(own, tmp_path / "q.parquet")
    tablext.extend(tmp_path / "q.parquet", fill=True, add="Port").write(tmp_path / "out.parquet")
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()[1] == {
        "Ferry": "Maud",
        "Fare": 980.0,
        "Due": datetime.date(2024, 3, 1),
        "Port": "Kiel",
    }


def test_a_recipe_names_no_folder(tablext):
    assert json.loads(tablext.extend(["Ada", "Maud"]).choose("Port").recipe().to_json())["columns"][0]["sources"] == [
        ["ferries.csv", "Port"]
    ]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.xlsx", "out.parquet", "out/"])
def test_an_untouched_result_is_replaced(tablext, tmp_path, name):
    command = ["extend", write(tmp_path / "q.csv", QUERY), "-o", f"{tmp_path}/{name}", "--store", tmp_path / "store"]
    assert [run(*command, "--add", column).returncode for column in ("Port", "Fare")] == [0, 0]


def test_an_edited_result_stays_under_any_name(tablext, tmp_path):
    query = write(tmp_path / "q.csv", QUERY)
    tablext.extend(query).write(tmp_path / "out.csv")
    edited = write(tmp_path / "checked.csv", (tmp_path / "out.csv").read_text().replace("Cork", "Cobh"))
    assert_one_line(run("extend", query, "-o", edited, "--store", tmp_path / "store"), 2, "--overwrite")
    assert "Cobh" in edited.read_text()


def test_a_source_stays_although_tablext_wrote_it(tablext, tmp_path):
    extension = tablext.extend(["Ada", "Maud"])
    extension.write(tmp_path / "drive/answer.csv")
    tablext.index(tmp_path / "drive", include_outputs=True)
    with pytest.raises(InputError, match="indexed sources"):
        extension.write(tmp_path / "drive/answer.csv")


def test_an_export_with_a_results_layout_is_a_source(tablext, tmp_path):
    tablext.extend({"Ferry": ["Ada", "Maud"]}, add="Port").write(tmp_path / "drive/answer.csv")
    write(tmp_path / "drive/june.csv", "Ferry,Port\nAda,Cobh\nMaud,Kiel\n")
    report = tablext.index(tmp_path / "drive")
    assert (report.added, list(report.skipped)) == (1, [str(tmp_path / "drive/answer.csv")])


@pytest.fixture(params=["csv", "xlsx"])
def in_place(tablext, tmp_path, request):
    if (path := tmp_path / f"drive/crews.{request.param}").suffix == ".csv":
        write(path, "Ferry,Crew\nAda,9\nMaud,7\n")
    else:
        with new_workbook(path) as (_, sheet):
            write_rows(sheet, [["Ferry", "Crew"], ["Ada", 9], ["Maud", 7]])
    tablext.extend(path, add="Port").write(path, overwrite=True)
    return path


def test_a_table_that_got_columns_in_place_is_a_source_without_them(tablext, in_place):
    assert tablext.index(in_place).added == 1
    assert tablext.search(text="crew")[0].headers == ["Ferry", "Crew"]


def test_it_is_not_replaced_as_a_result_would_be(tablext, in_place):
    with pytest.raises(InputError, match="a table of yours"):
        tablext.extend(["Ada", "Maud"]).write(in_place)


def test_a_result_in_an_archive_is_no_evidence(tablext, tmp_path):
    tablext.extend(["Ada", "Maud"]).write(tmp_path / "out.csv")
    with zipfile.ZipFile(tmp_path / "sent.zip", "w") as archive:
        archive.write(tmp_path / "out.csv", "out.csv")
    assert tablext.index(tmp_path / "sent.zip").tables == 0


@pytest.mark.parametrize(
    "header", ["Ferry,Speed,Load\n,km/h,kg\n", ",2021,,2022,\nFerry,Trips,Cost,Trips,Cost\n"], ids=["units", "years"]
)
def test_links_under_several_header_rows_can_be_read_again(tablext, tmp_path, header):
    figures = ",41" * header.splitlines()[0].count(",")
    path = write(tmp_path / "q.csv", f"{header}Ada{figures}\nFram{figures}\nMaud{figures}\n")
    tablext.load_kb(tmp_path / "drive/ferries.csv", label="Ferry")
    tablext.link(path).write(path, overwrite=True)
    first = path.read_text()
    tablext.link(path).write(path, overwrite=True)
    assert path.read_text() == first


def test_a_killed_runs_part_file_is_cleared(tmp_path):
    script = """
import os, signal, sys
from tablext_es.formats.replacing import replacing
with replacing(sys.argv[1]):
    os.kill(os.getpid(), signal.SIGKILL)
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "a.csv"]).returncode == -signal.SIGKILL
    assert len(os.listdir(tmp_path)) == 1
    with replacing(tmp_path / "b.csv"):
        pass
    assert os.listdir(tmp_path) == ["b.csv"]


def test_a_running_writers_part_file_is_left_alone(tmp_path):
    with replacing(tmp_path / "a.csv"), replacing(tmp_path / "b.csv"):
        pass
    assert sorted(os.listdir(tmp_path)) == ["a.csv", "b.csv"]


def test_an_export_is_private(tablext, tmp_path):
    tablext.export(path := tmp_path / "all.zip")
    path.chmod(0o644)
    tablext.export(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
