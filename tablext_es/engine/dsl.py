"""Queries in Elasticsearch's language, using only forms that OpenSearch accepts too."""

from typing import Any

import orjson

from tablext_es.engine.queries import AtMost, Clause, Near, Overlap, Prefix, Query, Terms, Words
from tablext_es.runtime.chunks import chunks

Json = dict[str, Any]

PAGE_SIZE = 10_000
MOST_CLAUSES = 1_000  # OpenSearch allows 1,024 in a whole query
_MOST_TERMS = 65_000
BY_SCORE_THEN_RANK = [{"_score": {"order": "desc"}}, {"rank": {"order": "asc"}}]


def term(field: str, value: str) -> Json:
    return {"term": {field: {"value": value}}}


def _any_of(options: list[Json], at_least: int = 1) -> Json:
    return {"bool": {"should": options, "minimum_should_match": at_least}} if options else {"match_none": {}}


def _clause(clause: Clause) -> Json:
    match clause:
        case Terms(field, values):
            options = [{"terms": {field: chunk}} for chunk in chunks(values, _MOST_TERMS)]
            return options[0] if len(options) == 1 else _any_of(options)
        case AtMost(field, number):
            return {"range": {field: {"lte": number}}}
        case Near(field, text, edits):
            # The default rewrite keeps 50 spellings, chosen before any filter applies.
            return {"fuzzy": {field: {"value": text, "fuzziness": edits, "rewrite": "constant_score"}}}
        case Prefix(field, text):
            return {"prefix": {field: {"value": text}}}
        case Overlap(field, terms, at_least) | Words(field, terms, at_least):
            # The mapping gives an overlap's field boolean similarity, so each term scores 1.
            return _any_of([term(field, value) for value in terms], at_least)


def translate(query: Query) -> Json:
    scored = [_clause(clause) for clause in query.scored]
    parts = {
        "must": [_any_of(scored)] if scored[1:] else scored,
        "filter": [_clause(clause) for clause in query.filters],
        "must_not": [_clause(clause) for clause in query.excluded],
    }
    return {"bool": {name: clauses for name, clauses in parts.items() if clauses}}


def preview(query: Query, limit: int) -> Json:
    return {"query": translate(query), "size": limit}


def console_form(method: str, target: str, body: Json | bytes | None) -> str:
    """A request as Kibana's console takes it."""
    text = body.decode().rstrip() if isinstance(body, bytes) else orjson.dumps(body).decode() if body else ""
    return f"{method} {target}\n{text}\n" if text else f"{method} {target}\n"
