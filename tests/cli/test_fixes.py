import json
import os
import subprocess

import pytest

from symcheck.cli import fixes

RIGHT = "Développons :\r\n\r\n$$\r\n(a + b)^2\t= a^2 + 2ab + b^2  \r\n$$"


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
    monkeypatch.setattr(fixes, "fixes_of", lambda found: write("a.md", newer) and fixes_of(found))
    done = symcheck("check", "a.md", "--fix")
    assert note.read_bytes() == newer.encode()
    assert "not mended: the file changed" in done.stdout
    assert done.exit_code == 2


def test_diff_changes_nothing_and_prints_a_patch_that_applies(symcheck, write):
    note = write("notes/a.md", wrong(RIGHT))
    done = symcheck("check", ".", "--diff")
    assert note.read_bytes() == wrong(RIGHT).encode()
    assert done.exit_code == 1
    assert "--fix would mend 1 of 1 error." in done.stderr
    subprocess.run(["git", "apply"], input=done.stdout_bytes, check=True)
    assert note.read_bytes() == RIGHT.encode()
