import json
from pathlib import Path

import pytest

OLD = "Expanding, $(a+b)^2 = a^2 + 3ab + b^2$.\n"
NEW = "Expanding, $(u+v)(u-v) = u^2 + v^2$.\n"
RIGHT = "Expanding, $(p+q)^2 = p^2 + 2pq + q^2$.\n"
UNREAD = "Expanding, $(p+q)^2 = (p+q)(p+q) = \\unknown{p}$.\n"
CHECK = ("check", ".", "--baseline", "known.json")
UPDATE = (*CHECK, "--update-baseline")
# As projects have it in their repositories. Do not change it to suit a later release.
VERSION_1 = r"""{"version": 1, "findings": [
  {"path": "a.md", "code": "false-step", "step": "(a + b)^2 = a^2 + 3 a b + b^2"},
  {"path": "均值/b.tex", "code": "false-step", "step": "\\frac{1}{2} (x + x) = 2 x"}
]}
"""


def listed():
    return [x["path"] for x in json.loads(Path("known.json").read_bytes())["findings"]]


def test_version_1_is_read_and_written(symcheck, write):
    write("均值/b.tex", r"So \[ \frac{x + x}{2} = \frac12 (x + x) = 2x \]")
    write("a.md", OLD)
    stored = write("known.json", VERSION_1)
    assert symcheck(*CHECK).exit_code == 0
    assert symcheck("check", "a.md", *CHECK[2:]).stdout.startswith("1 file, 1 step: 1 unchecked")
    stored.unlink()
    assert symcheck(*UPDATE).exit_code == 0
    assert stored.read_text("utf-8") == VERSION_1


def test_only_a_new_finding_fails(symcheck, write):
    write("a.md", OLD)
    symcheck(*UPDATE)
    write("a.md", f"# Title\n\n{RIGHT}\nExpanding,\n$$\n(a + b)^{{2}}\n  = a^2+3ab\n+b^2\n$$\n")
    done = symcheck(*CHECK)
    assert (done.exit_code, done.stderr) == (0, "")
    assert "1 unchecked (1 dismissed;" in done.stdout
    write("a.md", f"{NEW}\n{OLD}")
    done = symcheck(*CHECK)
    assert done.exit_code == 1
    assert done.stdout.count("error[") == 1
    assert done.stdout.startswith("./a.md:1:")


def test_an_entry_covers_one_finding_in_one_file(symcheck, write):
    write("a.md", OLD)
    symcheck(*UPDATE)
    write("b.md", OLD)
    assert symcheck(*CHECK).exit_code == 1
    write("b.md", UNREAD)
    symcheck(*UPDATE, "--strict")
    write("b.md", f"{UNREAD}\n{UNREAD}")
    done = symcheck(*CHECK, "--strict")
    assert done.exit_code == 1
    assert "(2 dismissed;" in done.stdout


def test_it_holds_from_any_folder(symcheck, write, monkeypatch):
    write("notes/a.md", OLD)
    symcheck(*UPDATE)
    monkeypatch.chdir("notes")
    assert symcheck("check", "a.md", "--baseline", "../known.json").exit_code == 0


def test_a_finding_that_is_gone_is_told_and_dropped(symcheck, write):
    write("a.md", OLD)
    symcheck(*UPDATE)
    write("a.md", RIGHT)
    done = symcheck(*CHECK)
    assert done.exit_code == 0
    assert "1 finding no longer found" in done.stderr
    symcheck(*UPDATE)
    assert listed() == []


def test_an_update_keeps_what_it_did_not_check(symcheck, write):
    for name in "abcd":
        write(f"{name}.md", OLD)
    symcheck(*UPDATE)
    write("a.md", RIGHT)
    write("b.md", b"\xff")
    Path("d.md").unlink()
    assert symcheck("check", "a.md", "b.md", *UPDATE[2:]).exit_code == 2
    assert listed() == ["b.md", "c.md"]


def test_with_strict_it_lists_unchecked_steps(symcheck, write):
    write("a.md", UNREAD)
    symcheck(*UPDATE)
    assert symcheck(*CHECK, "--strict").exit_code == 1
    symcheck(*UPDATE, "--strict")
    assert symcheck(*CHECK, "--strict").exit_code == 0
    assert symcheck(*CHECK).stderr == ""


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("<<<<<<< HEAD", "is not a baseline"),
        ('{"version": 1}', "is not a baseline"),
        ('{"version": 1, "findings": [{"path": 1}]}', "is not a baseline"),
        (b"\xff", "is not a baseline"),
        ('{"version": 2, "findings": {}}', "upgrade symcheck"),
    ],
)
def test_another_file_is_neither_read_nor_overwritten(symcheck, write, content, said):
    before = write("known.json", content).read_bytes()
    done = symcheck(*UPDATE)
    assert (done.exit_code, Path("known.json").read_bytes()) == (2, before)
    assert said in done.stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (CHECK, "add --update-baseline"),
        (("check", ".", "--update-baseline"), "needs --baseline"),
        (("check", ".", "--baseline", "no/known.json", "--update-baseline"), "cannot write"),
        (("check", "-", *UPDATE[2:]), "standard input"),
        *((("check", ".", "--min-verified", x), "0 to 100") for x in ("101", "-1", "nan", "")),
    ],
)
def test_bad_usage(symcheck, arguments, said):
    done = symcheck(*arguments)
    assert done.exit_code == 2
    assert said in done.stderr


def test_too_little_verified_fails(symcheck, write):
    write("a.md", f"{RIGHT}\n{UNREAD.replace('p', 'r').replace('Exr', 'Exp')}")
    assert symcheck("check", ".", "--min-verified", "66.6%").exit_code == 0
    done = symcheck("check", ".", "--min-verified", "67")
    assert done.exit_code == 1
    assert "Only 66.6% of the steps" in done.stderr
    write("a.md", "No mathematics.")
    assert symcheck("check", ".", "--min-verified", "1").exit_code == 1


def test_fix_mends_a_listed_finding(symcheck, write):
    note = write("a.md", "Expanding, $(a+b)^2 = (a+b)(a+b) = a^2 - 2ab + b^2 = b^2 + 2ab + a^2$.")
    symcheck(*UPDATE)
    assert listed() == ["a.md"]
    assert symcheck(*CHECK, "--fix").exit_code == 0
    assert "a^2 + 2ab" in note.read_text()
