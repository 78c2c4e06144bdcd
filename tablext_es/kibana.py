"""Kibana's data views for a collection."""

from collections.abc import Iterator
from urllib.parse import urlsplit

import orjson
import urllib3

from tablext_es.engine.connection import node_urls
from tablext_es.engine.queries import Document
from tablext_es.engine.schema import mapping
from tablext_es.engine.store import Address
from tablext_es.formats.sources import is_url, without_credentials
from tablext_es.runtime.errors import EngineError, InputError


def data_view_requests(prefix: str) -> Iterator[Document]:
    """The fixed id with `override` makes a second run replace the first one's views."""
    for kind, view in mapping("kibana").items():
        named = {"id": f"{prefix}-{kind}", "name": f"{prefix} {kind}", "title": view["title"].format(prefix=prefix)}
        yield {"data_view": {**view, **named, "allowNoIndex": True}, "override": True}


def create_data_views(address: Address, url: str | None) -> list[str]:
    if not is_url(address.location):
        raise InputError("Kibana reads a cluster, and this store is a folder. Give --store the cluster's URL.")
    cluster = node_urls(address.location)[0]
    parts = urlsplit(without_credentials(cluster))
    # The cluster's own host, so that its credentials go to no other machine unasked.
    url = url or f"{parts.scheme}://{parts.netloc.removesuffix(f':{parts.port}')}:5601"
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
                raise EngineError(f"Cannot reach Kibana at {shown} ({type(error).__name__}). Check --url.") from None
            if answer.status != 200:
                said = " ".join(answer.data[:300].decode(errors="replace").split())
                raise EngineError(f"Kibana answered {answer.status} ({said}). Check --url and the credentials.")
            names.append(body["data_view"]["name"])
    return names
