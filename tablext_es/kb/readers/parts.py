"""What readers yield: parts of entities, gathered into batches for the staging database."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import orjson

# The JSON Lines form of an entity, with everything but `id` optional. `is_entity: false` marks a class,
# a property or a page that only lends its label. `label_rank` says how far the label's language is from the wanted.
Part = dict[str, Any]


def add_label(part: Part, label: str, rank: int) -> None:
    """The first label in the best language is the entity's, and the others are its aliases."""
    if "label" not in part or rank < part.get("label_rank", 0):
        earlier = part.get("label", label)
        part["label"], part["label_rank"], label = label, rank, earlier
    if label != part["label"]:
        part.setdefault("aliases", []).append(label)


@dataclass
class PartBatch:
    parts: list[tuple[str, str | None, int, bytes]] = field(default_factory=list)  # id, label, its rank, all as JSON
    mentions: Counter[str] = field(default_factory=Counter)
    redirects: list[tuple[str, str]] = field(default_factory=list)
    superclasses: list[tuple[str, str]] = field(default_factory=list)
    malformed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on how its file was read
    id_headers: list[str] = field(default_factory=list)

    def add(self, part: Part) -> None:
        self.parts.append((part["id"], part.get("label"), part.get("label_rank", 0), orjson.dumps(part)))
        if facts := part.get("facts"):
            self.mentions.update(
                [v["id"] for values in facts.values() for v in values if type(v) is dict and "id" in v]
            )
