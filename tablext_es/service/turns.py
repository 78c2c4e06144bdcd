"""Requests that compute in this process take turns: threads that fight over Python's lock get half as much done."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    """Each waits for the one before it to end, or to have had its time. So a slow one holds up nobody for long."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._queue = threading.Lock()
        self._last_is_done = threading.Event()
        self._last_is_due = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        is_done = threading.Event()
        with self._queue:
            self._last_is_done.wait(max(0.0, self._last_is_due - time.monotonic()))
            self._last_is_done = is_done
            self._last_is_due = time.monotonic() + self._seconds
        try:
            yield
        finally:
            is_done.set()
