"""Long sequences in pieces, for requests and tasks of a bounded size."""

from collections.abc import Iterable, Iterator
from itertools import islice


def chunks[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
