"""The `tablext` command."""

import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from tablext_es.cli import backup, corpus, extending, kb, linking, options, serving
from tablext_es.cli.terminal import say
from tablext_es.runtime.errors import InputError, TablextError, describe_unexpected
from tablext_es.runtime.workers import collect_garbage_rarely

app = typer.Typer(
    help="Find out what else is known about each row of a table, and which entity each row is.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, credentials among them
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS: list[Callable[..., None]] = [
    corpus.index, extending.extend, linking.link, corpus.search, corpus.status, corpus.remove, corpus.drop,
    backup.export, backup.import_, serving.serve, serving.kibana,
]  # fmt: skip
for command in _COMMANDS:
    app.command(command.__name__.rstrip("_"))(command)
app.add_typer(kb.app, name="kb")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"tablext {version('tablext')}")
        raise typer.Exit


@app.callback()
def before_any_command(
    store: options.Store = None,
    prefix: options.Prefix = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    os.environ.update({name: value for name, value in (("TABLEXT_STORE", store), ("TABLEXT_PREFIX", prefix)) if value})


def main() -> None:
    collect_garbage_rarely()
    try:
        app(prog_name="tablext")
    except TablextError as error:
        say(str(error))
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        say(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        sys.exit(1)
    except MemoryError:
        say("Out of memory. Split the input, or set TABLEXT_WORKERS=1.")
        sys.exit(1)
    except Exception as error:
        if os.environ.get("TABLEXT_TRACEBACK"):
            raise
        say(f"tablext failed unexpectedly ({describe_unexpected(error)}). TABLEXT_TRACEBACK=1 shows where.")
        sys.exit(1)
