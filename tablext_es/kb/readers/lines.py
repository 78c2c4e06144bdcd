"""Dumps with one JSON object on each line: tablext's own form, and Wikidata's."""

from typing import Any, NamedTuple

import orjson

from tablext_es.formats.decoding import cell_text
from tablext_es.kb.readers.parts import Part, PartBatch
from tablext_es.kb.readers.wikidata import add_wikidata_entity


class Lines(NamedTuple):
    first_number: int
    data: bytes
    language: str


def _text(value: Any, what: str) -> str:
    if type(value) is str:
        return value
    if value is None or isinstance(value, list | dict):
        raise ValueError(f"{what} must be text")
    return cell_text(value)


def _listed(value: Any) -> list[Any]:
    return value if type(value) is list else [] if value is None else [value]


def _fact_value(value: Any) -> Any:
    if type(value) is not dict:
        return _text(value, "a fact's value")
    if type(value.get("id")) is not str:
        value["id"] = _text(value.get("id"), "a reference's id")
    return value


def _entity_part(record: Part) -> Part:
    if record.get("id") in (None, "") or record.get("label") in (None, ""):
        raise ValueError("an entity needs an id and a label; for a plain list, give --id and --label")
    part: Part = {"id": _text(record["id"], "the id"), "label": _text(record["label"], "the label")}
    for name in ("aliases", "types"):
        if name in record:
            part[name] = [_text(item, f"each of the {name}") for item in _listed(record[name])]
    if record.get("description"):
        part["description"] = _text(record["description"], "the description")
    if (popularity := record.get("popularity")) is not None:
        popularity = int(popularity) if isinstance(popularity, str) and popularity.isdecimal() else popularity
        if not isinstance(popularity, int | float) or popularity < 0:
            raise ValueError("the popularity must be a number from 0")
        part["popularity"] = popularity
    if facts := record.get("facts"):
        if not isinstance(facts, dict):
            raise ValueError("the facts must be an object of lists")
        part["facts"] = {
            name: [_fact_value(v) for v in _listed(values) if v is not None] for name, values in facts.items()
        }
    return part


def _record(line: bytes) -> Any:
    """Wikidata wraps its lines in one array."""
    line = line.strip().removeprefix(b"\xef\xbb\xbf").rstrip(b",")
    return None if line in (b"", b"[", b"]") else orjson.loads(line)


def looks_like_lines(start: bytes) -> bool:
    """Whether a .json file is a dump and not a table."""
    first = start.lstrip(b"\xef\xbb\xbf[\r\n ").partition(b"\n")[0]
    return (
        first.startswith(b"{")
        and b'"id"' in first
        and (b'"labels"' in first or (b'"label"' in first and not start.lstrip().startswith(b"[")))
    )


def parse_lines(lines: Lines) -> PartBatch:
    batch = PartBatch()
    for number, line in enumerate(lines.data.split(b"\n"), lines.first_number):
        try:
            if (record := _record(line)) is None:
                continue
            if not isinstance(record, dict):
                raise ValueError("it is not an object")
            if "labels" in record and "label" not in record:
                add_wikidata_entity(batch, record, lines.language)
            else:
                batch.add(_entity_part(record))
        except orjson.JSONDecodeError as error:
            batch.malformed.append(f"line {number} is not valid JSON ({error.msg})")
        except ValueError as error:
            batch.malformed.append(f"line {number} is malformed ({error})")
        except KeyError, TypeError, AttributeError:
            batch.malformed.append(f"line {number} is not a whole Wikidata entity")
    return batch
