"""Choosing the columns of each source that describe the query's subjects, and not the source's own list."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from tablext_es.extend.auto.joining import UNCLEAR
from tablext_es.extend.model import Basis, Candidate, Claim, Found, Job, Kind, Match, Rejection
from tablext_es.tables.headers import header_similarity, read_header
from tablext_es.tables.profile import ColumnProfile, spread
from tablext_es.values.readings import Reading, read_date, read_number, read_text
from tablext_es.values.text import cell_values, clean, name_key
from tablext_es.values.units import Unit, header_measure

_POSITION_WORDS = frozenset({
    "rank", "ranking", "rk", "pos", "position", "no", "nr", "num", "#", "place", "seed", "row", "order", "sl", "sr",
    "pick", "draw", "lane", "heat", "grid", "previou", "prev", "last", "rang", "platz",
})  # fmt: skip
_REMARK_WORDS = frozenset({
    "note", "remark", "comment", "ref", "reference", "source", "link", "image", "photo", "picture", "portrait", "map",
    "flag", "logo", "detail", "edit", "info", "more", "citation", "footnote", "report", "action", "information",
    "updated", "retrieved",
})  # fmt: skip
_POSITION = re.compile(r"[=#Tt -]*\d+(?:st|nd|rd|th)?[=.Tt ]*")
_LONGEST_VALUE = 120  # on average; longer cells are prose

Claims = dict[int, list[Claim]]


def _read_all(cells: list[str], profile: ColumnProfile, unit: Unit | None, scale: float) -> list[Reading | None]:
    if profile.type == "number":
        return [read_number(cell, bool(profile.decimal_comma), unit, scale) for cell in cells]
    if profile.type == "date":
        return [read_date(cell, profile.day_first) for cell in cells]
    return [read_text(cell) for cell in cells]


def read_claims(match: Match, column: int, as_lists: bool = False) -> Candidate | None:
    profile, measure = match.table.profiles[column], header_measure(match.table.headers[column])
    cells = [row.cells[column] for row in match.rows]
    unit, scale = (measure.unit, measure.scale) if profile.type == "number" else (None, 1.0)
    readings = _read_all(cells, profile, unit, scale)
    if profile.type == "number" and len(units := Counter(r.unit for r in readings if r)) > 0:
        if (commonest := units.most_common(1)[0][0]) != unit and unit is None:
            readings = _read_all(cells, profile, commonest, scale)
        unit = commonest
        if len(units) > 1:  # dollars and euros cannot share a column
            readings = [
                r if r and (r.unit and r.unit.dimension) == (unit and unit.dimension) else None for r in readings
            ]
    claims: Claims = defaultdict(list)
    for row, reading in zip(match.rows, readings, strict=True):
        if reading:
            parts = map(read_text, cell_values(row.cells[column])) if as_lists else (reading,)
            if stated := [Claim(part, row.number, row.certainty) for part in parts if part]:
                claims[row.subject] += stated
    kind: Kind = "set" if as_lists else "single"
    return Candidate(match, column, Basis.KEY, kind, profile.type, dict(claims), unit, scale) if claims else None


def _is_list_position(match: Match, column: int) -> bool:
    header = match.table.headers[column]
    words = tuple("rank" if word.endswith("rank") and len(word) > 6 else word for word in read_header(header).words)
    if match.table.profiles[column].type == "text" and not all(
        _POSITION.fullmatch(row.cells[column]) for row in match.rows[:5]
    ):
        return False
    if (
        "#" in header
        or words == ("number",)
        or (words and not _POSITION_WORDS.isdisjoint(words) and words[1:2] != ("of",))
    ):
        return not clean(header).lower().startswith(("no. of", "no of", "# of", "number of"))
    if words == ("id",) or (len("".join(words)) > 2 and not read_header(header).is_generic):
        return False
    rows = sorted({(row.number, row.cells[column].rstrip(". ")) for row in match.rows})
    steps = [
        (b[0] - a[0], int(b[1]) - int(a[1])) for a, b in pairwise(r for r in rows if r[1].isdecimal() and len(r[1]) < 9)
    ]
    return bool(steps) and 2 * sum(apart == abs(counted) for apart, counted in steps) > len(steps)


def _objection(match: Match, column: int) -> str | None:
    """What speaks against a column, whatever its values."""
    if _is_list_position(match, column):
        return "it is a position in that table's own list"
    core = read_header(match.table.headers[column]).core
    if (rest := core - {"date", "last"}) and rest <= _REMARK_WORDS and not match.table.id.startswith("kb:"):
        return "it holds that table's notes or links"
    sample = [row.cells for row in spread(match.rows, 8)]
    if sum(len(cells[column]) for cells in sample) > _LONGEST_VALUE * len(sample) and "{" not in sample[0][column]:
        return "it holds prose"
    is_text = match.table.profiles[column].type == "text"
    if is_text and 2 * sum(name_key(cells[column]) == name_key(cells[match.column]) for cells in sample) > len(sample):
        return "it repeats the names"
    if is_text and len(names := {name_key(cells[match.column]) for cells in sample}) > 3:
        rests = Counter(
            frozenset(words - own)
            for cells in sample
            if (own := set(name_key(cells[match.column]).split())) < (words := set(name_key(cells[column]).split()))
        )
        if rests and max(rests.values()) > 0.7 * len(names) and len(rests.most_common(1)[0][0]) > 1:
            return "it repeats the names"  # as in "Search for Albania"
    return None


def _repeats(claims: Mapping[int, list[Claim]]) -> tuple[int, int]:
    """Of the subjects that have several rows, how many have one value in all, and how many do not."""
    repeated = (own for own in claims.values() if own[0].row != own[-1].row and own[0].certainty > UNCLEAR)
    several = [len({claim.reading.token for claim in own}) for own in repeated]
    return several.count(1), len(several) - several.count(1)


def _basis(candidate: Candidate) -> tuple[Basis, Kind]:
    match, table = candidate.match, candidate.match.table
    if table.id.startswith("kb:"):
        return Basis.FACT, candidate.kind
    agreeing, differing = _repeats(candidate.claims)
    is_unique = match.distinct >= 0.85 * table.row_count or (bool(match.context) and not agreeing + differing)
    if match.is_keyed and (
        is_unique or (differing <= 0.1 * len(candidate.claims) and match.distinct > table.row_count / 2)
    ):
        return Basis.KEY, candidate.kind
    if candidate.column == table.key and candidate.type == "text":
        return (Basis.ONE_TO_ONE, candidate.kind) if is_unique and not differing else (Basis.LISTING, "set")
    is_varied = len({own[0].reading.token for own in candidate.claims.values()}) > 1
    if agreeing >= 2 and differing <= 0.1 * agreeing and is_varied:
        return Basis.DEPENDENCY, candidate.kind
    named = read_header(table.headers[match.column])
    if is_unique and not named.is_generic and named.core < set(read_header(candidate.header).words):
        return Basis.ONE_TO_ONE, candidate.kind  # "Capital population" beside "Capital"
    return Basis.UNPROVEN, candidate.kind


def _is_asked_for(job: Job, header: str) -> bool:
    return job.wanted is not None and (job.wanted.name == header or header_similarity(job.wanted.name, header) >= 0.9)


def select(job: Job, found: Found) -> list[Candidate]:
    candidates = []
    for match in found.matches:
        for column, header in enumerate(match.table.headers):
            if column == match.column:
                continue
            objection = "your table has it" if column in match.context else _objection(match, column)
            if objection and not _is_asked_for(job, header):
                job.rejected.append(Rejection(header, match.table.id, objection))
                continue
            is_text = match.table.profiles[column].type == "text"
            lists = sum(len(cell_values(row.cells[column])) > 1 for row in match.rows if "|" in row.cells[column])
            if candidate := read_claims(match, column, is_text and lists > 0.3 * len(match.rows)):
                basis, kind = _basis(candidate)
                candidates.append(
                    Candidate(
                        match, column, basis, kind, candidate.type, candidate.claims, candidate.unit, candidate.scale
                    )
                )
            else:
                job.rejected.append(Rejection(header, match.table.id, "it is empty for these names"))
    return candidates
