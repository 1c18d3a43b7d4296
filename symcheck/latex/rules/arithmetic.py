"""Numbers, fractions, roots and brackets."""

from collections.abc import Callable

import sympy

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, ZERO, Domain, Expr, Relation
from symcheck.core.scope import free_variables
from symcheck.core.shapes import lenient_shape
from symcheck.core.statements import Claim, Fact
from symcheck.latex import tree as t
from symcheck.latex.drafts import Bars
from symcheck.latex.naming import letter_of, letters_in, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.rules.conditions import condition, multiplied
from symcheck.latex.rules.ellipses import filled
from symcheck.latex.rules.matrices import column, table, zeros
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.shaping.hints import is_capital
from symcheck.latex.survey import Survey, operands

_INFIX = {r"\otimes": n.Kronecker, r"\odot": n.Hadamard, r"\circ": n.Hadamard}
_COMMUTATORS = Choice(
    Standing.REMOTE, "if $[a, b]$ is a row", "if it is a commutator", "write $ab - ba$ for that"
)
_INNER_PRODUCTS = Choice(
    Standing.REMOTE, "if $(x, y)$ is a row", "if it is an inner product", "write $x^T y$ for that"
)
_UNIT_MATRIX = Choice(
    Standing.REMOTE, "of a column of ones", "of the identity", "write $I$ for that"
)
_THOUSANDS = Choice(
    Standing.REMOTE, "if a comma marks thousands", "if it is decimal", "write a point for that"
)
_SPECTRAL = Choice(
    Standing.REMOTE, "of the Frobenius norm", "of the spectral norm", "add the subscript $F$ or $2$"
)
_COUNTS = Choice(Standing.REMOTE, "of real numbers", "of counts", r"give $n \in \mathbb{N}$")
_COUNTS_OR_REALS = frozenset("abcdpqr")
_COUNT_LETTERS = _COUNTS_OR_REALS.union("ijklmnKMN")


def number(tree: t.Number, scope: Scope) -> Expr:
    if tree.font and tree.text == "1":
        if scope.reading.open or scope.keeps_usual(_UNIT_MATRIX):
            return n.Ones(scope.size(), ONE)
        return n.Identity(scope.size())
    if tree.font and tree.text == "0":
        return zeros(scope)
    whole, _, places = tree.text.partition(".")
    has_one_comma = tree.span.end - tree.span.start == len(whole) + len("{,}")
    if has_one_comma and 3 < len(whole) < 7 and not places and not scope.keeps_usual(_THOUSANDS):
        whole, places = whole[:-3], whole[-3:]
    digits = sympy.Integer(int(whole + places))
    return n.Decimal(digits / 10 ** len(places), len(places)) if places else digits


def infix(tree: t.Infix, scope: Scope) -> Expr:
    left, right = tree.left, tree.right
    if tree.sign.text == r"\bmod":
        x, m = scope.read(left), scope.read(right)
        return n.difference(x, n.Times(m, n.Apply("floor", n.Ratio(x, m))))
    if tree.sign.text not in _INFIX:
        raise refuse(tree.sign, f"${tree.sign.text}$ is not supported between expressions")
    if tree.sign.text == r"\circ" and source(left).strip("(") in set("fgh"):
        raise refuse(tree.sign, "a composition of functions is not read: write $f(g(x))$")
    return _INFIX[tree.sign.text](scope.read(left), scope.read(right))


def fraction(tree: t.Fraction, scope: Scope) -> Expr:
    above, below = ([*map(source, t.factors(x))] for x in (tree.numerator, tree.denominator))
    if above[0] == "D" and below == ["D", "t"] and not scope.is_taken("D"):
        raise refuse(tree, "a material derivative is not read: write it out")
    return n.Ratio(scope.read(tree.numerator), scope.read(tree.denominator))


def binomial(tree: t.Binomial, scope: Scope) -> Expr:
    top, below = scope.read(tree.top), t.items(tree.bottom)
    counts = _counts([tree.top, tree.bottom], scope)
    match tree.top:
        case t.Terms(terms=(first, t.Signed(body=t.Number()))) if letter_of(first) in counts:
            scope.imply(Fact(Claim(top, Relation.GE, ZERO), f"that ${source(tree.top)}$ counts"))
    if len(below) == 1:
        return n.Apply("binomial", top, scope.read(tree.bottom))
    parts = [None if isinstance(x, t.Dots) else n.Apply("factorial", scope.read(x)) for x in below]
    return n.Ratio(n.Apply("factorial", top), multiplied(filled(parts, n.Product, tree, scope)))


def _counts(arguments: list[t.Tree], scope: Scope) -> list[str]:
    """The letters of a binomial or a factorial count from 0, if nothing else says what they are."""
    survey = scope.survey
    used = survey.counts | survey.free_indices | survey.continuous | survey.called.keys()
    used |= survey.ordered & _COUNTS_OR_REALS  # as after `r > 0`
    names = {x.name for tree in arguments for x in operands(tree)} & (_COUNT_LETTERS - used)
    counted = scope.state.get(_counts, frozenset()) - scope.bound.keys()
    new = sorted(x for x in names if not scope.is_taken(x))
    if new and scope.reading.open and scope.keeps_usual(_COUNTS):
        return []
    for name in new:
        scope.declare(n.Variable(name), rows=ONE, cols=ONE, domain=Domain.WHOLE)
        scope.guess(Doubt.DOMAIN, name, f"${name}$ was taken to be a whole number")
    scope.state[_counts] = scope.state.get(_counts, frozenset()).union(new)
    return [*new, *counted]


