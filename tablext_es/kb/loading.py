"""Loading a knowledge base: into a new index, which becomes visible all at once."""

import os
import shlex
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from tablext_es.engine.queries import AtMost, Query
from tablext_es.engine.store import Store, Writer
from tablext_es.formats import sources
from tablext_es.formats.reading import READER_VERSION, ReadOptions, naming
from tablext_es.kb.assembling import Range, assemble
from tablext_es.kb.catalog import MOST_WITH_RECORD_TERMS, KnowledgeBase, knowledge_bases, new_suffix
from tablext_es.kb.options import LoadOptions
from tablext_es.kb.readers.dumps import DUMP_SUFFIXES, read_dump
from tablext_es.kb.readers.lists import ListReader
from tablext_es.kb.readers.parts import PartBatch
from tablext_es.kb.staging import Staging, open_staging, remove_staging
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.progress import OnProgress, Progress
from tablext_es.runtime.workers import map_in_order
from tablext_es.values.text import digest

_COUNTED_TYPES = 300
_MOST_PARTS_A_CHECKPOINT = 40_000


@dataclass(frozen=True)
class LoadReport:
    name: str
    entities: int
    skipped_lines: int = 0
    was_unchanged: bool = False
    replaced_entities: int | None = None  # the size of the knowledge base that had this name before
    notes: Sequence[str] = ()  # on how the files were read


@dataclass(frozen=True)
class Load:
    """A knowledge base that is to be loaded, wherever its entities come from."""

    name: str
    signature: str
    origin: str
    source: str  # as the user named it
    stage: Callable[[Staging], list[str]]  # reads the entities, and returns notes on that
    is_plain_list: bool = True
    may_replace_another: bool = True  # of this name, from another origin


def default_name(location: str) -> str:
    name = os.path.basename(sources.source_id(location).partition("?")[0].rstrip("/"))
    for _ in range(0 if os.path.isdir(location) else sum(map(bool, sources.split_suffixes(name)))):
        name = os.path.splitext(name)[0]
    return sources.printable(name) if name.strip("-") else "stdin"


def _batches(
    file: str, reading: ReadOptions, options: LoadOptions, lists: ListReader
) -> Iterator[tuple[sources.Member, PartBatch]]:
    with naming(sources.without_credentials(file)), sources.reading():
        for member in sources.open_members(file, DUMP_SUFFIXES):
            yield from ((member, batch) for batch in read_dump(member, reading, options, lists))


def _stage(
    staging: Staging, files: Sequence[str], reading: ReadOptions, options: LoadOptions, on_progress: OnProgress
) -> list[str]:
    """Returns what the user should know about how the files were read."""
    total, done, count = sum(map(sources.file_size, files)), 0, 0
    lists, notes = ListReader(options), list[str]()
    for file in files:
        step, name, skipped = sources.printable(sources.source_id(file)), sources.without_credentials(file), 0
        if not staging.is_done(step):
            for member, batch in _batches(file, reading, options, lists):
                if batch.malformed and not options.skip_malformed:
                    raise InputError(f"Cannot use {name}: {batch.malformed[0]}. Correct it, or add --skip-malformed.")
                staging.add(batch)
                notes += [f"{name}: {note}" for note in batch.notes]
                skipped, count = skipped + len(batch.malformed), count + len(batch.parts)
                on_progress(
                    Progress("Reading", count, "records", (done + member.position()) / total if total else None)
                )
            staging.mark_done(step, skipped)
        done += sources.file_size(file)
    staging.sort()
    return notes


def origin_of(location: str) -> str:
    """A URL's query tells two files apart, but may hold a key."""
    name = sources.printable(sources.source_id(location))
    place, _, query = name.partition("?") if sources.is_url(location) else (name, "", "")
    return f"{place}?{digest(query.encode())}" if query else place


def _refuse_namesake(previous: KnowledgeBase, origin: str) -> None:
    """Two teams may each have a customers.csv."""
    if previous.origin not in ("", origin):
        raise InputError(
            f"The knowledge base {previous.name!r} was loaded from {previous.origin}. "
            f"To replace it, add --name {shlex.quote(previous.name)}; to keep both, give another --name."
        )


def _abandon_load(writer: Writer) -> None:
    if writer.state.loading:
        writer.retire_indices(KnowledgeBase(**writer.state.loading["kb"]).indices, loading=None)


def _start_or_resume(writer: Writer, new: KnowledgeBase) -> tuple[KnowledgeBase, str, int, int]:
    """The index to fill, the last id and batch in it, and the number of parts behind those."""
    if not writer.state.loading or writer.state.loading["kb"]["signature"] != new.signature:
        _abandon_load(writer)
        new = replace(new, suffix=new_suffix(writer))
        writer.publish(loading={"kb": asdict(new), "after": "", "batch": 0, "parts": 0})
    loading = writer.state.loading or {}
    kb = KnowledgeBase(**loading["kb"])
    writer.engine.create(kb.index)
    writer.engine.commit(kb.index)
    writer.engine.delete(kb.index, Query(excluded=[AtMost("batch", loading["batch"])]))
    return kb, loading["after"], loading["batch"], loading["parts"]


