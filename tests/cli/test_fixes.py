import json
import os
import subprocess

import pytest

from symcheck.cli import fixes
from symcheck.core.results import FileResult, Span, Step
from symcheck.core.verdict import Citation, Edit, Kind, Mend, Verdict

RIGHT = "Développons :\r\n\r\n$$\r\n(a + b)^2\t= a^2 + 2ab + b^2 = (b + a)^2  \r\n$$"


def wrong(text):
    return text.replace("+ b^2", "- b^2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_fix_keeps_every_other_byte(symcheck, write, encoding):
    note = write("a.md", wrong(RIGHT).encode(encoding))
    note.chmod(0o640)
    os.symlink("a.md", "link.md")
    done = symcheck("check", "link.md", "--fix", "--encoding", encoding.removesuffix("-sig"))
    assert note.read_bytes() == RIGHT.encode(encoding)
    assert note.stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == [".git", "a.md", "link.md"]
    assert "link.md:4:23: mended[false-step]: - is now +" in done.stdout
    assert done.exit_code == 0


@pytest.mark.parametrize(
    ("cited", "count"), [("line 1", 1), ("line 1, set to zero", 1), ("line 10", 2)]
)
def test_a_step_that_rests_on_a_wrong_line_is_not_mended(cited, count):
    def error(line, *facts):
        mend = Mend("with $-$ here", (Edit(10 * line, 10 * line + 1, "-"),), "", Kind.PROVED, True)
        verdict = Verdict(Kind.REFUTED, "differ", facts=facts, mend=mend)
        return Step(Span(line, 1, line, 2), verdict, label=f"line {line}")

    result = FileResult("a.md", (error(1), error(20, Citation("$a = b$", cited))))
    assert len(fixes.fixes_of(result, unsafe=True)) == count


def test_fix_in_a_notebook(symcheck, write):
    cells = [
        {"cell_type": "code", "source": ["x - b^2"]},
        {"cell_type": "markdown", "source": RIGHT.splitlines(True)},
    ]
    right = json.dumps({"cells": cells}, indent=1)
    note = write("a.ipynb", wrong(right))
    symcheck("check", "a.ipynb", "--fix")
    assert note.read_text() == right


def test_fix_refuses_a_file_that_changed_meanwhile(symcheck, write, monkeypatch):
    note, newer = write("a.md", wrong(RIGHT)), "More. " + wrong(RIGHT)
    fixes_of = fixes.fixes_of
    monkeypatch.setattr(
        fixes, "fixes_of", lambda *asked, **how: write("a.md", newer) and fixes_of(*asked, **how)
    )
    done = symcheck("check", "a.md", "--fix")
    assert note.read_bytes() == newer.encode()
    assert "not mended: the file changed" in done.stdout
    assert done.exit_code == 2


@pytest.mark.parametrize(
    ("written", "named"),
    [
        *((name, name) for name in ("utf-8", "utf-8-sig", "cp1252", "gbk", "utf-16", "utf-32")),
        ("utf-8-sig", "utf-8"),
        ("utf-8", "utf-8-sig"),
        ("utf-16-be", "utf-16"),
    ],
)
def test_a_patch_applies_in_every_encoding(symcheck, write, written, named):
    text = "\ufeff" * written.endswith("-be") + "\f\n" + RIGHT
    note = write("mon été/a b.md", wrong(text).encode(written))
    done = symcheck("check", str(note.absolute()), "--diff", "--encoding", named)
    subprocess.run(["git", "apply"], input=done.stdout_bytes, check=True)
    assert note.read_bytes() == text.encode(written)


def test_diff_changes_nothing_and_prints_a_patch_that_applies(symcheck, write):
    note = write("notes/a.md", wrong(RIGHT))
    done = symcheck("check", ".", "--diff")
    assert note.read_bytes() == wrong(RIGHT).encode()
    assert done.exit_code == 1
    assert "--fix would mend 1 of 1 error." in done.stderr
    subprocess.run(["git", "apply"], input=done.stdout_bytes, check=True)
    assert note.read_bytes() == RIGHT.encode()


def test_a_mend_that_the_note_does_not_pin_down_waits_to_be_asked_for(symcheck, write):
    right = "Expanding, $$ (a + b)^2 = a^2 + 2ab + b^2 $$"
    note = write("a.md", wrong(right))
    done = symcheck("check", "a.md", "--fix")
    assert note.read_text() == wrong(right)
    assert "Mended 0 of 1 error. With --unsafe-fixes, 1 more" in done.stdout
    symcheck("check", "a.md", "--fix", "--unsafe-fixes")
    assert note.read_text() == right
