"""Stock SymPy expressions as symcheck's inert nodes. Whatever is not listed is refused."""

import decimal
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.tensor.array.array_derivatives import ArrayDerivative

from symcheck.core import nodes as n
from symcheck.core.counting import from_one, from_zero, moved
from symcheck.core.errors import Unsupported
from symcheck.core.functions import FUNCTIONS
from symcheck.core.nodes import Domain, Expr, Relation, Role
from symcheck.core.scope import free_variables, fresh, rebuild, substitute
from symcheck.core.statements import Claim

RELATIONS = {
    sympy.Eq: Relation.EQ,
    sympy.Ne: Relation.NE,
    sympy.Lt: Relation.LT,
    sympy.Le: Relation.LE,
    sympy.Gt: Relation.GT,
    sympy.Ge: Relation.GE,
}
_DUMMY = "\0"  # in the name of a Dummy, until the sum that binds it gives it a letter
_FUNCTION_NAMES = {function.stock: name for name, function in FUNCTIONS.items()}
_DOMAINS = [
    (sympy.Symbol("x", **assumptions).assumptions0, domain)
    for assumptions, domain in [
        ({}, Domain.REAL),
        ({"real": True}, Domain.REAL),
        ({"positive": True}, Domain.POSITIVE),
        ({"nonnegative": True}, Domain.NONNEGATIVE),
        ({"integer": True}, Domain.INTEGER),
        ({"integer": True, "nonnegative": True}, Domain.WHOLE),
        ({"integer": True, "positive": True}, Domain.NATURAL),
        ({"complex": True}, Domain.COMPLEX),
    ]
]


def adopt(value: object) -> Expr:
    """The same expression, in nodes that never evaluate."""
    adopted = _adopt(n.expression(value))
    if any(_DUMMY in name.name for name in free_variables(adopted)):
        raise Unsupported("a Dummy is supported only under its sum or integral: use a Symbol")
    return adopted


def stock_names(value: object) -> Iterator[tuple[n.Variable, object]]:
    """Each of SymPy's own symbols in the expression, after the variable that it becomes."""
    pending, seen = [n.expression(value)], set()
    while pending:
        if (node := pending.pop()) in seen:
            continue
        seen.add(node)
        if isinstance(node, sympy.IndexedBase):
            yield _sequence(node), node
            continue
        if isinstance(node, AppliedUndef):
            yield _unknown_function(node.func), node.func
        elif type(node) in (sympy.Symbol, sympy.MatrixSymbol):
            yield _adopt(node), node
        pending += node.args


def adopt_relation(relation: object) -> Claim:
    if type(relation) not in RELATIONS:
        raise Unsupported(
            f"{relation} is not an equation or an inequality (SymPy may have evaluated it): "
            "pass the two sides apart"
        )
    left, right = map(adopt, n.expression(relation).args)
    return Claim(left, RELATIONS[type(relation)], right)


@lru_cache(maxsize=20_000, typed=True)
def _adopt(node: Any) -> Expr:
    if isinstance(node, n.AsWritten):
        return rebuild(node, _adopt)
    if node.is_Rational or node in n.CONSTANTS:
        return node
    if type(node) in _FUNCTION_NAMES:
        return _function(_FUNCTION_NAMES[type(node)], [*map(_adopt, node.args)])
    if isinstance(node, AppliedUndef):
        return n.Call(_unknown_function(node.func), *map(_adopt, node.args))
    if type(node) not in _RULES:
        raise Unsupported(f"symcheck does not know SymPy's {type(node).__name__}")
    return _RULES[type(node)](node)


def latex_name(text: str) -> str:
    return str(sympy.latex(sympy.Symbol(text)))


def _domain(symbol: Any) -> Domain:
    for assumptions, domain in _DOMAINS:
        if symbol.assumptions0 == assumptions:
            return domain
    if symbol.is_commutative is False:
        raise Unsupported(f"{symbol.name} does not commute: make it a MatrixSymbol")
    raise Unsupported(f"state the assumptions on {symbol.name} as givens, not on the symbol")