def _checkpoints(parts: int) -> int:
    """A power of eight. tantivy merges eight segments of like size, so they end as one, which is searched fastest."""
    return 1 if parts <= _MOST_PARTS_A_CHECKPOINT else 8 * _checkpoints(parts // 8)


def _write(writer: Writer, staging: Staging, path: Path, new: KnowledgeBase, on_progress: OnProgress) -> KnowledgeBase:
    kb, after, first_batch, parts = _start_or_resume(writer, new)
    ranges = enumerate(staging.id_ranges(after), first_batch + 1)
    tasks = (Range(path, *bounds, batch, writer.engine.encoder, kb.has_record_terms) for batch, bounds in ranges)
    count, types, total = kb.entities, Counter(kb.type_counts), staging.part_count
    checkpoints = _checkpoints(total)

    def committed() -> KnowledgeBase:
        writer.engine.commit(kb.index)
        return replace(kb, entities=count, type_counts=dict(types.most_common(_COUNTED_TYPES)))

    for batch, done in enumerate(map_in_order(assemble, tasks), first_batch + 1):
        writer.engine.write(kb.index, done.documents)
        count, parts = count + len(done.documents), parts + done.parts
        types.update(done.types)
        on_progress(Progress("Loading", count, "entities", parts / total))
        if parts * checkpoints // total > (parts - done.parts) * checkpoints // total:
            so_far = replace(committed(), type_counts=dict(types.most_common(20 * _COUNTED_TYPES)))
            writer.publish(loading={"kb": asdict(so_far), "after": done.last, "batch": batch, "parts": parts})
    return committed()


def staging_path(store: Store) -> Path:
    import platformdirs

    collection = f"{sources.without_credentials(store.address.location)} {store.address.prefix}"
    return platformdirs.user_cache_path("tablext").absolute() / f"staging-{digest(collection.encode())}.sqlite"


def load_knowledge_base(
    store: Store, locations: Sequence[str], reading: ReadOptions, options: LoadOptions, on_progress: OnProgress
) -> LoadReport:
    files = [file for location in locations for file in sources.walk(location, DUMP_SUFFIXES)]
    if not files:
        raise InputError(f"There is no dump or table in {', '.join(locations) or 'the call'}. Check the path.")
    name = options.name or default_name(locations[0])
    stamps = [(sources.source_id(file), sources.file_signature(file) or uuid.uuid4().hex) for file in files]
    signature = digest(ascii((READER_VERSION, name, stamps, reading, options)).encode())
    stage = partial(_stage, files=files, reading=reading, options=options, on_progress=on_progress)
    source = sources.without_credentials(locations[0])
    load = Load(
        name,
        signature,
        origin_of(locations[0]),
        source,
        stage,
        options.is_plain_list,
        may_replace_another=bool(options.name),
    )
    return run_load(store, load, on_progress)


def run_load(store: Store, load: Load, on_progress: OnProgress) -> LoadReport:
    name, signature, origin, path = load.name, load.signature, load.origin, staging_path(store)
    with store.writer() as writer:
        previous = KnowledgeBase(**record) if (record := writer.state.knowledge_bases.get(name)) else None
        if previous and previous.signature == signature:
            return LoadReport(name, previous.entities, was_unchanged=True)
        if previous and not load.may_replace_another:
            _refuse_namesake(previous, origin)
        try:
            with open_staging(path, signature) as staging:
                notes = load.stage(staging)
                new = KnowledgeBase(
                    name,
                    "",
                    signature,
                    has_record_terms=load.is_plain_list or staging.part_count <= MOST_WITH_RECORD_TERMS,
                    id_headers=staging.id_headers,
                )
                kb = _write(writer, staging, path, new, on_progress)
                skipped = staging.skipped_lines
            if not kb.entities:
                raise InputError(f"There is no entity in {load.source}. Check the file and --language.")
        except InputError:  # running again would not help, so nothing is kept for that
            _abandon_load(writer)
            remove_staging(path)
            raise
        catalog = {**writer.state.knowledge_bases, name: asdict(replace(kb, origin=origin))}
        writer.retire_indices(previous.indices if previous else [], knowledge_bases=catalog, loading=None)
        remove_staging(path)
    return LoadReport(
        name, kb.entities, skipped, replaced_entities=previous.entities if previous else None, notes=notes
    )


def remove_knowledge_base(store: Store, name: str) -> None:
    with store.writer() as writer:
        (kb,) = knowledge_bases(writer.state, name)
        catalog = {key: record for key, record in writer.state.knowledge_bases.items() if key != name}
        writer.retire_indices(kb.indices, knowledge_bases=catalog)
