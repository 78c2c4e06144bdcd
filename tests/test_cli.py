import csv
import io
import json
import os
import pty
import subprocess

import pytest

from tests.support.files import COMMAND, EXAMPLES, assert_one_line, run, write, write_all
from tests.support.opensearch import free_port

QUERY = EXAMPLES / "countries.csv"


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):  # the terminal closes
        while True:
            shown += screen.read(4096)
    assert process.wait() == 0, shown
    return shown.decode()


def test_the_users_rows_come_out_unchanged(example_place, tmp_path):
    text = 'Country,Note\n  KENYA ,"=1+1, ""x"""\n,no key\nPeru,007\nKenya,"two\nlines"\nAtlantis,\n'
    result = run("extend", write(tmp_path / "q.csv", text), "--key", "Country", *example_place.options)
    rows = list(csv.reader(io.StringIO(result.stdout)))
    assert [row[:2] for row in rows] == list(csv.reader(io.StringIO(text)))
    assert [row[next(i for i, name in enumerate(rows[0]) if rows[1][i] == "Nairobi")] for row in rows[1:]] == [
        "Nairobi",
        "",
        "Lima",
        "Nairobi",
        "",
    ]


def test_json_lines_have_the_documented_shape(example_place):
    result = json.loads(run("extend", QUERY, "--format", "jsonl", "--top", "2", *example_place.options).stdout)
    assert (result["table"], result["keys"][0], len(result["columns"])) == (str(QUERY), "Canada", 2)
    for column in result["columns"]:
        assert column.keys() >= {"name", "kind", "score", "values", "sources"}
        assert len(column["values"]) == len(result["keys"])
        assert all(os.path.exists(source["table"]) and source["column"] > 0 for source in column["sources"])
    status = json.loads(run(*example_place.options, "status").stdout)
    assert (status["tables"], status["entities"]) == (12, 0)


def test_standard_input_to_a_tsv_file(example_place, tmp_path):
    run("extend", "-", "-o", tmp_path / "out.tsv", *example_place.options, stdin="Country\nPeru\nKenya\n")
    assert "\tLima" in (tmp_path / "out.tsv").read_text()


def test_each_failure_gets_one_clear_line(example_place, place, tmp_path):
    unreachable = f"http://someone:hunter2@127.0.0.1:{free_port()}"
    assert_one_line(result := run("extend", QUERY, "--store", unreachable), 1, "Cannot reach")
    assert "hunter2" not in result.stderr + run("status", "--store", unreachable.replace("2@", "2?x@")).stderr
    assert_one_line(run("remove", "", *place.options), 2, "blank")
    assert_one_line(run("extend", QUERY, *place.options), 2, "tablext index")
    assert_one_line(run("extend", QUERY, "--key", "Nope", *example_place.options), 2, "'Country', 'Customers'")
    assert_one_line(run("extend", tmp_path / "none.csv", *example_place.options), 2, "does not exist")
    assert_one_line(run("extend", QUERY, "--method", "best", *example_place.options), 2, "search-join")
    unknown = write(tmp_path / "q.csv", "Name\nZork\nBlorp\n")
    assert_one_line(run("extend", unknown, *example_place.options), 0, "No table")


def test_a_partly_failed_batch_exits_with_1(example_place, tmp_path):
    write_all(tmp_path / "in", broken="", **{f"q{n:02}": "Country\nPeru\nKenya\n" for n in range(40)})
    result = run("extend", tmp_path / "in", "--format", "jsonl", *example_place.options)
    assert (result.returncode, "broken.csv" in result.stderr) == (1, True)
    assert [json.loads(line)["table"][-7:] for line in result.stdout.splitlines()] == [
        f"q{n:02}.csv" for n in range(40)
    ]
    assert run("extend", tmp_path / "in", *example_place.options).returncode == 2
    run("extend", tmp_path / "in", "-o", f"{tmp_path}/out/", *example_place.options)
    assert len(list((tmp_path / "out").glob("q*.csv"))) == 40


def test_corpus_answers_from_that_path_alone(example_place, tmp_path):
    corpus = write_all(tmp_path / "own", birds="Country,Bird\nCanada,Canada jay\nJapan,Green pheasant\n")
    result = run("extend", QUERY, "--corpus", corpus, *example_place.options)
    assert result.stdout.splitlines()[0] == "Country,Customers,Bird"
    assert json.loads(run("status", *example_place.options).stdout)["tables"] == 12
    assert run("drop", "--yes", "--corpus", corpus, *example_place.options).returncode == 0


def test_a_terminal_shows_markup_and_escape_codes_as_text(tmp_path):
    corpus = write_all(tmp_path / "own", mottos="Country,Motto\nCanada,[red]sea\x1b]0;x\x07\nJapan,[/b] sun\n")
    shown = on_terminal("extend", QUERY, "--corpus", corpus, "--store", tmp_path / "store")
    assert r"[red]sea\x1b]0;x\x07" in shown
    assert "[/b] sun" in shown
    assert "mottos.csv" in shown


def test_trace_prints_requests_for_kibanas_console(example_place):
    traced = run("search", "--text", "kenya", "--trace", *example_place.options).stderr
    assert all(request.startswith(("POST /test-", "GET /test-")) for request in traced.strip().split("\n\n"))
    assert '{"term":{"words":{"value":"kenya"}}}' in traced
