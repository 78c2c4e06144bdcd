"""Installs OpenSearch from conda-forge and runs it, for machines without Docker."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import filelock

VERSION = os.environ.get("TABLEXT_TEST_OPENSEARCH", "3.5.0")
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def install():
    # Not under the home folder: as root, the server runs as `nobody`, who cannot read there.
    target = Path(tempfile.gettempdir()) / f"tablext-opensearch-{VERSION}-{os.getuid()}"
    with filelock.FileLock(f"{target}.lock"):
        if not (target / "libexec/opensearch/plugins").exists():
            import rattler

            async def solve_and_install():
                packages = rattler.VirtualPackage.detect()
                java = ["openjdk <24"] * VERSION.startswith("2.")  # version 2 needs Java's security manager
                records = await rattler.solve(
                    ["conda-forge"], [f"opensearch =={VERSION}", *java], virtual_packages=packages
                )
                await rattler.install(records, target, show_progress=False)

            asyncio.run(solve_and_install())
            (target / "libexec/opensearch/plugins").mkdir()
    return target


def wait_for(url, process, seconds=180):
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        try:
            with urllib.request.urlopen(url, timeout=5):
                return True
        except OSError:
            time.sleep(0.2)
    return False


@contextmanager
def node(settings, heap="1g"):
    """One server process, which may not be ready yet. Yields its URL, the process and its log."""
    target, folder, port = install(), Path(tempfile.mkdtemp(prefix="tablext-node-")), free_port()
    home = target / "libexec/opensearch"
    shutil.copytree(home / "config", folder / "config")
    options = folder / "config/jvm.options"
    options.write_text("\n".join(line for line in options.read_text().splitlines() if "-Xlog:gc" not in line))
    settings = {
        "network.host": "127.0.0.1",
        "http.port": port,
        "path.data": folder / "data",
        "path.logs": folder / "logs",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
        **settings,
    }
    (folder / "config/opensearch.yml").write_text("".join(f"{name}: {value}\n" for name, value in settings.items()))
    if AS_ROOT:
        subprocess.run(["chown", "-R", "nobody", folder], check=True)
    environment = {
        "PATH": os.environ["PATH"],
        "OPENSEARCH_JAVA_HOME": str(target / "lib/jvm"),
        "OPENSEARCH_PATH_CONF": str(folder / "config"),
        "OPENSEARCH_TMPDIR": str(folder),
        "OPENSEARCH_JAVA_OPTS": f"-Xms{heap} -Xmx{heap}",
    }
    with (folder / "console.log").open("wb") as log:
        process = subprocess.Popen(
            [home / "bin/opensearch"],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
            user="nobody" if AS_ROOT else None,
        )
    try:
        yield f"http://127.0.0.1:{port}", process, folder / "console.log"
    finally:
        process.kill()
        process.wait()
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def running(heap="1g", settings=None):
    alone = {"discovery.type": "single-node", "transport.port": free_port()}
    with node(alone | (settings or {}), heap) as (url, process, log):
        if not wait_for(f"{url}/_cluster/health?wait_for_status=yellow", process):
            raise RuntimeError(f"OpenSearch did not start:\n{log.read_text()[-3000:]}")
        yield url
