"""The benchmark folder: its sets, and its scorer."""

import csv
import importlib.util
from functools import cached_property
from pathlib import Path

LINK_SETS = {
    "t2d": ("t2d", {}),
    "limaye": ("link/limaye", {"key": 1, "header": False}),
    "wikipedia": ("link/wikipedia", {"key": 1}),
    "tough": ("link/tough", {"key": 1}),
}
LIST_SETS = ("records", "names")


class Data:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()

    def __truediv__(self, name):
        return self.folder / "data" / name

    @cached_property
    def scorer(self):
        spec = importlib.util.spec_from_file_location("score", self.folder / "bench/score.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def score(self, task, gold, results):
        """`results` are the objects of `--format jsonl`."""
        by_name = {Path(result["table"]).name: result for result in results}
        return self.scorer.SCORERS[task](str(self / gold), by_name)

    def link_gold(self, name):
        """For each table, each row's entity; None where the knowledge base has none."""
        gold = {}
        with (self / f"{name}.gold.csv").open(encoding="utf-8", newline="") as file:
            for line in csv.DictReader(file):
                gold.setdefault(line["table"], {})[int(line["row"])] = line["entity"] if line["in_kb"] == "1" else None
        return gold
