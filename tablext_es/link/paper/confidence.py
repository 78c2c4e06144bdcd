"""The paper's methods have no measure of doubt. They answer `review`, with a confidence that namesakes share."""

from collections.abc import Iterable, Sequence

from tablext_es.kb.entity import Entity
from tablext_es.match.model import Scored, Verdict

_HIGHEST_CONFIDENCE = 0.99  # so that a large share is not shown rounded up to certainty


def prior(entity: Entity) -> float:
    """How likely a name is to mean this entity, against its namesakes. One that nothing refers to still counts."""
    return 1 + entity.popularity


def prior_share(entity: Entity, namesakes: Iterable[Entity]) -> float:
    """The namesakes include the entity itself."""
    return prior(entity) / sum(map(prior, namesakes))


def for_review(
    ranked: Iterable[Scored], evidence: Sequence[str], agreements: Sequence[tuple[int, str]] = ()
) -> Verdict:
    """The first is the answer, and no runner-up is shown as likelier than one before it."""
    candidates = []
    ceiling = _HIGHEST_CONFIDENCE
    for entity, confidence in ranked:
        ceiling = min(ceiling, confidence)
        candidates.append(Scored(entity, ceiling))
    if not candidates:
        return Verdict()
    return Verdict("review", candidates, evidence, agreements)
