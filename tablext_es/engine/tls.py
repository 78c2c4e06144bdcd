"""Telling the user what is wrong between them and a TLS port."""

import socket
import ssl
from urllib.parse import urlsplit

_HANDSHAKE_SECONDS = 3


def speaks_tls(url: str) -> bool:
    """Only shakes hands, and sends nothing."""
    parts = urlsplit(url)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # it trusts no certificate, but gets as far as seeing one
    try:
        with socket.create_connection((parts.hostname, parts.port or 443), _HANDSHAKE_SECONDS) as plain:
            context.wrap_socket(plain, server_hostname=parts.hostname).close()
    except ssl.SSLCertVerificationError:
        pass
    except OSError:
        return False
    return True


def innermost_cause(error: BaseException) -> str:
    """OpenSSL's own words, which each library on the way has wrapped once more."""
    inner = error.__cause__ or next((own for own in error.args if isinstance(own, BaseException)), None)
    if inner is not None:
        return innermost_cause(inner)
    return str(getattr(error, "verify_message", None) or getattr(error, "message", None) or error)
