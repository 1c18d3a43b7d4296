import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from symcheck.cli.commands import symcheck as command


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty repository to work in, with a cache of its own."""
    folder = tmp_path / "project"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("SYMCHECK_NO_CACHE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def write():
    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def symcheck():
    """Runs a command in this process, which has SymPy loaded already."""

    def invoke(*arguments, **options):
        return CliRunner().invoke(command, arguments, catch_exceptions=False, **options)

    return invoke


@pytest.fixture
def start():
    """Starts a command as a user would, in a process group of its own."""
    started = []

    def start(*arguments, python=(), **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        line = [sys.executable, *python, "-m", "symcheck", *arguments]
        process = subprocess.Popen(line, start_new_session=True, **streams | options)
        backstop = threading.Timer(120, process.kill)  # so that a fault fails instead of hanging
        backstop.start()
        started.append((process, backstop))
        return process

    yield start
    for process, backstop in started:
        backstop.cancel()
        with process:
            process.kill()
