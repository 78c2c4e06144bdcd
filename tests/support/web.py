"""Servers on this machine: a folder of files, and `tablext serve`."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx

from tests.support.files import COMMAND


@contextmanager
def serving(handler, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
        server.shutdown()


def handler(respond):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = respond(self, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

        do_POST = do_PUT = do_DELETE = do_GET

    return Handler


def serving_files(folder):
    return serving(partial(SimpleHTTPRequestHandler, directory=folder))


class Service(NamedTuple):
    url: str
    token: str
    http: httpx.Client  # sends the token
    process: subprocess.Popen


@contextmanager
def service(*options, token=""):
    command = [*COMMAND, "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env={**os.environ, "TABLEXT_TOKEN": token}
    ) as process:
        echo = threading.Thread(target=sys.stderr.writelines, args=[process.stderr], daemon=True)
        try:
            line = process.stderr.readline()
            shown = re.search(r"(http://\S+)/\?token=(\S+)", line)
            assert shown, line + process.stderr.read()
            assert not token or token not in line
            process.stderr.readline()
            echo.start()
            headers = {"Authorization": f"Bearer {token or shown[2]}"}
            with httpx.Client(base_url=shown[1], headers=headers, timeout=300, trust_env=False) as http:
                http.get("/api/health").raise_for_status()
                yield Service(shown[1], token or shown[2], http, process)
        finally:
            process.kill()
            if echo.is_alive():
                echo.join()
