"""Time and memory of calls and of processes."""

import statistics
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

TABLEXT = [sys.executable, "-m", "tablext_es"]


class Run(NamedTuple):
    seconds: float
    megabytes: int  # the peak, of the process and its workers together


def timed(call, *arguments, **options):
    start = time.perf_counter()
    result = call(*arguments, **options)
    return time.perf_counter() - start, result


def median_ms(call, inputs):
    return 1000 * statistics.median(timed(call, given)[0] for given in inputs)


def megabytes(pid):
    """Without mapped files, which are the system's cache of the embedded index."""
    total = 0
    with suppress(psutil.Error):
        for process in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)):
            info = process.memory_info()
            total += info.rss - getattr(info, "shared", 0)
    return total >> 20


def run(*command, stdout=subprocess.DEVNULL, watches_memory=True):
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=subprocess.DEVNULL) as process:
        while watches_memory and process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.1)
    if process.returncode:
        raise RuntimeError(f"{command} failed with status {process.returncode}")
    return Run(time.perf_counter() - start, peak)
