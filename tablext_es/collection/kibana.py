"""Kibana's data views for a collection."""

from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

import orjson
import urllib3

from tablext_es.engine import tls
from tablext_es.engine.connection import node_urls
from tablext_es.engine.queries import Document
from tablext_es.engine.schema import mapping, name_separator
from tablext_es.engine.store import Address
from tablext_es.formats.sources import is_url, without_credentials
from tablext_es.runtime.errors import EngineError, InputError

_PORT = 5601


def data_view_requests(prefix: str) -> Iterator[Document]:
    """The fixed id with `override` makes a second run replace the first one's views."""
    for kind, view in mapping("kibana").items():
        title = view["title"].format(prefix=prefix, separator=name_separator(prefix))
        named = {"id": f"{prefix}-{kind}", "name": f"{prefix} {kind}", "title": title}
        yield {"data_view": {**view, **named, "allowNoIndex": True}, "override": True}


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _beside(cluster: str) -> str:
    """On the cluster's own host, so that its credentials go to no other machine unasked."""
    parts = urlsplit(without_credentials(cluster))
    place = f"{parts.netloc.removesuffix(f':{parts.port}')}:{_PORT}"
    if parts.scheme == "https" and tls.speaks_tls(f"https://{place}"):
        return f"https://{place}"
    # Kibana comes on http, also beside a cluster on https.
    if parts.scheme == "https" and not _is_this_machine(parts.hostname or ""):
        raise InputError(
            f"No Kibana speaks https at {place}. To send it your credentials unencrypted, add --url http://{place}."
        )
    return f"http://{place}"


def create_data_views(address: Address, url: str | None) -> list[str]:
    if not is_url(address.location):
        raise InputError("Kibana reads a cluster, and this store is a folder. Give --store the cluster's URL.")
    cluster = node_urls(address.location)[0]
    url = url or _beside(cluster)
    if not is_url(url):
        raise InputError("Kibana's address starts with http:// or https://. Check --url.")
    shown = without_credentials(url).rstrip("/")
    credentials = address.cluster.authorization(url if urlsplit(url).username else cluster)
    headers = {"kbn-xsrf": "true", "Content-Type": "application/json", **credentials}
    names = []
    with urllib3.PoolManager(ca_certs=address.cluster.ca_file, retries=False, timeout=60) as pool:
        for body in data_view_requests(address.prefix):
            try:
                answer = pool.request("POST", f"{shown}/api/data_views/data_view", orjson.dumps(body), headers=headers)
            except urllib3.exceptions.HTTPError as error:
                cause = tls.innermost_cause(error)
                is_untrusted = isinstance(error, urllib3.exceptions.SSLError)
                advice = "Give its CA in TABLEXT_CA_FILE." if is_untrusted else "Check --url."
                raise EngineError(f"Cannot reach Kibana at {shown} ({cause}). {advice}") from None
            if answer.status != 200:
                said = " ".join(answer.data[:300].decode(errors="replace").split())
                raise EngineError(f"Kibana answered {answer.status} ({said}). Check --url and the credentials.")
            names.append(body["data_view"]["name"])
    return names
