"""`index` and `kb load`, beside the bare engine taking the same documents."""

import pickle
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.bench import CONTENTS
from benchmarks.measure import TABLEXT, run, timed
from tablext_es import Tablext
from tablext_es.runtime.chunks import chunks


def record(store, prefix, name, path, file):
    """The product's own run, which also saves each batch of documents that it sends."""
    with Tablext(store, prefix=prefix) as tablext, open(file, "wb") as batches:
        engine = tablext._store.engine
        write = engine.write
        engine.write = lambda index, encoded: (pickle.dump((index, encoded), batches), write(index, encoded))
        (tablext.load_kb if name == "kb" else tablext.index)(path)


def recorded(file):
    with file.open("rb") as batches:
        while batches.peek(1):
            yield pickle.load(batches)


def feed_bare_engine(engine, file, threads):
    """Nothing but sending, with one commit at the end."""
    indices = set()
    with engine.lock(), ThreadPoolExecutor(threads) as pool:
        for batches in chunks(recorded(file), 24):
            for index in {index for index, _ in batches} - indices:
                engine.create(index)
                indices.add(index)
            list(pool.map(lambda batch: engine.write(*batch), batches))
        for index in indices:
            engine.commit(index)
    return indices


def compare(bench, engine, name):
    file, path = bench.work / "batches.pickle", bench.data / CONTENTS[name]
    with bench.open(engine, name) as tablext, bench.open(engine, "bare") as bare:
        tablext.drop()
        first = run(sys.executable, "-m", __name__, bench.location(engine), tablext.prefix, name, path, file)
        again = run(
            *TABLEXT,
            *(["kb", "load"] if name == "kb" else ["index"]),
            path,
            *bench.options(engine, name),
            watches_memory=False,
        )
        # tantivy indexes in threads of its own; a cluster is sent one request for each core.
        bare_seconds, indices = timed(feed_bare_engine, bare._store.engine, file, 2 if engine == "cluster" else 1)
        documents = Counter()
        for index, encoded in recorded(file):
            documents[index] += len(encoded)
        sizes = [
            {
                "Engine": engine,
                "Index": index.kind,
                "Documents": documents[index],
                "MB": size >> 20,
                "Bytes each": size // documents[index],
            }
            for index in sorted(indices)
            if index.kind != "files" and (size := tablext._store.engine.size(index))
        ]
        for index in indices:
            bare._store.engine.drop(index)
    file.unlink()
    row = {
        "Work": "kb load" if name == "kb" else "index",
        "Engine": engine,
        "Seconds": first.seconds,
        "Peak MB": first.megabytes,
    }
    row |= {"Bare engine": bare_seconds, "Ratio": first.seconds / bare_seconds}
    return row | {"Again, unchanged": again.seconds, "Times faster": first.seconds / again.seconds}, sizes


def main(bench):
    measured = [compare(bench, engine, name) for engine in bench.engines for name in ("wiki", "kb")]
    bench.report("Loading", [row for row, _ in measured])
    bench.report("Index sizes", [row for _, sizes in measured for row in sizes])


if __name__ == "__main__":
    record(*sys.argv[1:])
