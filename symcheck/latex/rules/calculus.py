"""Integrals, limits and evaluation bars."""

from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.nodes import Domain, Expr, Variable
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact
from symcheck.latex import tree as t
from symcheck.latex.drafts import Antiderivative, Indexed, shown
from symcheck.latex.naming import letter_of, letters_in, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.rules.derivatives import sole_variable
from symcheck.latex.rules.differentials import held_fixed
from symcheck.latex.rules.matrices import zeros
from symcheck.latex.rules.subscripts import index_letters
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tree import Tree

_RISING = ("<", r"\le")
_DUMMIES = (*"rstuvwxyz", r"\tau", r"\theta")
_COUNTS = ("n", "m", "k", "N")
_TIMES = ("s", "t", "u", r"\tau")
_HALF_LINES = tuple(rf"\mathbb{{R}}{x}" for x in ("_{+}", "^{+}"))


def integral(tree: t.Integral, scope: Scope) -> Expr:
    tree = _in_order_of_ends(tree)
    name = None if tree.variable is None else name_of(tree.variable)
    if tree.variable is None or name is None:
        raise refuse(tree, "an integral needs a differential that names its variable, such as $dx$")
    if tree.sub is None and tree.sup is None:
        by = scope.variable(name)
        return Antiderivative(scope.read(tree.body), by)
    _refuse_if_hidden(tree, tree.variable, scope)
    low, high = _ends(tree, scope)
    free = scope.read(tree.variable) if isinstance(tree.variable, t.Script) else None
    if isinstance(free, n.Power):
        raise refuse(tree.variable, f"cannot integrate over ${name}$: give it a name")
    if scope.is_matrix(name):
        raise refuse(tree.variable, "an integral over a vector is not supported")
    with scope.binding(name, Domain.REAL) as variable:
        return n.Integral(scope.read(tree.body), variable, low, high)


def _in_order_of_ends(tree: t.Integral) -> t.Integral:
    r"""In `\int_{x=0}^1 \int_{y=0}^2 f \, dx \, dy` the ends say which sign has which variable."""
    inner = tree.body
    if not (isinstance(inner, t.Integral) and isinstance(tree.sub, t.Chain)):
        return tree
    if not _is_assignment(tree.sub) or tree.sub.sides[0] != inner.variable:
        return tree
    return replace(tree, body=replace(inner, variable=tree.variable), variable=inner.variable)


def variable_under_d(inside: Tree, scope: Scope) -> t.Name:
    """The x of `d(x^2 + a^2)`: as in the other integrals, or else what is integrated away."""
    parts = [x for tree in scope.claimed for x in t.walk(tree)]
    stated = {name_of(x.variable) for x in parts if isinstance(x, t.Integral) and x.variable}
    letters = letters_in(inside)
    usual = [x for x in letters if x in _DUMMIES]
    gone = [x for x in usual if not any(x in _outside_ends(tree) for tree in scope.claimed)]
    for found in ([x for x in letters if x in stated - set(scope.bound)], usual, gone):
        if len(found) == 1:
            if usual not in ([], found):
                scope.guess(Doubt.PARTIAL, found[0], f"only ${found[0]}$ was taken to vary")
            return t.Name(inside.span, found[0])
    raise refuse(inside, "the variable of this differential is not clear: write $u'(x) \\, dx$")


def _outside_ends(part: Tree) -> set[str]:
    """The letters that are not between the ends of an integral or an evaluation bar."""
    has_ends = isinstance(part, t.Evaluated | t.Script | t.Integral) and not mention(part)
    if has_ends and (sub := part.fields["sub"]) and (sup := part.fields["sup"]):
        return {*letters_in(sub), *letters_in(sup)}
    name = letter_of(part)
    return {name} if name else set().union(*map(_outside_ends, t.children(part)))


def _refuse_if_hidden(tree: t.Integral, variable: Tree, scope: Scope) -> None:
    """The ends may be those of another variable, and a name may vary with this one unseen."""
    for end in (tree.sub, tree.sup):
        if isinstance(end, t.Chain) and _is_assignment(end) and end.sides[0] != variable:
            raise refuse(end, f"this end is not one of ${source(variable)}$")
    if source(variable) in scope.arguments and source(variable) not in letters_in(tree.body):
        raise refuse(variable, "an integral by a function is not read: write its derivative")
    found = mention(variable)
    if found and found.letter.text.isupper() and found.sub and source(found.sub) in _TIMES:
        raise refuse(variable, "an integral along a process is not supported")
    for part in filter(None, map(mention, t.walk(tree.body))):
        is_process = part.sub == variable and source(variable) in _TIMES
        is_slope = part.name in ("y'", "y''") and source(variable) in ("x", "t")
        is_known = part.stem in scope.differentiable or scope.is_taken(part.name)
        if (is_process or is_slope) and not is_known and part.name not in scope.survey.called:
            raise refuse(
                tree, f"${part.name}$ may vary with ${source(variable)}$: write a function"
            )


