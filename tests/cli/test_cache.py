import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from symcheck.cli import cache
from symcheck.cli.cache import Cache
from symcheck.cli.jobs import ClaimJob, NoteJob
from symcheck.core.results import FileResult, Prose, Span, Step
from symcheck.core.verdict import Kind, Point, Verdict
from symcheck.notes import NoteOptions

JOB = NoteJob("a.tex", "text", NoteOptions())
STEP = Step(Span(1, 2, 3, 4), Verdict(Kind.REFUTED, "词", point=Point((), (("1",),), None)))
RESULT = FileResult("a.tex", (Prose("words"), STEP), dependencies=("macros.tex", "absent.tex", "."))


@pytest.fixture
def entry(write, monkeypatch):
    monkeypatch.setattr(cache, "CLOCK_SLACK", 0)
    write("macros.tex", "one")
    Cache().put(JOB, [RESULT])
    (entry,) = Cache().folder.iterdir()
    return entry


def test_a_result_comes_back_whole(entry):
    assert Cache().get(JOB) == (RESULT,)


@pytest.mark.parametrize(
    "other",
    [
        replace(JOB, text="other"),
        replace(JOB, path="./a.tex"),
        replace(JOB, options=NoteOptions(givens=("x > 0",))),
        replace(JOB, options=NoteOptions(macros=r"\def\a{b}")),
        replace(JOB, options=NoteOptions(encoding="gbk")),
        ClaimJob("text", ()),
    ],
)
def test_another_job_misses(entry, other):
    assert Cache().get(other) is None


@pytest.mark.parametrize("name", ["macros.tex", "absent.tex", "new-parent.tex"])
def test_a_changed_dependency_misses(entry, write, name):
    write(name, "two")
    assert Cache().get(JOB) is None


def test_an_unrelated_file_changes_nothing(entry, write):
    write("a.log", "")
    assert Cache().get(JOB) == (RESULT,)


def test_a_dependency_that_was_saved_during_the_run_is_not_trusted(write):
    opened = Cache()
    write("macros.tex", "two")
    opened.put(JOB, [RESULT])
    assert Cache().get(JOB) is None


def test_the_key_follows_the_source(tmp_path, monkeypatch):
    shutil.copytree(Path(cache.__file__).parent, tmp_path / "symcheck" / "cli")
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "symcheck" / "cli" / "cache.py"))
    before = cache._code.__wrapped__()
    (tmp_path / "symcheck" / "judge.py").write_text("# new")
    assert cache._code.__wrapped__() != before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data.replace(b"refuted", b"proved"),
        lambda data: b"\xff\n" + b"[" * 100_000,
        lambda data: data.replace(b"macros.tex", b"\\u0000"),
    ],
)
def test_a_damaged_entry_misses(entry, damage):
    entry.write_bytes(damage(entry.read_bytes()))
    assert Cache().get(JOB) is None


def test_a_cache_that_cannot_be_written_is_no_error(write, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("a-file", "").absolute()))
    Cache().put(JOB, [replace(RESULT, dependencies=())])
    assert Cache().get(JOB) is None


def test_saving_a_note_replaces_its_entry_and_old_entries_go(entry):
    Cache().put(replace(JOB, text="other"), [RESULT])
    assert list(entry.parent.iterdir()) == [entry]
    os.utime(entry, (0, 0))
    Cache().put(ClaimJob("x = x", ()), [RESULT])
    assert not entry.exists()
