"""How a candidate stands against the other candidates of its row."""

from collections.abc import Sequence
from typing import NamedTuple

from tablext_es.link.auto.candidates import Candidate


class Rivalry(NamedTuple):
    differs_where_namesake_agrees: float  # the Congo whose capital is not the row's, while the other's is
    lacks_what_namesake_has: float
    loses_to_exact_name: float


_UNRIVALLED = [Rivalry(0, 0, 0)]


def rivalries(candidates: Sequence[Candidate]) -> list[Rivalry]:
    namesakes = [candidate for candidate in candidates if candidate.name.similarity == 1]
    if len(candidates) < 2 or not namesakes:
        return _UNRIVALLED * len(candidates)
    agreed = {agreement for candidate in namesakes for agreement in candidate.agreements}

    def rivalry(candidate: Candidate) -> Rivalry:
        entity, own = candidate.traits.entity, {position for position, _ in candidate.agreements}
        missed = [name for position, name in agreed if position not in own]
        differs = any(name in entity.facts for name in missed)
        return Rivalry(differs, bool(missed) and not differs, candidate.name.similarity < 1)

    return list(map(rivalry, candidates))
