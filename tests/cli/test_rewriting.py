import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symcheck.cli.fixes import fixes_of
from symcheck.cli.rewriting import rewritten
from symcheck.core.results import FileResult, Span, Step
from symcheck.core.verdict import Edit, Kind, Mend, Verdict
from symcheck.decoding import decode

TEXT = st.text('ab\\"\n\t/é词🙂', max_size=12)


@pytest.mark.parametrize("raw", ["a\nb +\nc", "\ufeffa\r\nb +\r\nc", "a\rb +\r\nc\n", "\r\n\r\n+"])
def test_only_the_edited_characters_change(raw):
    at = decode(raw.encode(), "utf-8").index("+")
    assert rewritten(raw, [(None, Edit(at, at + 1, "-"))]) == raw.replace("+", "-")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXT.filter(bool), TEXT, st.booleans(), st.booleans(), st.data())
def test_a_notebook_is_edited_in_place(source, replacement, as_lines, escaped, data):
    start = data.draw(st.integers(0, len(source)))
    end = data.draw(st.integers(start, len(source)))
    decoy = {"cell_type": "code", "metadata": {"source": "]}"}, "source": source}
    cell = {"cell_type": "markdown", "source": source.splitlines(True) if as_lines else source}
    raw = json.dumps({"cells": [decoy, cell], "n": 1.0}, indent=3, ensure_ascii=escaped)
    new = rewritten(raw, [(2, Edit(start, end, replacement))])
    assert (
        "".join(json.loads(new)["cells"][1]["source"])
        == source[:start] + replacement + source[end:]
    )
    assert new.startswith(raw[: raw.rindex('"source"')])
    assert new.endswith('],\n   "n": 1.0\n}')


def step(at, *, kind=Kind.REFUTED, unique=True, continues=False):
    mend = Mend("", (Edit(at, at + 1, "-"),), "", Kind.PROVED, unique)
    return Step(Span(1, 1, 1, 2), Verdict(kind, "", mend=mend), continues=continues)


@pytest.mark.parametrize(
    ("second", "is_applied"),
    [
        (step(9), True),
        (step(9, unique=False), False),
        (step(9, kind=Kind.DOUBTFUL), False),
        (step(9, continues=True), False),
        (step(0), False),
    ],
    ids=["apart", "not unique", "only doubtful", "its left side is mended too", "overlapping"],
)
def test_which_mends_are_applied(second, is_applied):
    fixes = fixes_of(FileResult("a.md", (step(0), second)), unsafe=True)
    assert len(fixes) == 1 + is_applied
