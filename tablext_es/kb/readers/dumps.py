"""Choosing the reader for each file of a load."""

from collections.abc import Iterator
from typing import IO

from tablext_es.formats import limits, sources
from tablext_es.formats.reading import TABLE_SUFFIXES, ReadOptions, parse_blob
from tablext_es.formats.sources import Blob, Member
from tablext_es.kb.options import LoadOptions
from tablext_es.kb.readers.lines import Lines, looks_like_lines, parse_lines
from tablext_es.kb.readers.lists import ListReader
from tablext_es.kb.readers.parts import PartBatch
from tablext_es.runtime.workers import map_in_order

_RDF = (".nt", ".ttl", ".n3")
DUMP_SUFFIXES = TABLE_SUFFIXES | set(_RDF)
_CHUNK_BYTES = 2_000_000
_LONGEST_LINE = 64_000_000


def _chunks_of_lines(start: bytes, stream: IO[bytes], language: str) -> Iterator[Lines]:
    number, data = 1, start
    while data:
        rest = stream.readline(_LONGEST_LINE + 1)
        limits.check("bytes in a line", len(rest), _LONGEST_LINE)
        yield Lines(number, data + rest, language)
        number += data.count(b"\n") + rest.count(b"\n")
        data = stream.read(_CHUNK_BYTES)


def read_dump(member: Member, reading: ReadOptions, options: LoadOptions, lists: ListReader) -> Iterator[PartBatch]:
    if member.suffix in _RDF:
        from tablext_es.kb.readers.rdf import read_rdf

        yield from read_rdf(member.stream, options.language)
        return
    start = member.stream.read(_CHUNK_BYTES)
    is_lines = member.suffix in (".jsonl", ".ndjson") or (member.suffix in (".json", "") and looks_like_lines(start))
    if is_lines and not options.is_plain_list:
        yield from map_in_order(parse_lines, _chunks_of_lines(start, member.stream, options.language))
    else:
        blob = Blob(member.id, member.suffix, start + sources.read_limited(member.stream))
        for table in parse_blob(blob, reading):
            yield from lists.read(table)
