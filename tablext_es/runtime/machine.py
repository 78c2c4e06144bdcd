"""Which computer this is. One path may lead to other files on another."""

import secrets
import socket
from contextlib import suppress
from hashlib import blake2b

from tablext_es.runtime.folders import data_folder


def this_machine() -> str:
    """By its name and a random mark, because many computers are called "localhost" and homes can be shared."""
    path, mark = data_folder() / "machine", b""
    with suppress(OSError):  # with a read-only home, the name has to do
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_text(secrets.token_hex(16))
        mark = path.read_bytes()
    return blake2b(socket.gethostname().encode() + mark, digest_size=8).hexdigest()
