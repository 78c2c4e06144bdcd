"""An entity of a Wikidata JSON dump."""

import datetime
from typing import Any, NamedTuple

from tablext_es.kb.readers.languages import language_rank
from tablext_es.kb.readers.parts import Part, PartBatch

# Wikimedia's own pages, which stand for nothing in the world.
PAGE_TYPES = frozenset({
    "Q4167410", "Q22808320", "Q15407973", "Q15623926",  # disambiguations and set indices
    "Q4167836", "Q13406463", "Q11266439", "Q15184295",  # categories, lists, templates and modules
})  # fmt: skip

_INSTANCE_OF, _SUBCLASS_OF = "P31", "P279"
_START, _END, _POINT_IN_TIME = "P580", "P582", "P585"
_APPLIES_TO_PART = "P518"
_UNKNOWN = "unknown"
_LENGTH_BY_PRECISION = {9: -6, 10: -3}  # a year, a month
_NOT_FACTS = frozenset({"commonsMedia", "math", "geo-shape", "tabular-data", "musical-notation"})


def _date(value: Part) -> str:
    """One that is known only to its decade or century is given as a year."""
    day = str(value["time"]).lstrip("+").partition("T")[0]
    return day[: _LENGTH_BY_PRECISION.get(max(9, value["precision"]))]


def _value(snak: Part, language: str) -> Any:
    if snak["snaktype"] != "value" or snak.get("datatype") in _NOT_FACTS:
        return None
    value = snak["datavalue"]["value"]
    match snak["datavalue"]["type"]:
        case "wikibase-entityid":
            return {"id": value.get("id") or f"Q{value['numeric-id']}"}
        case "quantity":
            amount = value["amount"].lstrip("+")
            return amount if value["unit"] == "1" else {"amount": amount, "unit": value["unit"].rpartition("/")[2]}
        case "time" if value["precision"] >= 9:
            return _date(value)
        case "globecoordinate":
            return f"{value['latitude']} {value['longitude']}"
        case "monolingualtext":
            return None if language_rank(value["language"], language) is None else value["text"]
        case "string":
            return value
    return None


def _qualifier(statement: Part, name: str) -> str:
    for snak in (statement.get("qualifiers") or {}).get(name, ()):
        if snak["snaktype"] == "value":
            return _date(snak["datavalue"]["value"])
        if snak["snaktype"] == "somevalue":
            return _UNKNOWN
    return ""


class _Statement(NamedTuple):
    value: Any
    is_preferred: bool
    is_figure: bool
    is_partial: bool  # such as the men among the population
    dates: dict[str, str]  # any of start, end and at

    @property
    def _is_for_one_year(self) -> bool:
        """A year's revenue is not over when the year is."""
        start, end = (self.dates.get(name, "")[:4] for name in ("start", "end"))
        return self.is_figure and start.isdecimal() and end.isdecimal() and int(end) - int(start) <= 1

    def holds_on(self, today: str) -> bool:
        end = self.dates.get("end")
        # An end that is given as this year or month may well be past.
        has_ended = end is not None and (end == _UNKNOWN or end <= today) and not self._is_for_one_year
        return not has_ended and self.since <= today

    @property
    def since(self) -> str:
        return next((own for name in ("at", "start") if (own := self.dates.get(name, _UNKNOWN)) != _UNKNOWN), "")


def _statements(stated: list[Part], language: str) -> list[_Statement]:
    statements = []
    for own in stated:
        if own["rank"] != "deprecated" and (value := _value(own["mainsnak"], language)):
            qualifiers = {"start": _START, "end": _END, "at": _POINT_IN_TIME}
            dates = {name: date for name, qualifier in qualifiers.items() if (date := _qualifier(own, qualifier))}
            is_figure = own["mainsnak"]["datavalue"]["type"] == "quantity"
            is_partial = _APPLIES_TO_PART in (own.get("qualifiers") or ())
            statements.append(_Statement(value, own["rank"] == "preferred", is_figure, is_partial, dates))
    return statements


def _current(statements: list[_Statement], today: str) -> list[Any]:
    """Prizes of many years all hold, but of figures only the newest does. Then the editors' preference decides."""
    holding = [own for own in statements if own.holds_on(today)]
    figures = [own for own in holding if own.is_figure]
    figures = [own for own in figures if not own.is_partial] or figures
    # "2020" may be as new as "2020-06-30".
    if newest := max((own.since for own in figures), default=""):
        holding = [own for own in figures if newest.startswith(own.since) and (own.since or own.is_preferred)]
    return [own.value for own in [own for own in holding if own.is_preferred] or holding]


def _in_language(by_tag: Part | None, language: str) -> list[Any]:
    """The best first."""
    ranks = {tag: rank for tag in by_tag or () if (rank := language_rank(tag, language)) is not None}
    return [by_tag[tag] for tag in sorted(ranks, key=ranks.__getitem__)] if by_tag else []


def add_wikidata_entity(batch: PartBatch, record: Part, language: str) -> None:
    claims = {name: _statements(stated, language) for name, stated in (record.get("claims") or {}).items()}
    types = [own.value["id"] for own in claims.pop(_INSTANCE_OF, ())]  # a former capital is still looked for as one
    today = datetime.date.today().isoformat()
    facts = {name: values for name, statements in claims.items() if (values := _current(statements, today))}
    batch.superclasses += [(record["id"], parent["id"]) for parent in facts.get(_SUBCLASS_OF, ())]
    labels = [label["value"] for label in _in_language(record["labels"], language)]
    if not labels:
        return
    if record.get("type") == "property" or not PAGE_TYPES.isdisjoint(types):
        batch.add({"id": record["id"], "label": labels[0], "is_entity": False})
        return
    aliases = [alias["value"] for own in _in_language(record.get("aliases"), language) for alias in own]
    descriptions = [own["value"] for own in _in_language(record.get("descriptions"), language)]
    history = {name: [{"value": own.value, **own.dates} for own in claims[name] if own.dates] for name in claims}
    batch.add(
        {
            "id": record["id"],
            "label": labels[0],
            "aliases": [*labels[1:], *aliases],
            "description": descriptions[0] if descriptions else "",
            "types": types,
            "facts": facts,
            "history": {name: dated for name, dated in history.items() if dated},
        }
    )
