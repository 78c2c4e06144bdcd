"""Entity vectors: word2vec on seeded random walks over the knowledge base's references and types."""

import tempfile
from array import array
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablext_es.engine.base import Engine
from tablext_es.engine.queries import Document, Query, where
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
_WINDOW = 3  # steps on either side that count as a node's context
_LEARNING_RATE = 0.05  # falls to almost nothing over the walks
_WALKS_IN_ALL = 400_000  # a small graph is walked more often, to about this many
_FEWEST_WALKS, _MOST_WALKS = 2, 300  # from each entity
_WALKS_A_BLOCK = 100_000  # it bounds the memory
_THINNING = 1e-3  # word2vec's usual threshold for skipping frequent words
_FEWEST_NODES_TO_THIN = 10_000  # a small graph has no rare nodes, so thinning would leave nothing
_TYPE_MARK = "\0"  # sets a type's node apart from any id

Nodes = NDArray[np.int64]
Vectors = NDArray[np.float32]


class Graph(NamedTuple):
    """Entities and types, numbered in the order of their names. Every edge runs both ways."""

    names: list[str]
    offsets: Nodes  # node n's neighbours are neighbours[offsets[n] : offsets[n + 1]]
    neighbours: Nodes


def _read_graph(engine: Engine, kb: KnowledgeBase, on_progress: OnProgress) -> Graph:
    numbers: dict[str, int] = defaultdict(count().__next__)
    ends = array("q")
    for seen, stored in enumerate(engine.scan(kb.index, Query())):
        entity = Entity(kb.name, **stored)
        most_specific_type = [_TYPE_MARK + name for name in entity.types[:1]]
        for neighbour in (*entity.references(), *most_specific_type):
            ends.extend((numbers[entity.id], numbers[neighbour]))
        if seen % 10_000 == 0:
            on_progress(Progress("Reading", seen, "entities", seen / kb.entities))

    names = sorted(numbers)  # so that the walks do not depend on the engine's order
    renumbered = np.argsort([numbers[name] for name in names])
    edges = renumbered[np.frombuffer(ends, np.int64)].reshape(-1, 2)
    sources = edges.ravel()
    targets = edges[:, ::-1].ravel()
    order = np.lexsort((targets, sources))
    offsets = np.searchsorted(sources[order], np.arange(len(names) + 1))
    return Graph(names, offsets, targets[order])


def _step(graph: Graph, nodes: Nodes, dice: np.random.Generator) -> Nodes:
    edges = dice.integers(graph.offsets[nodes], graph.offsets[nodes + 1])
    return graph.neighbours[edges]


def random_walks(graph: Graph, rounds: int, seed: int) -> Iterator[Nodes]:
    """Blocks of walks; each round starts one walk at every node."""
    dice = np.random.default_rng(seed)
    for _ in range(rounds):
        starts = dice.permutation(len(graph.names))
        for block in np.array_split(starts, len(starts) // _WALKS_A_BLOCK + 1):
            steps = [block]
            for _ in range(WALK_LENGTH - 1):
                steps.append(_step(graph, steps[-1], dice))
            yield np.stack(steps, axis=1)


def _learning_rate(share_done: float) -> float:
    return _LEARNING_RATE * (1.002 - share_done)  # never quite zero


def _train(graph: Graph, seed: int, on_progress: OnProgress) -> Any:
    """Gensim's vectors, by each node's number as text."""
    try:
        from gensim.models import Word2Vec
    except ImportError:
        raise InputError("Embeddings need gensim. Run scripts/install-gensim from the source of tablext.") from None
    nodes = len(graph.names)
    rounds = min(_MOST_WALKS, max(_FEWEST_WALKS, _WALKS_IN_ALL // nodes))
    counts = np.zeros(nodes, np.int64)
    for block in random_walks(graph, rounds, seed):
        counts += np.bincount(block.ravel(), minlength=nodes)

    thinning = _THINNING if nodes > _FEWEST_NODES_TO_THIN else 0
    # One thread, because several would make the vectors differ from run to run.
    model = Word2Vec(vector_size=DIMENSIONS, sg=1, window=_WINDOW, min_count=1, sample=thinning, workers=1, seed=seed)
    model.build_vocab_from_freq({str(node): frequency for node, frequency in enumerate(counts.tolist())})
    total = rounds * nodes
    done = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "walks.txt")  # gensim reads a file without holding Python's lock
        for blocks in chunks(random_walks(graph, rounds, seed), max(1, _WALKS_A_BLOCK // nodes)):
            walks = np.concatenate(blocks)
            np.savetxt(path, walks, fmt="%d")
            start = _learning_rate(done / total)
            done += len(walks)
            end = _learning_rate(done / total)
            model.min_alpha_yet_reached = start  # else gensim warns, though the rate only falls
            model.train(corpus_file=str(path), total_words=walks.size, epochs=1, start_alpha=start, end_alpha=end)
            on_progress(Progress("Training", done, "walks", done / total))
    _centre(model.wv.vectors)
    return model.wv


def _centre(vectors: Vectors) -> None:
    """Takes out the direction that all vectors share, which the paper does not.

    Word2vec leaves the nodes that it has seldom seen pointing the same way, so by cosine any two obscure entities
    would be close.
    """
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))  # without a copy of them all
    vectors /= lengths[:, None]
    vectors -= vectors.mean(axis=0, dtype=np.float64)


def _vector_documents(graph: Graph, trained: Any) -> Iterator[Document]:
    for number, node in enumerate(graph.names):
        if not node.startswith(_TYPE_MARK):
            vector = trained[str(number)].astype("<f2")
            yield {"uid": entity_uid(node), "id": node, "vector": b64encode(vector).decode()}


def embed(store: Store, name: str | None, seed: int, on_progress: OnProgress) -> dict[str, int]:
    """Returns the number of vectors for each knowledge base."""
    made = {}
    with store.writer() as writer:
        for kb in knowledge_bases(writer.state, name):
            graph = _read_graph(store.engine, kb, on_progress)
            trained = _train(graph, seed, on_progress) if graph.names else {}
            new = replace(kb, vector_suffix=new_suffix(writer))
            writer.publish(unused_indices=[list(new.vector_index)])  # until it is whole
            store.engine.create(new.vector_index)
            made[kb.name] = 0
            for chunk in chunks(_vector_documents(graph, trained), 20_000):
                store.engine.write(new.vector_index, store.engine.encoder("vectors", chunk))
                made[kb.name] += len(chunk)
                on_progress(Progress("Storing", made[kb.name], "vectors", made[kb.name] / len(graph.names)))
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
