"""The quality of linking: the paper's Table 2, the default's sure links, and agreement of the engines."""

from functools import partial

from benchmarks import fit_link_weights
from benchmarks.data import LINK_SETS
from benchmarks.measure import TABLEXT, run
from tablext_es.link.options import METHODS
from tablext_es.link.paper.ontology import build_ontology

MEASURES = ("precision", "recall", "f1", "sure_precision", "sure_recall", "calibration_error")


def link(bench, engine, name, method="auto"):
    folder, options = LINK_SETS[name]
    flags = ["--key", 1] * ("key" in options) + ["--no-header"] * ("header" in options)
    if method == "ontology" and name != "limaye":
        flags.append("--header")  # the few tables without one would fail the batch
    return bench.results(engine, "kb", "link", bench.data / folder, "--method", method, *flags)


def score(bench, name, results):
    return bench.data.score("link", f"link/{name}.gold.csv", results)


def three_figures(precision, recall):
    return f"{precision:.2f} / {recall:.2f} / {2 * precision * recall / (precision + recall):.3f}"


def blocking_alone(bench, tablext, name):
    """Every pair of a row and an entity in its block counts as an answer."""
    pairs = right = linkable = 0
    for own, path, options, gold in fit_link_weights.tables(bench.data):
        if own == name:
            column, by_row = fit_link_weights.mentions(path, options)
            blocks = dict(
                zip(column.mentions, tablext.with_entities(partial(build_ontology, column=column)).blocks, strict=True)
            )
            for row, entity in gold.items():
                block = [candidate.id.casefold() for candidate in blocks.get(by_row.get(row), ())]
                pairs, linkable = pairs + len(block), linkable + bool(entity)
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
        for name in (name for name in LINK_SETS if (method, name) != ("ontology", "limaye")):
            measured, results = link(bench, engine, name, method)
            scores = score(bench, name, results)
            row[name] = three_figures(scores["precision"], scores["recall"])
        rows.append(row | {"Rows a second": sum(len(result["rows"]) for result in results) / measured.seconds})
    rows.append({"Method": "blocking alone", **{name: blocking_alone(bench, tablext, name) for name in LINK_SETS}})
    bench.report("Linking", rows)


def default_method(bench):
    rows = []
    for name in LINK_SETS:
        first, *others = (link(bench, engine, name)[1] for engine in bench.engines)
        scores = score(bench, name, first)
        rows.append({"Set": name, "Weights": "shipped", **{measure: scores[measure] for measure in MEASURES}})
        for other in others:
            pairs = [pair for a, b in zip(first, other, strict=True) for pair in zip(a["rows"], b["rows"], strict=True)]
            rows[-1]["Engines agree"] = sum(a["entity"] == b["entity"] for a, b in pairs) / len(pairs)
    tablext = bench.filled(bench.engines[0], "kb")
    examples = fit_link_weights.gather_examples(bench.data, tablext)
    for name, scores in fit_link_weights.cross_validate(bench.data, tablext, examples).items():
        rows.append({"Set": name, "Weights": "cross-validated", **{measure: scores[measure] for measure in MEASURES}})
    bench.report("The default linking method", rows)


def main(bench):
    table_2(bench)
    default_method(bench)
