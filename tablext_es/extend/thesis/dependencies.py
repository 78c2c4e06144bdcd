"""Section 3.2: whether one column determines another."""

from collections import Counter
from collections.abc import Sequence

Pairs = Sequence[tuple[str, str]]

MAXIMUM_ERROR = 0.05
MINIMUM_EVIDENCE = 0.05


def dependency_error(pairs: Pairs) -> float:
    """The share of rows that must go for each left value to have one right value."""
    commonest: dict[str, int] = {}
    for (left, _), count in Counter(pairs).items():
        commonest[left] = max(count, commonest.get(left, 0))
    return (len(pairs) - sum(commonest.values())) / len(pairs) if pairs else 0.0


def positive_evidence(pairs: Pairs) -> float:
    """Equation 3.2: the share of rows whose left value has occurred before."""
    return (len(pairs) - len({left for left, _ in pairs})) / len(pairs) if pairs else 0.0


def is_approximate_dependency(pairs: Pairs) -> bool:
    return dependency_error(pairs) <= MAXIMUM_ERROR


def is_proven_dependency(pairs: Pairs) -> bool:
    return positive_evidence(pairs) >= MINIMUM_EVIDENCE and is_approximate_dependency(pairs)
