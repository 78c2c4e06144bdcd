"""The thesis and its baselines as choices of steps."""

from functools import partial

from tablext_es.extend.method import Method
from tablext_es.extend.model import Found, Group, Job
from tablext_es.extend.thesis import consolidate, group, infogather, rank, search, select
from tablext_es.values.text import fold


def _with_equal_header(job: Job, found: Found, groups: list[Group]) -> Group | None:
    """The constrained query: only columns under the very header that was asked for."""
    name = fold(job.wanted.name) if job.wanted else ""
    members = [member for part in groups for member in part.members if fold(member.header) == name]
    return Group(members, members[0].kind) if members else None


def _by_attribute_name(job: Job, found: Found, groups: list[Group]) -> Group | None:
    name = fold(job.wanted.name) if job.wanted else ""
    return next((part for part in groups if any(fold(member.header) == name for member in part.members)), None)


METHODS = {
    "thesis": Method(
        partial(search.search, whole_tables=True),
        select.select,
        group.group,
        _by_attribute_name,
        consolidate.consolidate,
        rank.rank,
    ),
    "search-join": Method(
        search.search,
        select.select_by_key,
        group.group,
        _with_equal_header,
        consolidate.consolidate,
        rank.rank_by_coverage,
    ),
    "infogather": Method(
        partial(search.search, minimum_overlap=0),
        infogather.select,
        infogather.discover_attributes,
        _by_attribute_name,
        consolidate.consolidate,
        infogather.rank,
    ),
}
