"""The two ontologies as files for an outside matcher such as LogMap, and its alignment read back."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote

import lxml.etree
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from tablext_es.formats import sources
from tablext_es.formats.reading import naming
from tablext_es.formats.replacing import replacing
from tablext_es.formats.sources import Location
from tablext_es.kb.entity import Entity
from tablext_es.kb.lookup import Entities
from tablext_es.link.paper.ontology import TableOntology
from tablext_es.match.model import Mention, MentionColumn, Scored, Verdict
from tablext_es.runtime.errors import InputError
from tablext_es.values.text import clean, digest

_TABLE, _KB = "http://tablext.invalid/table", "http://tablext.invalid/kb"
_ROW, _ENTITY = f"{_TABLE}#row-", f"{_KB}#entity-"
_RDF, _OWL = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2002/07/owl#"
_TYPE = NamedNode(f"{_RDF}type")
_LABEL, _DOMAIN, _RANGE = (NamedNode(f"http://www.w3.org/2000/01/rdf-schema#{n}") for n in ("label", "domain", "range"))


def _node(start: str, name: str) -> NamedNode:
    return NamedNode(start + quote(name, safe=""))


def _row_iri(mention: Mention) -> str:
    return _ROW + digest("\t".join([mention.name, *mention.context]).encode())


def _declare(node: NamedNode, kind: str, label: str) -> list[Triple]:
    return [Triple(node, _TYPE, NamedNode(_OWL + kind)), Triple(node, _LABEL, Literal(label))]


def _table_triples(ontology: TableOntology) -> Iterator[Triple]:
    column = ontology.column
    row_class = _node(f"{_TABLE}#class-", column.header)
    yield from _declare(row_class, "Class", column.header)
    properties = [_node(f"{_TABLE}#property-{other.position + 1}-", other.header) for other in column.context]
    ranges = {i: _node(f"{_TABLE}#class-", column.context[i].header) for i in ontology.object_properties}
    for i, (node, other) in enumerate(zip(properties, column.context, strict=True)):
        yield from _declare(node, "ObjectProperty" if i in ranges else "DatatypeProperty", other.header)
        yield Triple(node, _DOMAIN, row_class)
        if i in ranges:
            yield from (*_declare(ranges[i], "Class", other.header), Triple(node, _RANGE, ranges[i]))
    for mention in column.mentions:
        row = NamedNode(_row_iri(mention))
        yield from (*_declare(row, "NamedIndividual", clean(mention.name)), Triple(row, _TYPE, row_class))
        for i, value in enumerate(map(clean, mention.context)):
            if value and i in ranges:
                target = _node(f"{_TABLE}#value-", value)
                yield from _declare(target, "NamedIndividual", value)
                yield from (Triple(target, _TYPE, ranges[i]), Triple(row, properties[i], target))
            elif value:
                yield Triple(row, properties[i], Literal(value))


def _entity_triples(entity: Entity) -> Iterator[Triple]:
    node = _node(_ENTITY, entity.id)
    yield from _declare(node, "NamedIndividual", entity.label)
    yield from (Triple(node, _LABEL, Literal(alias)) for alias in entity.aliases)
    for name in entity.types:
        yield from (*_declare(kind := _node(f"{_KB}#class-", name), "Class", name), Triple(node, _TYPE, kind))
    for name, values in entity.facts.items():
        for value in values:
            if isinstance(value, str):
                yield from _declare(link := _node(f"{_KB}#value-", name), "DatatypeProperty", name)
                yield Triple(node, link, Literal(value))
            else:
                yield from _declare(link := _node(f"{_KB}#reference-", name), "ObjectProperty", name)
                yield from _declare(target := _node(_ENTITY, value["id"]), "NamedIndividual", value["label"])
                yield Triple(node, link, target)


def write_ontologies(ontology: TableOntology, folder: Location) -> list[Path]:
    blocked = dict.fromkeys(entity for block in ontology.blocks for entity in block)
    contents: dict[str, Iterable[Triple]] = {
        _TABLE: _table_triples(ontology),
        _KB: (triple for entity in blocked for triple in _entity_triples(entity)),
    }
    os.makedirs(folder, exist_ok=True)
    paths = [Path(folder, "table.owl"), Path(folder, "kb.owl")]
    for path, (iri, triples) in zip(paths, contents.items(), strict=True):
        header = Triple(NamedNode(iri), _TYPE, NamedNode(f"{_OWL}Ontology"))
        with replacing(path) as file:
            serialize(dict.fromkeys([header, *triples]), file, RdfFormat.RDF_XML)
    return paths


def _correspondences(data: bytes) -> Iterator[list[str]]:
    """Two IRIs and a measure: from the Alignment API's RDF/XML, or from LogMap's lines with | or tabs."""
    if not data.lstrip().startswith(b"<"):
        lines = (line.replace("\t", "|").split("|") for line in data.decode(errors="replace").splitlines())
        yield from ([*f[:2], next((x for x in f[2:] if x[:1].isdigit()), "1")] for f in lines if len(f) > 1)
        return
    for cell in lxml.etree.fromstring(data, lxml.etree.XMLParser(resolve_entities=False)).iterfind(".//{*}Cell"):
        ends = [end.get(f"{{{_RDF}}}resource", "") for name in "12" for end in cell.iterfind(f"{{*}}entity{name}")]
        if (cell.findtext("{*}relation") or "=").strip() == "=":
            yield [*ends, cell.findtext("{*}measure") or "1"]


def link_by_alignment(path: Location, entities: Entities, column: MentionColumn) -> list[Verdict]:
    aligned: dict[str, list[tuple[float, str]]] = {}
    with naming(os.fspath(path)), sources.reading():
        try:
            for *ends, measure in _correspondences(Path(path).read_bytes()):
                entity, row = sorted(ends)
                if row.startswith(_ROW) and entity.startswith(_ENTITY):
                    aligned.setdefault(row, []).append((float(measure), unquote(entity.removeprefix(_ENTITY))))
        except (lxml.etree.LxmlError, ValueError) as error:
            raise InputError(f"it is not an alignment ({error}).") from None
        if not aligned:
            raise InputError("it pairs no row of table.owl with an entity of kb.owl.")
    chosen = [sorted(aligned.get(_row_iri(mention), ()), reverse=True) for mention in column.mentions]
    known = entities.with_ids({entity for options in chosen for _, entity in options})
    ranked = (
        [Scored(known[entity][0], measure) for measure, entity in options if entity in known] for options in chosen
    )
    return [
        Verdict("review", scored, ["the outside matcher aligned them"]) if scored else Verdict() for scored in ranked
    ]
