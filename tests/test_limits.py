"""Past a limit, a file is refused under a cap on memory and processor time."""

import gzip
import io
import resource
import zipfile

import openpyxl
import pytest

from tablext_es.formats import limits
from tests.support.files import run


def nested_archives():
    name, data = "t.csv", b"a,b\n1,2\n"
    for _ in range(limits.NESTED_ARCHIVES + 1):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(name, data)
        name, data = "inner.zip", packed.getvalue()
    return data


def far_corner():
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["Station", "Crew"], ["Vostok", 13], ["Summit", 5]):
        workbook.active.append(row)
    workbook.active["XFD1048576"] = "stray"
    workbook.save(data)
    return data.getvalue()


PAST = {
    "cell.csv": (lambda: b"a,b\n1," + b"x" * (limits.CELL_CHARACTERS + 1), "characters in a cell"),
    "columns.csv": (lambda: b"a," * limits.COLUMNS + b"a\n1\n", "columns"),
    "rows.csv": (lambda: b"a\n" * (limits.ROWS + 1), "rows"),
    "deep.json": (lambda: b"[" * 100_000, "levels of nesting"),
    "nested.zip": (nested_archives, "archives inside each other"),
    "large.csv.gz": (lambda: gzip.compress(b"a" * (1 << 24)) * 200, "bytes in one file"),
    "row.csv": (lambda: b"a,b\n" + b",".join([b"x" * limits.CELL_CHARACTERS] * 11), "characters in a row"),
    "spans.html": (
        lambda: b"<table><tr>" + b'<th colspan="1000">x</th>' * 10_000 + b"</tr><tr></tr></table>",
        "columns",
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit(tmp_path, name):
    make, what = PAST[name]
    (tmp_path / name).write_bytes(make())
    result = run("index", tmp_path / name, "--store", tmp_path / "store", preexec_fn=cap)
    assert (result.returncode, "past the limit" in result.stderr, what in result.stderr) == (2, True, True), (
        result.stderr
    )


def test_a_far_cell_costs_no_more_than_a_near_one(tmp_path):
    (tmp_path / "corner.xlsx").write_bytes(far_corner())
    store = ["--store", tmp_path / "store"]
    assert run("index", tmp_path / "corner.xlsx", *store, preexec_fn=cap).returncode == 0
    assert '"rows":3' in run("status", *store).stdout


def test_a_cut_among_tables_is_said(example):
    assert any("--max-tables" in note for note in example.extend(["Canada", "Brazil", "Kenya"], max_tables=1).notes)
