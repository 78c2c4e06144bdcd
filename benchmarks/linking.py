"""The quality of linking as a user runs it: the paper's Table 2, the shipped model, and agreement of the engines."""

import json
from functools import partial
from statistics import fmean

from benchmarks.data import LINK_SETS, LIST_SETS
from benchmarks.matching.tasks import web_tables
from benchmarks.measure import TABLEXT, run
from tablext_es.link.options import METHODS
from tablext_es.link.paper.ontology import build_ontology

MEASURES = ("f1", "sure_precision", "sure_recall", "calibration_error")
PAPERS_SETS = ("t2d", "limaye", "wikipedia")


def link(bench, engine, name, method="auto"):
    folder, options = LINK_SETS[name]
    flags = ["--key", 1] * ("key" in options) + ["--no-header"] * ("header" in options)
    if method == "ontology" and name != "limaye":
        flags.append("--header")  # the few tables without one would fail the batch
    return bench.results(engine, "kb", "link", bench.data / folder, "--method", method, *flags)


def link_to_lists(bench, engine, name):
    """The seconds for loading and linking all of a set's lists, one process for each, and the results."""
    seconds, results = 0.0, []
    for rows in sorted((bench.data / "lists" / name / "rows").glob("*.csv")):
        listed = rows.parent.with_name("masters") / rows.name
        with bench.open(engine, "lists") as tablext:
            tablext.drop()
        with (path := bench.work / "output.jsonl").open("wb") as output:
            arguments = ["link", rows, "--key", 1, "--to", listed, "--id", 1, "--label", 2, "--format", "jsonl"]
            seconds += run(*TABLEXT, *arguments, *bench.options(engine, "lists"), stdout=output).seconds
        results.append(json.loads(path.read_bytes()))
    return seconds, results


def score(bench, name, results):
    scorer = "lists" if name in LIST_SETS else "link"
    return bench.data.score(scorer, f"{scorer}/{name}.gold.csv", results)


def three_figures(precision, recall):
    return f"{precision:.2f} / {recall:.2f} / {2 * precision * recall / (precision + recall):.3f}"


def blocking_alone(bench, tablext, name):
    """Every pair of a row and an entity in its block counts as an answer."""
    pairs = right = linkable = 0
    for task in web_tables(bench.data):
        if task.kind != name:
            continue
        column, by_row = task.mentions()
        ontology = tablext.with_entities(partial(build_ontology, column=column))
        blocks = dict(zip(column.mentions, ontology.blocks, strict=True))
        for row, entity in task.gold.items():
            block = [candidate.id.casefold() for candidate in blocks.get(by_row.get(row), ())]
            pairs += len(block)
            linkable += bool(entity)
            right += bool(entity) and entity.casefold() in block
    return three_figures(right / pairs, right / linkable)


def table_2(bench):
    engine, rows = bench.engines[0], []
    tablext = bench.filled(engine, "kb")
    if not tablext.with_entities(lambda entities: entities.kbs[0].vector_suffix):
        embedding = run(*TABLEXT, "kb", "embed", *bench.options(engine, "kb"))
        bench.report("kb embed", [{"Engine": engine, "Seconds": embedding.seconds, "Peak MB": embedding.megabytes}])
    for method in METHODS:
        row = {"Method": method}
        for name in (name for name in PAPERS_SETS if (method, name) != ("ontology", "limaye")):
            measured, results = link(bench, engine, name, method)
            scores = score(bench, name, results)
            row[name] = three_figures(scores["precision"], scores["recall"])
        rows.append(row | {"Rows a second": sum(len(result["rows"]) for result in results) / measured.seconds})
    rows.append({"Method": "blocking alone", **{name: blocking_alone(bench, tablext, name) for name in PAPERS_SETS}})
    bench.report("Linking", rows)


def _answers(results):
    return [(row["entity"], row["status"]) for result in results for row in result["rows"]]


def _share_alike(first, second):
    return fmean(own == other for own, other in zip(_answers(first), _answers(second), strict=True))


def default_method(bench):
    rows = []
    for name in (*LIST_SETS, *LINK_SETS):
        row, by_engine = {"Set": name}, []
        for engine in bench.engines:
            if name in LIST_SETS:
                seconds, results = link_to_lists(bench, engine, name)
            else:
                measured, results = link(bench, engine, name)
                seconds = measured.seconds
            row[f"Seconds, {engine}"] = seconds
            by_engine.append(results)
        scores = score(bench, name, by_engine[0])
        row |= {measure: scores[measure] for measure in MEASURES}
        if len(by_engine) > 1:
            row["Engines agree"] = _share_alike(*by_engine)
        rows.append(row)
    bench.report("The shipped model", rows)


def main(bench):
    default_method(bench)
    table_2(bench)
