import pytest

from symcheck.core.results import Span
from symcheck.notes import NoteOptions, check_note
from symcheck.notes.solve import premise_search, trials

WRONG = "Text.\n$$\n(a+b)^2 = (a+b)(a+b) \\\\\n  &= a^2 - 2ab + b^2\n$$\n"


def check(text, *givens, path="note.md"):
    return check_note(path, text, NoteOptions(givens))


def test_a_link_spans_its_sign_and_right_side():
    assert [step.span for step in check(WRONG).steps] == [Span(3, 9, 3, 21), Span(4, 4, 4, 21)]


def test_an_equation_that_follows_spans_itself():
    steps = check("$$ 2u + 2v = c^3 \\Rightarrow u + v = c^3/2 $$").steps
    assert steps[1].verdict.holds
    assert steps[1].span == Span(1, 30, 1, 43)


def test_a_mend_edits_the_users_own_text():
    (edit,) = check(WRONG).steps[1].verdict.mend.edits
    mended = WRONG[: edit.start] + edit.replacement + WRONG[edit.end :]
    assert all(step.verdict.holds for step in check(mended).steps)


def test_a_given_holds_all_through_a_note():
    text = "# One\n\nText.\n\n# Two\n\n$$ z^T B B^{-1} u = z^T u $$"
    (step,) = check(text, r"B, C \in \mathbb{R}^{p \times k}").steps
    assert step.verdict.code == "non-square-inverse"


def test_a_given_that_cannot_be_read_is_fatal_and_a_comment_only_a_warning():
    assert [trouble.fatal for trouble in check("$x$", "A: symetric").troubles] == [True]
    (trouble,) = check("<!-- symcheck: given A: symetric -->").troubles
    assert not trouble.fatal
    assert "symmetric" in trouble.message


def test_a_comment_that_no_formula_has_a_use_for_is_reported():
    text = "<!-- symcheck: given A: symmetric -->\n<!-- symcheck: given Q: symmetric -->\n"
    (trouble,) = check(text + "$$ x^T A y = y^T A x $$").troubles
    assert (trouble.span.line, trouble.fatal) == (2, False)


def test_a_failure_inside_symcheck_costs_one_step(monkeypatch):
    def faulty(link, *rest):
        if "q" in repr(link):
            raise KeyError("q")
        return trials.attempt(link, *rest)

    monkeypatch.setattr(premise_search, "attempt", faulty)
    first, second = check("$$ 2q = q + q $$ and $$ 2u = u + u $$").steps
    assert "a bug in symcheck" in first.verdict.message
    assert second.verdict.holds


@pytest.mark.parametrize(
    "formula",
    ["=", "= =", "a =", "= a", r"\\ \\", "&", ", ,", r"\tag{1}", "a = b = ", r"\Rightarrow", "(=)"],
)
def test_fragments_are_no_findings_and_no_bugs(formula):
    result = check(f"$$ {formula} $$\n\nExpanding, $$ 2(u + v) = 2u + 2v $$")
    *fragments, after = (step.verdict for step in result.steps)
    assert {verdict.kind for verdict in fragments} <= {"unchecked", "given"}
    assert not any(verdict.is_internal_error for verdict in fragments)
    assert after.kind == "proved"
    assert not result.troubles


def test_no_mend_holds_only_by_reading_a_matrix_as_a_scalar():
    use = r"We study $x^T S^{-1} x = \operatorname{tr}(S^{-1} x x^T)$."
    slip = r"Then $$ \nabla_S S^{-1} = S^{-2} $$"
    of_scalar = check(slip).steps[-1].verdict
    of_matrix = check(f"{use}\n\n{slip}").steps[-1].verdict
    assert of_scalar.mend is not None
    assert of_matrix.mend is None
    assert not of_matrix.holds


def test_sizes_and_sequences_are_named_as_the_note_names_them():
    text = r"So $(B v_k + y)^T = (B v_k)^T + y^T = v_k^T B^T + 2 y^T$."
    verdict = check(text).steps[-1].verdict
    assert verdict.is_error
    assert [x.name for x in verdict.point.values if x.name != "k"] == ["B", "v_1", "y"]
    assert verdict.notes == (
        "$B$ was taken to be a matrix",
        r"$v_k$ was taken to be $\mathrm{cols}(B) \times 1$",
        r"$y$ was taken to be $\mathrm{rows}(B) \times 1$",
    )


@pytest.mark.parametrize(
    ("working", "is_safe"), [("(x-1)^2 + 2(x-1)", True), (r"\unknown", False)], ids=["sure", "not"]
)
def test_a_statement_is_mended_to_the_end_of_its_proof_only_if_that_was_verified(working, is_safe):
    text = (
        "**Theorem:** Let $g(x) = x^2 + 2x$. Then $$ g(x-1) + 3 a b = x^2 + 1 + 3 a b . $$\n\n"
        f"**Proof:** $$ g(x-1) + 3 a b = {working} + 3 a b = x^2 - 1 + 3 a b $$\n"
    )
    steps = check_note("a.md", text, NoteOptions()).steps
    (error,) = (step.verdict for step in steps if step.verdict.is_error)
    assert error.mend.safe is is_safe
