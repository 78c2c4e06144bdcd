"""Entity vectors: word2vec on seeded random walks over the knowledge base's references and types."""

import tempfile
from array import array
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tablext_es.engine.base import Engine
from tablext_es.engine.queries import Query, where
from tablext_es.engine.schema import Index
from tablext_es.engine.store import Store
from tablext_es.kb.catalog import KnowledgeBase, knowledge_bases, new_suffix
from tablext_es.kb.entity import Entity, entity_uid
from tablext_es.kb.lookup import Entities
from tablext_es.runtime.chunks import chunks
from tablext_es.runtime.errors import InputError, UnusableStoreError
from tablext_es.runtime.progress import OnProgress, Progress

DIMENSIONS = 48
WALK_LENGTH = 8
_LEARNING_RATE = 0.05  # falls to almost nothing over the walks
_WALKS_IN_ALL = 400_000  # a small graph is walked more often, to about this many
_FEWEST_WALKS, _MOST_WALKS = 2, 300  # from each entity
_TYPE_MARK = "\0"  # sets a type's node apart from any id

Nodes = NDArray[np.int64]


def _read_graph(engine: Engine, kb: KnowledgeBase, on_progress: OnProgress) -> tuple[list[str], Nodes, Nodes]:
    """Node names in order, and each node's neighbours as offsets into one array."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    ends = array("q")
    for seen, stored in enumerate(engine.scan(kb.index, Query())):
        entity = Entity(kb.name, **stored)
        for neighbour in (*entity.references(), *(_TYPE_MARK + name for name in entity.types[:1])):
            ends.extend((numbers[entity.id], numbers[neighbour]))
        if seen % 10_000 == 0:
            on_progress(Progress("Reading", seen, "entities", seen / kb.entities))
    names = sorted(numbers)  # so that the walks do not depend on the engine's order
    renumbered = np.argsort([numbers[name] for name in names])
    pairs = renumbered[np.frombuffer(ends, np.int64)].reshape(-1, 2)
    sources, targets = pairs.ravel(), pairs[:, ::-1].ravel()
    order = np.lexsort((targets, sources))
    return names, np.searchsorted(sources[order], np.arange(len(names) + 1)), targets[order]


def random_walks(offsets: Nodes, neighbours: Nodes, rounds: int, seed: int) -> Iterator[Nodes]:
    """Blocks of walks; each round starts one walk at every node."""
    dice = np.random.default_rng(seed)
    for _ in range(rounds):
        starts = dice.permutation(len(offsets) - 1)
        for block in np.array_split(starts, len(starts) // 100_000 + 1):
            steps = [block]
            for _ in range(WALK_LENGTH - 1):
                steps.append(neighbours[dice.integers(offsets[steps[-1]], offsets[steps[-1] + 1])])
            yield np.stack(steps, axis=1)


def _train(offsets: Nodes, neighbours: Nodes, seed: int, on_progress: OnProgress) -> Any:
    try:
        from gensim.models import Word2Vec
    except ImportError:
        raise InputError("Embeddings need gensim. Run `pip install gensim`, or install tablext[embeddings].") from None
    nodes = len(offsets) - 1
    rounds = min(_MOST_WALKS, max(_FEWEST_WALKS, _WALKS_IN_ALL // nodes))
    counts = np.zeros(nodes, np.int64)
    for block in random_walks(offsets, neighbours, rounds, seed):
        counts += np.bincount(block.ravel(), minlength=nodes)
    # One thread, because several would make the vectors differ from run to run. A small graph has no rare
    # nodes, so thinning out the frequent ones would leave nothing.
    thinning = 1e-3 if nodes > 10_000 else 0
    model = Word2Vec(vector_size=DIMENSIONS, sg=1, window=3, min_count=1, sample=thinning, workers=1, seed=seed)
    model.build_vocab_from_freq({str(node): frequency for node, frequency in enumerate(counts.tolist())})
    total, done = rounds * nodes, 0
    with tempfile.TemporaryDirectory() as folder:  # gensim reads a file without holding Python's lock
        for blocks in chunks(random_walks(offsets, neighbours, rounds, seed), max(1, 100_000 // nodes)):
            walks, path = np.concatenate(blocks), Path(folder, "walks.txt")
            np.savetxt(path, walks, fmt="%d")
            start, end = (_LEARNING_RATE * (1.002 - walked / total) for walked in (done, done + len(walks)))
            done += len(walks)
            model.min_alpha_yet_reached = start  # else gensim warns, though the rate only falls
            model.train(corpus_file=str(path), total_words=walks.size, epochs=1, start_alpha=start, end_alpha=end)
            on_progress(Progress("Training", done, "walks", done / total))
    return model.wv


def embed(store: Store, name: str | None, seed: int, on_progress: OnProgress) -> dict[str, int]:
    """Returns the number of vectors for each knowledge base."""
    made = {}
    with store.writer() as writer:
        for kb in knowledge_bases(writer.state, name):
            names, offsets, neighbours = _read_graph(store.engine, kb, on_progress)
            vectors = _train(offsets, neighbours, seed, on_progress) if names else {}
            new = replace(kb, vector_suffix=new_suffix(writer))
            writer.publish(unused_indices=[list(new.vector_index)])  # until it is whole
            store.engine.create(new.vector_index)
            documents = (
                {"uid": entity_uid(node), "id": node, "vector": b64encode(vectors[str(number)].astype("<f2")).decode()}
                for number, node in enumerate(names)
                if not node.startswith(_TYPE_MARK)
            )
            made[kb.name] = 0
            for chunk in chunks(documents, 20_000):
                store.engine.write(new.vector_index, store.engine.encoder("vectors", chunk))
                made[kb.name] += len(chunk)
                on_progress(Progress("Storing", made[kb.name], "vectors", made[kb.name] / len(names)))
            store.engine.commit(new.vector_index)
            old: list[Index] = [kb.vector_index] if kb.vector_suffix else []
            writer.retire_indices(old, knowledge_bases={**writer.state.knowledge_bases, kb.name: asdict(new)})
    return made


def unit_vectors(entities: Entities, wanted: Collection[Entity]) -> dict[Entity, NDArray[np.float32]]:
    """An entity with no references or types has no vector."""
    vectors = {}
    for kb in entities.kbs:
        if not kb.vector_suffix:
            raise UnusableStoreError(f"The knowledge base {kb.name!r} has no embeddings. Run `tablext kb embed` first.")
        by_id = {entity.id: entity for entity in wanted if entity.kb == kb.name}
        for stored in entities.engine.scan(kb.vector_index, where("id", by_id)) if by_id else ():
            vector = np.frombuffer(b64decode(stored["vector"]), "<f2").astype(np.float32)
            vectors[by_id[stored["id"]]] = vector / (np.linalg.norm(vector) or np.float32(1))
    return vectors
