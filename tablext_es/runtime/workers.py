"""Work on all cores. loky starts its processes without running the caller's script again."""

import atexit
import gc
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from tablext_es.runtime.errors import InputError, TablextError

_IDLE_SECONDS = 120
_WORKER_ENVIRONMENT = {
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # or the mapped pages of the embedded index pass for a leak
    "TABLEXT_WORKERS": "1",  # a worker starts none of its own
}


def worker_count() -> int:
    stated = os.environ.get("TABLEXT_WORKERS", "")
    if stated and not (stated.isdecimal() and int(stated) > 0):
        raise InputError(f"TABLEXT_WORKERS must be a number from 1, not {stated!r}.")
    from multiprocessing import current_process

    from loky import cpu_count

    if current_process().daemon:  # such as a worker of the caller's own pool, which may have no children
        return 1
    return int(stated or cpu_count())


def collect_garbage_rarely() -> None:
    """For tablext's own processes. The work makes millions of small objects and few cycles."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or leaving takes a second, to walk the caches


def _start_worker(parent: int) -> None:
    import signal

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    collect_garbage_rarely()
    threading.Thread(target=leave_with_parent, daemon=True).start()


def map_in_order[A, R](function: Callable[[A], R], tasks: Iterable[A], worth_it_from: int = 3) -> Iterator[R]:
    """Like `map`, reading only a few tasks ahead. Fewer tasks than `worth_it_from` run in this process."""
    remaining = iter(tasks)
    first = list(islice(remaining, worth_it_from))
    if len(first) < worth_it_from or (count := worker_count()) == 1:
        yield from map(function, chain(first, remaining))
        return
    yield from _map_in_workers(function, chain(first, remaining), count)


def run_in_worker[A, R](function: Callable[[A], R], task: A) -> R:
    """For long work that would keep Python's lock from this process's other threads."""
    (result,) = _map_in_workers(function, [task], worker_count())
    return result


def _map_in_workers[A, R](function: Callable[[A], R], tasks: Iterable[A], count: int) -> Iterator[R]:
    from loky import BrokenProcessPool, get_reusable_executor

    pool = get_reusable_executor(
        count, timeout=_IDLE_SECONDS, initializer=_start_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
    )
    running: deque[Any] = deque()
    try:
        for task in tasks:
            running.append(pool.submit(function, task))
            if len(running) > 2 * count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise TablextError("A worker process died, perhaps for lack of memory. Try TABLEXT_WORKERS=1.") from None
    finally:
        for future in running:
            future.cancel()
