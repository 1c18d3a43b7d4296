"""What a note may leave out of a density holds there, and is named, but not in a claim."""

import pytest

from symcheck.claims import verify_latex
from symcheck.notes import NoteOptions, check_note

CASES = [
    (r"p(y) = c e^{-2y}", r"\log p(y \mid m) = \log c - 2y", "given the model $m$"),
    (r"p(y \mid m) = c e^{-2y}", r"\log p(y) = \log c - 2y", "given the model $m$"),
    (
        r"y \sim \mathcal{N}(a, s^2)",
        r"\log p(y \mid \theta) = -\frac{(y - a)^2}{2 s^2} - \frac12 \log(2 \pi s^2)",
        "stands for all the parameters",
    ),
    ("", r"\log p_\phi(u, w) = \log p_\phi(u \mid w) + \log p(w)", "the subscript of $p$"),
]


@pytest.mark.parametrize(("given", "claim", "words"), CASES)
def test_a_convention_holds_in_a_note_and_is_cited(given, claim, words):
    text = (f"Let ${given}$. " if given else "") + f"It follows that\n$${claim}.$$\n"
    *_, last = check_note("note.md", text, NoteOptions()).steps
    assert last.verdict.kind == "proved"
    assert any("convention" in x.label and words in x.label for x in last.verdict.facts)


@pytest.mark.parametrize(
    ("right", "holds"),
    [
        (r"\sum_{m \in \mathcal{S}} P(V = m, W = w)", True),
        (r"\sum_{m \in \mathcal{S}} P(W = w \mid V = m)", False),
        (r"\sum_{m \in A} P(V = m, W = w)", False),
        (r"\sum_{m \in \mathcal{S}} P(V = m, W = w) + 0 \sum_{m \in \mathcal{Z}} p(m)", False),
    ],
)
def test_the_one_state_space_of_a_step_has_all_values(right, holds):
    text = f"$$a = 1 \\cdot P(W = w) = {right}.$$"
    *_, last = check_note("note.md", text, NoteOptions()).steps
    assert last.verdict.holds == holds
    assert not holds or any("has all values" in x.label for x in last.verdict.facts)


@pytest.mark.parametrize(("given", "claim", "words"), CASES)
def test_no_convention_holds_in_a_claim(given, claim, words):
    (step,) = verify_latex(claim, [given] if given else []).steps
    assert step.verdict.kind == "unchecked"
