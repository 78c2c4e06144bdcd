"""Exports, and stores that other versions wrote."""

import json
import zipfile

import pytest

from tablext_es import InputError, Tablext
from tests.support.files import EXAMPLES, ROOT, assert_one_line, cells, entities, run, write

QUERY = EXAMPLES / "countries.csv"
FIXTURES = ROOT / "tests/fixtures"


def answers(tablext):
    results = [tablext.extend(QUERY), tablext.link(QUERY), tablext.link(QUERY, method="embeddings")]
    return [tablext.status(), tablext.search(text="kenya"), *(result.to_dict() for result in results)]


@pytest.mark.parametrize("target", ["embedded", "cluster"])
def test_another_store_reads_an_export_back_whole(world, new_place, target, tmp_path):
    world.export(tmp_path / "all.zip")
    with new_place(target) as place, place.open() as other:
        for _ in range(2):
            assert other.import_(tmp_path / "all.zip").tables == 12
            assert answers(other) == answers(world)
        assert other.index(EXAMPLES / "corpus").unchanged == 12


def test_an_import_replaces_its_own_tables_and_keeps_the_rest(tablext, tmp_path):
    tablext.index(write(tmp_path / "moons.csv", "Planet,Moon\nMars,Phobos\nNeptune,Triton\n"))
    tablext.export(tmp_path / "all.zip")
    tablext.index(write(tmp_path / "moons.csv", "Planet,Moon\nMars,Deimos\nNeptune,Triton\n"), QUERY)
    tablext.import_(tmp_path / "all.zip")
    assert (tablext.status().tables, cells(tablext.extend(["Mars", "Neptune"]), "Moon")["Mars"]) == (2, "Phobos")
    assert tablext.index(tmp_path / "moons.csv").updated == 1


def test_a_damaged_export_changes_nothing_and_a_good_one_is_not_lost(embedded, tmp_path):
    embedded.index(EXAMPLES / "corpus")
    embedded.export(good := tmp_path / "all.zip")
    data, empty = good.read_bytes(), ["--store", tmp_path / "empty"]
    for damaged in (data[:-40], data[:500] + b"?" * 9 + data[509:]):
        (tmp_path / "bad.zip").write_bytes(damaged)
        assert_one_line(run("import", tmp_path / "bad.zip", *empty), 2, "Cannot use")
    assert_one_line(run("export", good, *empty), 2, "The store is empty")
    assert good.read_bytes() == data
    zipfile.ZipFile(tmp_path / "photos.zip", "w").close()
    with pytest.raises(InputError, match="not a file that `tablext export` wrote"):
        embedded.export(tmp_path / "photos.zip")


def assert_holds_the_fixture(tablext):
    status = tablext.status()
    assert (status.tables, status.columns, status.rows, status.knowledge_bases) == (1, 3, 3, {"planets": 3})
    assert cells(tablext.extend(["Mars", "Neptune"], use_kb=False), "Moon") == {"Mars": "Phobos", "Neptune": "Triton"}
    for method in ("auto", "embeddings"):
        assert entities(tablext.link(["Mars", "Red Planet"], method=method)) == ["p4", "p4"]


def test_a_store_of_format_1_opens_and_takes_more(tmp_path):
    zipfile.ZipFile(FIXTURES / "store-format-1.zip").extractall(tmp_path)
    with Tablext(tmp_path) as tablext:
        assert_holds_the_fixture(tablext)
        assert (tablext.index(QUERY).added, tablext.remove("upload:moons.csv")) == (1, 1)


def test_an_export_of_format_1_opens(tablext):
    tablext.import_(FIXTURES / "export-format-1.zip")
    assert_holds_the_fixture(tablext)


def test_a_newer_store_is_refused_and_left_alone(tmp_path):
    state = write(tmp_path / "tablext-state.json", json.dumps({"format": 99, "novelty": 1}))
    for command in (["status"], ["index", QUERY], ["drop", "--yes"]):
        assert_one_line(run(*command, "--store", tmp_path), 2, "Upgrade tablext")
    assert list(tmp_path.iterdir()) == [state]
