import csv
import io
import json
import os
import shutil
import signal
import subprocess
import time

import httpx
import pytest
from jsonschema import Draft7Validator
from referencing import Registry, Resource
from referencing.jsonschema import DRAFT7

from tests.conftest import missing
from tests.support.files import EXAMPLES, write_lines
from tests.support.opensearch import free_port, wait_for
from tests.support.web import service

QUERIES = {
    "plain": {"query": "Kenya"},
    "typed": {"query": "Georgia", "type": "State", "type_strict": "should", "limit": 1},
    "by_fact": {
        "query": "Congo",
        "properties": [{"pid": "capital", "v": [{"id": "Brazzaville", "name": "Brazzaville"}]}],
    },
    "nameless": {"properties": [{"pid": "capital", "v": "Lima"}]},
    "by_id": {"query": "Mercury_(planet)"},
    "unknown": {"query": "Zubrowka"},
    "no_such_type": {"query": "Kenya", "type": ["Spaceship"]},
}
WANTED = {
    "ids": ["Canada", "Japan", "Nowhere"],
    "properties": [
        {"id": "capital"},
        {"id": "language", "settings": {"limit": "1"}},
        {"id": "corpus:Currency"},
        {"id": "corpus:area"},
    ],
}


def ask(served, **fields):
    return served.http.post("/reconcile", data={name: json.dumps(value) for name, value in fields.items()}).json()


def test_queries_with_types_and_properties(served):
    answers = ask(served, queries=QUERIES)
    assert {name: [(c["id"], c["match"]) for c in answer["result"][:1]] for name, answer in answers.items()} == {
        "plain": [("Kenya", True)],
        "typed": [("Georgia_(U.S._state)", True)],
        "by_fact": [("Republic_of_the_Congo", True)],
        "nameless": [("Peru", True)],
        "by_id": [("Mercury_(planet)", True)],
        "unknown": [],
        "no_such_type": [],
    }
    assert answers == {name: ask(served, queries={name: query})[name] for name, query in QUERIES.items()}


def test_a_batch_of_the_size_that_the_manifest_states_is_answered(served):
    size = served.http.get("/reconcile").json()["batchSize"]
    answers = ask(served, queries={f"q{number}": {"query": "Kenya"} for number in range(size)})
    assert [answer["result"][0]["id"] for answer in answers.values()] == ["Kenya"] * size


def test_namesakes_that_nothing_tells_apart_are_offered_and_not_matched(served):
    offered = ask(served, queries={"q": {"query": "Mercury"}})["q"]["result"][:2]
    assert {(own["id"], own["match"]) for own in offered} == {("Mercury_(planet)", False), ("Mercury_(element)", False)}


def test_data_extension_gives_facts_and_the_corpuss_columns(served):
    rows = ask(served, extend=WANTED)["rows"]
    assert rows["Canada"] == {
        "capital": [{"id": "Ottawa", "name": "Ottawa"}],
        "language": [{"str": "English"}],
        "corpus:Currency": [{"str": "Canadian dollar"}],
        "corpus:area": [{"str": "9984670 km²"}],
    }
    assert not any(rows["Nowhere"].values())
    proposed = served.http.get("/reconcile/properties", params={"type": "Country"}).json()["properties"]
    assert {"capital", "corpus:Currency"} <= {found["id"] for found in proposed}


def test_suggestions(served):
    def suggested(kind, prefix):
        return [
            found["id"]
            for found in served.http.get(f"/reconcile/suggest/{kind}", params={"prefix": prefix}).json()["result"]
        ]

    assert suggested("entity", "portland, ma") == ["Portland,_Maine"]
    assert (suggested("type", "elem"), suggested("property", "capit")[0]) == (["ChemicalElement"], "capital")
    assert served.http.get("/reconcile", params={"callback": "jQuery1_2"}).text.startswith("/**/jQuery1_2({")
    assert served.http.get("/reconcile", params={"callback": "alert(1)//"}).status_code == 422


def test_answers_follow_the_published_schemas(served, benchmark_folder):
    files = (benchmark_folder / "data/reconciliation-api-0.2/schemas").glob("*.json")
    schemas = {file.stem: json.loads(file.read_bytes()) for file in files}
    registry = Registry().with_resources((s["$id"].rstrip("#"), Resource(s, DRAFT7)) for s in schemas.values())
    answers = {
        "manifest": served.http.get("/reconcile").json(),
        "reconciliation-result-batch": ask(served, queries=QUERIES),
        "data-extension-response": ask(served, extend=WANTED),
        "data-extension-property-proposal": served.http.get("/reconcile/properties?type=Country&limit=5").json(),
        "suggest-entities-response": served.http.get("/reconcile/suggest/entity?prefix=c").json(),
        "suggest-types-response": served.http.get("/reconcile/suggest/type?prefix=c").json(),
        "suggest-properties-response": served.http.get("/reconcile/suggest/property?prefix=c").json(),
    }
    for name, answer in answers.items():
        Draft7Validator(schemas[name], registry=registry).validate(answer)


