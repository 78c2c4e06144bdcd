"""What a cluster's error means: try again, or stop and say what to do."""

from typing import Any

from tablext_es.engine.base import MissingIndexError
from tablext_es.runtime.errors import EngineError

_LONGEST_CAUSE = 500
_TRY_AGAIN = frozenset({429, 502, 503, 504})
_NODE_TROUBLE = frozenset({
    "node_closed_exception", "node_not_connected_exception", "node_disconnected_exception",
    "no_shard_available_action_exception", "transport_exception", "connect_transport_exception",
    "remote_transport_exception", "send_request_transport_exception", "receive_timeout_transport_exception",
})  # fmt: skip
# Elasticsearch's index privileges, by a request's method and endpoint.
_PRIVILEGES = {
    ("GET", "_doc"): "read",
    ("POST", "_msearch"): "read",
    ("PUT", "_doc"): "write",
    ("POST", "_bulk"): "write",
    ("GET", "_mapping"): "view_index_metadata",
    ("POST", "_refresh"): "maintenance",
    ("GET", "_stats"): "monitor",
    ("PUT", ""): "create_index",
    ("DELETE", ""): "delete_index",
}


class RequestTooLargeError(EngineError):
    def __init__(self) -> None:
        super().__init__("A request is larger than the cluster takes. Raise its http.max_content_length.")


def _root_cause(error: Any) -> dict[str, Any]:
    if not isinstance(error, dict):
        return {"reason": error}
    cause: dict[str, Any] = (error.get("root_cause") or [error])[0]
    return cause


def error_type(error: Any) -> str:
    return str(_root_cause(error).get("type", ""))


def describe(error: Any) -> str:
    return ": ".join(filter(None, [error_type(error), str(_root_cause(error).get("reason"))]))[:_LONGEST_CAUSE]


def _lacking_privilege(method: str, target: str, cause: str) -> EngineError:
    index, endpoint, *_ = [*target.partition("?")[0].strip("/").split("/"), ""]
    privilege = _PRIVILEGES[method, endpoint]
    return EngineError(
        f"These credentials lack the privilege {privilege} on {index} ({cause}). docs/cluster.md has a role to paste."
    )


def check_retriable(status: int, error: Any, method: str, target: str) -> str:
    """The cause of a failure that may pass. Raises for any other."""
    kind, cause = error_type(error), describe(error)
    if kind == "cluster_block_exception" and status != 503:  # with 503 it only waits for a leader
        raise EngineError(f"The cluster blocks writes, usually for a full disk ({cause}). Free space, then run again.")
    if status in _TRY_AGAIN or kind in _NODE_TROUBLE:
        return cause
    if kind == "index_not_found_exception":
        raise MissingIndexError(error.get("index", ""))
    if status == 401:
        raise EngineError(
            "The cluster wants valid credentials. Set TABLEXT_API_KEY, or TABLEXT_USERNAME and TABLEXT_PASSWORD."
        )
    if status == 403:
        raise _lacking_privilege(method, target, cause)
    if status == 413:
        raise RequestTooLargeError
    raise EngineError(f"The cluster refused a request with status {status} ({cause}).")
