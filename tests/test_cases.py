"""The benchmark folder's end-to-end cases, on both engines."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

FOLDERS = ["read", "write", "store", "kb", "link"]


@pytest.mark.parametrize("folder", FOLDERS)
def test_cases(benchmark_folder, engine, request, folder):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    if engine == "cluster":
        environment["TABLEXT_STORE"] = request.getfixturevalue("cluster_url")
    command = [sys.executable, benchmark_folder / "bench/cases.py", "-v", benchmark_folder / "cases" / folder]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