def root(tree: t.Root, scope: Scope) -> Expr:
    if tree.degree is None:
        return n.Apply("sqrt", scope.read(tree.body))
    return n.Apply("root", scope.read(tree.body), scope.read(tree.degree))


def factorial(tree: t.Factorial, scope: Scope) -> Expr:
    _counts([tree.body], scope)
    return n.Apply("factorial", scope.read(tree.body))


def group(tree: t.Group, scope: Scope) -> Expr:
    if tree.opening in (r"\langle", r"\|"):
        note_functions(tree, scope)
    if tree.opening == r"\langle":
        return _angled(tree, scope)
    if tree.opening == r"\|":
        return _unmarked_norm(scope.read(tree.body), scope)
    if tree.opening in _ENCLOSED:
        return _ENCLOSED[tree.opening](scope.read(tree.body))
    if tree.opening == "[" and isinstance(tree.body, t.Chain):
        return condition(tree.body, scope)
    parts = t.items(tree.body)
    if len(parts) > 1 and tree.opening + tree.closing in ("()", "[]"):
        return _tuple(tree, scope)
    is_needless = isinstance(tree.body, t.Number) or name_of(tree.body) is not None
    if tree.opening == r"\{" and is_needless:
        raise refuse(tree, "these braces may make a set or a fractional part: neither is read")
    is_quotient = "/" in (sign.text for sign in getattr(tree.body, "signs", ()))
    may_round = tree.opening == "[" and (is_needless or is_quotient) and not scope.reading.open
    if may_round and not scope.chooses(Doubt.ROLE, tree, "plain brackets", "the whole part"):
        return n.Apply("floor", scope.read(tree.body))
    return scope.read(tree.body)


def note_functions(tree: t.Group, scope: Scope) -> None:
    """The norm or the inner product of whole functions is an integral, over what is not said."""
    functions = scope.survey.called.keys() | scope.arguments.keys()
    if not functions or any(isinstance(x, t.Derivative) for x in t.walk(tree)):
        return
    for name in sorted(Survey.of([tree.body]).bare & functions):
        scope.guess(Doubt.PARTIAL, name, f"${source(tree)}$ was not read as an integral")
        scope.guess(Doubt.TUPLE, name, f"${name}$ was read as a vector, and not as a function")


def _tuple(tree: t.Group, scope: Scope) -> Expr:
    """It may also be a column, and a pair an inner product, a commutator or a common divisor."""
    parts = t.items(tree.body)
    if not scope.reading.open:
        name = source(tree)
        scope.guess(Doubt.TUPLE, name, f"${name}$ was read as a row", tree.span)
    is_pair = tree.opening == "[" and len(parts) == 2 and all(map(letters_in, parts))
    if is_pair and not scope.keeps_usual(_COMMUTATORS):
        left, right = map(scope.read, parts)
        return n.difference(n.Times(left, right), n.Times(right, left))
    are_columns = tree.opening == "(" and [scope.is_matrix(source(x)) for x in parts] == [True] * 2
    if are_columns and not scope.keeps_usual(_INNER_PRODUCTS):
        return _angled(tree, scope)
    return table(tree, [parts], scope)


def _unmarked_norm(body: Expr, scope: Scope) -> Expr:
    def spectral(norm: Expr) -> Expr:
        return norm if ONE in lenient_shape(norm.body) else n.Norm(norm.body, "2")

    norm, names = n.Norm(body, ""), free_variables(body)
    may_be_matrix = not names or any(is_capital(x) or scope.is_matrix(x.name) for x in names)
    return (
        scope.later(spectral, norm) if may_be_matrix and not scope.keeps_usual(_SPECTRAL) else norm
    )


def _angled(tree: t.Group, scope: Scope) -> Expr:
    if not isinstance(tree.body, t.Listing):
        return n.Expectation(scope.read(tree.body))
    items = t.items(tree.body)
    cells = [x.body if isinstance(x, t.Signed) else x for x in items]
    numbers = [x.text for x in cells if isinstance(x, t.Number) and not x.font]
    if len(items) > 2 or set(numbers) - {"0", "1"} or len(numbers) == 2:
        return column(items, tree, scope)  # as calculus books write a vector
    if len(tree.body.items) != 2:
        raise refuse(tree, "an inner product has two arguments")
    left, right = map(scope.read, tree.body.items)
    scope.alike(left, right)
    return scope.later(_inner_product, n.Transpose(left), right)


def _inner_product(flipped: Expr, right: Expr) -> Expr:
    product = n.Times(flipped, right)
    if any(name.domain is n.Domain.COMPLEX for name in free_variables(product)):
        raise Unsupported("a complex inner product is not supported: write it as a sum")
    return product if lenient_shape(right).cols == ONE else n.Trace(product)


def words(tree: t.Words, scope: Scope) -> Expr:
    if not tree.text:
        raise refuse(tree, "this cell is empty: write 0 if it is zero")
    raise refuse(tree, f'the words "{tree.text}" are not mathematics: move them out of the formula')


def dots(tree: t.Dots, scope: Scope) -> Expr:
    raise refuse(tree, "an ellipsis is read only between the terms of a sum or a product")


_ENCLOSED: dict[str, Callable[[Expr], Expr]] = {
    "|": Bars,
    r"\lfloor": lambda body: n.Apply("floor", body),
    r"\lceil": lambda body: n.Apply("ceiling", body),
}
