"""N-Triples and Turtle as triples. The parser loses its place after a bad IRI, so it gets whole statements."""

import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import pyoxigraph

from tablext_es.formats import limits

Triple = Any  # pyoxigraph's terms share no base class

_CHUNK_BYTES = 4_000_000
_LONGEST_STATEMENT = 64_000_000
_LONG_QUOTE = b'"""'
_DIRECTIVE = re.compile(rb"^[ \t]*(?:@prefix|@base|PREFIX|BASE)\s.*", re.MULTILINE)
_ONE_DIRECTIVE = re.compile(rb"(?:@prefix|PREFIX)\s+\S*:\s*<[^>]*>(?:\s*\.)?|(?:@base|BASE)\s*<[^>]*>(?:\s*\.)?")
_FULL_STOP = re.compile(rb'(?:[\s>"\]]|@[\w-]+|:\w+)\.\s*$')


class Statements(NamedTuple):
    first_line: int
    data: bytes
    prologue: bytes  # the prefixes that the file has declared before them


def _directives(data: bytes) -> bytes:
    if not any(word in data for word in (b"@prefix", b"@base", b"PREFIX", b"BASE")):
        return b""
    return b"".join(own + b"\n" for line in _DIRECTIVE.findall(data) for own in _ONE_DIRECTIVE.findall(line))


def _ends_a_statement(line: bytes, long_quotes: int) -> bool:
    is_inside_a_text = long_quotes % 2 == 1
    return not is_inside_a_text and not line.lstrip().startswith(b"#") and bool(_FULL_STOP.search(line[-200:]))


def chunks_of_statements(stream: IO[bytes]) -> Iterator[Statements]:
    number, prologue = 1, b""
    while start := stream.read(_CHUNK_BYTES):
        data = bytearray(start + stream.readline(_LONGEST_STATEMENT))
        line, long_quotes = bytes(data[data.rfind(b"\n", 0, -1) + 1 :]), data.count(_LONG_QUOTE)
        while line and not _ends_a_statement(line, long_quotes):
            data += (line := stream.readline(_LONGEST_STATEMENT))
            long_quotes += line.count(_LONG_QUOTE)
            limits.check("bytes in a statement", len(data) - len(start), _LONGEST_STATEMENT)
        chunk = bytes(data).removeprefix(b"\xef\xbb\xbf")
        yield Statements(number, chunk, prologue)
        number += chunk.count(b"\n")
        prologue += _directives(chunk)


def _one_by_one(statements: Statements) -> Iterator[Statements]:
    number, prologue = statements.first_line, statements.prologue
    lines: list[bytes] = []
    long_quotes = 0
    for line in statements.data.split(b"\n"):
        lines.append(line)
        long_quotes += line.count(_LONG_QUOTE)
        if _ends_a_statement(line, long_quotes):
            yield Statements(number, data := b"\n".join(lines), prologue)
            number, prologue, lines = number + len(lines), prologue + _directives(data), []
    yield Statements(number, b"\n".join(lines), prologue)


def _parse(statements: Statements) -> list[Triple]:
    # Turtle includes N-Triples. Lenient, because DBpedia's own files hold IRIs that are not strictly valid.
    return list(pyoxigraph.parse(statements.prologue + statements.data, pyoxigraph.RdfFormat.TURTLE, lenient=True))


def parse_statements(statements: Statements) -> tuple[list[Triple], list[str]]:
    """The triples, and what is wrong with each statement that has none."""
    try:
        return _parse(statements), []
    except SyntaxError:
        triples, malformed = [], []
    for statement in _one_by_one(statements):
        try:
            triples += _parse(statement)
        except SyntaxError as error:
            lines_in = max(0, (error.lineno or 1) - 1 - statement.prologue.count(b"\n"))
            malformed.append(f"line {statement.first_line + lines_in} is not valid RDF")
    return triples, malformed
