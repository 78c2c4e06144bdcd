"""Credentials and TLS, through a proxy in front of the real cluster; and the requests for Kibana."""

import base64
import hashlib
import json
import ssl
import subprocess
import time
from urllib.parse import urlsplit

import httpx
import pytest

from tablext_es import ClusterOptions, EngineError, InputError, Tablext
from tablext_es.collection import kibana
from tests.support.files import assert_one_line, run
from tests.support.web import handler, serving

BASIC = "Basic " + base64.b64encode(b"someone:p@ss").decode()


@pytest.fixture(scope="module")
def secured(bare_cluster, tmp_path_factory):
    def forward(request, body):
        if request.headers["Authorization"] not in (BASIC, "ApiKey a2V5"):
            return 401, b'{"error": {"type": "security_exception", "reason": "no"}}'
        answer = httpx.request(request.command, bare_cluster + request.path, content=body)
        return answer.status_code, answer.content

    folder = tmp_path_factory.mktemp("tls")

    def make_certificate(name, *options):
        files = ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *files, *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    make_certificate("ca", "-addext", "keyUsage=keyCertSign")
    of_a_server = ["-addext", "basicConstraints=CA:FALSE", "-addext", "subjectAltName=IP:127.0.0.1"]
    make_certificate("node", "-CA", "ca.pem", "-CAkey", "ca.key", *of_a_server)
    (folder / "chain.pem").write_text((folder / "node.pem").read_text() + (folder / "ca.pem").read_text())
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(folder / "chain.pem", folder / "node.key")
    with serving(handler(forward), tls) as url:
        yield url, str(folder / "ca.pem")


def count(url, **options):
    with Tablext(url, prefix="test-none", cluster=ClusterOptions(**options)) as tablext:
        return tablext.status().tables


def fingerprint(ca_file):
    with open(ca_file) as file:
        return hashlib.sha256(ssl.PEM_cert_to_DER_cert(file.read())).digest().hex(":").upper()


def test_the_fingerprint_of_the_ca_stands_for_its_file(secured):
    url, ca_file = secured
    assert count(url, ca_fingerprint=fingerprint(ca_file), api_key="a2V5") == 0


def test_another_fingerprint_is_refused(secured):
    with pytest.raises(EngineError, match=r"TLS to .* failed \(.*[Ff]ingerprint"):
        count(secured[0], ca_fingerprint="ab" * 32, api_key="a2V5")


def test_a_fingerprint_that_is_cut_short_is_refused(secured):
    with pytest.raises(InputError, match="64 hexadecimal digits"):
        count(secured[0], ca_fingerprint="ab" * 20)


def test_openssls_own_reason_is_shown(secured):
    with pytest.raises(EngineError, match=r"\(self.signed certificate in certificate chain\)"):
        count(secured[0], api_key="a2V5")


def test_plain_http_to_a_tls_port_is_said_without_waiting(secured, monkeypatch):
    monkeypatch.setattr(time, "sleep", pytest.fail)
    with pytest.raises(EngineError, match=r"speaks TLS\. Start the address with https://"):
        count(secured[0].replace("https", "http"))


def test_tls_to_a_plain_port_is_said():
    with serving(handler(lambda *_: (200, b"{}"))) as url, pytest.raises(EngineError, match="with http://"):
        count(url.replace("http", "https"))


def test_kibana_is_found_on_http_beside_a_cluster_on_https(monkeypatch):
    with serving(handler(lambda *_: (200, b"{}"))) as url:
        monkeypatch.setattr(kibana, "_PORT", urlsplit(url).port)
        assert len(Tablext("https://127.0.0.1:9200").create_data_views()) == 4


def test_credentials_go_to_another_machine_unencrypted_only_when_asked(monkeypatch):
    monkeypatch.setattr(kibana.tls, "speaks_tls", lambda url: False)
    with pytest.raises(InputError, match=r"add --url http://search\.invalid:5601"):
        Tablext("https://search.invalid:9200").create_data_views()


def test_an_api_key_or_a_password_with_a_ca_file(secured):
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
