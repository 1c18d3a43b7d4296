import json

import pytest

from symcheck.notes import NoteOptions, check_note
from symcheck.notes.accuse.dismissals import dismissal_of
from symcheck.notes.scan import scan

IGNORE = "symcheck: ignore[false-step]"
SQUARE, CUBE = "(a+b)^2 = a^2 + 3ab + b^2", "(u+v)(u-v) = u^2 + v^2"


def chains(first="", second="", between=""):
    return (
        f"\\begin{{align}}\n(a+b)^2 &= (a+b)(a+b) \\\\\n&= a^2 + 3ab + b^2 \\\\ {first}\n{between}"
        f"(u+v)(u-v) &= u^2 - uv + vu - v^2 \\\\\n&= u^2 + v^2 {second}\n\\end{{align}}\n"
    )


def check(text, path="note.md"):
    return check_note(path, text, NoteOptions())


def codes(result):
    return [step.verdict.code for step in result.steps if step.verdict.code]


@pytest.mark.parametrize("path", ["note.md", "note.tex"])
def test_a_comment_dismisses_its_own_row_alone(path):
    assert codes(check(chains(), path)) == ["false-step", "false-step"]
    result = check(chains(second=f"% {IGNORE} on purpose"), path)
    assert codes(result) == ["false-step", "ignored"]
    assert sum(step.verdict.holds for step in result.steps) == 2
    assert not result.troubles


def test_a_comment_above_a_display_dismisses_one_row():
    assert codes(check(f"<!-- {IGNORE} -->\n{chains()}")) == ["ignored", "false-step"]
    assert codes(check(f"<!-- {IGNORE} -->\n" * 2 + chains())) == ["ignored", "ignored"]


def test_a_comment_above_a_line_reaches_all_its_formulas_and_no_further():
    text = f"<!-- {IGNORE} -->\nFor any $a$, expanding gives ${SQUARE}$.\nExpanding, ${CUBE}$."
    assert codes(check(text)) == ["ignored", "false-step"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (chains(between=f"% {IGNORE}\n"), "no false-step here"),
        (chains() + f"<!-- {IGNORE} -->", "no false-step here"),
        (chains("% symcheck: ignore[changed-name]"), "no changed-name here"),
        (chains("% symcheck: ignore[false_step]"), "did you mean 'false-step'"),
        (chains("% symcheck: ignore[]"), "not the code"),
        ("<!-- symcheck: ignore[false-step -->\n" + chains(), "does nothing"),
    ],
)
def test_a_comment_that_dismisses_nothing_is_reported(text, said):
    result = check(text)
    (trouble,) = result.troubles
    assert said in trouble.message
    assert not trouble.fatal
    assert codes(result) == ["false-step", "false-step"]


def test_each_of_several_codes_is_minded():
    result = check(chains("% symcheck: ignore[changed-name, false-step]"))
    assert codes(result) == ["ignored", "false-step"]
    assert [(x.code, x.span.line) for x in result.troubles] == [("unused-dismissal", 3)]


def test_a_comment_in_code_or_in_prose_is_none():
    result = check(f"Write `<!-- {IGNORE} -->` or {IGNORE}.\n\n{chains()}")
    assert codes(result) == ["false-step", "false-step"]


def test_a_comment_stays_in_its_cell():
    sources = [f"Expanding, ${SQUARE}$.", f"Expanding, ${CUBE}$. <!-- {IGNORE} -->"]
    text = json.dumps({"cells": [{"cell_type": "markdown", "source": x} for x in sources]})
    assert codes(check(text, "note.ipynb")) == ["false-step", "ignored"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("note.tex", chains("% a remark")),
        ("note.mdx", f"Expanding,\n$$ {SQUARE} $$\n\nExpanding, ${CUBE}$."),
        ("note.org", f"Expanding, ${SQUARE}$.\n\n- Expanding, ${CUBE}$."),
        ("note.rst", f"Expanding,\n:math:`{SQUARE}`.\n\nExpanding,\n\n.. math:: {CUBE}\n"),
        ("note.tex", f"Expanding, ${SQUARE}$ and\nso on. Expanding, ${CUBE}$."),
        ("note.md", f"$$\n{chains()}$$".replace("\n", "\r\n")),
        ("note.md", f"Expanding,\n$$\n{SQUARE}\n$$\nExpanding,\n$$\n{CUBE} $$"),
        ("note.md", f"> Expanding,\n>\n> $$ {SQUARE} $$\n\n- Expanding, ${CUBE}$.  \n  So."),
    ],
)
@pytest.mark.parametrize("which", [0, 1])
def test_the_comment_that_is_offered_dismisses_just_that_finding(path, text, which):
    step = [step for step in check(text, path).steps if step.verdict.code][which]
    edit = dismissal_of(step, scan(path, text))
    result = check(text[: edit.start] + edit.replacement + text[edit.end :], path)
    assert codes(result) == [["ignored", "false-step"], ["false-step", "ignored"]][which]
    assert not result.troubles
