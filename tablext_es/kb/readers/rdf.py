"""N-Triples and Turtle, in any order."""

from collections.abc import Iterator
from itertools import groupby
from typing import IO, Any

import pyoxigraph

from tablext_es.kb.readers.parts import Part, PartBatch
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError

_TRIPLES_A_BATCH = 50_000
_RDF, _RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
_OWL, _SKOS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2004/02/skos/core#"
_DBO, _WDT = "http://dbpedia.org/ontology/", "http://www.wikidata.org/prop/direct/"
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
    _DBO + "wikiPageDisambiguates": "not an entity",
    _DBO + "wikiPageWikiLink": "mention",
    **dict.fromkeys([_OWL + "sameAs", "http://www.w3.org/ns/prov#wasDerivedFrom"], "ignored"),
    **{f"{_DBO}wikiPage{name}": "ignored" for name in ("ID", "RevisionID", "Length", "ExternalLink")},
}
_SCHEMA_TYPES = frozenset(
    [_RDFS + "Class", _RDF + "Property"]
    + [_OWL + name for name in ("Class", "Ontology", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")]
)
_EMPTY_TYPES = frozenset({_OWL + "Thing", _OWL + "NamedIndividual", _RDFS + "Resource"})


def _add_literal(part: Part, predicate: str, role: str | None, text: str) -> None:
    if role in ("label", "description", "abstract") and role not in part:
        part[role] = text
    elif role in ("label", "name", "aliases"):
        part.setdefault("names" if role == "name" else "aliases", []).append(text)
    elif role is None:
        part.setdefault("facts", {}).setdefault(predicate, []).append(text)


def _add_reference(batch: PartBatch, part: Part, predicate: str, role: str | None, target: str) -> None:
    if role is None:
        part.setdefault("facts", {}).setdefault(predicate, []).append({"id": target})
    elif role == "mention":
        batch.mentions[target] += 1
    elif role == "redirect":
        batch.redirects.append((part["id"], target))
    elif role == "superclass" and target not in _EMPTY_TYPES:
        batch.superclasses.append((part["id"], target))
    elif role == "types" and target not in _EMPTY_TYPES:
        part.setdefault("types", []).append(target)
    if role in ("redirect", "not an entity") or predicate == _RDFS + "subClassOf" or target in _SCHEMA_TYPES:
        part["is_entity"] = False


def _batch(triples: list[Any], language: str) -> PartBatch:
    batch = PartBatch()
    for subject, about in groupby(triples, key=lambda triple: triple.subject):
        if not isinstance(subject, pyoxigraph.NamedNode):
            continue
        part: Part = {"id": subject.value}
        for triple in about:
            predicate, value = triple.predicate.value, triple.object
            if isinstance(value, pyoxigraph.NamedNode):
                _add_reference(batch, part, predicate, _ROLES.get(predicate), value.value)
            elif isinstance(value, pyoxigraph.Literal) and language in (
                tag := value.language or language,
                tag.partition("-")[0],
            ):
                _add_literal(part, predicate, _ROLES.get(predicate), value.value)
        if len(part) > 1:
            batch.add(part)
    return batch


def read_rdf(stream: IO[bytes], language: str) -> Iterator[PartBatch]:
    # Turtle includes N-Triples. Lenient, because DBpedia's own files hold IRIs that are not strictly valid.
    triples = pyoxigraph.parse(stream, pyoxigraph.RdfFormat.TURTLE, lenient=True)
    try:
        yield from (_batch(chunk, language) for chunk in chunks(triples, _TRIPLES_A_BATCH))
    except SyntaxError as error:
        raise InputError(f"it is not valid RDF ({error.msg}). Correct that line.") from None