def _unknown_function(function: Any) -> n.Variable:
    domain = _domain(sympy.Symbol(function.__name__, **function.default_assumptions))
    if domain.is_integer:
        raise Unsupported(f"a function is smooth, so {function} cannot be integer: use IndexedBase")
    return n.Variable(latex_name(function.__name__), domain=domain, role=Role.FUNCTION)


def _sequence(base: Any) -> n.Variable:
    return n.Variable(latex_name(base.label.name), domain=_domain(base), role=Role.SEQUENCE)


def _function(name: str, arguments: list[Expr]) -> Expr:
    if name in ("max", "min"):
        return reduce(lambda left, right: n.Apply(name, left, right), arguments)
    return n.Apply(name, *arguments)


def _decimal(number: Any) -> Expr:
    written = decimal.Decimal(str(number)).normalize(decimal.Context(prec=decimal.MAX_PREC))
    places = max(0, -int(written.as_tuple().exponent))
    return n.Decimal(sympy.Rational(*written.as_integer_ratio()), places)


def _sum(node: Any) -> Expr:
    # SymPy has lost the author's order; positive terms first is the likeliest.
    terms = [*map(_adopt, node.args)]
    return n.Plus(*sorted(terms, key=lambda term: (_is_negative(term), term.is_Rational)))


def _is_negative(term: Expr) -> bool:
    return isinstance(term, n.Negative) or bool(term.is_Rational and term < 0)


def _product(node: Any) -> Expr:
    above: list[Expr] = []
    below: list[Expr] = []
    negative = False
    # The scalars of a product of matrices are one factor of it, with their sign.
    for factor in (x for arg in node.args for x in (arg.args if type(arg) is sympy.Mul else [arg])):
        if factor.is_Rational:
            negative ^= factor.p < 0
            above += [sympy.Integer(abs(factor.p))] * (abs(factor.p) != 1)
            below += [sympy.Integer(factor.q)] * (factor.q != 1)
        elif _is_reciprocal(factor):
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_adopt(factor))
    product = n.Ratio(_times(above), _times(below)) if below else _times(above)
    return n.Negative(product) if negative else product


def _is_reciprocal(node: Any) -> bool:
    return bool(node.is_Pow and node.is_commutative and node.exp.is_Rational and node.exp < 0)


def _times(factors: list[Expr]) -> Expr:
    factors = [factor for factor in factors if factor != n.ONE]
    return n.Times(*factors) if len(factors) > 1 else (factors or [n.ONE])[0]


def _power(base: Any, exponent: Any) -> Expr:
    if exponent == 1:
        return _adopt(base)
    if exponent == -1:
        return n.Ratio(1, _adopt(base)) if base.is_commutative else n.Inverse(_adopt(base))
    if exponent == sympy.S.Half and base.is_commutative:
        return n.Apply("sqrt", _adopt(base))
    return n.Power(_adopt(base), _adopt(exponent))


def _ranged(kind: type[n.Ranged], node: Any) -> Expr:
    result = _adopt(node.function)
    for limit in node.limits:
        if len(limit) != 3:
            raise Unsupported(f"give {limit[0]} a lower and an upper bound")
        bound, *ends = map(_adopt, limit)
        if isinstance(limit[0], sympy.Dummy):
            used = {x.name for x in n.walk(result) if isinstance(x, n.Variable)}
            letter = next((letter for letter in "jikl" if letter not in used), "j")
            named = fresh(bound.but(name=letter), free_variables(result))
            result, bound = substitute(result, {bound: named}), named
        is_of_entries = kind is not n.Integral and from_zero(bound, [result])
        if is_of_entries and (body := from_one([result], [bound])):
            result, ends = body[0], [moved(end, 1) for end in ends]
        result = kind(result, bound, *ends)
    return result


def _derivative(node: Any) -> Expr:
    result = _adopt(node.expr)
    for by, count in node.variable_count:
        if not count.is_Integer:
            raise Unsupported("a derivative of symbolic order is not supported")
        for _ in range(count):
            result = n.Derivative(result, _adopt(by))
    return result


