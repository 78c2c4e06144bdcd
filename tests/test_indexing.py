import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from tablext_es import InputError
from tests.support.files import cells, write, write_all

CAPITALS = "Country,Capital\nPeru,Lima\nKenya,Nairobi\nJapan,Tokyo\n"
MOONS = "Planet,Moon\nMars,Phobos\nNeptune,Triton\n"


def counts(report):
    return report.added, report.updated, report.unchanged, report.removed


def test_running_again_skips_replaces_and_drops(tablext, tmp_path):
    write_all(tmp_path, capitals=CAPITALS, moons=MOONS, touched="Metal,Symbol\nIron,Fe\n")
    assert counts(tablext.index(tmp_path)) == (3, 0, 0, 0)
    assert counts(tablext.index(tmp_path)) == (0, 0, 3, 0)
    before = (tmp_path / "capitals.csv").stat()
    write(tmp_path / "capitals.csv", CAPITALS.replace("Tokyo", "Kyoto"))
    os.utime(tmp_path / "capitals.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    (tmp_path / "moons.csv").unlink()
    (tmp_path / "touched.csv").touch()
    assert counts(tablext.index(tmp_path)) == (0, 1, 1, 1)
    status = tablext.status()
    assert (status.tables, status.columns, status.rows) == (2, 4, 4)
    assert cells(tablext.extend(["Japan", "Peru"]), "Capital")["Japan"] == "Kyoto"


def test_one_name_in_two_folders_is_two_tables_and_one_file_twice_is_one(tablext, tmp_path):
    write(tmp_path / "a/data.csv", CAPITALS)
    write(tmp_path / "ab/data.csv", MOONS)
    assert tablext.index(tmp_path, tmp_path / "a", tmp_path / "a/data.csv").added == 2
    assert counts(tablext.index(tmp_path / "a")) == (0, 0, 1, 0)
    assert tablext.status().tables == 2


def test_an_unreadable_file_is_named_and_stops_nothing(tablext, tmp_path):
    write_all(tmp_path, good=CAPITALS, empty="", quote='a,b\n"1,2\n3,4\n')
    (tmp_path / "cut.csv.gz").write_bytes(b"\x1f\x8b\x08\x00")
    for _ in range(2):
        report = tablext.index(tmp_path)
        assert report.tables == 1
        assert sorted(map(os.path.basename, report.failed)) == ["cut.csv.gz", "empty.csv", "quote.csv"]
        assert "line 2 opens a quote" in report.failed[str(tmp_path / "quote.csv")]


def test_a_file_that_becomes_unreadable_keeps_its_table(tablext, tmp_path):
    tablext.index(write(tmp_path / "capitals.csv", CAPITALS))
    assert tablext.index(write(tmp_path / "capitals.csv", 'a,"b\n')).failed
    assert tablext.status().rows == 3


def test_archive_members_are_tracked_one_by_one(tablext, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("x/capitals.csv", CAPITALS)
        archive.writestr("moons.csv", MOONS)
        archive.writestr("readme.md", "No table.")
    assert tablext.index(tmp_path).added == 2
    assert tablext.search(text="lima")[0].table == f"{tmp_path}/all.zip!x/capitals.csv"
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("x/capitals.csv", CAPITALS)
    assert counts(tablext.index(tmp_path)) == (0, 0, 1, 1)


def test_remove_takes_ids_files_and_folders_and_index_brings_them_back(tablext, tmp_path):
    write_all(tmp_path / "tables", capitals=CAPITALS, moons=MOONS)
    with tarfile.open(tmp_path / "copy.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "tables", "inner")
    tablext.index(tmp_path)
    with pytest.raises(InputError, match="no table"):
        tablext.remove(tmp_path / "tables", tmp_path / "other.csv")
    assert tablext.remove(f"{tmp_path}/copy.tar.xz!inner/moons.csv") == 1
    assert tablext.remove(tmp_path / "tables") == 2
    assert tablext.status().tables == 1
    assert counts(tablext.index(tmp_path)) == (3, 0, 1, 0)


def test_a_missing_folder_drops_nothing(tablext, tmp_path):
    tablext.index(write_all(tmp_path / "drive", capitals=CAPITALS))
    shutil.rmtree(tmp_path / "drive")
    with pytest.raises(InputError, match="does not exist"):
        tablext.index(tmp_path / "drive")
    assert tablext.status().tables == 1


def test_long_cells_and_paths_are_indexed(tablext, tmp_path):
    long = "word " * 20_000
    tablext.index(write(tmp_path.joinpath(*["d" * 200] * 4, "t.csv"), f"Name,Size\n{long},1\nshort,2\n"))
    assert tablext.search([long])[0].score == 1


def test_search_counts_overlap_for_queries_past_the_clause_limit(tablext, tmp_path):
    keys = [f"item {number}" for number in range(2500)]
    for name, held in {"most": keys[100:], "thin": keys[::2], "few": keys[:3]}.items():
        write(tmp_path / f"{name}.csv", "\n".join(["Item,Size", *(f"{key},1" for key in held)]))
    tablext.index(tmp_path)
    assert [(os.path.basename(hit.table), hit.score) for hit in tablext.search(keys)] == [
        ("most.csv", 2400), ("thin.csv", 1250), ("few.csv", 3),
    ]  # fmt: skip


def test_a_tie_at_the_cut_goes_to_the_smaller_column(tablext, tmp_path):
    for size in range(1, 60):
        write(tmp_path / f"{60 - size:02}.csv", "\n".join(["Name", "shared", *(f"other {n}" for n in range(size))]))
    tablext.index(tmp_path)
    assert [os.path.basename(hit.table) for hit in tablext.search(["shared"], top=2)] == ["59.csv", "58.csv"]


def test_keyword_search_puts_headers_before_cells(example):
    found = [os.path.basename(hit.table) for hit in example.search(text="Currency of Kenya")]
    assert found[0] == "capitals.csv"
    assert "sizes.csv" in found
    assert example.search(text='zebra AND "*"') == []


def test_workers_start_from_a_script_without_a_main_guard(tmp_path):
    write_all(tmp_path / "in", **{f"t{number}": CAPITALS for number in range(1100)})
    script = """
        import multiprocessing
        from tablext_es import Tablext
        print(Tablext("store").index("in").added, len(multiprocessing.active_children()))
    """
    command, environment = (
        [sys.executable, write(tmp_path / "script.py", script)],
        {**os.environ, "TABLEXT_WORKERS": "2"},
    )
    assert subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout == "1100 2\n"
