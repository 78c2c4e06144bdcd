"""HTTP to a cluster: credentials, retries with a pause, and errors that say what to do."""

import os
import re
import time
from base64 import b64encode
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urlsplit

import orjson

from tablext_es.engine import tls
from tablext_es.engine.base import Tracer
from tablext_es.engine.dsl import Json, console_form
from tablext_es.engine.refusals import check_retriable
from tablext_es.formats.sources import is_url, without_credentials
from tablext_es.runtime.errors import EngineError, InputError

_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 4, 5, 5, 5)  # 26 s in all: enough for a replica to take over
_TIMEOUT_SECONDS = 120
_FINGERPRINT = re.compile(r"[0-9a-f]{64}", re.IGNORECASE)


def _variable(name: str) -> Any:
    return field(default_factory=lambda: os.environ.get(f"TABLEXT_{name}") or None, repr=False)


@dataclass(frozen=True)
class ClusterOptions:
    """Each field defaults to its `TABLEXT_` variable."""

    api_key: str | None = _variable("API_KEY")
    username: str | None = _variable("USERNAME")
    password: str | None = _variable("PASSWORD")
    ca_file: str | None = _variable("CA_FILE")
    shards: int | str | None = _variable("SHARDS")
    replicas: int | str | None = _variable("REPLICAS")
    ca_fingerprint: str | None = _variable("CA_FINGERPRINT")

    def trust(self) -> Json:
        """The official client's options for checking the server's certificate."""
        if self.ca_fingerprint:
            digits = self.ca_fingerprint.rpartition("=")[2].strip().replace(":", "")  # openssl prints a label too
            if not _FINGERPRINT.fullmatch(digits):
                raise InputError("TABLEXT_CA_FINGERPRINT must be a SHA-256 fingerprint, of 64 hexadecimal digits.")
            return {"ssl_assert_fingerprint": digits}
        if self.ca_file and not os.path.isfile(self.ca_file):
            raise InputError(f"The CA file {self.ca_file} does not exist. Check TABLEXT_CA_FILE.")
        return {"ca_certs": self.ca_file} if self.ca_file else {}

    def authorization(self, url: str) -> dict[str, str]:
        if self.api_key:
            if not (self.api_key.strip().isprintable() and self.api_key.isascii()):
                raise InputError("The API key holds characters that no key has. Use its encoded form.")
            return {"Authorization": f"ApiKey {self.api_key.strip()}"}
        parts = urlsplit(url)
        username = unquote(parts.username) if parts.username else self.username
        password = unquote(parts.password) if parts.password else self.password
        if not username:
            return {}
        return {"Authorization": "Basic " + b64encode(f"{username}:{password or ''}".encode()).decode()}


class Attempts:
    """Iterates, with growing pauses, until the caller leaves the loop; then fails with the last cause."""

    cause = ""

    def __iter__(self) -> Iterator[int]:
        yield 0
        for number, pause in enumerate(_PAUSES, 1):
            time.sleep(pause)
            yield number
        raise EngineError(f"The cluster kept failing ({self.cause}). Check its health, then run again.")


def node_urls(urls: str) -> list[str]:
    given = urls.replace(",http", " http").split()
    # Checked here, because any later message would show the part of the password that looks like a host.
    if any(re.search(r"[/?#\[\]].*@", url.partition("://")[2]) or not is_url(url) for url in given):
        raise InputError(
            "The cluster's address is malformed. Give a password that has punctuation in TABLEXT_PASSWORD."
        )
    return given


class Connection:
    def __init__(self, urls: str, options: ClusterOptions, trace: Tracer | None) -> None:
        # The package builds the connection; its transport sends, because its API layer talks to one version only.
        from elastic_transport import JsonSerializer
        from elasticsearch import Elasticsearch

        class QuickSerializer(JsonSerializer):
            def json_loads(self, data: bytes) -> Any:
                return orjson.loads(data)

        given = node_urls(urls)
        self.address = ", ".join(map(without_credentials, given))
        self._trace, self._node_count, self._has_answered = trace, len(given), False
        self._urls = [_with_port(without_credentials(url)) for url in given]
        trust = options.trust()
        try:
            self._headers = {"Accept": "application/json", **options.authorization(given[0])}
            self._transport = Elasticsearch(
                self._urls,
                connections_per_node=32,
                serializers={"application/json": QuickSerializer()},
                **(trust if self._urls[0].startswith("https") else {}),
            ).transport
        except ValueError:
            raise InputError(f"{self.address} is not a usable cluster address. Try http://localhost:9200.") from None

    def _check_scheme(self) -> None:
        """A TLS port just hangs up on plain HTTP, which would pass for a node in trouble."""
        url = self._urls[0]
        if not self._has_answered and url.startswith("http:") and tls.speaks_tls(url):
            raise EngineError(f"{url} speaks TLS. Start the address with https://.")

    def _tls_failure(self, error: Exception) -> EngineError:
        if not tls.speaks_tls(self._urls[0]):
            advice = "If it speaks plain HTTP, start the address with http://."
        else:
            advice = "Give its CA in TABLEXT_CA_FILE, or that CA's SHA-256 in TABLEXT_CA_FINGERPRINT."
        return EngineError(f"TLS to {self.address} failed ({tls.innermost_cause(error)}). {advice}")

    def request(
        self, method: str, target: str, body: Json | bytes | None = None, accept: Collection[int] = ()
    ) -> tuple[int, Json]:
        """Every request here is safe to repeat. `accept` lists the error statuses that the caller handles."""
        import elastic_transport
        from urllib3.exceptions import NewConnectionError

        if self._trace:
            self._trace(console_form(method, target, body))
        kind = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        headers = self._headers if body is None else {**self._headers, "Content-Type": kind}
        payload = orjson.dumps(body) if isinstance(body, dict) else body
        attempts = Attempts()
        for attempt in attempts:
            try:
                meta, answer = self._transport.perform_request(
                    method, target, body=payload, headers=headers, max_retries=0, request_timeout=_TIMEOUT_SECONDS
                )
            except elastic_transport.TlsError as error:
                raise self._tls_failure(error) from None
            except elastic_transport.ConnectionTimeout:
                raise EngineError(f"{self.address} did not answer in {_TIMEOUT_SECONDS} s. Check its load.") from None
            except elastic_transport.SerializationError:
                break
            except elastic_transport.TransportError as error:
                is_refused = isinstance(error.__cause__, NewConnectionError)
                if is_refused and not self._has_answered and attempt >= self._node_count:
                    raise EngineError(f"Cannot reach {self.address}. Start the cluster, or check --store.") from None
                if not is_refused and attempt == 0:
                    self._check_scheme()
                attempts.cause = f"the connection to {self.address} was {'refused' if is_refused else 'dropped'}"
                continue
            if meta.status == 400:  # a proxy's answer to plain HTTP
                self._check_scheme()
            self._has_answered = True
            if meta.status >= 300 and meta.status not in accept:
                refusal = answer.get("error") if isinstance(answer, dict) else answer
                attempts.cause = check_retriable(meta.status, refusal, method, target)
            elif isinstance(answer, dict):
                return meta.status, answer
            else:
                break
        raise EngineError(f"{self.address} does not answer as Elasticsearch or OpenSearch does. Check --store.")

    def close(self) -> None:
        self._transport.close()


def _with_port(url: str) -> str:
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return parts._replace(netloc=parts.netloc if parts.port else f"{parts.netloc}:{port}").geturl().rstrip("/")
