"""The paper's methods by name, with the two hybrids of section 3.4."""

from functools import partial

from tablext_es.kb.lookup import Entities
from tablext_es.link.model import Linker
from tablext_es.link.options import LinkOptions
from tablext_es.link.paper.embeddings import link_embeddings
from tablext_es.link.paper.lookups import link_factbase, link_lookup, link_refined
from tablext_es.link.paper.ontology import link_ontology
from tablext_es.match.model import MentionColumn, Verdict


def _hybrid(first: Linker, second: Linker, entities: Entities, column: MentionColumn) -> list[Verdict]:
    return [a if a.entity else b for a, b in zip(first(entities, column), second(entities, column), strict=True)]


_LINKERS: dict[str, Linker] = {
    "lookup": link_lookup,
    "refined": link_refined,
    "factbase": link_factbase,
    "embeddings": link_embeddings,
    "ontology": link_ontology,
    "hybrid-1": partial(_hybrid, link_factbase, link_embeddings),
    "hybrid-2": partial(_hybrid, link_embeddings, link_factbase),
}


def paper_linker(options: LinkOptions) -> Linker:
    if options.alignment is None:
        return _LINKERS[options.method]
    from tablext_es.link.paper.alignment import link_by_alignment

    return partial(link_by_alignment, options.alignment)
