"""Elasticsearch 8 and 9, and OpenSearch 2.19 and 3."""

from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

import orjson

from tablext_es.engine import dsl
from tablext_es.engine.base import Engine, Tracer
from tablext_es.engine.connection import Attempts, ClusterOptions, Connection
from tablext_es.engine.dsl import Json
from tablext_es.engine.lease import Lease
from tablext_es.engine.queries import Document, Hit, Overlap, Query, where
from tablext_es.engine.refusals import RequestTooLargeError, check_retriable, describe, error_type
from tablext_es.engine.schema import STATE, Index, mapping, search_only
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import EngineError, InputError

_BULK_BYTES = 8_000_000
_SEARCHES_A_REQUEST = 250
_VALUES_A_COUNT = 500
_ANSWER_PARTS = (
    "status",
    "error",
    "timed_out",
    "_shards.failed",
    "hits.total",
    "hits.hits._source",
    "hits.hits.sort",
    "aggregations",
)
_SEARCH_FILTER = ",".join(f"responses.{part}" for part in _ANSWER_PARTS)
_BY_UID = [{"uid": {"order": "asc"}}]


def encode(kind: str, documents: Iterable[Document]) -> list[bytes]:
    # A fixed id makes a repeated request harmless.
    return [b'{"index":{"_id":"%b"}}\n%b\n' % (d["uid"].encode(), orjson.dumps(d)) for d in documents]


def _hits(answer: Json) -> list[Json]:
    hits: list[Json] = answer.get("hits", {}).get("hits", [])
    return hits


def _failure(answer: Json, target: str) -> str | None:
    """Partial results arrive with HTTP 200, and must never pass for 'no match'."""
    if "error" in answer:
        return check_retriable(answer.get("status", 500), answer["error"], "POST", target)
    if answer.get("timed_out") or answer.get("_shards", {}).get("failed"):
        return "some shards failed or timed out"
    return None


