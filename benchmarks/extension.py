"""The quality of extension and filling, by the benchmark's scorer."""

from itertools import product

from tablext_es.extend.options import FD_METHODS, RANKINGS
from tablext_es.values.text import name_key

AUTHORS_SECONDS = 880  # the thesis author's code, as the benchmark folder gives it for such a machine
MEASURES = {
    "columns": "Columns",
    "unique_relevant": "Unique relevant",
    "verified_cells": "Verified cells",
    "precision": "Precision",
    "r_precision": "R-precision",
    "duplicate_share": "Duplicates",
}


def scored(bench, results):
    scores = bench.data.score("extend", "extend/truth.json.gz", results)
    return {label: scores[name] for name, label in MEASURES.items()}


def extend(bench, engine, *options):
    return bench.results(engine, "t2d", "extend", bench.data / "extend/queries", *options)


def compare_methods(bench):
    settings = [
        *(["--method", method] for method in ("auto", "search-join", "infogather")),
        *(["--method", "thesis", "--fd", fd] for fd in FD_METHODS),
        *(["--method", "thesis", "--fd", FD_METHODS[0], "--rank", rank] for rank in RANKINGS[:2]),
    ]
    runs = ((" ".join(options[1:]), *extend(bench, bench.engines[0], *options)) for options in settings)
    bench.report(
        "Extension", [{"Method": name, **scored(bench, results), "Seconds": run.seconds} for name, run, results in runs]
    )


def compare_engines(bench):
    rows, first = [], {}
    for options, engine in product((["auto"], ["thesis", "--fd", FD_METHODS[0]]), bench.engines):
        runs = [extend(bench, engine, "--method", *options) for _ in range(2)]
        is_same = all(results == first.setdefault(options[0], results) for _, results in runs)
        seconds = min(run.seconds for run, _ in runs)
        row = {"Method": options[0], "Engine": engine, "Seconds": seconds, "Times faster": AUTHORS_SECONDS / seconds}
        rows.append(row | {"Peak MB": runs[0][0].megabytes, "Same output": is_same})
    bench.report("The 64 queries", rows)


def filling(bench):
    rows = []
    for name, collection, options in (
        ("t2d", "t2d", []),
        *(("wikipedia", "wiki", o) for o in ([], ["--max-tables", 1000])),
    ):
        run, results = bench.results(
            bench.engines[0], collection, "extend", bench.data / f"fill/{name}", "--fill", *options
        )
        scores = bench.data.score("fill", f"fill/{name}.gold.csv", results)
        rows.append({"Set": " ".join(map(str, [name, *options])), **scores, "Seconds": run.seconds})
    bench.report("Filling", rows)


def cost_of_the_cut(bench):
    """Country lists match more than the 80 tables that are read, so the limit is lowered and raised around that."""
    runs = ((limit, extend(bench, bench.engines[0], "--max-tables", limit)[1]) for limit in (20, 40, 80, 1000))
    bench.report("Tables read", [{"--max-tables": limit, **scored(bench, results)} for limit, results in runs])


def respelled(tablext, table):
    """Each surely linked name as the first of its entity's other names that is no mere variant of it."""
    links = tablext.link(table, key=1).rows
    found = tablext.with_entities(lambda entities: entities.with_ids({link.entity for link in links if link.entity}))

    def other_name(link):
        names = (
            [name for entity in found[link.entity] for name in (entity.label, *entity.aliases)]
            if link.status == "linked"
            else []
        )
        return next((name for name in names if name_key(name) != name_key(link.key)), link.key)

    return [link.key for link in links], list(map(other_name, links))


def what_a_knowledge_base_adds(bench):
    """Its facts are the scorer's truth, so they are left out: only its names help."""
    tablext, results, changed, total = bench.filled(bench.engines[0], "kb"), {False: [], True: []}, 0, 0
    tablext.index(bench.data / "t2d")
    for name, header, _ in bench.key_columns("extend/queries"):
        keys, others = respelled(tablext, bench.data / "extend/queries" / name)
        changed, total = changed + sum(map(str.__ne__, keys, others, strict=True)), total + len(keys)
        for use_kb, own in results.items():
            extension = tablext.extend({header: others}, key=1, use_kb=use_kb, exclude="kb:*")
            own.append({**extension.to_dict(), "table": name, "keys": keys})
    tablext.remove(bench.data / "t2d")
    rows = [
        {"Knowledge base": use_kb, "Keys respelled": changed / total, **scored(bench, own)}
        for use_kb, own in results.items()
    ]
    bench.report("Other spellings", rows)


def main(bench):
    for step in (compare_methods, compare_engines, filling, cost_of_the_cut, what_a_knowledge_base_adds):
        step(bench)
