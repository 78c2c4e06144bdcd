"""Who may ask: the token, the Host and Origin headers, and the size of a request. Checked before a body is read."""

import hmac
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import quote

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tablext_es.runtime.errors import InputError

HEALTH = "/api/health"
_VIEWED = ("/reconcile/preview", "/page/preview.css")
_LOOPBACK = frozenset({"127.0.0.1", "localhost", "::1"})
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_TOKEN_IN_PATH = re.compile(r"/t/([^/]+)(/.*)")
_ALWAYS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'self'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",  # addresses hold the token
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    token: str = field(repr=False)
    hosts: frozenset[str]
    most_bytes: int

    @classmethod
    def of(cls, token: str | None, hosts: Iterable[str], most_bytes: int) -> Access:
        if token and not re.fullmatch(r"[!-~]+", token):
            raise InputError("TABLEXT_TOKEN may hold only ASCII letters, digits and punctuation.")
        named = {_host_name(host) or host.lower() for host in hosts} - {"0.0.0.0", "::", ""}
        return cls(token or secrets.token_urlsafe(24), _LOOPBACK | named, most_bytes)

    @property
    def path(self) -> str:
        """Carries the token where a client only appends to an address: the page's files, and OpenRefine."""
        return "/t/" + quote(self.token.replace("/", " "), safe="")

    @property
    def viewing_token(self) -> str:
        """Opens only entities' previews. OpenRefine writes their addresses into the spreadsheets that it exports."""
        return hmac.new(self.token.encode(), b"preview", "sha256").hexdigest()[:32]


def _host_name(host: str) -> str | None:
    found = _HOST.fullmatch(host.lower())
    return found[1] or found[2] if found else None


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._too_large = f"The request is over {access.most_bytes >> 20} MB. Use the CLI, or serve with --max-upload."

    def _allows_origin(self, origin: str, host: str, path: str) -> bool:
        """Besides the page itself, only OpenRefine on this machine, and only at its own API."""
        theirs = origin.partition("://")[2]
        return theirs == host or (path.startswith("/reconcile") and _host_name(theirs) in _LOOPBACK)

    def _refusal(self, scope: Scope, headers: Headers, in_path: str) -> tuple[int, str] | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if _host_name(host) not in self._access.hosts:
            return 403, "This Host is not served. Start the service with --allow-host NAME."
        if origin is not None and not self._allows_origin(origin, host, scope["path"]):
            return 403, "Pages from other origins may not use this service."
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        given = (bearer * (scheme.lower() == "bearer"), in_path, QueryParams(scope["query_string"]).get("token", ""))
        valid = [self._access.token, *[self._access.viewing_token] * (scope["path"] in _VIEWED)]
        is_known = any(secrets.compare_digest(token.encode(), own.encode()) for token in given for own in valid)
        if not is_known and scope["path"] != HEALTH:
            return 401, "Open the address that `tablext serve` printed, or send its token as Authorization: Bearer."
        return (413, self._too_large) if int(headers.get("content-length", 0)) > self._access.most_bytes else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, in_path, received = Headers(scope=scope), "", 0
        if found := _TOKEN_IN_PATH.fullmatch(scope["path"]):
            in_path, scope = found[1].replace(" ", "/"), {**scope, "path": found[2]}
        refusal = self._refusal(scope, headers, in_path)

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._access.most_bytes:  # a chunked request does not state its size
                raise HTTPException(413, self._too_large, {"Connection": "close"})
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = MutableHeaders(scope=message)
                own.update(_ALWAYS)
                if "origin" in headers and not refusal:
                    own.update({"Access-Control-Allow-Origin": headers["origin"], "Vary": "Origin"})
            await send(message)

        answer = self._app
        if refusal:
            challenge = {"WWW-Authenticate": "Bearer"} if refusal[0] == 401 else {}
            answer = JSONResponse({"detail": refusal[1]}, refusal[0], {"Connection": "close", **challenge})
        elif scope["method"] == "OPTIONS" and "access-control-request-method" in headers:
            answer = Response(status_code=204, headers={"Access-Control-Allow-Headers": "*, Authorization"})
        await answer(scope, receive_within_limit, send_with_headers)
