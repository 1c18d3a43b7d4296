"""What looks wrong in a formula without being false."""

from collections.abc import Sequence

from symcheck.core.codes import Code
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import letters_in, mention
from symcheck.latex.tree import Tree
from symcheck.notes.steps.chains import Side
from symcheck.notes.steps.symbols import Head, family, mentions

_OPENING, _CLOSING = ("(", "["), (")", "]")


def unbalanced(sides: Sequence[Side], side: Side) -> Verdict | None:
    """A bracket that the whole chain leaves without a partner."""

    def excess(part: Side) -> int:
        marks = [token.text for token in part.tokens if not token.is_prose]
        return sum(map(marks.count, _OPENING)) - sum(map(marks.count, _CLOSING))

    if side.error is None or not excess(side) or not sum(map(excess, sides)):
        return None
    if any(token.is_prose for token in side.tokens):
        return None
    fault = "opened and never closed" if excess(side) > 0 else "closed that was never opened"
    return Verdict(Kind.DOUBTFUL, f"a bracket is {fault}", Code.UNBALANCED_BRACKETS)


def unused_parameter(head: Head, body: Tree, nearby: Sequence[Tree]) -> Verdict | None:
    """A function of `a` whose body has no `a`, and which is then differentiated by another name."""
    if head.arguments is None:
        return None
    used = {found.primed for found in mentions(body)} | set(letters_in(body))
    parameters = {argument.primed for argument in head.arguments}
    if set(map(family, parameters)) <= set(map(family, used)):
        return None
    marks = set(letters_in(head.name.sub)) if head.name.sub else set()
    others = [x for x in _varied(head, nearby) if x in used and x not in parameters | marks]
    if not others:
        return None
    message = (
        f"the definition of ${head.name.name}$ ignores its parameter ${min(parameters - used)}$, "
        f"and is then differentiated by ${others[0]}$"
    )
    return Verdict(Kind.DOUBTFUL, message, Code.UNUSED_PARAMETER)


def _varied(head: Head, trees: Sequence[Tree]) -> list[str]:
    derivatives = (x for tree in trees for x in t.walk(tree) if isinstance(x, t.Derivative))
    return [
        found.primed
        for derivative in derivatives
        if (name := mention(t.factors(derivative.body)[0])) and name.name == head.name.name
        for variable in derivative.variables
        for found in mentions(variable)
    ]
