"""Lists of names, made from the knowledge base: one for each type, with its entities' other names as the rows."""

import json
import lzma
import random
from collections import defaultdict
from string import capwords

from benchmarks.matching.made_up import MadeUp
from tablext_es.values.text import fold

FEWEST_WITH_ALIASES = 60
MOST_ROWS = 120
LIST_SIZES = (500, 1_500, 3_000)
ABSENT_SHARES = (0.05, 0.2, 0.4)


def entities_by_type(folder):
    """Each entity's label and aliases, for the types that have enough aliases."""
    by_type = defaultdict(list)
    for path in sorted(folder.glob("*.jsonl.xz")):
        with lzma.open(path) as lines:
            for entity in map(json.loads, lines):
                if entity.get("types"):
                    by_type[entity["types"][0]].append((entity["label"], entity.get("aliases", [])))
    return {
        name: entities
        for name, entities in sorted(by_type.items())
        if sum(bool(aliases) for _, aliases in entities) >= FEWEST_WITH_ALIASES
    }


def list_of_type(type_name, entities):
    dice = random.Random(type_name)
    renamed = [(label, dice.choice(aliases)) for label, aliases in entities if aliases]
    renamed = [(label, alias) for label, alias in renamed if fold(alias) not in ("", fold(label))]
    chosen = dice.sample(renamed, min(MOST_ROWS, len(renamed)))
    absent_share = dice.choice(ABSENT_SHARES)
    absent = {label for label, _ in chosen if dice.random() < absent_share}
    others = dice.sample(entities, min(dice.choice(LIST_SIZES), len(entities)))
    labels = sorted({label for label, _ in (*chosen, *others)} - absent)
    ids = {label: f"N{number}" for number, label in enumerate(labels)}
    listed = [["id", "name"], *([ids[label], label] for label in labels)]
    rows = [["name"], *([capwords(alias)] for _, alias in chosen)]
    return MadeUp(listed, rows, [ids.get(label) for label, _ in chosen])
