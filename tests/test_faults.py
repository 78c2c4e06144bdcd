"""Kills, rival writers and a failing cluster."""

import stat
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tablext_es import ClusterOptions, EngineError, InputError, Tablext
from tablext_es.corpus import indexing, journal
from tablext_es.engine import connection
from tablext_es.engine.queries import Query
from tests.support.files import EXAMPLES, assert_one_line, run, write, write_lines
from tests.support.gate import gate, report
from tests.support.killing import killed_at

TABLES, ROWS = 12, 5


def write_corpus(folder, edition):
    for number in range(TABLES):
        rows = (f"thing {number} {row},{edition}\n" for row in range(ROWS))
        write(folder / f"{number:02}.csv", "Thing,Edition\n" + "".join(rows))
    return folder


def editions(tablext):
    """What a reader sees of each table, which must be all of one edition of it or nothing."""
    status = tablext.status()
    assert (status.columns, status.rows) == (2 * status.tables, ROWS * status.tables)
    if not status.tables:
        return []
    names = [f"thing {number} {row}" for number in range(TABLES) for row in range(ROWS)]
    (column,) = tablext.extend({"Thing": names}, method="search-join", add="Edition").columns
    assert all(len(value.evidence) == 1 and not cell.alternatives for cell in column.cells for value in cell.values)
    by_table = [{cell.text for cell in column.cells[start : start + ROWS]} for start in range(0, len(names), ROWS)]
    assert all(len(own) == 1 for own in by_table)
    return [text for own in by_table for text in own if text]


@pytest.mark.parametrize("first_kill", [2, 7])
def test_indexing_killed_at_any_moment(place, tablext, tmp_path, first_kill):
    for old, new in ((None, "first"), ("first", "second")):
        write_corpus(tmp_path, new)
        step, done = first_kill, 0
        while killed_at(step, place, "index", tmp_path):
            seen = editions(tablext)
            assert len(seen) == (TABLES if old else seen.count(new))
            assert seen.count(new) >= done
            step, done = step + 13, seen.count(new)
        assert done > 0  # kills did fall in mid-run, and what was done stayed
        assert editions(tablext) == [new] * TABLES
    assert tablext.index(tmp_path).unchanged == TABLES


def test_a_load_killed_at_any_moment(place, tablext, tmp_path):
    dump = tmp_path / "things.jsonl"
    tablext.load_kb(write_lines(dump, [{"id": "old", "label": "Old thing"}]))
    write_lines(dump, [{"id": f"e{n:02}", "label": f"Thing {n}"} for n in range(40)])
    step, sizes = 3, []
    while killed_at(step, place, "load_kb", dump):
        sizes.append(
            tablext.with_entities(lambda found: len(found.with_ids(["old", *(f"e{n:02}" for n in range(40))])))
        )
        step += 3
    assert set(sizes) <= {1, 40} and len(sizes) > 1
    assert step < 3 * 20  # no one run has taken all 20 batches, of three steps each
    assert tablext.with_entities(lambda found: found.engine.count(found.kbs[0].index, Query())) == 40


def test_queries_during_indexing(place, tablext, tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "_TASK_BLOBS", 3)
    monkeypatch.setattr(journal, "_FIRST_COMMIT_SECONDS", 0)
    monkeypatch.setenv("TABLEXT_WORKERS", "1")
    tablext.index(write_corpus(tmp_path, "first"))
    with ThreadPoolExecutor() as pool, place.open() as writer:
        writing = pool.submit(lambda: [writer.index(write_corpus(tmp_path, name)) for name in ("second", "third")])
        while not writing.done():
            assert len(editions(tablext)) == TABLES
        writing.result()
    assert editions(tablext) == ["third"] * TABLES


def test_a_second_writer_is_told_to_wait(place, tmp_path):
    write_corpus(tmp_path, "first")
    results = []
    with place.open(on_progress=lambda _: results.append(run("index", EXAMPLES / "corpus", *place.options))) as first:
        first.index(tmp_path)
        assert_one_line(results[0], 1, "Wait for it")
        assert editions(first) == ["first"] * TABLES


def whole_job(url, prefix, **options):
    with Tablext(url, prefix=prefix, cluster=ClusterOptions(**options)) as tablext:
        tablext.index(EXAMPLES / "corpus")
        tablext.load_kb(EXAMPLES / "entities.jsonl")
        query = EXAMPLES / "countries.csv"
        results = [tablext.extend(query), tablext.extend(query, method="thesis"), tablext.link(query)]
        tablext.drop()
        return [result.to_dict() for result in results]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return whole_job(tmp_path_factory.mktemp("store"), "plain")


@pytest.fixture
def prefix(new_place):
    with new_place("cluster") as place:
        yield place.prefix


@pytest.mark.parametrize("fault", ["busy", "drop", "item", "shard"])
def test_a_fault_in_one_of_five_requests_changes_nothing(benchmark_folder, bare_cluster, prefix, undisturbed, fault):
    with gate(benchmark_folder, bare_cluster, "--fault", fault, "--rate", "0.2") as url:
        assert whole_job(url, prefix) == undisturbed
        assert report(url)["faults"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("busy", "circuit_breaking"),
        ("drop", "dropped"),
        ("item", "rejected"),
        ("shard", "shards failed"),
        ("disk", "full disk"),
    ],
)
def test_a_lasting_fault_stops_the_run_with_its_cause(
    benchmark_folder, bare_cluster, prefix, monkeypatch, fault, cause
):
    assert 2 * sum(connection._PAUSES) < 60  # a failed request, then the attempt to give up the lease
    monkeypatch.setattr(connection, "_PAUSES", (0.01, 0.01))
    with (
        gate(benchmark_folder, bare_cluster, "--fault", fault, "--rate", "1") as url,
        pytest.raises(EngineError, match=cause),
    ):
        whole_job(url, prefix)


def test_several_shards_give_the_same_answers(cluster_url, prefix, undisturbed):
    assert whole_job(cluster_url, prefix, shards=3) == undisturbed


def test_collections_do_not_touch_each_other(place, tablext, tmp_path):
    with Tablext(place.store, prefix=f"{place.prefix}-tables") as other:
        other.index(write_corpus(tmp_path, "first"))
        tablext.index(tmp_path)
        tablext.remove(tmp_path / "00.csv")
        tablext.drop()
        assert editions(other) == ["first"] * TABLES
        other.drop()


def test_an_index_that_is_not_ours_is_left_alone(bare_cluster, prefix):
    foreign = f"{bare_cluster}/{prefix}-rows"
    httpx.put(foreign).raise_for_status()
    with Tablext(bare_cluster, prefix=prefix) as tablext:
        with pytest.raises(InputError, match="not made by tablext"):
            tablext.index(EXAMPLES / "corpus")
        tablext.drop()
    assert httpx.delete(foreign).status_code == 200


def test_the_embedded_store_is_private(embedded, tmp_path):
    embedded.index(EXAMPLES / "corpus")
    assert not any(
        stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [tmp_path / "store", *(tmp_path / "store").iterdir()]
    )