def _ends(tree: t.Integral, scope: Scope) -> tuple[Expr, Expr]:
    low, high = tree.sub, tree.sup
    if low is not None and high is None and source(low) == r"\mathbb{R}":
        return n.Negative(n.INFINITY), n.INFINITY
    if low is not None and high is None and (ends := _ends_of_region(low, tree.variable)):
        low, high = ends
    elif isinstance(low, t.Group) and high is None and len(t.items(low.body)) == 2:
        low, high = t.items(low.body)
    if low is None or high is None:
        raise refuse(tree, r"an integral needs both its limits, as in $\int_a^b$")
    start, end = scope.read(_value(low)), scope.read(_value(high))
    is_free = scope.bound.keys().isdisjoint(letters := letters_in(low) + letters_in(high))
    if tree.sup is None and letters and is_free and n.INFINITY not in n.walk(n.Plus(start, end)):
        scope.imply(Fact(Claim(start, n.Relation.LE, end), "that the region is not empty"))
    return start, end


def _ends_of_region(region: Tree, variable: Tree | None) -> tuple[Tree, Tree] | None:
    r"""Of `x > a`, `a < x \le b`, `x \in [a, b]` and `\mathbb{R}_+`."""
    infinity = t.Name(region.span, r"\infty")
    if source(region) in _HALF_LINES:
        return t.Number(region.span, "0"), infinity
    match region:
        case t.Chain(sides=(name, t.Group(opening="(" | "[", body=body)), signs=(sign,)):
            ends = t.items(body)
            is_interval = name == variable and sign.text == r"\in" and len(ends) == 2
            return (ends[0], ends[-1]) if is_interval else None
        case t.Chain(sides=(name, end), signs=(sign,)) if name == variable and name not in t.walk(
            end
        ):
            if sign.text in (">", r"\ge"):
                return end, infinity
            below = t.Signed(region.span, t.Sign(region.span, "-"), infinity)
            return (below, end) if sign.text in _RISING else None
        case t.Chain(sides=(low, name, high), signs=signs) if name == variable:
            return (low, high) if all(x.text in _RISING for x in signs) else None
    return None


def has_ends(tree: t.Integral) -> bool:
    return tree.sub is not None and _ends_of_region(tree.sub, tree.variable) is not None


def _value(end: Tree) -> Tree:
    """The `a` of `x = a`."""
    return end.sides[1] if _is_assignment(end) and isinstance(end, t.Chain) else end


def _is_assignment(tree: Tree | None) -> bool:
    return isinstance(tree, t.Chain) and [sign.text for sign in tree.signs] == ["="]


def limit(tree: t.BigOperator, scope: Scope) -> Expr:
    sub = tree.sub
    if sub is not None and letter_of(sub) in _COUNTS:
        sub = t.Chain(sub.span, (sub, t.Name(sub.span, r"\infty")), (t.Sign(sub.span, r"\to"),))
    sides = {r"\to": "", r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}
    name = name_of(sub.sides[0]) if isinstance(sub, t.Chain) and len(sub.signs) == 1 else None
    if not isinstance(sub, t.Chain) or name is None or sub.signs[0].text not in sides:
        raise refuse(tree, r"a limit needs a subscript such as $x \to 0$")
    target, side = sub.sides[1], sides[sub.signs[0].text]
    if isinstance(target, t.Script) and isinstance(target.sup, t.Sign) and target.sup.text in "+-":
        side = target.sup.text
        target = target.base if target.sub is None else replace(target, sup=None)
    match target:  # 0+ and 0_+
        case (
            t.Terms(terms=(end, t.Sign(text="+" | "-" as side)))
            | t.Script(
                base=t.Number() as end, sub=t.Sign(text="+" | "-" as side), sup=None, primes=0
            )
        ):
            target = end
        case t.Terms(terms=(end, t.Signed(body=t.Number(text="0"), sign=sign))):
            target, side = end, sign.text  # a + 0
    end, known = scope.read(target), scope.known(name)
    is_count = known.domain.is_integer if known is not None else name in _COUNTS
    domain = Domain.NATURAL if is_count and end == n.INFINITY else Domain.REAL
    subject = scope.read(sub.sides[0]) if isinstance(sub.sides[0], t.Script) else None
    if isinstance(subject, n.Power | n.Member | Indexed):
        raise refuse(sub, f"a limit in ${name}$ is not read: give it a name")
    with scope.binding(name, domain) as variable:
        body = scope.read(tree.body)
    names = scope.unfolded([body])
    if domain is Domain.NATURAL and known is None and Variable(name) in names:
        raise refuse(tree, f"a definition has ${name}$ too: write it out under the limit")
    if name in scope.fixed and any(shown(x) in scope.fixed for x in names if x != variable):
        scope.guess(Doubt.PARTIAL, name, f"the givens were not taken to hold as ${name}$ moves")
    return n.Limit(body, variable, end, side)


