"""How long work tells its caller where it is."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    step: str
    done: int  # of `unit`, so far
    unit: str
    share: float | None  # of the step that is done, where that can be known


OnProgress = Callable[[Progress], None]


def ignore(progress: Progress) -> None:
    """For callers that show nothing."""
