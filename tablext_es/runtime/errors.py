"""Every error that tablext raises on purpose. A message says what happened and what to do next."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

INTERRUPTIONS = (KeyboardInterrupt, SystemExit, GeneratorExit)


class TablextError(Exception):
    """The root of tablext's errors."""


class InputError(TablextError):
    """The call was wrong, or an input cannot be used."""


class UnusableStoreError(InputError):
    """The store lacks what the call needs, whichever table is asked about."""


class EngineError(TablextError):
    """The search engine could not be reached, or refused a request."""


class DamagedStoreError(EngineError):
    """A collection's own files or indices are missing or damaged."""

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.what = what

    def __str__(self) -> str:
        return f"{self.what}. Run `tablext drop --yes` on this collection, then index or import it again."


class StoreBusyError(TablextError):
    """Another process is writing to the collection."""


def check_choice(what: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"There is no {what} {value!r}. Choose from {', '.join(choices)}.")


def describe_unexpected(error: BaseException) -> str:
    """For a failure that nothing foresaw, in the place of a traceback."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")[:300]


@contextmanager
def blaming_the_input(name: str = "it") -> Iterator[None]:
    """Whatever one input raises, it must not stop the others."""
    try:
        yield
    except (TablextError, *INTERRUPTIONS):
        raise
    except BaseException as error:  # a panic in a library that is written in Rust is no Exception
        raise InputError(f"{name} failed unexpectedly ({describe_unexpected(error)}).") from error
