"""Extend a table of names with columns from a table corpus, and link its rows to a knowledge base."""

from tablext_es.calls.batch import Failure
from tablext_es.client import Tablext
from tablext_es.collection.status import Status
from tablext_es.corpus.indexing import IndexReport
from tablext_es.engine.connection import ClusterOptions
from tablext_es.extend.result import Extension
from tablext_es.kb.loading import LoadReport
from tablext_es.link.result import Links
from tablext_es.runtime.errors import EngineError, InputError, StoreBusyError, TablextError

__all__ = [
    "ClusterOptions",
    "EngineError",
    "Extension",
    "Failure",
    "IndexReport",
    "InputError",
    "Links",
    "LoadReport",
    "Status",
    "StoreBusyError",
    "Tablext",
    "TablextError",
]
