"""What `index` remembers about files, and when it lets go of them."""

import os
import shutil
import socket

import pytest

from tablext_es.corpus import indexing, preparing
from tests.support.files import cells, run, write, write_all
from tests.support.office import new_workbook, write_rows

PORTS = "Ferry,Port\nAda,Cork\nFram,Oslo\nMaud,Kiel\n"
CREWS = "Ferry,Crew\nAda,9\nFram,12\nMaud,7\n"
LOADS = "Ferry,Load\nAda,1.250\nFram,3.125\nMaud,2.375\n"
NAMES = {"Ferry": ["Ada", "Fram"]}


@pytest.fixture
def drive(tablext, tmp_path):
    tablext.index(folder := write_all(tmp_path / "mount/drive", ports=PORTS, crews=CREWS))
    return folder


def unmount(folder):
    folder.rename(folder.parent.parent / "elsewhere")
    folder.mkdir()


@pytest.mark.parametrize("indexed", [".", ".."])
def test_an_empty_folder_removes_nothing(tablext, drive, indexed):
    unmount(drive)
    write(drive.parent / "other.csv", LOADS)
    report = tablext.index(drive / indexed)
    assert (report.removed, list(report.kept)) == (0, [str(drive)])


def test_prune_removes_an_empty_folders_tables(tablext, drive, place):
    unmount(drive)
    assert run("index", drive, "--prune", *place.options).returncode == 0
    assert tablext.status().tables == 0


def test_another_machine_removes_nothing(tablext, drive, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "another")
    (drive / "crews.csv").unlink()
    report = tablext.index(drive)
    assert (report.removed, "another machine" in report.kept[str(drive)]) == (0, True)


def test_another_machine_removes_a_file_that_it_has_seen(tablext, drive, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "another")
    tablext.index(drive)
    (drive / "crews.csv").unlink()
    assert tablext.index(drive).removed == 1


def test_a_renamed_folders_old_copies_go(tablext, drive):
    renamed = drive.rename(drive.with_name("shared"))
    write(renamed / "ports.csv", PORTS.replace("Cork", "Cobh"))
    (renamed / "crews.csv").unlink()
    assert tablext.index(renamed).removed == 2
    assert cells(tablext.extend(NAMES), "Port")["Ada"] == "Cobh"


def test_so_do_those_of_a_folder_moved_to_another_disk(tablext, drive, tmp_path):
    moved = write_all(tmp_path / "disk/tables", ports=PORTS.replace("Cork", "Cobh"), crews=CREWS.replace("9", "8"))
    shutil.rmtree(drive)
    assert tablext.index(moved).removed == 2


def test_files_of_the_same_names_and_layout_prove_no_renaming(tablext, drive, tmp_path):
    other = write_all(
        tmp_path / "team",
        ports="Ferry,Port\nAda,Hull\nFram,Bodø\nMaud,Kiel\n",
        crews="Ferry,Crew\nAda,4\nFram,5\nMaud,6\n",
    )
    shutil.rmtree(drive)
    assert tablext.index(other).removed == 0


def test_a_copy_takes_over_once_its_original_is_gone(tablext, drive, tmp_path):
    tablext.index(copy := shutil.copytree(drive, tmp_path / "copy"))
    shutil.rmtree(drive)
    assert tablext.index(copy).removed == 2


def test_a_new_folder_that_gets_an_old_ones_inode_is_not_that_folder(tablext, drive):
    (drive / "crews.csv").unlink()
    write(drive / "ports.csv", "Ferry,Port\nEndurance,Leith\nDiscovery,Dundee\n")
    assert tablext.index(drive.rename(drive.with_name("other"))).removed == 0


def test_a_drive_whose_mount_point_has_vanished_removes_nothing(tablext, tmp_path, monkeypatch):
    stick = write_all(tmp_path / "media/stick", ports=PORTS)
    monkeypatch.setattr(os.path, "ismount", lambda path: path == "/" or (path == str(stick) and stick.exists()))
    tablext.index(write_all(tmp_path / "media", crews=CREWS))
    shutil.rmtree(stick)
    assert "not mounted" in tablext.index(tmp_path / "media").kept[str(stick)]


def test_a_copy_leaves_its_original(tablext, drive, tmp_path):
    assert tablext.index(shutil.copytree(drive, tmp_path / "copy")).removed == 0


def first_load(tablext):
    return tablext.extend(NAMES, add="Load")["Load"].cells[0].values[0].parsed


@pytest.fixture
def loads(tablext, drive):
    tablext.index(file := write(drive / "loads.csv", LOADS), notation="eu")
    return file


def test_reading_options_outlast_a_change_of_the_file(tablext, loads):
    write(loads, LOADS.replace("1.250", "1.375"))
    tablext.index(loads.parent)
    assert first_load(tablext) == 1375


def test_reading_options_outlast_a_renaming(tablext, loads):
    tablext.index(loads.parent.rename(loads.parent.with_name("shared")))
    assert first_load(tablext) == 1250


def test_reading_options_outlast_an_export(tablext, loads, embedded, tmp_path):
    tablext.export(tmp_path / "all.zip")
    embedded.import_(tmp_path / "all.zip")
    embedded.index(write(loads, LOADS.replace("1.250", "1.375")))
    assert first_load(embedded) == 1375


def test_a_new_option_wins(tablext, loads):
    tablext.index(loads, notation="us")
    assert first_load(tablext) == 1.25


def test_remove_forgets_reading_options(tablext, loads):
    tablext.remove(loads)
    tablext.index(loads)
    assert first_load(tablext) == 1.25


def test_an_option_that_failed_is_not_remembered(tablext, drive):
    file = write(drive / "towns.csv", "Ferry,Town\nFram,Tromsø\n")
    assert tablext.index(file, encoding="ascii").failed
    assert tablext.index(file).added == 1


def test_a_removed_sheet_comes_back_beside_the_others(tablext, tmp_path):
    with new_workbook(path := tmp_path / "book.xlsx") as (book, sheet):
        write_rows(sheet, [line.split(",") for line in PORTS.split()])
        write_rows(book.add_worksheet("Crews"), [line.split(",") for line in CREWS.split()])
    tablext.index(path)
    tablext.remove(f"{path}#Crews")
    report = tablext.index(path)
    assert (report.added, report.unchanged, tablext.status().rows) == (1, 1, 6)


class Panic(BaseException):
    """What a library in Rust raises."""


@pytest.mark.parametrize("error", [ZeroDivisionError, MemoryError, Panic])
def test_whatever_one_file_raises_the_others_are_indexed(tablext, tmp_path, monkeypatch, error):
    def documents(table, *rest, real=preparing.table_documents):
        yield from real(table, *rest)
        if table.id.endswith("crews.csv"):
            raise error

    monkeypatch.setattr(preparing, "table_documents", documents)
    monkeypatch.setattr(indexing, "_STREAMED_BYTES", 0)  # its documents are written by then
    report = tablext.index(write_all(tmp_path / "drive", crews=CREWS, ports=PORTS))
    assert (list(map(os.path.basename, report.failed)), tablext.status().rows) == (["crews.csv"], 3)


def test_a_named_pipe_in_a_folder_is_passed_over(embedded, tmp_path):
    os.mkfifo(write_all(tmp_path / "drive", ports=PORTS) / "live.csv")
    assert embedded.index(tmp_path / "drive").added == 1
