r"""`\pm`: on both sides of a link it stands for each sign, and on one side for either."""

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Domain, Expr, Relation, Variable
from symcheck.core.scope import free_variables, rename
from symcheck.core.statements import Claim, Fact
from symcheck.latex import tree as t
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope, refuse

_SIGN = Variable(r"(\pm 1)")


def signed(tree: t.Signed, scope: Scope) -> Expr:
    body = scope.read(tree.body)
    if isinstance(tree.body, t.Infix) and tree.body.sign.text == r"\bmod":
        scope.guess(Doubt.PARTIAL, "mod", r"$\bmod$ was taken not to reach past a sign", tree.span)
    if isinstance(tree.body, t.Evaluated) and not scope.reading.open:
        scope.guess(Doubt.PARTIAL, "|", "the bar was taken not to reach past a sign", tree.span)
    if tree.sign.text in (r"\pm", r"\mp"):
        scope.declare(_SIGN, rows=ONE, cols=ONE, domain=Domain.INTEGER)
        scope.imply(Fact(Claim(n.Power(_SIGN, 2), Relation.EQ, ONE), r"the meaning of $\pm$"))
        body = n.Times(_SIGN, body)
    return n.Negative(body) if tree.sign.text in ("-", r"\mp") else body


def either(left: Expr, right: Expr, chain: t.Chain, scope: Scope) -> Claim | None:
    if (_SIGN.name, _SIGN.role) not in scope.declared:
        return None
    if (_SIGN in free_variables(left)) == (_SIGN in free_variables(right)):
        return None
    if scope.reading.open:
        raise refuse(chain, r"$\pm$ makes two statements in one: write each by itself")
    gap = n.difference(left, right)
    gaps = [rename(gap, {_SIGN: sign}) for sign in (ONE, n.Negative(ONE))]
    return Claim(n.Times(*gaps), Relation.EQ, ZERO)
