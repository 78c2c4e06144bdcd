"""What release 0.1.0 stored works with no manual step, although its source files are gone.

It indexed /srv/drive, weights.csv with --notation eu, loaded /srv/bells.csv, and ran `extend --corpus /srv/drive`.
"""

import json
import os
import zipfile

import httpx
import pytest

from tablext_es.corpus.records import scan_records
from tablext_es.engine.queries import Query
from tests.support.files import ROOT, cells, entities, write_all
from tests.support.killing import killed_at

BELLS = {"Bell": ["Great Tom", "Big Ben", "La Savoyarde"]}
TOWNS = "Bell,Town\nGreat Tom,Oxford\nBig Ben,London\nEmmanuel,Paris\n"


@pytest.fixture
def released(tmp_path):
    zipfile.ZipFile(ROOT / "tests/fixtures/files-format-1.zip").extractall(tmp_path / "released")
    return tmp_path / "released"


@pytest.fixture
def old_place(place, engine, released, request):
    if engine == "embedded":
        for path in (released / "store").iterdir():
            path.rename(os.path.join(place.store, path.name.replace("released", place.prefix)))
        return place
    for ending, index in json.loads((released / "cluster.json").read_text()).items():
        url = f"{request.getfixturevalue('bare_cluster')}/{place.prefix}{ending}"
        httpx.put(url, json={"mappings": index["mappings"]}, timeout=60).raise_for_status()
        for uid, document in index["documents"].items():
            httpx.put(f"{url}/_doc/{uid}?refresh=true", json=document, timeout=60).raise_for_status()
    return place


@pytest.fixture
def old(old_place):
    with old_place.open() as opened:
        yield opened


def assert_is_whole(tablext):
    extension = tablext.extend(BELLS, use_kb=False)
    assert (cells(extension, "Town")["Big Ben"], extension["Weight"].cells[0].values[0].parsed) == ("London", 6350)
    assert entities(tablext.link(BELLS)) == ["B-1", "B-2", None]


def notations(tablext):
    return {record.file: record.reading.options.notation for record in scan_records(tablext._store.engine, Query())}


def test_reading_changes_nothing(old):
    before = old._store.engine.read_state()
    assert_is_whole(old)
    assert [(copy.path, copy.tables) for copy in old.status().corpora] == [("/srv/drive", 2)]
    assert old._store.engine.read_state() == before


def test_the_first_write_keeps_every_table_and_its_reading_options(old):
    old.index_bytes({"moons.csv": b"Planet,Moon\nMars,Phobos\n"})
    assert_is_whole(old)
    assert notations(old) == {"/srv/drive/towns.csv": None, "/srv/drive/weights.csv": "eu", "upload:moons.csv": None}


def test_a_folder_can_be_removed_after_a_knowledge_base_was_loaded(old, tmp_path):
    old.load_kb(write_all(tmp_path / "lists", towns=TOWNS))
    assert old.remove("/srv/drive") == 2


@pytest.mark.parametrize("step", range(1, 8, 2))
def test_a_killed_upgrade_starts_again(old, old_place, tmp_path, step):
    folder = write_all(tmp_path / "more", moons="Planet,Moon\nMars,Phobos\n")
    assert killed_at(step, old_place, "index", folder)
    old.index(folder)
    assert notations(old)["/srv/drive/weights.csv"] == "eu"


def test_a_folder_that_has_moved_since_is_known_again(old, tmp_path):
    assert old.index(write_all(tmp_path / "drive", towns=TOWNS)).removed == 1


def test_it_can_be_exported(old, embedded, tmp_path):
    old.export(tmp_path / "all.zip")
    embedded.import_(tmp_path / "all.zip")
    assert_is_whole(embedded)


def test_it_can_be_dropped_with_its_copies(old):
    assert (len(old.drop()), old._store.indices()) == (2, [])


def test_its_export(tablext, released):
    tablext.import_(released / "export.zip")
    assert_is_whole(tablext)
    assert notations(tablext)["/srv/drive/weights.csv"] == "eu"


def test_its_recipe(old, released):
    assert old.extend(BELLS, recipe=released / "recipe.json")["Town"].values == [["Oxford"], ["London"], ["Paris"]]


@pytest.mark.parametrize("name", ["decisions.csv", "decisions.xlsx"])
def test_its_decisions(old, released, name):
    assert entities(old.link(BELLS, decisions=released / name)) == ["B-1", "B-2", "B-3"]
