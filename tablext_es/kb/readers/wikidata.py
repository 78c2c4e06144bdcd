"""An entity of a Wikidata JSON dump."""

from typing import Any

from tablext_es.kb.readers.parts import Part, PartBatch

_INSTANCE_OF, _SUBCLASS_OF = "P31", "P279"
_ALL_LANGUAGES = "mul"
_LENGTH_BY_PRECISION = {9: -6, 10: -3, 11: None}  # a year, a month, a day
_NOT_FACTS = frozenset({"commonsMedia", "math", "geo-shape", "tabular-data", "musical-notation"})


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
            return value["time"].lstrip("+").partition("T")[0][: _LENGTH_BY_PRECISION.get(value["precision"])]
        case "globecoordinate":
            return f"{value['latitude']} {value['longitude']}"
        case "monolingualtext":
            return value["text"] if value["language"] in (language, _ALL_LANGUAGES) else None
        case "string":
            return value
    return None


def _values(statements: list[Part], language: str) -> list[Any]:
    """Where editors have marked the current statements as preferred, the others are history."""
    best = [s for s in statements if s["rank"] == "preferred"] or [s for s in statements if s["rank"] != "deprecated"]
    return [value for statement in best if (value := _value(statement["mainsnak"], language))]


def add_wikidata_entity(batch: PartBatch, record: Part, language: str) -> None:
    labels, aliases = record["labels"] or {}, record.get("aliases") or {}
    facts = {name: values for name, said in (record.get("claims") or {}).items() if (values := _values(said, language))}
    batch.superclasses += [(record["id"], parent["id"]) for parent in facts.get(_SUBCLASS_OF, ())]
    if not (label := labels.get(language) or labels.get(_ALL_LANGUAGES)):
        return
    if record.get("type") == "property":
        batch.add({"id": record["id"], "label": label["value"], "is_entity": False})
        return
    batch.add(
        {
            "id": record["id"],
            "label": label["value"],
            "aliases": [alias["value"] for code in (language, _ALL_LANGUAGES) for alias in aliases.get(code, ())],
            "description": (record.get("descriptions") or {}).get(language, {}).get("value", ""),
            "types": [value["id"] for value in facts.pop(_INSTANCE_OF, ())],
            "facts": facts,
        }
    )
