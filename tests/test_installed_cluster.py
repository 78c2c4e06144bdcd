"""A cluster as people install it: with a lower limit on requests, built-in templates, and roles."""

import json
import re
from urllib.parse import urlsplit

import httpx
import pytest

from tablext_es import EngineError, Tablext
from tests.support import opensearch
from tests.support.files import EXAMPLES, ROOT, cells, write
from tests.support.web import handler, serving

QUERY = EXAMPLES / "countries.csv"


@pytest.fixture(scope="module")
def strict_cluster():
    with opensearch.running("512m", {"http.max_content_length": "1mb"}) as url:
        # As Elasticsearch's own: such a name can only be a data stream.
        template = {"index_patterns": ["logs-*-*", "metrics-*-*"], "data_stream": {}, "priority": 100}
        httpx.put(f"{url}/_index_template/built-in", json=template, timeout=60).raise_for_status()
        yield url


@pytest.mark.xdist_group("strict_cluster")
class TestStrictCluster:
    def test_a_long_table_fits_a_low_limit_and_kibanas_highlighting(self, strict_cluster, tmp_path):
        rows = (f"Savings account number {n} of the northern branch,word{n}x{n}\n" for n in range(40_000))
        with Tablext(strict_cluster, prefix="long") as tablext:
            assert tablext.index(write(tmp_path / "accounts.csv", "Account,Code\n" + "".join(rows))).added == 1
            names = [f"Savings account number {n} of the northern branch" for n in (7, 39_999)]
            assert cells(tablext.extend(names), "Code")[names[1]] == "word39999x39999"
        found = httpx.get(f"{strict_cluster}/long-columns,long-parts,long-tables/_search?size=1000", timeout=60).json()
        assert max(len(str(field)) for hit in found["hits"]["hits"] for field in hit["_source"].values()) < 1_000_000

    @pytest.mark.parametrize("prefix", ["logs", "metrics"])
    def test_prefixes_that_templates_claim_work(self, strict_cluster, prefix):
        with Tablext(strict_cluster, prefix=prefix) as tablext:
            tablext.load_kb(EXAMPLES / "entities.jsonl")
            assert cells(tablext.extend(QUERY, corpus=EXAMPLES / "corpus"), "Capital")["Canada"] == "Ottawa"
            assert len(tablext.drop()) == 2

    def test_a_prefix_that_cannot_avoid_them_is_named(self, strict_cluster):
        with Tablext(strict_cluster, prefix="logs-2024") as tablext, pytest.raises(EngineError, match="--prefix"):
            tablext.index(QUERY)


# From "Security privileges" in Elasticsearch's reference.
GRANTED = {
    "read": r"GET /[^/]+/_doc/.*|POST /[^/]+/_msearch",
    "write": r"PUT /[^/]+/_doc/.*|POST /[^/]+/_bulk",
    "view_index_metadata": r"GET /[^/]+/_mapping",
    "maintenance": r"POST /[^/]+/_refresh",
    "create_index": r"PUT /[^/]+",
    "delete_index": r"DELETE /[^/]+",
}


def documented_privileges():
    manual = (ROOT / "docs/cluster.md").read_text()
    (role,) = re.findall(r"PUT _security/role/tablext\n(.*?)```", manual, re.DOTALL)
    return json.loads(role)["indices"][0]["privileges"]


def with_role(cluster, privileges):
    def forward(request, body):
        action = f"{request.command} {urlsplit(request.path).path}"
        if not any(re.fullmatch(GRANTED[name], action) for name in privileges):
            return 403, b'{"error": {"type": "security_exception", "reason": "action is unauthorized"}}'
        headers = {"Content-Type": request.headers.get("Content-Type", "application/json")}
        answer = httpx.request(request.command, cluster + request.path, content=body, headers=headers, timeout=60)
        return answer.status_code, answer.content

    return serving(handler(forward))


def do_everything(url, prefix):
    with Tablext(url, prefix=prefix) as tablext:
        tablext.index(QUERY)
        tablext.load_kb(EXAMPLES / "entities.jsonl")
        return tablext.drop()


def test_the_documented_role_is_enough(bare_cluster, new_place):
    with new_place("cluster") as place, with_role(bare_cluster, documented_privileges()) as url:
        assert do_everything(url, place.prefix) == [place.prefix]


@pytest.mark.parametrize("lacking", GRANTED)
def test_a_missing_privilege_is_named(bare_cluster, new_place, lacking):
    with (
        new_place("cluster") as place,
        with_role(bare_cluster, set(GRANTED) - {lacking}) as url,
        pytest.raises(EngineError, match=f"lack the privilege {lacking} on {place.prefix}-"),
    ):
        do_everything(url, place.prefix)


def test_reading_is_enough_to_extend_link_and_write_results(bare_cluster, new_place, tmp_path):
    with new_place("cluster") as place, with_role(bare_cluster, ["read"]) as url:
        with place.open() as owner:
            owner.index(EXAMPLES / "corpus")
            owner.load_kb(EXAMPLES / "entities.jsonl")
        with Tablext(url, prefix=place.prefix) as reader:
            for result in (reader.extend(QUERY), reader.link(QUERY)):
                result.write(tmp_path / "out.csv")
            assert reader.status().tables == 12
