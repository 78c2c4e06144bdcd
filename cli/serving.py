"""The `serve` and `kibana` commands."""

import os
from typing import Annotated

from typer import Option

from tablext_es.cli import options
from tablext_es.cli.terminal import say


def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8765,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen. Others reach it at 0.0.0.0.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name under which others reach this machine. Repeatable.")
    ] = None,
    max_upload: Annotated[int, Option(metavar="MB", min=1, help="The largest request to accept.")] = 100,
    store: options.Store = None,
    prefix: options.Prefix = None,
    trace: options.Trace = False,
) -> None:
    """Serve the web page, the HTTP API and OpenRefine's reconciliation API."""
    from tablext_es.service.guard import Access
    from tablext_es.service.server import listen, run

    fixed = os.environ.get("TABLEXT_TOKEN")
    access = Access.of(fixed, [host, *(allow_host or ())], max_upload << 20)
    with options.open_client(store, prefix, trace, is_quiet=True) as tablext:
        tablext.status()  # a store that cannot be reached is reported now, not at the first request
        listener, url = listen(host, port)
        token = "$TABLEXT_TOKEN" if fixed else access.token  # a lasting secret stays out of logs
        say(f"Web page:   {url}/?token={token}")
        say(f"OpenRefine: {url}/reconcile?token={token}")
        run(tablext, access, listener)


def kibana(
    url: Annotated[
        str | None,
        Option("--url", metavar="URL", help="Kibana's address. Default: $TABLEXT_KIBANA_URL, else the cluster's host."),
    ] = None,
    store: options.Store = None,
    prefix: options.Prefix = None,
) -> None:
    """Create Kibana's data views for tables, columns, rows and entities."""
    with options.open_client(store, prefix) as tablext:
        say(f"Kibana has the data views {', '.join(map(repr, tablext.create_data_views(url)))}.")
