"""What triples say about entities, in any order."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import IO, Any

import pyoxigraph

from tablext_es.kb.readers.languages import language_rank
from tablext_es.kb.readers.parts import Part, PartBatch, add_label
from tablext_es.kb.readers.turtle import Statements, Triple, chunks_of_statements, parse_statements
from tablext_es.kb.readers.wikidata import PAGE_TYPES
from tablext_es.runtime.workers import map_in_order

_RDF, _RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
_OWL, _SKOS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2004/02/skos/core#"
_DBO, _WDT = "http://dbpedia.org/ontology/", "http://www.wikidata.org/prop/direct/"
_WD, _WIKIBASE = "http://www.wikidata.org/entity/", "http://wikiba.se/ontology#"
_UNIT_TYPES = ("http://dbpedia.org/datatype/", "http://qudt.org/vocab/unit/")
_SCHEMA = ("http://schema.org/", "https://schema.org/")

_ROLES = {
    **dict.fromkeys([_RDFS + "label", _SKOS + "prefLabel"], "label"),
    **dict.fromkeys(["http://xmlns.com/foaf/0.1/name", *(s + "name" for s in _SCHEMA)], "name"),
    **dict.fromkeys([_SKOS + "altLabel", _DBO + "alias", _DBO + "wikiPageWikiLinkText"], "aliases"),
    **dict.fromkeys([s + "alternateName" for s in _SCHEMA], "aliases"),
    **dict.fromkeys([_RDFS + "comment", "http://purl.org/dc/terms/description"], "description"),
    **dict.fromkeys([s + "description" for s in _SCHEMA], "description"),
    _DBO + "abstract": "abstract",
    **dict.fromkeys([_RDF + "type", _WDT + "P31"], "types"),
    **dict.fromkeys([_RDFS + "subClassOf", _WDT + "P279"], "superclass"),
    _DBO + "wikiPageRedirects": "redirect",
    **dict.fromkeys([_DBO + "wikiPageDisambiguates", _RDFS + "domain", _RDFS + "range"], "not an entity"),
    _DBO + "wikiPageWikiLink": "mention",
    **dict.fromkeys([_OWL + "sameAs", "http://www.w3.org/ns/prov#wasDerivedFrom"], "ignored"),
    **{f"{_DBO}wikiPage{name}": "ignored" for name in ("ID", "RevisionID", "Length", "ExternalLink")},
}
_NO_ENTITY_TYPES = frozenset(
    [_RDFS + "Class", _RDFS + "Datatype", _RDF + "Property"]
    + [_OWL + name for name in ("Class", "Ontology", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")]
    + [_WIKIBASE + name for name in ("Property", "Statement", "Reference", "Dump")]
    + [_WD + name for name in PAGE_TYPES]
)
_EMPTY_TYPES = frozenset({_OWL + "Thing", _OWL + "NamedIndividual", _RDFS + "Resource", _WIKIBASE + "Item"})
# Properties, records about Wikidata's records, and Wikipedia's own pages. A dump often has only their labels.
_NO_ENTITY = re.compile(
    r"""https?://(?:
        www\.wikidata\.org/(?:entity/(?:P\d|statement/)|prop/|value/|reference/|wiki/Special:)
        |(?:\w+\.)?dbpedia\.org/(?:property/|ontology/|resource/(?:[CK]at[eé]gor\w+:|Template:|.*_\(d[ie]sambig\w+\)$))
    )""",
    re.VERBOSE,
)
_STATEMENT_PROPERTY = "http://www.wikidata.org/prop/P"  # it leads to a record about a fact, not to the fact's value


def _literal_value(literal: Triple) -> Any:
    datatype = literal.datatype.value
    return {"amount": literal.value, "unit": datatype} if datatype.startswith(_UNIT_TYPES) else literal.value


def _add_literal(part: Part, predicate: str, literal: Triple, rank: int) -> None:
    role = _ROLES.get(predicate)
    if role == "label":
        add_label(part, literal.value, rank)
    elif role in ("description", "abstract"):
        part.setdefault(role, literal.value)
    elif role in ("name", "aliases"):
        part.setdefault("names" if role == "name" else "aliases", []).append(literal.value)
    elif role is None:
        part.setdefault("facts", {}).setdefault(predicate, []).append(_literal_value(literal))


def _add_reference(batch: PartBatch, part: Part, predicate: str, role: str | None, target: str) -> None:
    if role is None and not predicate.startswith(_STATEMENT_PROPERTY):
        part.setdefault("facts", {}).setdefault(predicate, []).append({"id": target})
    elif role == "mention":
        batch.mentions[target] += 1
    elif role == "redirect":
        batch.redirects.append((part["id"], target))
    elif role == "superclass" and target not in _EMPTY_TYPES:
        batch.superclasses.append((part["id"], target))
    elif role == "types" and target not in _EMPTY_TYPES:
        part.setdefault("types", []).append(target)
    is_schema = predicate == _RDFS + "subClassOf" or (role == "types" and target in _NO_ENTITY_TYPES)
    is_sitelink = predicate == _SCHEMA[0] + "about" and target.startswith(_WD)
    if is_schema or is_sitelink or role in ("redirect", "not an entity"):
        part["is_entity"] = False


def _batch(language: str, statements: Statements) -> PartBatch:
    triples, malformed = parse_statements(statements)
    batch, predicates = PartBatch(malformed=malformed), set()
    for subject, about in groupby(triples, key=lambda triple: triple.subject):
        if not isinstance(subject, pyoxigraph.NamedNode):
            continue
        part: Part = {"id": subject.value}
        for triple in about:
            predicate, value = triple.predicate.value, triple.object
            predicates.add(predicate)
            if isinstance(value, pyoxigraph.NamedNode):
                _add_reference(batch, part, predicate, _ROLES.get(predicate), value.value)
            elif isinstance(value, pyoxigraph.Literal):
                rank = language_rank(value.language or "", language)
                if rank is not None:
                    _add_literal(part, predicate, value, rank)
        if len(part) > 1:
            batch.add(part | {"is_entity": False} if _NO_ENTITY.match(subject.value) else part)
    for predicate in sorted(predicates - _ROLES.keys()):  # whatever its file calls it, it is a property
        batch.add({"id": predicate, "is_entity": False})
    return batch


def read_rdf(stream: IO[bytes], language: str) -> Iterator[PartBatch]:
    return map_in_order(partial(_batch, language), chunks_of_statements(stream))
