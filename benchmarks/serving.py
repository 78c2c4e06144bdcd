"""The service: its cost over the Python call, many clients at once, and a short request beside a long one."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

from benchmarks.measure import megabytes, timed
from tests.support.web import service

CLIENTS, SECONDS = 32, 60


def post(served, command, path):
    return (
        served.http.post(f"/api/{command}", files={"file": (path.name, path.read_bytes())}, data={"key": "1"})
        .raise_for_status()
        .content
    )


def overhead(bench, engine, name, command, paths):
    """Each side sees each table once. Both make the JSON, as a caller of either needs a result."""
    tablext = bench.filled(engine, name)
    with service(*bench.options(engine, name)) as served:
        post(served, command, paths[0])
        pairs = [
            (
                timed(lambda p: getattr(tablext, command)(p, key=1).render("jsonl"), path)[0],
                timed(post, served, command, path)[0],
            )
            for path in paths[1:]
        ]
    own, over_http = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    return {"Call": command, "Engine": engine, "Python, ms": own, "HTTP, ms": over_http, "Allowed, ms": 1.2 * own + 10}


def load(bench, engine, paths):
    bench.filled(engine, "kb")
    with service(*bench.options(engine, "kb")) as served, ThreadPoolExecutor(CLIENTS) as pool:
        expected = {path: post(served, "link", path) for path in paths}
        alone, memory = timed(post, served, "link", paths[0])[0], []
        long = pool.submit(
            post, served, "link", max((bench.data / "t2d").iterdir(), key=lambda path: path.stat().st_size)
        )
        time.sleep(1)
        beside = timed(post, served, "link", paths[0])[0]
        was_running = not long.done()
        long.result()
        end = time.monotonic() + SECONDS

        def client(number):
            outcomes = []
            for path in islice(cycle(paths), number, None):
                outcomes.append(post(served, "link", path) == expected[path])  # an error ends the benchmark
                if time.monotonic() > end:
                    return outcomes

        clients = [pool.submit(client, number) for number in range(CLIENTS)]
        while time.monotonic() < end:
            time.sleep(1)
            memory.append(megabytes(served.process.pid))
        outcomes = [outcome for own in clients for outcome in own.result()]
    row = {"Engine": engine, "Requests": len(outcomes), "Other answers": outcomes.count(False)}
    row |= {"MB after 20 s": memory[len(memory) // 3], "MB at the end": memory[-1], "Short alone, ms": 1000 * alone}
    return row | {"Beside a long one, ms": 1000 * beside if was_running else "it ended first"}


def main(bench):
    small = sorted((bench.data / "link/wikipedia").iterdir())[:101]
    work = [("wiki", "extend", sorted((bench.data / "fill/wikipedia").iterdir())[:61]), ("kb", "link", small)]
    bench.report("HTTP beside Python", [overhead(bench, engine, *own) for engine in bench.engines for own in work])
    bench.report(f"{CLIENTS} clients", [load(bench, engine, small[:40]) for engine in bench.engines])
