"""What readers yield: parts of entities, gathered into batches for the staging database."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import orjson

# The JSON Lines form of an entity, with everything but `id` optional. `is_entity: false` marks a class,
# a property or a page that only lends its label.
Part = dict[str, Any]


@dataclass
class PartBatch:
    parts: list[tuple[str, str | None, bytes]] = field(default_factory=list)  # id, label, the part as JSON
    mentions: Counter[str] = field(default_factory=Counter)
    redirects: list[tuple[str, str]] = field(default_factory=list)
    superclasses: list[tuple[str, str]] = field(default_factory=list)
    malformed: list[str] = field(default_factory=list)

    def add(self, part: Part) -> None:
        self.parts.append((part["id"], part.get("label"), orjson.dumps(part)))
        if facts := part.get("facts"):
            self.mentions.update(
                [v["id"] for values in facts.values() for v in values if type(v) is dict and "id" in v]
            )
