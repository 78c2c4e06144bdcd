"""The tables with known answers: the benchmark's own, small cuts of those, and made-up ones."""

import csv
import json
import random
import zlib
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from benchmarks.data import LINK_SETS, LIST_SETS
from benchmarks.matching.made_up import as_entities, make_up
from benchmarks.matching.other_names import entities_by_type, list_of_type
from tablext_es import Tablext
from tablext_es.calls.arguments import load_table
from tablext_es.formats.reading import ReadOptions
from tablext_es.link.model import mention_column
from tablext_es.runtime.workers import map_in_order
from tablext_es.values.text import name_key

FOLDS = 5
MADE_UP_LISTS = 1_400
ONE_DUMP_IN = 3  # of those lists
CUTS_OF_A_LIST = 6
KNOWLEDGE_BASE = "bench-kb"
# A prefix for each of the many small collections is faster than one state that lists them all.
PREFIX = "bench-match"


@dataclass(frozen=True)
class Task:
    kind: str  # a benchmark set, or a kind of further example
    origin: str  # the benchmark table that it is, or was cut from: the two are held out together
    path: Path
    options: dict
    prefix: str  # of the collection that it is linked to
    gold: dict  # by row number an id, or None
    fold: int
    only_gold_rows: bool = False

    def mentions(self):
        """Its column, and the mention of each row by number."""
        table = load_table(self.path, ReadOptions(header=self.options.get("header")))
        key = table.key_columns([self.options["key"]] if "key" in self.options else [])
        column, by_row = mention_column(table, key)
        by_number = dict(zip(table.row_numbers, by_row, strict=True))
        if self.only_gold_rows:
            kept = dict.fromkeys(filter(None, map(by_number.get, self.gold)))
            column = replace(column, mentions=list(kept))
        return column, by_number


def _fold(name):
    """A table and its copy with added noise have one name up to that ending."""
    return zlib.crc32(Path(name).stem.removesuffix("_noise2").encode()) % FOLDS


def _write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(lines)


def _write_entities(path, entities):
    path.write_text("".join(json.dumps(entity) + "\n" for entity in entities))


def _load(store, prefix, path):
    with Tablext(store, prefix=prefix) as tablext:
        options = {"id": 1, "label": 2, "header": True} if path.suffix == ".csv" else {}
        tablext.load_kb(path, name="list", **options)


def web_tables(data):
    for kind, (folder, options) in LINK_SETS.items():
        for file, gold in data.link_gold(f"link/{kind}").items():
            yield Task(kind, file, data / folder / file, options, KNOWLEDGE_BASE, gold, _fold(file))


def lists(data, store):
    for kind in LIST_SETS:
        for number, (file, gold) in enumerate(sorted(data.link_gold(f"lists/{kind}").items())):
            prefix = f"{PREFIX}-{Path(file).stem}"
            _load(store, prefix, data / "lists" / kind / "masters" / file)
            yield Task(kind, file, data / "lists" / kind / "rows" / file, {"key": 1}, prefix, gold, number % FOLDS)


def _some_rows(dice, task, counts):
    numbers = dice.sample(sorted(task.gold), min(len(task.gold), dice.choice(counts)))
    return {number: task.gold[number] for number in sorted(numbers)}


def _cut_list(store, folder, numbered):
    """A few rows, and a short list with most of their entries."""
    number, task = numbered
    dice = random.Random(f"{task.origin} {number}")
    gold = _some_rows(dice, task, [1, 4, 10, 30])
    with (task.path.parent.with_name("masters") / task.path.name).open(encoding="utf-8", newline="") as file:
        headers, *entries = csv.reader(file)
    kept = {entity for entity in gold.values() if dice.random() < 0.85}
    kept.update(entry[0] for entry in dice.sample(entries, min(len(entries), dice.choice([3, 30, 300]))))
    cut = replace(task, kind="cut lists", prefix=f"{task.prefix}-{number}", only_gold_rows=True)
    if not (path := folder / f"{cut.prefix}.csv").exists():
        _write(path, [headers, *(entry for entry in entries if entry[0] in kept)])
    _load(store, cut.prefix, path)
    return replace(cut, gold={row: entity if entity in kept else None for row, entity in gold.items()})


def _namesakes(task, entities):
    column, _ = task.mentions()
    named = entities.named({name_key(mention.name) for mention in column.mentions})
    right = entities.with_ids(set(filter(None, task.gold.values())))
    return {entity for found in (*named.values(), *right.values()) for entity in found[:4]}


def _cut_knowledge_base(store, folder, numbered):
    """A few rows of a web table, against all entities or against only those with their names."""
    number, task = numbered
    gold = _some_rows(random.Random(number), task, [1, 2, 4, 6, 12])
    cut = replace(task, kind="cut tables", gold=gold, only_gold_rows=True)
    if number % 2:
        return cut
    if not (path := folder / f"entities-{number}.jsonl").exists():
        with Tablext(store, prefix=KNOWLEDGE_BASE) as tablext:
            entities = sorted(tablext.with_entities(partial(_namesakes, task)), key=lambda entity: entity.id)
        kept = ("id", "label", "aliases", "types", "description", "popularity", "facts")
        _write_entities(path, ({name: getattr(entity, name) for name in kept} for entity in entities))
    if not path.stat().st_size:
        return cut
    _load(store, f"{PREFIX}-kb-{number}", path)
    return replace(cut, prefix=f"{PREFIX}-kb-{number}")


def _made_up(store, folder, seed):
    return _written_out(store, folder, "made up", seed, make_up(seed), is_dump=seed % ONE_DUMP_IN == 0)


def _other_names(store, folder, numbered):
    number, (type_name, entities) = numbered
    return _written_out(store, folder, "other names", number, list_of_type(type_name, entities))


def _written_out(store, folder, kind, seed, made_up, is_dump=False):
    prefix = f"{PREFIX}-{seed}"
    listed, rows = folder / f"list-{seed}.csv", folder / f"rows-{seed}.csv"
    if is_dump:
        listed = listed.with_suffix(".jsonl")
        _write_entities(listed, as_entities(seed, made_up))
    else:
        _write(listed, made_up.listed)
    _write(rows, made_up.rows)
    _load(store, prefix, listed)
    gold = dict(enumerate(made_up.gold, 2))
    return Task(kind, rows.name, rows, {"key": 1, "header": True}, prefix, gold, seed % FOLDS)


def prepare_tasks(data, store, folder):
    """Loads what they are linked to. The benchmark's knowledge base must be in the store."""
    folder.mkdir(parents=True, exist_ok=True)
    tables, listed = list(web_tables(data)), list(lists(data, store))
    list_cuts = [(number, task) for task in listed for number in range(CUTS_OF_A_LIST)]
    types = enumerate(entities_by_type(data / "kb").items(), MADE_UP_LISTS)
    return [
        *listed,
        *tables,
        *map_in_order(partial(_cut_list, store, folder), list_cuts),
        *map_in_order(partial(_cut_knowledge_base, store, folder), enumerate(tables[::2])),
        *map_in_order(partial(_made_up, store, folder), range(MADE_UP_LISTS)),
        *map_in_order(partial(_other_names, store, folder), types),
    ]


def tasks_of(bench):
    """Also gives the embedded store that holds what they are linked to."""
    bench.filled("embedded", "kb")
    store = bench.location("embedded")
    return store, prepare_tasks(bench.data, store, bench.work / "matching")
