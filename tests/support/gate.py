"""The benchmark folder's gate, which holds requests to Elasticsearch's API and injects faults."""

import json
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support.opensearch import free_port, wait_for


def report(url):
    with urllib.request.urlopen(f"{url}/_gate") as answer:
        return json.load(answer)


@contextmanager
def gate(data, upstream, *options):
    """Yields the gate's URL. Fails at the end if Elasticsearch would have refused any request."""
    port = free_port()
    ports = ["--upstream-port", str(urlsplit(upstream).port), "--port", str(port)]
    with subprocess.Popen([sys.executable, data / "bench/es_gate.py", *ports, *options]) as process:
        try:
            url = f"http://127.0.0.1:{port}"
            assert wait_for(f"{url}/_gate", process)
            yield url
            assert report(url)["violations"] == []
        finally:
            process.kill()
