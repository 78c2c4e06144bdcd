import os
import shutil
import uuid
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from hypothesis import settings

from tablext_es import Tablext
from tests.support.cluster import cluster
from tests.support.files import EXAMPLES, write_all
from tests.support.gate import gate
from tests.support.office import convert
from tests.support.web import service

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ENGINES = ["embedded", "cluster"]


def missing(reason):
    (pytest.fail if os.environ.get("TABLEXT_TEST_EVERYTHING") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test touches the user's own store or ledger."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        for name in ("TABLEXT_STORE", "TABLEXT_PREFIX", "TABLEXT_TOKEN"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def own_ledger(tmp_path_factory, monkeypatch):
    """One test's output must not make another's input look like tablext's own."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def benchmark_folder():
    if not os.environ.get("TABLEXT_TEST_DATA"):
        missing("needs the benchmark folder: set TABLEXT_TEST_DATA")
    return Path(os.environ["TABLEXT_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Converts a file to the format of an extension."""
    if not (program := shutil.which("soffice")):
        missing("needs LibreOffice")
    return partial(convert, program, tmp_path_factory.mktemp("libreoffice"))


@pytest.fixture(scope="session")
def bare_cluster():
    with cluster() as url:
        yield url


@pytest.fixture(scope="session")
def cluster_url(bare_cluster):
    """Behind the gate wherever there is one, so every request is also held to Elasticsearch's API."""
    data = os.environ.get("TABLEXT_TEST_DATA")
    if data and bare_cluster.startswith("http://") and urlsplit(bare_cluster).hostname in ("127.0.0.1", "localhost"):
        with gate(Path(data), bare_cluster) as url:
            yield url
    else:
        yield bare_cluster


class Place(NamedTuple):
    store: str
    prefix: str

    @property
    def options(self):
        return ["--store", self.store, "--prefix", self.prefix]

    def open(self, **options):
        return Tablext(self.store, prefix=self.prefix, **options)


@pytest.fixture(scope="session")
def new_place(request, tmp_path_factory):
    @contextmanager
    def make(engine):
        store = request.getfixturevalue("cluster_url") if engine == "cluster" else tmp_path_factory.mktemp("store")
        place = Place(str(store), f"test-{uuid.uuid4().hex[:12]}")
        yield place
        with place.open() as tablext:
            tablext.drop()

    return make


@pytest.fixture(scope="session", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def place(new_place, engine):
    with new_place(engine) as made:
        yield made


@pytest.fixture
def tablext(place):
    with place.open() as opened:
        yield opened


@pytest.fixture(scope="session")
def example_place(new_place, engine):
    """The example corpus, for tests that only read."""
    with new_place(engine) as made:
        with made.open() as opened:
            opened.index(EXAMPLES / "corpus")
        yield made


@pytest.fixture(scope="session")
def example(example_place):
    with example_place.open() as opened:
        yield opened


@pytest.fixture(scope="session")
def world_place(new_place, engine):
    """The example corpus and the example knowledge base with its vectors, for tests that only read."""
    with new_place(engine) as made:
        with made.open() as opened:
            opened.index(EXAMPLES / "corpus")
            opened.load_kb(EXAMPLES / "entities.jsonl")
            opened.embed()
        yield made


@pytest.fixture(scope="session")
def world(world_place):
    with world_place.open() as opened:
        yield opened


@pytest.fixture(scope="session")
def served(world_place):
    with service(*world_place.options) as running:
        yield running


@pytest.fixture
def corpus_of(tablext, tmp_path):
    """Indexes tables given as text, and returns the client."""

    def index(**tables):
        assert not tablext.index(write_all(tmp_path / "corpus", **tables)).failed
        return tablext

    return index


@pytest.fixture
def embedded(tmp_path):
    """For what does not depend on the engine."""
    with Tablext(tmp_path / "store") as opened:
        yield opened