def _indexed(node: Any) -> Expr:
    return n.Member(_sequence(node.base), *map(_adopt, node.indices))


def _element(node: Any) -> Expr:
    """SymPy counts entries from 0."""
    parent, pairs = _adopt(node.parent), zip((node.i, node.j), node.parent.shape, strict=True)
    indices = [_adopt(sympy.Add(index, 1)) for index, length in pairs if (index, length) != (0, 1)]
    return n.Entry(parent, *indices) if indices else parent


def _ones(node: Any) -> Expr:
    rows, cols = map(_adopt, node.shape)
    if rows == n.ONE:
        return n.ONE if cols == n.ONE else n.Transpose(n.Ones(cols, n.ONE))
    return n.Ones(rows, cols)


def _grid(matrix: Any) -> Expr:
    return n.Block.of([[*map(_adopt, row)] for row in matrix.tolist()])


def _condition(condition: Any) -> Expr:
    if condition is sympy.true:
        return n.ONE
    if isinstance(condition, sympy.And):
        return n.Times(*map(_condition, condition.args))
    claim = adopt_relation(condition)
    return n.Indicator(claim.left, claim.relation, claim.right)


def _piecewise(node: Any) -> Expr:
    pairs = [(_condition(condition), _adopt(value)) for value, condition in node.args]
    return n.Cases(*(part for pair in pairs for part in pair))


def _limit(node: Any) -> Expr:
    body, variable, target, side = node.args
    both = str(side) == "+-" or target.is_infinite
    return n.Limit(_adopt(body), _adopt(variable), _adopt(target), "" if both else str(side))


def _delta(node: Any) -> Expr:
    if len(node.args) != 2:
        raise Unsupported("a Kronecker delta with a range is not supported")
    return n.Indicator(_adopt(node.args[0]), Relation.EQ, _adopt(node.args[1]))


def _like(kind: type[n.Node]) -> Callable[[Any], Expr]:
    return lambda node: kind(*map(_adopt, node.args))


def _folded(kind: type[n.Node]) -> Callable[[Any], Expr]:
    return lambda node: reduce(kind, map(_adopt, node.args))


_RULES: dict[type, Callable[[Any], Expr]] = {
    sympy.Symbol: lambda node: n.Variable(latex_name(node.name), domain=_domain(node)),
    sympy.Dummy: lambda node: n.Variable(f"{_DUMMY}{node.dummy_index}", domain=_domain(node)),
    sympy.MatrixSymbol: lambda node: n.Variable(latex_name(node.name), *map(_adopt, node.shape)),
    sympy.Float: _decimal,
    type(sympy.S.NegativeInfinity): lambda node: n.Negative(sympy.oo),
    sympy.Add: _sum,
    sympy.MatAdd: _sum,
    sympy.Mul: _product,
    sympy.MatMul: _product,
    sympy.Pow: lambda node: _power(*node.args),
    sympy.MatPow: lambda node: _power(*node.args),
    sympy.Inverse: lambda node: n.Inverse(_adopt(node.arg)),
    sympy.Transpose: _like(n.Transpose),
    sympy.transpose: _like(n.Transpose),
    sympy.Trace: _like(n.Trace),
    sympy.Determinant: _like(n.Determinant),
    sympy.Identity: _like(n.Identity),
    sympy.OneMatrix: _ones,
    sympy.ZeroMatrix: _like(n.Zeros),
    sympy.HadamardProduct: _folded(n.Hadamard),
    sympy.KroneckerProduct: _folded(n.Kronecker),
    sympy.BlockMatrix: lambda node: _grid(node.blocks),
    sympy.ImmutableDenseMatrix: _grid,
    MatrixElement: _element,
    sympy.Indexed: _indexed,
    sympy.KroneckerDelta: _delta,
    sympy.Piecewise: _piecewise,
    sympy.Sum: lambda node: _ranged(n.Sum, node),
    sympy.Product: lambda node: _ranged(n.Product, node),
    sympy.Integral: lambda node: _ranged(n.Integral, node),
    sympy.Limit: _limit,
    sympy.Derivative: _derivative,
    ArrayDerivative: _derivative,
}
