"""A method is a choice of steps in the one pipeline."""

from collections.abc import Callable
from typing import NamedTuple

from tablext_es.extend.model import Candidate, Found, Group, Job
from tablext_es.extend.result import Column


class Method(NamedTuple):
    search: Callable[[Job], Found]
    select: Callable[[Job, Found], list[Candidate]]
    group: Callable[[Job, Found, list[Candidate]], list[Group]]
    choose: Callable[[Job, Found, list[Group]], Group | None]  # the group for a wanted attribute
    consolidate: Callable[[Job, Found, Group], Column]
    rank: Callable[[Job, Found, list[Group], list[Column]], list[float]]  # a negative score drops a column
