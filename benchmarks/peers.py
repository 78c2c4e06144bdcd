"""Other ways to look names up among the same entities."""

import json
import lzma
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import httpx
import pandas

from tablext_es.runtime.chunks import chunks
from tablext_es.values.text import fold
from tests.support.opensearch import free_port, wait_for


def labels_database(bench):
    path = bench.work / "labels.db"
    if not path.exists():
        with closing(sqlite3.connect(draft := path.with_suffix(".new"))) as database:
            database.execute("CREATE TABLE entities (id TEXT, name TEXT)")
            for file in sorted((bench.data / "kb").iterdir()):
                with lzma.open(file) as lines:
                    database.executemany("INSERT INTO entities VALUES (:id, :label)", map(json.loads, lines))
            database.execute('CREATE VIRTUAL TABLE entities_fts USING FTS5 (name, content="entities")')
            database.execute("INSERT INTO entities_fts (entities_fts) VALUES ('rebuild')")
            database.execute("INSERT INTO entities_fts (entities_fts) VALUES ('optimize')")
            database.commit()
        draft.rename(path)
    return path


def by_fts5(database, names):
    query = "SELECT id FROM entities WHERE rowid = (SELECT rowid FROM entities_fts(?) ORDER BY rank LIMIT 1)"
    with closing(sqlite3.connect(database)) as connection:
        words = (" ".join(f'"{word}"' for word in fold(name).split()) or '""' for name in names)
        return [(connection.execute(query, [own]).fetchone() or [None])[0] for own in words]


def skrub_joiner(database):
    """What `fuzzy_join` does, with the fitting of the entities kept out of the time."""
    from skrub import Joiner

    with closing(sqlite3.connect(database)) as connection:
        entities = pandas.read_sql("SELECT id, name FROM entities", connection)
    joiner = Joiner(entities, main_key="cell", aux_key="name", ref_dist="no_rescaling").fit(
        pandas.DataFrame({"cell": ["a"]})
    )
    return lambda names: joiner.transform(pandas.DataFrame({"cell": names}))["id"].tolist()


@contextmanager
def datasette(database):
    """Yields its reconciliation address."""
    plugin = {"datasette-reconcile": {"id_field": "id", "name_field": "name", "fts_table": "entities_fts"}}
    metadata, port = database.with_suffix(".metadata"), free_port()
    metadata.write_text(json.dumps({"databases": {"labels": {"tables": {"entities": {"plugins": plugin}}}}}))
    command = [
        sys.executable,
        "-m",
        "datasette",
        database,
        "-m",
        metadata,
        "-p",
        str(port),
        "--setting",
        "sql_time_limit_ms",
        "60000",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(f"http://127.0.0.1:{port}/-/versions.json", process)
            yield f"http://127.0.0.1:{port}/labels/entities/-/reconcile"
        finally:
            process.kill()


def by_reconciliation(url, batch_size, names):
    """The best candidate is the answer."""
    found = []
    with httpx.Client(timeout=300, trust_env=False) as http:
        for batch in chunks(names, batch_size):
            queries = {f"q{number}": {"query": name} for number, name in enumerate(batch)}
            answers = http.post(url, data={"queries": json.dumps(queries)}).raise_for_status().json()
            found += [max(answers[q]["result"], key=lambda c: c["score"], default={"id": None})["id"] for q in queries]
    return found