def test_shared_ids_large_numbers_and_markup(embedded, tmp_path):
    star = {"id": "1", "label": "Vega <script>", "facts": {"<b>": ["<img src=x>"], "age": [3000000000, 42, "007"]}}
    embedded.load_kb(write_lines(tmp_path / "stars.jsonl", [star]))
    embedded.load_kb(write_lines(tmp_path / "birds.jsonl", [{"id": "1", "label": "Wren"}]))
    with service("--store", tmp_path / "store") as served:
        assert ask(served, queries={"q": {"query": "Wren"}})["q"]["result"][0]["id"] == "birds::1"
        rows = ask(served, extend={"ids": ["stars::1", "1"], "properties": [{"id": "age"}]})["rows"]
        view = served.http.get("/reconcile").json()["view"]["url"]
        preview = httpx.get(view.replace("{{id}}", "stars::1")).text
        assert httpx.get(view.replace("reconcile/preview", "api/status")).status_code == 401
    assert rows == {"stars::1": {"age": [{"str": "3000000000"}, {"int": 42}, {"str": "007"}]}, "1": {"age": []}}
    assert "Vega &lt;script&gt;" in preview
    assert not any(tag in preview for tag in ("<script", "<img", "<b>"))


@pytest.fixture
def openrefine(tmp_path):
    if not shutil.which("openrefine"):
        missing("needs OpenRefine: apt-get install openrefine")
    port = free_port()
    command = ["openrefine", "-i", "127.0.0.1", "-p", str(port), "-d", tmp_path / "refine"]
    environment = {**os.environ, "JAVA_OPTIONS": "-Drefine.headless=true"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            assert wait_for(f"http://127.0.0.1:{port}/command/core/get-version", process)
            with httpx.Client(base_url=f"http://127.0.0.1:{port}/command/core", timeout=60) as http:
                yield http
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_openrefine_uploads_reconciles_extends_and_exports(embedded, tmp_path, openrefine):
    def post(command, **arguments):
        return openrefine.post(
            command, params={"csrf_token": openrefine.get("get-csrf-token").json()["token"]}, **arguments
        )

    def apply(operation, **settings):
        operations = json.dumps([{"op": operation, "engineConfig": {"facets": [], "mode": "row-based"}, **settings}])
        assert post("apply-operations", data={"project": project, "operations": operations}).json()["code"] != "error"
        for _ in range(600):
            if not openrefine.get("get-processes", params={"project": project}).json()["processes"]:
                break
            time.sleep(0.1)

    embedded.index(EXAMPLES / "corpus")
    embedded.load_kb(EXAMPLES / "entities.jsonl")
    upload = {
        "project-file": ("t.csv", "Country,Seat\nKenya,Nairobi\nCongo,Kinshasa\nNippon,Tokyo\nAtlantis,Nowhere\n")
    }
    created = post("create-project-from-upload", files=upload, data={"format": "text/line-based/*sv"})
    project = created.headers["location"].rpartition("=")[2]
    with service("--store", tmp_path / "store") as served:
        url = f"{served.url}/reconcile?token={served.token}"
        spaces = {name: httpx.get(url).json()[name] for name in ("identifierSpace", "schemaSpace")}
        details = [{"column": "Seat", "propertyName": "capital", "propertyID": "capital"}]
        config = {"mode": "standard-service", "service": url, "type": {"id": "Country", "name": "Country"}, **spaces}
        apply(
            "core/recon",
            columnName="Country",
            config={**config, "autoMatch": True, "columnDetails": details, "limit": 0},
        )
        wanted = [
            {"id": "language", "name": "language", "settings": {"limit": "1"}},
            {"id": "corpus:Currency", "name": "Currency"},
        ]
        apply(
            "core/extend-reconciled-data",
            baseColumnName="Country",
            endpoint=url,
            **spaces,
            extension={"properties": wanted},
            columnInsertIndex=2,
        )
    assert list(csv.reader(io.StringIO(post("export-rows", data={"project": project, "format": "csv"}).text))) == [
        ["Country", "Seat", "language", "Currency"],
        ["Kenya", "Nairobi", "Swahili", "Kenyan shilling"],
        ["Democratic Republic of the Congo", "Kinshasa", "French", ""],
        ["Japan", "Tokyo", "Japanese", "Japanese yen"],
        ["Atlantis", "Nowhere", "", ""],
    ]
