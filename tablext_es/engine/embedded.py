"""The embedded engine: one tantivy index in a folder for each index of the collection."""

import os
import shutil
import sys
from binascii import b2a_base64
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from pathlib import Path

import orjson
import tantivy
from tantivy import Occur

from tablext_es.engine import dsl
from tablext_es.engine.base import Engine, MissingIndexError, Tracer
from tablext_es.engine.checksums import find_damaged
from tablext_es.engine.queries import AtMost, Clause, Document, Hit, Near, Overlap, Prefix, Query, Terms, Words, where
from tablext_es.engine.schema import Index, mapping, search_only
from tablext_es.runtime.errors import (
    INTERRUPTIONS,
    DamagedStoreError,
    EngineError,
    InputError,
    StoreBusyError,
    TablextError,
    describe_unexpected,
)

_SOURCE = "source"  # the stored document, as JSON
_MARKER = "tablext"  # a file in each folder that is ours; its time says up to when the others are checked
_WRITER_HEAP = 64_000_000
_MOST_SINGLE_TERMS = 3_000  # up to here they are several times faster than a term set
_FIRST_SCAN_SIZE = 5_000

_Loader = Callable[[tantivy.DocAddress], Document]


@cache
def _indexed_fields(kind: str) -> dict[str, dict[str, str]]:
    skipped = mapping(kind)["_meta"]["cluster_only"]
    return {
        name: field
        for name, field in mapping(kind)["properties"].items()
        if name not in skipped and field["type"] in ("keyword", "text", "long") and field.get("index", True)
    }


@cache
def _schema(kind: str) -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name, field in _indexed_fields(kind).items():
        if field["type"] == "long":
            builder.add_integer_field(name, fast=True)
        else:
            builder.add_text_field(
                name,
                tokenizer_name="raw" if field["type"] == "keyword" else "whitespace",
                index_option="freq" if field.get("index_options") == "freqs" else "basic",
            )
    return builder.add_bytes_field(_SOURCE, stored=True).build()


def encode(kind: str, documents: Iterable[Document]) -> list[bytes]:
    indexed, hidden, encoded = list(_indexed_fields(kind)), search_only(kind), []
    stored = [name for name in mapping(kind)["properties"] if name not in hidden]
    for document in documents:
        fields = {name: document[name] for name in indexed}
        source = orjson.dumps({name: document[name] for name in stored})
        fields[_SOURCE] = b2a_base64(source, newline=False).decode()
        encoded.append(orjson.dumps(fields))
    return encoded


def _clause(schema: tantivy.Schema, clause: Clause) -> tantivy.Query:
    term = tantivy.Query.term_query
    match clause:
        case Terms(field, values) if len(values) == 1:
            return term(schema, field, next(iter(values)), "basic")
        case Terms(field, values) if len(values) <= _MOST_SINGLE_TERMS:
            options = [(Occur.Should, term(schema, field, value, "basic")) for value in values]
            return tantivy.Query.const_score_query(tantivy.Query.boolean_query(options), 1.0)
        case Terms(field, values):
            return tantivy.Query.term_set_query(schema, field, list(values))
        case AtMost(field, number):
            return tantivy.Query.range_query(schema, field, tantivy.FieldType.Integer, None, number)
        case Near(field, text, edits):
            return tantivy.Query.fuzzy_term_query(schema, field, text, edits)
        case Prefix(field, text):
            return tantivy.Query.fuzzy_term_query(schema, field, text, 0, prefix=True)
        case Overlap(field, values, at_least):
            one = tantivy.Query.const_score_query
            options = [(Occur.Should, one(term(schema, field, value, "basic"), 1.0)) for value in values]
        case Words(field, words, at_least):
            options = [(Occur.Should, term(schema, field, word, "freq")) for word in words]
    return tantivy.Query.boolean_query(options, at_least if at_least > 1 else None)


def _translate(kind: str, query: Query) -> tantivy.Query:
    schema = _schema(kind)
    required = [_clause(schema, clause) for clause in query.filters]
    if query.scored:
        scored = [_clause(schema, clause) for clause in query.scored]
        required = [tantivy.Query.const_score_query(clause, 0.0) for clause in required]
        required.append(tantivy.Query.boolean_query([(Occur.Should, s) for s in scored]) if scored[1:] else scored[0])
    if len(required) == 1 and not query.excluded:
        return required[0]
    return tantivy.Query.boolean_query(
        [(Occur.Must, clause) for clause in required or [tantivy.Query.all_query()]]
        + [(Occur.MustNot, _clause(schema, clause)) for clause in query.excluded]
    )


