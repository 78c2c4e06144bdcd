"""N-Triples and Turtle as triples. The parser loses its place after a bad IRI, so it gets whole statements."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, NamedTuple

import pyoxigraph

from tablext_es.formats import limits

Triple = Any  # pyoxigraph's terms share no base class

_CHUNK_BYTES = 4_000_000
_LONGEST_STATEMENT = 64_000_000
_LONG_QUOTE = b'"""'
_DIRECTIVE = re.compile(rb"^[ \t]*(?:@prefix|@base|PREFIX|BASE)\s.*", re.MULTILINE)
_ONE_DIRECTIVE = re.compile(rb"(?:@prefix|PREFIX)\s+\S*:\s*<[^>]*>(?:\s*\.)?|(?:@base|BASE)\s*<[^>]*>(?:\s*\.)?")
_FULL_STOP = re.compile(rb'(?:[\s>"\]\d]|@[\w-]+|:\w+)\.(?:\s*$|\s+#[^"]*$)')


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
    return not is_inside_a_text and not line.lstrip().startswith(b"#") and bool(_FULL_STOP.search(line))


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


def _line_by_line(statement: Statements) -> list[Statements]:
    """In N-Triples each line is a statement, also one that has lost its end."""
    lines = [
        Statements(number, line, statement.prologue)
        for number, line in enumerate(statement.data.split(b"\n"), statement.first_line)
        if line.strip()
    ]
    is_n_triples = all(
        line.data.startswith((b"<", b"_:", b"#")) and not line.data.endswith((b";", b",")) for line in lines
    )
    return lines if is_n_triples and len(lines) > 1 else []


def parse_statements(
    statements: Statements, split: Callable[[Statements], Iterable[Statements]] = _one_by_one
) -> tuple[list[Triple], list[str]]:
    """The triples, and what is wrong with each statement that has none."""
    try:
        return _parse(statements), []
    except SyntaxError as error:
        lines_in = max(0, (error.lineno or 1) - 1 - statements.prologue.count(b"\n"))
    triples: list[Triple] = []
    malformed: list[str] = []
    for piece in split(statements):
        own, faults = parse_statements(piece, _line_by_line)
        triples += own
        malformed += faults
    return triples, malformed or [f"line {statements.first_line + lines_in} is not valid RDF"]
