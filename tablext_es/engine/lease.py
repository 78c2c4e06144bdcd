"""One writer at a time on a cluster: an expiring lease, kept in the same document as the state."""

import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tablext_es.engine.connection import Connection
from tablext_es.engine.dsl import Json
from tablext_es.runtime.errors import EngineError, StoreBusyError, TablextError

_SECONDS_VALID = 60
_SECONDS_BETWEEN_RENEWALS = 10


def _machine() -> str:
    """Processes with the same answer can see each other's process ids."""
    try:
        return f"{socket.gethostname()} {os.readlink('/proc/self/ns/pid')} {uuid.getnode()}"
    except OSError:
        return f"{socket.gethostname()} {uuid.getnode()}"


def _is_live(lease: Json) -> bool:
    if lease["machine"] == _machine() and os.name == "posix":
        try:
            os.kill(lease["process"], 0)
        except ProcessLookupError:
            return False  # it was killed, so there is no need to wait
        except PermissionError:
            pass
    return bool(lease["expires"] > time.time())


class Lease:
    def __init__(self, connection: Connection, index_name: str) -> None:
        self._connection, self._path = connection, f"/{index_name}/_doc/state"
        self._owner, self._expires = "", 0.0
        self._guard = threading.Lock()

    def read(self) -> Json:
        """The state document with its sequence numbers; without `_source` if there is none."""
        return self._connection.request("GET", self._path, accept=[404])[1]

    def _update(self, owner: str, state: Json | None = None, release: bool = False) -> None:
        """Compare and set, so a writer that lost its lease can never publish."""
        with self._guard:
            while True:
                found = self.read()
                source = found.get("_source", {})
                lease = source.get("lease")
                if not lease or lease["owner"] != owner:
                    if release:
                        return
                    if owner == self._owner:
                        raise StoreBusyError("This run stalled, and another took over the collection. Run it again.")
                    if lease and _is_live(lease):
                        raise StoreBusyError(
                            f"Another tablext (process {lease['process']} on {lease['machine'].split()[0]}) is writing "
                            f"to this collection. Wait for it, or {_SECONDS_VALID} s if it has died, then try again."
                        )
                expires = time.time() + _SECONDS_VALID
                lease = {"owner": owner, "machine": _machine(), "process": os.getpid(), "expires": expires}
                condition = (
                    f"if_seq_no={found['_seq_no']}&if_primary_term={found['_primary_term']}"
                    if source
                    else "op_type=create"
                )
                body = {"state": state or source.get("state"), "lease": None if release else lease}
                if self._connection.request("PUT", f"{self._path}?{condition}", body, accept=[409])[0] != 409:
                    self._owner, self._expires = owner, expires
                    return

    def write_state(self, state: Json) -> None:
        self._update(self._owner, state)

    def check(self) -> None:
        if time.time() > self._expires - _SECONDS_BETWEEN_RENEWALS:
            self._update(self._owner)

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(_SECONDS_BETWEEN_RENEWALS):
            with suppress(TablextError):  # the next write finds out
                self._update(self._owner)

    @contextmanager
    def held(self) -> Iterator[None]:
        owner, done = uuid.uuid4().hex, threading.Event()
        self._update(owner)
        threading.Thread(target=self._renew_until, args=[done], daemon=True).start()
        try:
            yield
        finally:
            done.set()
            with suppress(EngineError):  # then it expires by itself
                self._update(owner, release=True)