def _load(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> Document:
    document: Document = orjson.loads(searcher.doc(address).get_first(_SOURCE))  # type: ignore[arg-type]
    return document


def _loader(searcher: tantivy.Searcher) -> _Loader:
    """Loads each document once: the queries of a batch find many of the same."""
    loaded: dict[tuple[int, int], Document] = {}

    def load(address: tantivy.DocAddress) -> Document:
        place = (address.segment_ord, address.doc)
        if place not in loaded:
            loaded[place] = _load(searcher, address)
        return loaded[place]

    return load


def _through_the_last_tie(
    searcher: tantivy.Searcher, query: tantivy.Query, limit: int
) -> list[tuple[float, tantivy.DocAddress]]:
    """The best hits, and all that score like the last of them: tantivy would break that tie by position."""
    asked = 4 * limit
    hits = searcher.search(query, asked, count=False).hits
    if len(hits) <= limit:
        return hits
    cut = hits[limit - 1][0]
    while len(hits) == asked and hits[-1][0] == cut:
        asked *= 16
        hits = searcher.search(query, asked, count=False).hits
    return list(takewhile(lambda hit: hit[0] >= cut, hits))


def _best(searcher: tantivy.Searcher, load: _Loader, kind: str, query: Query, limit: int) -> list[Hit]:
    translated = _translate(kind, query)
    if not query.scored:
        hits = searcher.search(translated, limit, count=False, order_by_field="rank", order=tantivy.Order.Asc).hits
        return [Hit(0.0, load(address)) for _, address in hits]
    hits = _through_the_last_tie(searcher, translated, limit)
    ranks = searcher.fast_field_values("rank", [address for _, address in hits])
    order = sorted(zip([-score for score, _ in hits], ranks, range(len(hits)), strict=True))[:limit]
    return [Hit(-score, load(hits[position][1])) for score, _, position in order]


def _return_freed_memory() -> None:
    """tantivy starts new threads at each commit, and glibc keeps what the old ones freed: 60 MB for 10,000 tables."""
    import ctypes

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class EmbeddedEngine(Engine):
    def __init__(self, folder: Path, prefix: str, trace: Tracer | None = None) -> None:
        if folder.is_file():
            raise InputError(f"The store {folder} is a file. Give a folder, or the URL of a cluster.")
        self.prefix, self.encoder, self.is_shared = prefix, encode, False
        self._folder, self._trace = folder, trace
        self.is_traced = trace is not None
        self._state_file = folder / f"{prefix}-state.json"
        self._state_seen = b""
        self._searchers: dict[Index, tantivy.Searcher] = {}
        self._writers: dict[Index, tantivy.IndexWriter] = {}

    def __reduce__(self) -> tuple[type[Engine], tuple[object, ...]]:
        return EmbeddedEngine, (self._folder, self.prefix)

    def _path(self, index: Index) -> Path:
        return self._folder / index.name(self.prefix)

    def _open(self, index: Index) -> tantivy.Index:
        path = self._path(index)
        if not (path / "meta.json").exists():
            raise MissingIndexError(str(path))
        with self._reading():
            if damaged := find_damaged(path, stamp=path / _MARKER):
                raise DamagedStoreError(f"The store's file {damaged} is damaged")
            opened = tantivy.Index.open(str(path))
            opened.config_reader("manual")
            return opened

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise self._unusable(error) from None

    def _unusable(self, error: Exception) -> EngineError:
        return EngineError(f"Cannot use the store {self._folder} ({error}). Check its disk and permissions.")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (TablextError, MemoryError, *INTERRUPTIONS):
            raise
        except OSError as error:
            raise self._unusable(error) from None
        except BaseException as error:  # tantivy may panic on a damaged file, and that is no Exception
            raise DamagedStoreError(f"The store {self._folder} seems damaged ({describe_unexpected(error)})") from None

    def _searcher(self, index: Index, queries: Sequence[Query], limit: int) -> tantivy.Searcher:
        if self._trace:
            for query in queries:
                self._trace(dsl.console_form("POST", f"/{index.name(self.prefix)}/_search", dsl.preview(query, limit)))
        searchers = self._searchers  # another thread may swap it
        if index not in searchers:
            searchers[index] = self._open(index).searcher()
        return searchers[index]

    def search(self, index: Index, queries: Sequence[Query], limit: int) -> list[list[Hit]]:
        searcher = self._searcher(index, queries, limit)
        limit = max(1, min(limit, searcher.num_docs))
        load = _loader(searcher)
        with self._reading():
            return [_best(searcher, load, index.kind, query, limit) for query in queries]

    def scan(self, index: Index, query: Query) -> Iterator[Document]:
        searcher, translated = self._searcher(index, [query], dsl.PAGE_SIZE), _translate(index.kind, query)
        with self._reading():
            found = searcher.search(translated, _FIRST_SCAN_SIZE)
            if (total := found.count) > _FIRST_SCAN_SIZE:  # type: ignore[attr-defined]
                found = searcher.search(translated, total, count=False)
            # Neighbours share a compressed block, so fetching in stored order is several times faster.
            for address in sorted((address for _, address in found.hits), key=lambda a: (a.segment_ord, a.doc)):
                yield _load(searcher, address)

    def count(self, index: Index, query: Query) -> int:
        searcher = self._searcher(index, [query], 0)
        with self._reading():
            return int(searcher.search(_translate(index.kind, query), 1).count)  # type: ignore[attr-defined]

    def value_counts(self, index: Index, field: str, values: Collection[str], within: Query) -> dict[str, int]:
        return {value: self.count(index, within.narrowed(Query(filters=[Terms(field, [value])]))) for value in values}

    def term_frequencies(self, index: Index, field: str, terms: Collection[str]) -> dict[str, int]:
        searcher = self._searcher(index, [where(field, terms)], 0)
        with self._reading():
            return {term: searcher.doc_freq(field, term) for term in terms}

    def read_state(self) -> Document | None:
        with self._reading():
            try:
                text = self._state_file.read_bytes()
            except FileNotFoundError:
                return None
            if text != self._state_seen:
                self._searchers, self._state_seen = {}, text
            state: Document = orjson.loads(text)
            return state

    def index_names(self) -> list[str]:
        with self._explained():
            states = [path.stem for path in self._folder.glob(f"{self.prefix}*-state.json")]
            return states + [path.parent.name for path in self._folder.glob(f"{self.prefix}*/{_MARKER}")]

    @contextmanager
    def lock(self) -> Iterator[None]:
        import filelock

        with self._explained():
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                held = filelock.FileLock(self._folder / f"{self.prefix}.lock", mode=0o600, blocking=False).acquire()
            except filelock.Timeout:
                raise StoreBusyError("Another tablext is writing to this store. Wait for it, then try again.") from None
        with held:
            try:
                yield
            except BaseException:
                self._writers.clear()  # what was not committed is dropped
                raise
            with self._explained():
                while self._writers:
                    self._writers.popitem()[1].wait_merging_threads()

    def write_state(self, state: Document) -> None:
        draft = self._state_file.with_suffix(".new")
        with self._explained():
            with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(orjson.dumps(state))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._state_file)

    def erase_state(self) -> None:
        with self._explained():
            self._state_file.unlink(missing_ok=True)

    def _is_ours(self, path: Path) -> bool:
        return (path / _MARKER).exists() or not any(path.iterdir())

    def create(self, index: Index) -> None:
        path = self._path(index)
        with self._explained():
            path.mkdir(mode=0o700, exist_ok=True)
            if not self._is_ours(path):
                raise InputError(f"{path} was not made by tablext. Choose another --prefix or --store.")
            (path / _MARKER).touch()
            tantivy.Index(_schema(index.kind), str(path))

    def drop(self, index: Index) -> None:
        if writer := self._writers.pop(index, None):
            writer.wait_merging_threads()
        self._searchers.pop(index, None)
        path = self._path(index)
        with self._explained():
            if path.is_dir() and self._is_ours(path):
                for entry in sorted(
                    path.iterdir(), key=lambda entry: (entry.name == _MARKER, entry.name != "meta.json")
                ):
                    entry.unlink()  # the marker goes last, so an interrupted drop can be finished
                shutil.rmtree(path)

    def _writer(self, index: Index) -> tantivy.IndexWriter:
        if index not in self._writers:
            self._writers[index] = self._open(index).writer(_WRITER_HEAP, 1)
        return self._writers[index]

    def write(self, index: Index, encoded: Sequence[bytes]) -> None:
        with self._explained():
            add = self._writer(index).add_json
            for document in encoded:
                add(document.decode())

    def delete(self, index: Index, query: Query) -> None:
        with self._explained():
            self._writer(index).delete_documents_by_query(_translate(index.kind, query))

    def commit(self, index: Index) -> None:
        with self._explained():
            if index in self._writers:
                self._writers[index].commit()
                _return_freed_memory()
        self._searchers.pop(index, None)

    def size(self, index: Index) -> int:
        return sum(file.stat().st_size for file in self._path(index).glob("*"))

    def close(self) -> None:
        self._searchers = {}
