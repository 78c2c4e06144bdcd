"""The application, and the server that runs it."""

import socket
import sys
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.types import ASGIApp

from tablext_es.client import Tablext
from tablext_es.runtime.errors import InputError, StoreBusyError, TablextError
from tablext_es.service import api, shapes
from tablext_es.service.guard import HEALTH, Access, Guard
from tablext_es.service.reconcile import routes as reconcile

_PAGE = Path(__file__).with_name("page")


def _explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError | ValidationError):
        causes = (f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}".lstrip(": ") for cause in error.errors()[:5])
        return JSONResponse({"detail": "; ".join(causes).encode(errors="replace").decode()}, 422)
    status = 400 if isinstance(error, InputError) else 409 if isinstance(error, StoreBusyError) else 503
    return JSONResponse({"detail": str(error)}, status)


def create_app(tablext: Tablext, access: Access) -> ASGIApp:
    # FastAPI's own documentation pages are off because they load their code from elsewhere.
    app = FastAPI(title="tablext", version=version("tablext"), docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.tablext, app.state.access = tablext, access
    for kind in (TablextError, RequestValidationError, ValidationError):
        app.add_exception_handler(kind, _explain)
    for router in (api.router, reconcile.router):
        # This only describes the token; the guard checks it.
        app.include_router(router, dependencies=[Depends(HTTPBearer(auto_error=False))], responses=shapes.FAILURES)
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get(HEALTH)
    async def health() -> dict[str, str]:
        """Whether the service is up. It needs no token, and says nothing about the store."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    def page() -> HTMLResponse:
        return HTMLResponse((_PAGE / "index.html").read_text("utf-8").replace("{{base}}", access.path))

    return Guard(app, access)


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """The open socket, and its address for a browser on this machine."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol, socket.create_server(address, family=family).detach())
    except OSError as error:
        raise TablextError(f"Cannot listen on {host} port {port} ({error.strerror}). Choose another --port.") from None
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return listener, f"http://{shown}:{listener.getsockname()[1]}"


def run(tablext: Tablext, access: Access, listener: socket.socket) -> None:
    sys.setswitchinterval(0.0005)  # a short request gives up Python's lock at each engine call, and must get it back
    app = create_app(tablext, access)
    # No access log: addresses hold the token.
    config = uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off", ws="none", server_header=False)
    uvicorn.Server(config).run([listener])
