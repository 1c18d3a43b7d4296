from dataclasses import replace

import pytest

from symcheck.core.results import FileResult, Prose, Span, Step, Trouble
from symcheck.core.verdict import Citation, Edit, Kind, Mend, Verdict
from symcheck.report.documents import wording
from symcheck.report.documents.outline import outline


def step(kind, **parts):
    return Step(Span(1, 1, 1, 2), Verdict(kind, "message"), "a", "=", "b", **parts)


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ([], "Nothing was checked."),
        ([step(Kind.GIVEN), step(Kind.UNCHECKED)], "Nothing was checked."),
        ([step(Kind.PROVED)], "Every step is proved."),
        ([step(Kind.PROVED), step(Kind.TESTED)], "Every step is proved or tested."),
        (
            [step(Kind.PROVED), step(Kind.UNCHECKED)],
            "No mistake was found, but 1 step could not be checked.",
        ),
        (
            [step(Kind.PROVED), step(Kind.REFUTED, mistake="a sign")],
            "Every step is proved, and every recorded mistake is caught.",
        ),
        ([step(Kind.PROVED, mistake="a sign")], "1 recorded mistake was not caught."),
        ([step(Kind.REFUTED), step(Kind.ILL_FORMED)], "2 steps are wrong."),
    ],
)
def test_the_outcome_claims_no_more_than_was_shown(steps, outcome):
    assert outline([FileResult("a.py", tuple(steps))]).outcome == outcome


def test_an_unread_file_spoils_the_outcome(clean):
    unread = FileResult("b.md", troubles=(Trouble("is not UTF-8"),))
    assert outline([clean, unread]).outcome == "1 file could not be read."


@pytest.mark.parametrize(("copies", "reason"), [(0, "by $p = q$"), (1, "by (1)"), (2, "by line 1")])
def test_a_fact_is_cited_by_number_only_if_its_label_names_one_step(copies, reason):
    verdict = Verdict(Kind.PROVED, "true", facts=(Citation("$p = q$", "line 1"),))
    items = (*[step(Kind.GIVEN, label="line 1")] * copies, replace(step(None), verdict=verdict))
    assert outline([FileResult("a.md", items)]).chapters[0].entries[-1].reason == reason


def test_steps_that_share_a_line_are_cited_by_what_they_say():
    verdict = Verdict(Kind.PROVED, "true", facts=(Citation("$f(x) = x_{1}$", "line 1"),))
    other = step(Kind.GIVEN, label="line 1")
    items = (other, replace(other, left="f (x)", right="x_1"), replace(step(None), verdict=verdict))
    assert outline([FileResult("a.md", items)]).chapters[0].entries[-1].reason == "by (2)"


def test_a_title_is_not_repeated_as_a_heading():
    title, later = Prose("Ridge", heading=True), Prose("Lasso", heading=True)
    items = (title, step(Kind.PROVED), later, step(Kind.PROVED))
    blocks = outline([FileResult("a.md", items, title="Ridge")]).chapters[0].blocks
    assert [block for block in blocks if isinstance(block, Prose)] == [later]


def test_a_formula_that_was_not_read_is_shown_as_typed():
    unread = Step(Span(2, 3, 3, 3, cell=2), Verdict(Kind.UNCHECKED, "not read"))
    result = FileResult("a.ipynb", (unread,), sources=("first", "text\n$$a +\n b$$"))
    (entry,) = outline([result]).chapters[0].entries
    assert (entry.source, entry.place) == ("a + b", "cell 2, line 2")


def test_names_in_one_set_are_declared_together():
    texts = [r"$w \in R$", r"$b \in R$", r"$X \in R$, random", "$A$: symmetric"]
    said = wording.declarations(texts)
    assert said == r"Let $w, b \in R$, $X \in R$ (random) and $A$ be symmetric."


def test_a_mend_points_at_the_source_that_it_changes():
    mend = Mend("with $-$ here", (Edit(12, 13, "-"),), "a = b - c", Kind.PROVED, unique=True)
    wrong = replace(step(None), verdict=Verdict(Kind.REFUTED, "false", mend=mend))
    result = FileResult("a.md", (wrong,), sources=("Text\n$a = b + c$\nMore",))
    (entry,) = outline([result]).chapters[0].entries
    assert entry.remarks[-1].pointer == wording.Pointer("$a = b ", "+", " c$")


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("assumption", "by (1), (2), (4)–(6); needs $A$ and $B$ invertible, $n > 1$"),
        ("definition", "by the definitions; needs $A$ and $B$ invertible, $n > 1$"),
    ],
)
def test_a_long_reason_is_shortened(given, reason):
    givens = [replace(step(None, label=n), verdict=Verdict(Kind.GIVEN, given)) for n in "123456"]
    facts = tuple(Citation("", label) for label in "65421")
    conditions = ("$B$ is invertible", "$n > 1$", "$A$ is invertible")
    last = replace(step(None), verdict=Verdict(Kind.PROVED, "", None, facts, conditions))
    assert outline([FileResult("a.py", (*givens, last))]).chapters[0].entries[-1].reason == reason


def test_a_reading_is_repeated_only_when_it_changes():
    notes = [f"$B$ was taken to be {shape}" for shape in ("square", "square", "tall", "square")]
    steps = [replace(step(None), verdict=Verdict(Kind.PROVED, "", notes=(n,))) for n in notes]
    entries = outline([FileResult("a.md", tuple(steps))]).chapters[0].entries
    assert [entry.reason.removeprefix("an identity") for entry in entries] == [
        "; taking $B$ to be square",
        "",
        "; taking $B$ to be tall",
        "; taking $B$ to be square",
    ]


def test_a_notes_sections_without_formulas_are_left_out():
    empty, full = Prose("Empty", heading=True), Prose("Full", heading=True)
    blocks = (
        outline([FileResult("a.md", (empty, full, step(Kind.PROVED), empty))]).chapters[0].blocks
    )
    assert [block for block in blocks if isinstance(block, Prose)] == [full]
