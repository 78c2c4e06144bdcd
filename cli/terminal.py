"""Messages and progress on stderr, data on stdout. Text from tables never acts on the terminal."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from tablext_es.runtime.progress import OnProgress, Progress

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BAR_WIDTH = 24
_SECONDS_BETWEEN_DRAWS = 0.5
_SECONDS_BETWEEN_LOG_LINES = 10.0
_CLEAR_LINE = "\r\x1b[K"


def visible(text: str, keep: str = "") -> str:
    return _CONTROLS.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def clear_progress() -> None:
    if sys.stderr.isatty():
        print(end=_CLEAR_LINE, file=sys.stderr, flush=True)


def say(message: str) -> None:
    clear_progress()
    print(visible(message), file=sys.stderr)


def emit(data: bytes) -> None:
    if sys.stdout.isatty():
        clear_progress()
        data = visible(data.decode().replace("\r\n", "\n"), keep="\n\t").encode()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def describe_progress(progress: Progress, seconds: float) -> str:
    line = f"{progress.done:,} {progress.unit}, {progress.done / seconds:,.0f}/s"
    if not progress.share:
        return f"{progress.step} {line}"
    share = min(1.0, progress.share)
    bar = ("#" * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, "-")
    return f"{progress.step} [{bar}] {line}, {timedelta(seconds=round(seconds * (1 - share) / share))} left"


@contextmanager
def showing_progress() -> Iterator[OnProgress]:
    """A bar on a terminal, an occasional line in a log, and nothing for quick work."""
    on_terminal = sys.stderr.isatty()
    step, started = "", time.monotonic()
    drawn = reported = started

    def show(progress: Progress) -> None:
        nonlocal step, started, drawn, reported
        now = time.monotonic()
        if progress.step != step:
            step, started = progress.step, reported
        reported = now
        if now - drawn > (_SECONDS_BETWEEN_DRAWS if on_terminal else _SECONDS_BETWEEN_LOG_LINES) and now > started:
            drawn = now
            clear_progress()
            print(
                describe_progress(progress, now - started), end="" if on_terminal else "\n", file=sys.stderr, flush=True
            )

    try:
        yield show
    finally:
        clear_progress()
