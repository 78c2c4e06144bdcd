"""A long table is linked in blocks, in worker processes."""

import multiprocessing

import pytest

from tablext_es.link import blocks
from tablext_es.runtime.workers import map_in_order, run_in_worker, worker_count
from tests.support.files import entities

CAPITALS = {
    "China": "Beijing",
    "France": "Paris",
    "Kenya": "Nairobi",
    "Peru": "Lima",
    "Canada": "Ottawa",
    "Japan": "Tokyo",
}
TABLE = {"Country": list(CAPITALS), "Capital": list(CAPITALS.values())}


@pytest.fixture(autouse=True)
def two_blocks_and_two_workers(monkeypatch):
    monkeypatch.setattr(blocks, "_BLOCK_SIZE", 3)
    monkeypatch.setenv("TABLEXT_WORKERS", "2")


@pytest.mark.parametrize("method", ["auto", "hybrid-1"])
def test_workers_give_what_one_process_gives(world, monkeypatch, method):
    by_workers = world.link(TABLE, method=method)
    monkeypatch.setenv("TABLEXT_WORKERS", "1")
    assert by_workers.to_dict() == world.link(TABLE, method=method).to_dict()
    assert entities(by_workers) == list(CAPITALS)


def test_the_summary_counts_all_blocks(world):
    links = world.link(TABLE)
    assert links.type == "Country"
    assert [(found.property, found.rows) for found in links.properties] == [("capital", 6)]


def test_workers_keep_to_the_type(world):
    links = world.link(["Gold", "Iron", "Sodium", "Mercury"], type="planet")
    assert entities(links) == [None, None, None, "Mercury_(planet)"]


def test_workers_see_a_list_that_has_changed(tablext):
    names = ["Alder Farm", "Birch Mill", "Cedar Yard", "Damson Wharf"]
    tablext.link(names, to={"id": list("abcd"), "name": names})
    assert entities(tablext.link(names, to={"id": list("wxyz"), "name": names})) == list("wxyz")


def test_a_trace_shows_the_requests_of_each_block(world_place):
    requests = []
    with world_place.open(trace=requests.append) as traced:
        traced.link(TABLE)
    assert "china" in "".join(requests)
    assert "japan" in "".join(requests)


def test_a_worker_starts_no_workers():
    assert run_in_worker(lambda _: worker_count(), None) == 1


def negated(numbers):
    return list(map_in_order(lambda number: -number, numbers))


def test_work_goes_on_inside_the_callers_own_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(negated, ([1, 2, 3, 4],)) == [-1, -2, -3, -4]
