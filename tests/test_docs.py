"""The manual's examples run, and give what it shows."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from tablext_es.cli.main import app
from tests.support.files import EXAMPLES, ROOT

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def examples(kind):
    found = {name: re.findall(rf"```{kind}\n(.*?)```", path.read_text(), re.DOTALL) for name, path in PAGES.items()}
    return [pytest.param("\n".join(blocks), id=name) for name, blocks in found.items() if blocks]


@pytest.fixture
def project_folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("TABLEXT_STORE", str(tmp_path / "store"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("text", examples("console"))
def test_shell_examples(project_folder, text):
    for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        result = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        assert doctest.OutputChecker().check_output(shown.strip(), result.stdout.strip(), doctest.ELLIPSIS), (
            result.stdout
        )


@pytest.mark.parametrize("text", examples("pycon"))
def test_python_examples(project_folder, text):
    session, failures = doctest.DocTestParser().get_doctest(text, {}, "page", None, 0), []
    doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session, out=failures.append)
    assert not failures, "".join(failures)


def test_every_command_and_option_is_in_the_manual():
    def words(command, name):
        if hasattr(command, "commands"):
            for own, subcommand in command.commands.items():
                yield from words(subcommand, f"{name} {own}")
        else:
            yield name
            yield from (option.opts[0] for option in command.params if option.opts[0].startswith("--"))

    manual = "".join(path.read_text() for path in PAGES.values())
    assert {word for word in words(typer.main.get_command(app), "tablext") if word not in manual} == set()


def test_links_lead_somewhere():
    for path in PAGES.values():
        for target in re.findall(r"\]\((?!http)([^)#]+)", path.read_text()):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
