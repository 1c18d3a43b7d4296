"""What only a real process shows: signals, pipes, terminals and imports."""

import os
import pty
import signal
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

WRONG = "Expanding,\n$$\n(a + b)^2 = a^2 - 2ab + b^2\n$$\n"
STUCK = "import time\nprint('started', flush=True)\ntime.sleep(600)\n"


def read_until(stream, words):
    lines = []
    for line in stream:
        lines.append(line)
        if words in line:
            return "".join(lines)
    raise AssertionError(f"{words!r} never came: {lines}")


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["check", "a.md"]])
def test_help_and_a_cached_run_never_import_sympy(symcheck, start, write, arguments):
    write("a.md", WRONG)
    symcheck("check", "a.md")
    printed, imports = start(*arguments, python=["-X", "importtime"]).communicate()
    assert "symcheck" in printed or "false-step" in printed
    assert "click" in imports
    assert "sympy" not in imports
    assert "numpy" not in imports


def test_output_does_not_depend_on_the_hash_seed(start, write):
    write("a.md", WRONG + "\nAlso $$\\sum_{i=1}^n (x_i + y_i) z = z \\sum_{j=1}^n (y_j + x_j).$$")
    line = ("check", "a.md", "--no-cache", "--format", "json")
    one, two = (start(*line, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    printed = one.communicate()[0]
    assert "refuted" in printed
    assert two.communicate()[0] == printed


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -signal.SIGKILL)],
    ids=["Ctrl-C", "killed"],
)
def test_stopping_leaves_no_process_and_no_file(start, write, send, number, status):
    write("a.py", STUCK)
    process = start("run", "a.py", "--report", "a.tex")
    read_until(process.stderr, "started")
    assert psutil.Process(process.pid).children()
    send(process.pid, number)
    # The pipes close only when the worker, which holds them too, has gone.
    assert process.communicate(timeout=60) == ("", "")
    assert process.returncode == status
    assert sorted(os.listdir()) == [".git", "a.py"]


def test_a_closed_pipe_is_quiet(start, write):
    write("a.md", b"\xff")
    reader, writer = os.pipe()
    os.close(reader)
    process = start("check", "a.md", stdout=writer)
    os.close(writer)
    assert process.communicate()[1] == ""
    assert process.returncode == 141


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_it_wants_none(start, write, no_color):
    write("a.md", WRONG)
    write("b.md", "")
    screen, terminal = pty.openpty()
    wishes = {"NO_COLOR": no_color, "TERM": "xterm"}
    start("check", ".", stdout=terminal, stderr=terminal, env=os.environ | wishes)
    os.close(terminal)
    seen = b""
    with suppress(OSError):  # how Linux says that the other side has closed
        while more := os.read(screen, 4096):
            seen += more
    os.close(screen)
    assert b"] 0/2 files" in seen
    assert b"false-step" in seen
    assert (b"\x1b" in seen) == (not no_color)


def test_watch_and_the_cache_follow_the_macros_of_a_site(start, write):
    write("a.md", r"Expanding, $\sq{a + b} = a^2 + 2ab + b^2$.")
    write("_includes/head.html", "")
    process = start("check", ".", "--watch")
    assert "1 unchecked" in read_until(process.stdout, "1 file,")
    read_until(process.stderr, "Watching")
    write("_config.yml", "macros: {sq: ['(#1)^2', 1]}")
    assert "1 proved" in read_until(process.stdout, "1 file,")
    read_until(process.stderr, "Watching")
    write("_includes/maths.html", "macros: {sq: ['(#1)^3', 1]}")
    assert "1 unchecked" in read_until(process.stdout, "1 file,")
    read_until(process.stderr, "Watching")
    write("_includes/maths.html", "macros: {sq: ['(#1)^2', 1], more: 'x'}")
    assert "1 proved" in read_until(process.stdout, "1 file,")


def test_watch_follows_saves_new_notes_and_settings(start, write):
    write("a.md", WRONG)
    process = start("check", ".", "--watch", "--report", "out.tex")
    assert "1 refuted" in read_until(process.stdout, "1 file,")
    read_until(process.stderr, "Watching")
    first = Path("out.tex").read_text()
    write("more/b.md", WRONG)
    assert "2 refuted" in read_until(process.stdout, "2 files,")
    write("symcheck.toml", "typo = 1")
    read_until(process.stderr, "unknown key")
    assert Path("out.tex").read_text() != first
    write("symcheck.toml", "exclude = ['more']")
    assert "1 refuted" in read_until(process.stdout, "1 file,")
    write("a.md", WRONG.replace("- 2", "+ 2"))
    assert "refuted" not in read_until(process.stdout, "1 file,")
    read_until(process.stderr, "Watching")
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == 130


def test_an_edit_to_prose_needs_no_sympy(symcheck, start, write):
    write("a.md", WRONG)
    symcheck("check", "a.md")
    write("a.md", f"Let $M$ be a symmetric matrix.\n\n{WRONG}")
    line = ("check", "a.md", "--jobs", "1")
    printed, imports = start(*line, python=["-X", "importtime"]).communicate()
    assert "a.md:5:11: error[false-step]" in printed
    assert "symcheck.notes.context" in imports
    assert "sympy" not in imports