class ClusterEngine(Engine):
    def __init__(self, urls: str, prefix: str, options: ClusterOptions, trace: Tracer | None = None) -> None:
        self.prefix, self.encoder, self.is_shared = prefix, encode, True
        self._urls, self._options = urls, options
        self._bulk_bytes = _BULK_BYTES
        self.is_traced = trace is not None
        self._connection = Connection(urls, options, trace)
        self._lease = Lease(self._connection, STATE.name(prefix))

    def __reduce__(self) -> tuple[type[Engine], tuple[object, ...]]:
        return ClusterEngine, (self._urls, self.prefix, self._options)

    def _searches(self, index: Index, bodies: Sequence[Json]) -> list[Json]:
        answers: dict[int, Json] = {}
        target = f"/{index.name(self.prefix)}/_msearch?filter_path={_SEARCH_FILTER}"
        for pending in chunks(range(len(bodies)), _SEARCHES_A_REQUEST):
            attempts = Attempts()
            for _ in attempts:
                payload = b"".join(b"{}\n%b\n" % orjson.dumps(bodies[position]) for position in pending)
                responses = self._connection.request("POST", target, payload)[1]["responses"]
                for position, answer in zip(pending, responses, strict=True):
                    if cause := _failure(answer, target):
                        attempts.cause = cause
                    else:
                        answers[position] = answer
                if not (pending := [position for position in pending if position not in answers]):
                    break
        return [answers[position] for position in range(len(bodies))]

    def _body(self, index: Index, query: Query, size: int, sort: list[Any]) -> Json:
        source = {"excludes": sorted(search_only(index.kind))}
        return {"query": dsl.translate(query), "size": size, "sort": sort, "_source": source, "track_total_hits": False}

    def _pages(self, index: Index, body: Json) -> Iterator[Json]:
        while True:
            hits = _hits(self._searches(index, [body])[0])
            yield from hits
            if len(hits) < body["size"]:
                return
            body = {**body, "search_after": hits[-1]["sort"]}

    def search(self, index: Index, queries: Sequence[Query], limit: int) -> list[list[Hit]]:
        def fits(query: Query) -> bool:
            return limit <= dsl.PAGE_SIZE and sum(len(clause[1]) for clause in query.scored) <= dsl.MOST_CLAUSES

        bodies = [self._body(index, query, limit, dsl.BY_SCORE_THEN_RANK) for query in queries if fits(query)]
        answers = iter(self._searches(index, bodies))
        return [
            [Hit(hit["sort"][0], hit["_source"]) for hit in _hits(next(answers))]
            if fits(query)
            else self._search_in_parts(index, query, limit)
            for query in queries
        ]

    def _search_in_parts(self, index: Index, query: Query, limit: int) -> list[Hit]:
        """A query past the limit on clauses or hits: the scores of its parts are added up here."""
        totals: Counter[tuple[int, str]] = Counter()
        for clause in query.scored:
            scores: Counter[tuple[int, str]] = Counter()
            for values in chunks(clause[1], dsl.MOST_CLAUSES):
                part = query._replace(scored=[type(clause)(clause.field, values)])
                body = self._body(index, part, dsl.PAGE_SIZE, dsl.BY_SCORE_THEN_RANK + _BY_UID) | {"_source": False}
                for hit in self._pages(index, body):
                    scores[hit["sort"][1], hit["sort"][2]] += hit["sort"][0]
            floor = clause.at_least if isinstance(clause, Overlap) else 0
            totals.update({key: score for key, score in scores.items() if score >= floor})
        best = sorted(totals, key=lambda key: (-totals[key], key))[:limit]
        body = self._body(index, where("uid", [uid for _, uid in best]), dsl.PAGE_SIZE, _BY_UID)
        documents = {hit["sort"][0]: hit["_source"] for hit in self._pages(index, body)}
        return [Hit(totals[key], documents[key[1]]) for key in best if key[1] in documents]

    def scan(self, index: Index, query: Query) -> Iterator[Document]:
        return (hit["_source"] for hit in self._pages(index, self._body(index, query, dsl.PAGE_SIZE, _BY_UID)))

    def _counts(self, index: Index, queries: Iterable[Json]) -> list[int]:
        bodies = [{"query": query, "size": 0, "track_total_hits": True} for query in queries]
        return [answer["hits"]["total"]["value"] for answer in self._searches(index, bodies)]

    def count(self, index: Index, query: Query) -> int:
        return self._counts(index, [dsl.translate(query)])[0]

    def term_frequencies(self, index: Index, field: str, terms: Collection[str]) -> dict[str, int]:
        # Lucene reads a lone term's count from its dictionary. An aggregation would visit each document.
        counts = self._counts(index, (dsl.term(field, term) for term in terms))
        return dict(zip(terms, counts, strict=True))

    def value_counts(self, index: Index, field: str, values: Collection[str], within: Query) -> dict[str, int]:
        bodies = [
            {
                "query": dsl.translate(within.narrowed(where(field, chunk))),
                "size": 0,
                "track_total_hits": False,
                "aggregations": {"counts": {"filters": {"filters": [dsl.term(field, value) for value in chunk]}}},
            }
            for chunk in chunks(values, _VALUES_A_COUNT)
        ]
        buckets = (b for answer in self._searches(index, bodies) for b in answer["aggregations"]["counts"]["buckets"])
        return {value: bucket["doc_count"] for value, bucket in zip(values, buckets, strict=True)}

    def read_state(self) -> Document | None:
        state: Document | None = self._lease.read().get("_source", {}).get("state")
        return state

    def index_names(self) -> list[str]:
        # An account that may only read sees none, and needs none.
        target = f"/{self.prefix}*/_mapping?filter_path=*.mappings._meta.tablext"
        status, answer = self._connection.request("GET", target, accept=[403, 404])
        return list(answer) if status == 200 else []

    def lock(self) -> AbstractContextManager[None]:
        self.create(STATE)
        return self._lease.held()

    def write_state(self, state: Document) -> None:
        self._lease.write_state(state)

    def erase_state(self) -> None:
        self.drop(STATE)

    def _is_ours(self, index: Index) -> bool | None:
        """None if there is no such index."""
        name = index.name(self.prefix)
        status, answer = self._connection.request("GET", f"/{name}/_mapping", accept=[404])
        return None if status == 404 else "tablext" in answer.get(name, {}).get("mappings", {}).get("_meta", {})

    def _settings(self, index: Index) -> Json:
        settings: Json = {"refresh_interval": "60s"}  # a commit refreshes
        wanted = {"shards": None if index == STATE else self._options.shards, "replicas": self._options.replicas}
        for name, count in wanted.items():
            if count is not None:
                if not str(count).isdecimal():
                    raise InputError(f"TABLEXT_{name.upper()} must be a whole number, not {count!r}.")
                settings[f"number_of_{name}"] = int(count)
        return settings

    def create(self, index: Index) -> None:
        name, is_ours = index.name(self.prefix), self._is_ours(index)
        if is_ours is None:
            body = {"settings": self._settings(index), "mappings": mapping(index.kind)}
            status, answer = self._connection.request("PUT", f"/{name}", body, accept=[400])
            if status == 400 and error_type(answer["error"]) != "resource_already_exists_exception":
                raise EngineError(
                    f"The cluster refused to make the index {name} ({describe(answer['error'])}). "
                    "If an index template claims that name, choose another --prefix."
                )
            is_ours = status == 200 or self._is_ours(index)
        if not is_ours:
            raise InputError(f"The index {name} was not made by tablext. Choose another --prefix.")

    def drop(self, index: Index) -> None:
        if self._is_ours(index):
            self._connection.request("DELETE", f"/{index.name(self.prefix)}", accept=[404])

    def write(self, index: Index, encoded: Sequence[bytes]) -> None:
        pending = deque(encoded)
        while pending:
            documents: list[bytes] = []
            size = 0
            while pending and (not documents or size + len(pending[0]) <= self._bulk_bytes):
                documents.append(pending.popleft())
                size += len(documents[-1])
            try:
                self._bulk(index, documents)
            except RequestTooLargeError:  # the cluster, or a proxy before it, has a lower limit than usual
                if len(documents) == 1:
                    raise
                self._bulk_bytes = size // 2
                pending.extendleft(reversed(documents))

    def _bulk(self, index: Index, pending: Sequence[bytes]) -> None:
        target = f"/{index.name(self.prefix)}/_bulk?filter_path=errors,items.*.status,items.*.error"
        attempts = Attempts()
        for _ in attempts:
            self._lease.check()
            answer = self._connection.request("POST", target, b"".join(pending))[1]
            if not answer["errors"]:
                return
            outcomes = zip(pending, (outcome for item in answer["items"] for outcome in item.values()), strict=True)
            failed = [(document, outcome) for document, outcome in outcomes if "error" in outcome]
            for _, outcome in failed:
                attempts.cause = check_retriable(outcome["status"], outcome["error"], "POST", target)
            pending = [document for document, _ in failed]

    def delete(self, index: Index, query: Query) -> None:
        # By id, in bulk: unlike delete-by-query, each request is short and a failure names its documents.
        body = self._body(index, query, dsl.PAGE_SIZE, _BY_UID) | {"_source": False}
        for hits in chunks(self._pages(index, body), dsl.PAGE_SIZE):
            self.write(index, [b'{"delete":{"_id":"%b"}}\n' % hit["sort"][0].encode() for hit in hits])

    def replace(self, index: Index, field: str, values: Collection[str], documents: Sequence[Document]) -> None:
        # Writing over an id is atomic here; deleting first would leave a gap for a kill to fall in.
        if gone := set(values) - {document[field] for document in documents}:
            self.delete(index, where(field, gone))
        self.write(index, encode(index.kind, documents))

    def commit(self, index: Index) -> None:
        target, attempts = f"/{index.name(self.prefix)}/_refresh", Attempts()
        for _ in attempts:
            if not (cause := _failure(self._connection.request("POST", target)[1], target)):
                return
            attempts.cause = cause

    def size(self, index: Index) -> int:
        answer = self._connection.request("GET", f"/{index.name(self.prefix)}/_stats/store")[1]
        return int(answer["_all"]["primaries"]["store"]["size_in_bytes"])

    def close(self) -> None:
        self._connection.close()
