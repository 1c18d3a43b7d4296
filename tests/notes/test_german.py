import pytest

from symcheck.notes import NoteOptions, check_note
from symcheck.notes.prose import Cue, read_cues
from symcheck.notes.scan import scan


def cues(text):
    return read_cues(scan("note.md", text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Sei $X$ eine $n \times p$-Matrix.", [r"X \in \mathbb{R}^{n \times p}", "X: matrix"]),
        ("Ist $A$ symmetrisch, so gilt $a = b$.", ["A: symmetric"]),
        ("Da $A$ invertierbar ist, folgt $a = b$.", ["A: invertible"]),
        ("Sind $X$ und $Y$ unabhängig, so ist $a = b$.", ["X, Y: independent"]),
        ("Sei $X$ eine Zufallsvariable mit Varianz $v$.", ["X: random", r"\mathrm{Var}(X) = v"]),
        ("$A$ ist nicht symmetrisch.", ["A: withdrawn"]),
        ("$u$ und $v$ sind linear unabhängig.", ["u: unclear", "v: unclear"]),
        ("$X$ ist unabhängig von $c$.", ["X: unclear"]),
        ("Ist $A$ symmetrisch?", []),
        ("Zeigen Sie, dass $A$ symmetrisch ist.", []),
        ("Die Inverse von $A$ ist symmetrisch.", ["A: unclear"]),
    ],
)
def test_facts(text, expected):
    assert [fact.given for fact in cues(text).facts] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Im Allgemeinen gilt nicht $a = b$.", {Cue.DENIED}),
        ("$a = b$ gilt im Allgemeinen nicht.", {Cue.DENIED}),
        ("Nullsetzen liefert $a = b$.", {Cue.HENCE, Cue.SET_ZERO}),
        ("The loss falls to $a = b$.", set()),
    ],
)
def test_roles(text, expected):
    assert list(cues(text).of_formulas.values()) == [expected]


def test_a_mistake_that_is_named_as_one_is_no_error():
    text = "Ein häufiger Fehler ist $(a + b)^2 = a^2 + ab + b^2$."
    assert not any(step.verdict.is_error for step in check_note("a.md", text, NoteOptions()).steps)
