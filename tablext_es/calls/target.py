"""What `link` links to: the store's knowledge bases, or the list that `to=` names."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tablext_es.calls.arguments import load_table
from tablext_es.collection.lists import LinkList, open_list
from tablext_es.collection.status import is_source
from tablext_es.engine.store import Address, Store
from tablext_es.formats.reading import ReadOptions
from tablext_es.kb.list_columns import describe_list_columns, find_list_columns
from tablext_es.link.options import LinkOptions, ListOptions
from tablext_es.link.result import Links
from tablext_es.runtime.errors import InputError
from tablext_es.runtime.progress import OnProgress

# The readers' messages name the options of FILE, which do not apply to the list.
_OPTIONS_FOR_A_LIST = {"--sheet": "--to-sheet", "--no-header": "--to-no-header"}
_OPTIONS_OF_KB_LOAD = ("--separator", "--encoding")


class Target(NamedTuple):
    store: Store
    finish: Callable[[Links], Links]  # it pickles, so that it runs in worker processes too
    label_headers: Sequence[str] = ()  # of the list

    def applied_to(self, options: LinkOptions) -> LinkOptions:
        return replace(options, label_headers=self.label_headers)


def _finish(main: Address, list_notes: Sequence[str], list_file: str | None, links: Links) -> Links:
    """Adds the notes on the list, and which files the result must not replace."""
    notes = [*list_notes, *links.notes]
    return replace(links, notes=notes, list_file=list_file, is_source=partial(is_source, [main]))


def _for_a_list(message: str) -> str:
    for option, own in _OPTIONS_FOR_A_LIST.items():
        message = message.replace(option, own)
    if any(option in message for option in _OPTIONS_OF_KB_LOAD):
        message += " For a list, `tablext kb load` takes that option."
    return message


@contextmanager
def reading_a_list() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(_for_a_list(str(error))) from None


def _read_list(options: ListOptions) -> LinkList:
    location = None
    if isinstance(options.to, str | os.PathLike):
        location = os.fspath(options.to)
        if os.path.isdir(os.path.expanduser(location)):
            raise InputError(f"{location} is a folder, and --to takes one table. `tablext kb load` takes a folder.")
    with reading_a_list():
        table = load_table(options.to, ReadOptions(header=options.to_header, sheet=options.to_sheet))
        columns = find_list_columns(table, options.id, options.label)
    return LinkList(table, columns, location, options.to_sheet)


def _notes(link_list: LinkList, options: ListOptions) -> list[str]:
    table = link_list.table
    notes = [*table.notes, *table.lost_dates]
    if options.id is None or not options.label:
        notes.append(describe_list_columns(table, link_list.columns))
    return [f"{table.id}: {_for_a_list(note)}" for note in notes]


@contextmanager
def open_target(main: Store, options: ListOptions, on_progress: OnProgress) -> Iterator[Target]:
    if options.to is None:
        yield Target(main, partial(_finish, main.address, [], None))
        return
    link_list = _read_list(options)
    with open_list(main, link_list, on_progress) as store:
        finish = partial(_finish, main.address, _notes(link_list, options), link_list.location)
        yield Target(store, finish, [link_list.table.headers[position] for position in link_list.columns.label])
