"""Runs the examples of the README and the manual, each page from top to bottom in a new folder.

A fence with `title="NAME"` is saved under that name. In a `console` fence every `$` line is run,
and the lines under it must be its output; `...` stands for any lines, or any part of a line.
A `python` fence is executed, unless marked `fragment`, and a `pycon` fence is a doctest.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^( *)(`{3,})([^\n`]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def fits(expected, printed):
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == "..." else re.escape(line).replace(r"\.\.\.", ".*") + r"\n"
        for line in expected.rstrip().splitlines()
    )
    return re.fullmatch(pattern, printed.rstrip() + "\n" if printed.strip() else "") is not None


def test_what_fits_an_example():
    assert fits("a\n...\nc ... e\n", "a\nb\nb\nc d e\n\n")
    assert not fits("a\nc ... e\n", "a\nb\nc d e\n")
    assert not fits("", "a\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, symcheck, write):
    shutil.copytree(ROOT / "derivations", "derivations")
    names = {"__name__": "example"}
    for indent, _, info, body in FENCE.findall(page.read_text("utf-8")):
        body = re.sub(f"(?m)^{indent}", "", body)
        if title := re.search(r'title="(.+?)"', info):
            write(title[1], body)
        elif info == "python":
            exec(compile(body, page.name, "exec"), names)
        elif info == "pycon":
            example = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs
        elif info == "console":
            for line, expected in COMMAND.findall(body):
                program, *arguments = shlex.split(line.replace("\\\n", ""))
                assert program == "symcheck", f"only symcheck is run; put `{line}` in an sh fence"
                done = symcheck(*arguments)
                printed = done.stdout + done.stderr
                assert fits(expected, printed), f"$ {line}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
