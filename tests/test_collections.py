"""Listing and dropping collections, damaged ones too."""

import httpx
import pytest

from tablext_es import EngineError
from tests.support.files import assert_one_line, run, write_all

PORTS = "Ferry,Port\nAda,Cork\nFram,Oslo\nMaud,Kiel\n"


@pytest.fixture
def drive(tmp_path):
    return write_all(tmp_path / "drive", ports=PORTS).resolve()


def test_status_lists_the_copies_that_corpus_made(tablext, drive):
    tablext.extend(["Ada", "Fram"], corpus=drive)
    assert [(copy.path, copy.tables) for copy in tablext.status().corpora] == [(str(drive), 1)]


def test_drop_takes_them(tablext, drive):
    tablext.extend(["Ada", "Fram"], corpus=drive)
    assert (len(tablext.drop()), tablext.status().corpora) == (1, [])


def test_drop_leaves_a_collection_whose_prefix_begins_alike(tablext, place, drive):
    with place._replace(prefix=f"{place.prefix}-tables").open() as other:
        for collection in (tablext, other):
            collection.index(drive)
        tablext.drop()
        assert other.status().tables == 1
        other.drop()


def test_dropping_nothing_says_so(tablext, place, drive):
    tablext.index(drive)
    assert_one_line(run("drop", "--yes", "--corpus", drive, *place.options), 0, "nothing was dropped")
    assert_one_line(run("drop", "--yes", *place.options), 0, "Dropped")
    assert_one_line(run("drop", "--yes", *place.options), 0, "nothing was dropped")


def test_dropping_nothing_makes_no_store(tmp_path):
    run("drop", "--yes", "--store", tmp_path / "mistyped")
    assert not (tmp_path / "mistyped").exists()


def flip_a_byte(file):
    data = bytearray(file.read_bytes())
    data[3] ^= 1
    file.write_bytes(data)


DAMAGE = {
    "empty state": ("*-state.json", lambda file: file.write_text("")),
    "other state": ("*-state.json", lambda file: file.write_text("[1]")),
    "no state": ("*-state.json", lambda file: file.unlink()),
    "postings": ("*-rows/*.idx", flip_a_byte),
    "documents": ("*-rows/*.store", lambda file: file.write_bytes(b"")),
    "no segment": ("*-columns/*.term", lambda file: file.unlink()),
    "list of segments": ("*-tables/meta.json", lambda file: file.write_text("{")),
    "no list": ("*-tables/meta.json", lambda file: file.unlink()),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_store_says_so_and_can_be_dropped(drive, tmp_path, kind):
    store = ["--store", tmp_path / "store"]
    run("index", drive, *store)  # in another process, because this one must not have the files mapped
    pattern, damage = DAMAGE[kind]
    damage(next((tmp_path / "store").glob(pattern)))
    assert_one_line(run("extend", "-", *store, stdin="Ferry\nAda\nFram\n"), 1, "tablext drop --yes")
    assert_one_line(run("index", drive, *store), 1, "tablext drop --yes")
    assert_one_line(run("drop", "--yes", *store), 0, "Dropped")
    assert_one_line(run("index", drive, *store), 0, "1 added")


@pytest.mark.parametrize("index", ["state", "rows"])
def test_so_does_a_cluster_that_has_lost_an_index(new_place, drive, index):
    with new_place("cluster") as place, place.open() as tablext:
        tablext.index(drive)
        httpx.delete(f"{place.store}/{place.prefix}-{index}").raise_for_status()
        with pytest.raises(EngineError, match="tablext drop --yes"):
            tablext.index(drive)
        tablext.drop()
        assert tablext.index(drive).added == 1
