r"""A given such as `\|x\| := \|x\|_1` is read as an equation, but may change a notation."""

from collections.abc import Sequence

from symcheck.core.statements import Claim, Fact
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.naming import letters_in, mention
from symcheck.latex.printer import source

_NORM, _INNER = r"\|", r"\langle"
_LOGARITHMS = (r"\log", r"\ln")


def unless_redefined(
    link: t.Chain, given: t.Tree, stated: Sequence[Fact], facts: Sequence[Fact]
) -> Verdict | None:
    """In place of a verdict on a notation's usual meaning, if the given states another."""
    if not isinstance(given, t.Chain) or not _is_definition(given):
        return None
    if _notation(given.sides[0]) not in map(_notation, t.walk(link)):
        return None
    others = [x for x in facts if x not in stated]
    if all(judge(x.statement, others).holds for x in stated if isinstance(x.statement, Claim)):
        return None
    defined = source(given.sides[0])
    return Verdict(Kind.UNCHECKED, f"a given may redefine ${defined}$: write out what it means")


def _notation(tree: t.Tree) -> tuple[str, t.Tree | None] | None:
    if isinstance(tree, t.Group) and tree.opening in (_NORM, _INNER, "|"):
        return tree.opening, None
    return (tree.name.text, tree.sub) if isinstance(tree, t.Function) else None


def _is_definition(given: t.Chain) -> bool:
    r"""Unlike `\|x\| = 1` and `\sin x = \cos x`, which only restrict values."""
    left, right = given.sides[:2]
    notation, sign = _notation(left), given.signs[0].text
    if notation is None or sign not in ("=", ":=", r"\equiv"):
        return False
    assert isinstance(left, t.Function | t.Group)
    inside = left.argument if isinstance(left, t.Function) else left.body
    operands = t.items(inside.body if isinstance(inside, t.Group) else inside)
    if not all(map(mention, operands)) or not set(letters_in(inside)) <= set(letters_in(right)):
        return False
    used = {found[0] for found in map(_notation, t.walk(right)) if found}
    if notation[0] in _LOGARITHMS and not used.isdisjoint(_LOGARITHMS):
        return True
    # The law of cosines says what an angle is.
    return sign != "=" or notation[0] == _NORM or (notation[0] == _INNER and _NORM not in used)
