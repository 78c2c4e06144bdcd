"""The routes under /reconcile."""

from functools import partial
from html import escape
from itertools import islice
from typing import Annotated

import orjson
from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import Field, TypeAdapter

from tablext_es.kb.entity import value_text
from tablext_es.kb.lookup import Entities, by_popularity, starting_with
from tablext_es.runtime.errors import InputError
from tablext_es.service.api import Client
from tablext_es.service.reconcile import properties
from tablext_es.service.reconcile.ids import public_ids, resolve
from tablext_es.service.reconcile.matching import Json, ReconQuery, described, named_type, reconcile
from tablext_es.tables.headers import spaced
from tablext_es.values.text import fold, name_key

router = APIRouter(prefix="/reconcile")

_MOST_QUERIES = 1_000
_BATCH = TypeAdapter[dict[str, ReconQuery]](Annotated[dict[str, ReconQuery], Field(max_length=_MOST_QUERIES)])
_SUGGESTIONS = 10
_PREVIEWED_FACTS = 30

Cursor = Annotated[int, Query(ge=0, le=1_000)]


class _Reply:
    """JSON, or JSONP for OpenRefine's older widgets."""

    def __init__(self, callback: str | None) -> None:
        self._callback = callback

    def __call__(self, answer: Json) -> Response:
        if self._callback:
            return Response(
                b"/**/%b(%b)" % (self._callback.encode(), orjson.dumps(answer)), media_type="text/javascript"
            )
        return Response(orjson.dumps(answer), media_type="application/json")


async def _reply(callback: Annotated[str | None, Query(pattern=r"^[A-Za-z_$][A-Za-z0-9_$.]{0,99}$")] = None) -> _Reply:
    return _Reply(callback)


Reply = Annotated[_Reply, Depends(_reply)]


def _types(entities: Entities) -> list[str]:
    return list(dict.fromkeys(name for kb in entities.kbs for name in kb.type_counts))


def _manifest(request: Request, entities: Entities) -> Json:
    origin, access = f"{request.url.scheme}://{request.headers['host']}", request.app.state.access
    root, preview = (
        f"{origin}{access.path}/reconcile",
        f"{origin}/t/{access.viewing_token}/reconcile/preview?id={{{{id}}}}",
    )
    return {
        "versions": ["0.2"],
        "name": f"tablext: {', '.join(kb.name for kb in entities.kbs)}",
        "identifierSpace": "urn:tablext:entity",
        "schemaSpace": "urn:tablext:property",
        "batchSize": _MOST_QUERIES,  # or OpenRefine sends ten at a time, which is slower for each
        "defaultTypes": list(map(named_type, _types(entities)[:_SUGGESTIONS])),
        "view": {"url": preview},
        "preview": {"url": preview, "width": 400, "height": 220},
        "suggest": {
            kind: {"service_url": root, "service_path": f"/suggest/{kind}"} for kind in ("entity", "type", "property")
        },
        "extend": {
            "propose_properties": {"service_url": root, "service_path": "/properties"},
            "property_settings": [properties.LIMIT_SETTING],
        },
    }


@router.get("")
def ask(request: Request, tablext: Client, reply: Reply, queries: str = "", extend: str = "") -> Response:
    """The manifest; with `queries`, candidates for a batch of names; with `extend`, values of properties."""
    if queries:
        return reply(tablext.with_entities(partial(reconcile, _BATCH.validate_json(queries))))
    if extend:
        return reply(properties.extend(tablext, properties.ExtensionQuery.model_validate_json(extend)))
    return reply(tablext.with_entities(partial(_manifest, request)))


@router.post("")
def ask_by_form(
    request: Request,
    tablext: Client,
    reply: Reply,
    queries: Annotated[str, Form(examples=['{"q0": {"query": "Georgia", "type": "Country"}}'])] = "",
    extend: Annotated[str, Form(examples=['{"ids": ["Peru"], "properties": [{"id": "corpus:Currency"}]}'])] = "",
) -> Response:
    """The same, with the fields in a form."""
    return ask(request, tablext, reply, queries, extend)


@router.get("/suggest/entity")
def suggest_entity(tablext: Client, reply: Reply, prefix: str = "", cursor: Cursor = 0) -> Response:
    """Entities of this name or id, then the best-known whose label starts so."""

    def find(entities: Entities) -> list[Json]:
        exact = [*resolve(entities, [prefix]).values(), *entities.named([name_key(prefix)])[name_key(prefix)]]
        begun = sorted(entities.best([starting_with(prefix)], cursor + _SUGGESTIONS)[0], key=by_popularity)
        found = list(dict.fromkeys([*exact, *begun]))[cursor : cursor + _SUGGESTIONS]
        ids = public_ids(entities, found)
        return [{**described(e, ids[e]), "notable": list(map(named_type, e.types[:2]))} for e in found]

    return reply({"result": tablext.with_entities(find) if fold(prefix) else []})


@router.get("/suggest/type")
def suggest_type(tablext: Client, reply: Reply, prefix: str = "", cursor: Cursor = 0) -> Response:
    """The commonest types that hold this text."""
    found = [name for name in tablext.with_entities(_types) if fold(prefix) in fold(f"{name} {spaced(name)}")]
    return reply({"result": list(map(named_type, found[cursor : cursor + _SUGGESTIONS]))})


@router.get("/suggest/property")
def suggest_property(tablext: Client, reply: Reply, prefix: str = "", cursor: Cursor = 0) -> Response:
    """Facts whose name holds this text, and the corpus's column of this name."""
    return reply({"result": properties.suggest(tablext, prefix)[cursor:]})


@router.get("/properties")
def propose_properties(
    tablext: Client, reply: Reply, type: str = "", limit: Annotated[int, Query(ge=0, le=10_000)] = 0
) -> Response:
    """The knowledge base's facts and the corpus's columns for entities of a type."""
    return reply({"type": type, "properties": properties.propose(tablext, type, limit or 60)})


@router.get("/preview", response_class=HTMLResponse)
def preview(tablext: Client, id: str) -> HTMLResponse:
    """An entity as a small page."""
    if not (entity := tablext.with_entities(lambda entities: resolve(entities, [id])).get(id)):
        raise InputError(f"No entity has the id {id!r}.")
    facts = "".join(
        f"<dt>{escape(spaced(name))}</dt><dd>{escape(', '.join(map(value_text, values[:10])))}</dd>"
        for name, values in islice(entity.facts.items(), _PREVIEWED_FACTS)
    )
    return HTMLResponse(
        f'<!doctype html><meta charset="utf-8"><title>{escape(entity.label)}</title>'
        f'<link rel="stylesheet" href="../page/preview.css"><h1>{escape(entity.label)}</h1>'
        f"<p><small>{escape(' · '.join([entity.id, *entity.types[:3]]))}</small></p>"
        f"<p>{escape(entity.description)}</p><dl>{facts}</dl>"
    )
