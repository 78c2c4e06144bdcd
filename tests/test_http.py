import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest

from tablext_es.service import shapes
from tests.support.files import EXAMPLES, run
from tests.support.web import service

QUERY = EXAMPLES / "countries.csv"
UPLOAD = {"file": ("countries.csv", QUERY.read_bytes())}
MOONS = {"file": ("moons.csv", b"Planet,Moon\nMars,Phobos\nNeptune,Triton\n")}


def as_json(result):
    return {**json.loads(result.render("jsonl")), "table": "countries.csv"}


def test_extend_and_link_answer_as_the_client_does(served, world):
    extended, linked = (served.http.post(path, files=UPLOAD).json() for path in ("/api/extend", "/api/link"))
    assert (extended, linked) == (as_json(world.extend(QUERY)), as_json(world.link(QUERY)))
    assert shapes.Extension(**extended).model_dump() == extended
    assert shapes.Links(**linked).model_dump() == linked


def test_options_formats_and_a_long_table(served, world):
    asked = served.http.post("/api/extend", files=UPLOAD, data={"add": ["capital", "currency"], "format": "csv"})
    assert asked.content == world.extend(QUERY, add=["capital", "currency"]).render("csv")
    long = "Country,Order\n" + "".join(f"{name},{n}\n" for n in range(3000) for name in ("Peru", "Kenya"))
    rows = served.http.post("/api/link", files={"file": ("long.csv", long)}).json()["rows"]
    assert [row["entity"] for row in rows] == ["Peru", "Kenya"] * 3000


def test_a_column_by_its_place_among_numbered_headers(served):
    holes = {"file": ("holes.csv", "Team,1,2,3\nPeru,4,5,3\nKenya,3,4,4\n")}
    for key, keys in (("#1", ["Peru", "Kenya"]), ("1", ["4", "3"])):
        assert served.http.post("/api/extend", files=holes, data={"key": key}).json()["keys"] == keys


def test_many_clients_get_the_answer_that_one_gets(served):
    alone = served.http.post("/api/extend", files=UPLOAD).content
    with ThreadPoolExecutor(32) as pool:
        assert set(pool.map(lambda _: served.http.post("/api/extend", files=UPLOAD).content, range(32))) == {alone}


def test_tables_come_and_go_without_a_restart(place):
    def found():
        return [hit["table"] for hit in http.get("/api/search", params={"text": "phobos kenya"}).json()]

    with service(*place.options, token="a/fixed+token") as (url, _, http, _):
        assert "tablext index" in http.post("/api/extend", files=UPLOAD).json()["detail"]
        assert http.post("/api/tables", files=MOONS).json()["added"] == 1
        assert http.post("/api/search", files=MOONS).json()[0]["score"] == 2
        run("index", QUERY, *place.options)
        assert sorted(found()) == [str(QUERY), "upload:moons.csv"]
        assert http.delete("/api/tables", params={"table": "upload:moons.csv"}).json() == {"removed": 1}
        assert (found(), http.get("/api/status").json()["tables"]) == ([str(QUERY)], 1)
        base = http.get("/").text.split('<base href="')[1].split('"')[0]
        assert httpx.get(f"{url}{base}page/main.js").status_code == 200


def test_only_health_is_open(served):
    paths = [
        *served.http.get("/openapi.json").json()["paths"],
        "/",
        "/openapi.json",
        "/page/main.js",
        "/t/wrong/api/status",
    ]
    with httpx.Client(base_url=served.url, headers={"Authorization": "Bearer wrong"}) as stranger:
        statuses = {path: stranger.get(path, params={"token": "é"}).status_code for path in paths}
        assert statuses == dict.fromkeys(paths, 401) | {"/api/health": 200}
        assert stranger.get("/api/status", params={"token": served.token}).status_code == 200


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/api/health", {"Host": "rebound.example"}, 403),
        ("/api/status", {"Host": "localhost.example:80"}, 403),
        ("/api/status", {"Origin": "https://other.example"}, 403),
        ("/api/status", {"Origin": "http://127.0.0.1:3333"}, 403),
        ("/reconcile", {"Origin": "null"}, 403),
        ("/reconcile", {"Origin": "http://127.0.0.1:3333"}, 200),
    ],
)
def test_foreign_hosts_and_origins_are_refused(served, path, headers, status):
    answer = served.http.get(path, headers=headers)
    assert (answer.status_code, "access-control-allow-origin" in answer.headers) == (status, status == 200)


def test_a_request_cannot_name_a_file_of_the_server(served):
    for field in ("file", "recipe", "corpus"):
        files = {} if field == "file" else UPLOAD
        assert served.http.post("/api/extend", files=files, data={field: str(QUERY)}).status_code == 422
    for field in ("decisions", "alignment"):
        assert served.http.post("/api/link", files=UPLOAD, data={field: str(QUERY)}).status_code == 422
    named = served.http.post("/api/read", files={"file": (str(QUERY), b"Name\nOak\n")}).json()
    assert (named["table"], named["rows"]) == ("countries.csv", [["Oak"]])


def test_an_oversized_upload_is_refused_before_it_is_read(tmp_path):
    with service("--store", tmp_path, "--max-upload", 1) as (url, token, *_):
        start = f"POST /api/extend?token={token} HTTP/1.1\r\nHost: localhost\r\n"
        start += "Content-Type: multipart/form-data; boundary=b\r\n"
        part = '--b\r\nContent-Disposition: form-data; name="file"; filename="t"\r\n\r\n'.ljust((1 << 20) + 1, "x")
        for rest in ("Content-Length: 2000000\r\n\r\n", f"Transfer-Encoding: chunked\r\n\r\n{len(part):x}\r\n{part}"):
            with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=30) as connection:
                connection.sendall((start + rest).encode())
                assert connection.recv(12) == b"HTTP/1.1 413"


def test_schemathesis_finds_no_server_error(embedded, tmp_path):
    embedded.index(EXAMPLES / "corpus")
    embedded.load_kb(EXAMPLES / "entities.jsonl")
    with service("--store", tmp_path / "store") as (url, token, *_):
        examples = os.environ.get("TABLEXT_TEST_EXAMPLES", "15")
        options = [
            "--checks",
            "not_a_server_error",
            "--seed",
            "1",
            "--max-examples",
            examples,
            "--phases",
            "examples,coverage,fuzzing",
        ]
        command = [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{url}/openapi.json",
            "-H",
            f"Authorization: Bearer {token}",
        ]
        result = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, "passed" in result.stdout) == (0, True), result.stdout[-6000:] + result.stderr
