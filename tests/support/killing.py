"""Runs a writer in small batches in another process, which kills itself after a given number of engine steps."""

import os
import signal
import subprocess
import sys
from itertools import count

from tests.support.files import ROOT


def killed_at(step, place, method, path):
    """False if the run finished first."""
    command = [sys.executable, "-m", __name__, str(step), *place, method, str(path)]
    status = subprocess.run(command, cwd=ROOT, env={**os.environ, "TABLEXT_WORKERS": "1"}).returncode
    assert status in (0, -signal.SIGKILL)
    return status != 0


def main(last_step, store, prefix, method, path):
    from tablext_es import Tablext
    from tablext_es.corpus import indexing, journal
    from tablext_es.kb import loading, staging

    indexing._TASK_BLOBS = staging._PARTS_A_RANGE = loading._MOST_PARTS_A_CHECKPOINT = 2
    journal._FIRST_COMMIT_SECONDS = 0
    tablext, steps = Tablext(store, prefix=prefix), count(1)
    engine = tablext._store.engine

    def counted(action):
        def act(*arguments):
            action(*arguments)
            if next(steps) == int(last_step):
                os.kill(os.getpid(), signal.SIGKILL)

        return act

    for name in ("write", "commit", "delete", "write_state", "drop"):
        setattr(engine, name, counted(getattr(engine, name)))
    getattr(tablext, method)(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
