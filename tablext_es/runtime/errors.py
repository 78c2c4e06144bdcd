"""Every error that tablext raises on purpose. A message says what happened and what to do next."""

from collections.abc import Sequence


class TablextError(Exception):
    """The root of tablext's errors."""


class InputError(TablextError):
    """The call was wrong, or an input cannot be used."""


class UnusableStoreError(InputError):
    """The store lacks what the call needs, whichever table is asked about."""


class EngineError(TablextError):
    """The search engine could not be reached, or refused a request."""


class StoreBusyError(TablextError):
    """Another process is writing to the collection."""


def check_choice(what: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"There is no {what} {value!r}. Choose from {', '.join(choices)}.")
