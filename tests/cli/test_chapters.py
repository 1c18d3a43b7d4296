"""A LaTeX document and the files that it includes are one note, with a result for each file."""

import json
import os

import pytest

from symcheck.cli import cache

MAIN = "\\documentclass{book}\n\\begin{document}\n%s\n\\end{document}\n"
DEFINES = "Let $u = x + 1$.\n\\input{a}"
USES = "Expanding,\r\n\\[ u^2 = x^2 + 2x + 1 \\]\r\n"


@pytest.fixture
def check(symcheck, monkeypatch):
    monkeypatch.setattr(cache, "CLOCK_SLACK", 0)

    def check(*arguments):
        files = json.loads(symcheck("check", *arguments, "--format", "json").stdout)["files"]
        return [(file["path"], [step["verdict"] for step in file["steps"]]) for file in files]

    return check


@pytest.mark.parametrize("paths", [["main.tex"], ["main.tex", "a.tex"], ["a.tex", "main.tex"]])
def test_a_chapter_is_reported_once_with_the_facts_of_its_document(check, write, paths):
    write("main.tex", MAIN % DEFINES)
    write("a.tex", USES)
    expected = {"main.tex": ["given"], "a.tex": ["proved"]}
    for _ in ("fresh", "cached"):
        assert check(*paths) == [(x, expected[x]) for x in dict.fromkeys([*paths, "a.tex"])]


def test_an_edit_to_a_chapter_is_seen(check, write):
    write("main.tex", MAIN % DEFINES)
    write("a.tex", USES)
    check("main.tex")
    write("a.tex", USES * 2)
    assert len(dict(check("main.tex"))["a.tex"]) == 2


def test_a_chapter_is_mended_in_its_own_bytes(symcheck, write):
    right = "\ufeffExpanding,\r\n\\[ (a + b)^2 = a^2 + 2ab + b^2 \\]\r\n" + USES
    write("main.tex", MAIN % DEFINES)
    chapter = write("a.tex", right.replace("+ b^2", "- b^2"))
    done = symcheck("check", "main.tex", "--fix", "--unsafe-fixes")
    assert chapter.read_bytes() == right.encode()
    assert "2 files, 2 steps: 2 proved" in done.stdout


def test_a_chapter_keeps_its_own_settings(check, write):
    write("main.tex", MAIN % r"\input{a} \input{b}")
    write("a.tex", r"Simplifying, \[ \sqrt{x^2} + 1 = x + 1 \]")
    write("b.tex", r"\[ 1 + 1 = 3 \]")
    write("symcheck.toml", "exclude = ['b.tex']\n[given]\n'a.tex' = ['x > 0']")
    assert check("main.tex") == [("main.tex", []), ("a.tex", ["proved"])]


def test_files_that_include_each_other_are_each_reported(check, write):
    write("a.tex", r"Expanding, \[ 2(x + 1) = 2x + 2 \] \input{b}")
    write("b.tex", r"Expanding, \[ 3(x + 1) = 3x + 3 \] \input{a}")
    os.symlink("a.tex", "c.tex")
    assert check("a.tex", "b.tex", "c.tex") == [(f"{x}.tex", ["proved"]) for x in "abc"]


def test_a_new_settings_file_that_moves_the_root_outdates_the_cache(check, write):
    write("macros.tex", r"\newcommand{\twice}[1]{2 #1}")
    write("paper/main.tex", r"\input{../macros}" + MAIN % r"Adding, \[ x + x = \twice{x} \]")
    before = check("paper/main.tex")
    write("paper/symcheck.toml", "")
    assert check("paper/main.tex") == check("paper/main.tex", "--no-cache") != before
