"""Credentials and TLS, through a proxy in front of the real cluster; and the requests for Kibana."""

import base64
import json
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler

import httpx
import pytest

from tablext_es import ClusterOptions, EngineError, Tablext
from tests.support.files import assert_one_line, run
from tests.support.web import serving

BASIC = "Basic " + base64.b64encode(b"someone:p@ss").decode()


def handler(respond):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = respond(self, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

    return Handler


@pytest.fixture(scope="module")
def secured(bare_cluster, tmp_path_factory):
    def forward(request, body):
        if request.headers["Authorization"] not in (BASIC, "ApiKey a2V5"):
            return 401, b'{"error": {"type": "security_exception", "reason": "no"}}'
        answer = httpx.request(request.command, bare_cluster + request.path, content=body)
        return answer.status_code, answer.content

    key, certificate = (tmp_path_factory.mktemp("tls") / name for name in ("key.pem", "ca.pem"))
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, "-keyout", key, "-out", certificate],
        check=True,
    )
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    with serving(handler(forward), tls) as url:
        yield url, str(certificate)


def test_an_api_key_or_a_password_with_a_ca_file(secured):
    def count(url, **options):
        with Tablext(url, prefix="test-none", cluster=ClusterOptions(**options)) as tablext:
            return tablext.status().tables

    url, ca_file = secured
    assert count(url, ca_file=ca_file, api_key="a2V5") == 0
    assert count(url, ca_file=ca_file, username="someone", password="p@ss") == 0
    assert count(url.replace("//", "//someone:p%40ss@"), ca_file=ca_file) == 0
    with pytest.raises(EngineError, match="TABLEXT_API_KEY"):
        count(url, ca_file=ca_file, api_key="d3Jvbmc=")
    with pytest.raises(EngineError, match="TABLEXT_CA_FILE"):
        count(url, api_key="a2V5")


def test_kibana_gets_the_same_four_requests_each_time(tmp_path):
    seen = []

    def record(request, body):
        seen.append((request.path, request.headers["kbn-xsrf"], request.headers["Authorization"], json.loads(body)))
        return 200, b"{}"

    with serving(handler(record)) as url:
        store = url.replace("//", "//someone:p%40ss@")
        for _ in range(2):
            assert_one_line(run("kibana", "--url", url, "--store", store, "--prefix", "shop"), 0, "'shop entities'")
    assert seen[:4] == seen[4:]
    assert {request[:3] for request in seen} == {("/api/data_views/data_view", "true", BASIC)}
    assert [body["data_view"]["title"] for *_, body in seen[:4]] == [
        "shop-tables",
        "shop-columns,shop-parts",
        "shop-rows",
        "shop-entities-*",
    ]
    view = {"id": "shop-tables", "name": "shop tables", "title": "shop-tables", "allowNoIndex": True}
    assert seen[0][3] == {"data_view": view, "override": True}
    assert_one_line(run("kibana", "--url", url, "--store", store), 1, "Cannot reach Kibana")
    assert_one_line(run("kibana", "--store", tmp_path), 2, "cluster's URL")