def is_evaluation(tree: t.Script, scope: Scope) -> bool:
    """`[F]_a^b`, and not a power of an entry such as `[A]_{ij}^2`."""
    base = tree.base
    if not (isinstance(base, t.Group) and base.opening == "[") or tree.sub is None:
        return False
    return _is_assignment(tree.sub) or not index_letters(tree.sub, scope)


def evaluated(tree: t.Evaluated, scope: Scope) -> Expr:
    if tree.sub is None:
        raise refuse(tree, "an evaluation bar needs a subscript such as $x = a$")
    slope = held_fixed(tree.body, tree.sub, scope) if tree.sup is None else None
    fixed, place = "a derivative with that held fixed", "its value at that place"
    if slope is not None and scope.chooses(Doubt.ROLE, tree, fixed, place):
        return slope
    body = scope.read(tree.body)
    if tree.sup is None and all(map(_is_assignment, t.items(tree.sub))):
        return at(body, tree.sub, scope)
    if isinstance(tree.sub, t.Chain):
        variable = _assigned(tree.sub, scope)
    elif tree.sup is not None and len(gone := _only_between_bars(body, tree, scope)) == 1:
        (variable,) = gone
    else:
        variable = sole_variable(body, tree, "write $x = a$ under the bar", scope)
        variable = _or_another(variable, body, scope)
    low = _taken_at(body, variable, scope.read(_value(tree.sub)))
    if tree.sup is None:
        return low
    return n.Plus(_taken_at(body, variable, scope.read(_value(tree.sup))), n.Negative(low))


def _only_between_bars(body: Expr, tree: t.Evaluated, scope: Scope) -> list[Variable]:
    """What is evaluated away stands nowhere else in its chain."""
    chains = [x for x in scope.claimed if isinstance(x, t.Chain) and tree.body in t.walk(x)]
    names = [x for x in in_order([body]) if shown(x) in letters_in(tree.body)]
    if not chains or not scope.bodies.keys().isdisjoint(names):
        return []
    gone = [x for x in names if shown(x) not in _outside_ends(chains[0])]
    stated = [x for x in names if shown(x) in scope.survey.continuous]
    return [x for x in gone if shown(x) in _DUMMIES and (x in stated or not stated)]


def _or_another(variable: Variable, body: Expr, scope: Scope) -> Variable:
    """A bar that names no variable may be about any letter that often is one."""
    for other in (x for x in in_order([body]) if shown(x) in _DUMMIES and x != variable):
        usual, rival = f"if the bar is about ${shown(variable)}$", f"if about ${shown(other)}$"
        advice = f"write ${shown(other)} = a$ under it"
        if not scope.keeps_usual(Choice(Standing.REMOTE, usual, rival, advice)):
            return other
    return variable


def at(body: Expr, assignments: Tree, scope: Scope) -> Expr:
    for item in t.items(assignments):
        if not isinstance(item, t.Chain):
            raise refuse(item, "write $x = a$ here")
        variable, value = _assigned(item, scope), scope.read(item.sides[1])
        if value == n.ZERO and scope.is_matrix(variable.name):
            scope.alike(variable, value := zeros(scope))
        body = _taken_at(body, variable, value)
    return body


def _assigned(tree: t.Chain, scope: Scope) -> Variable:
    variable = scope.read(tree.sides[0])
    variable = variable.own if isinstance(variable, Indexed) else variable
    if not _is_assignment(tree) or not isinstance(variable, Variable):
        raise refuse(tree, "write $x = a$ here, with a plain name on the left")
    return variable


def _taken_at(body: Expr, variable: Variable, value: Expr) -> Expr:
    if value in (n.INFINITY, n.Negative(n.INFINITY)):
        return n.Limit(body, variable, value, "")
    return n.Where(body, variable, value)
