"""What the user asks of an extension."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property

from tablext_es.extend.recipe import Recipe
from tablext_es.formats.sources import source_id
from tablext_es.runtime.errors import InputError, check_choice
from tablext_es.tables.table import ColumnRef

METHODS = ("auto", "thesis", "search-join", "infogather")
FD_METHODS = ("error-threshold", "violation-detectability", "column-grouping")
RANKINGS = ("header", "row", "both")


class SourcePatterns:
    """Each pattern is a table's id, a folder or archive above it, its file name, or a glob."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = [(pattern, source_id(pattern)) for pattern in patterns]

    def matching(self, table_id: str) -> list[str]:
        return [
            pattern
            for pattern, absolute in self._patterns
            if f"{table_id}/".startswith((f"{absolute}/", f"{absolute}!", f"{absolute}#"))
            or table_id == pattern
            or any(
                fnmatchcase(table_id, f"{start}{pattern.rstrip('/')}{end}")
                for start in ("", "*[/!]")
                for end in ("", "[/!#]*")
            )
        ]

    def __contains__(self, table_id: str) -> bool:
        return bool(self._patterns and self.matching(table_id))


@dataclass(frozen=True)
class ExtendOptions:
    key: Sequence[ColumnRef] = ()
    add: Sequence[str] = ()
    fill: bool = False
    top: int | None = None
    method: str = "auto"
    fd: str | None = None
    rank: str | None = None
    prefer: Sequence[str] = ()
    exclude: Sequence[str] = ()
    use_kb: bool = True
    max_tables: int | None = None
    recipe: Recipe | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("FD method", self.fd or FD_METHODS[0], FD_METHODS)
        check_choice("ranking", self.rank or RANKINGS[0], RANKINGS)
        if (self.fd or self.rank) and self.method != "thesis":
            raise InputError("--fd and --rank belong to the thesis's method. Add --method thesis.")
        if self.prefer and self.method != "auto":
            raise InputError("--prefer belongs to --method auto. Leave one of them out.")
        if any(count is not None and count < 1 for count in (self.top, self.max_tables)):
            raise InputError("--top and --max-tables take a number from 1.")
        if not all(name.strip() for name in self.add):
            raise InputError("--add needs the name of a column.")

    def following(self, recipe: Recipe) -> ExtendOptions:
        """What the call itself says comes first."""
        return replace(
            self,
            recipe=recipe,
            key=self.key or recipe.key,
            method=recipe.method if self.method == "auto" else self.method,
            prefer=(*self.prefer, *recipe.prefer),
            exclude=(*self.exclude, *recipe.exclude),
            use_kb=self.use_kb and recipe.use_kb,
        )

    @cached_property
    def preferred(self) -> SourcePatterns:
        return SourcePatterns(self.prefer)

    @cached_property
    def excluded(self) -> SourcePatterns:
        return SourcePatterns(self.exclude)
