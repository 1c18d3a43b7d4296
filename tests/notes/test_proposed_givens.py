import pytest

from symcheck.notes import NoteOptions, check_note

NOTES = [
    r"$$ y = 3 (a + b)^2 + c = 3 s^2 + c $$",
    r"$$ y = 2 e^{t^2} + 1 = 2 g(t) + 1 $$",
    r"Let $A \in \mathbb{R}^{n \times n}$. Then $$ s = u^T A v = v^T A u $$",
    r"$$ y = \sqrt{x^2} + 1 = x + 1 $$",
    r"$$ m = E[U V] + 1 = E[U] E[V] + 1 $$",
    r"$$ v = \mathrm{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \mathrm{Var}(X_i) $$",
    r"$$ m = \sum_{i=1}^n w_i (c + x_i) = c + \sum_{i=1}^n w_i x_i $$",
]


@pytest.mark.parametrize("text", NOTES)
def test_a_proposed_given_decides_its_step(text):
    before = check_note("a.md", text, NoteOptions()).steps[-1].verdict
    assert before.givens and not before.holds
    comments = "".join(f"<!-- symcheck: given {given} -->\n" for given in before.givens)
    assert check_note("a.md", comments + text, NoteOptions()).steps[-1].verdict.holds
