"""The compose file's own scripts, run by bash with stand-ins for the programs that they start."""

import json
import os
import subprocess

import pytest
import yaml

from tests.support.files import ROOT, write

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@pytest.fixture
def start(tmp_path):
    write(tmp_path / "curl", '#!/bin/sh\nwhile [ "$1" != -d ]; do shift; done; printf %s "$2"\n').chmod(0o755)
    write(tmp_path / "kibana-docker", '#!/bin/sh\nprintf %s "$ELASTICSEARCH_PASSWORD"\n').chmod(0o755)

    def run(name, password):
        *shell, script = SERVICES[name].get("entrypoint") or SERVICES[name]["command"]
        script = script.replace("$$", "$").replace("/usr/local/bin/", "")
        environment = dict.fromkeys(SERVICES[name]["environment"], password)
        environment["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        return subprocess.run([*shell, script], env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("password", ["abc", "12345678", 'it\'s "quoted" \\ $HOME'])
def test_kibana_and_its_account_get_one_usable_password(start, password):
    account = json.loads(start("kibana-account", password).stdout)["password"]
    assert start("kibana", password).stdout == account
    assert len(account) >= 6 and account.isalnum() and account[0].isalpha()


@pytest.mark.parametrize(("password", "status"), [("short", 1), ("123456", 0), ('a "b" c', 0)])
def test_a_password_that_is_too_short_stops_at_once(start, password, status):
    assert start("password-check", password).returncode == status
