"""Names, arithmetic, functions and conditions."""

from symcheck.core import nodes as n
from symcheck.core.conditions import conditions, literal
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Relation
from symcheck.core.shapes import is_scalar
from symcheck.prove.lowering import At, Rule
from symcheck.prove.normal.defined import is_defined
from symcheck.prove.normal.entries import CALL, LABEL, Parts, delta, entry, is_above_zero
from symcheck.prove.normal.exponentials import power
from symcheck.prove.normal.functions import FUNCTIONS
from symcheck.prove.normal.grids import grid_atom
from symcheck.prove.normal.polynomial import ONE, ZERO, Atom, Poly, total, up_to
from symcheck.prove.normal.powers import raised
from symcheck.prove.normal.summation import summed
from symcheck.prove.rules import matrices
from symcheck.prove.scope import Deferred


def name_of(variable: n.Variable, at: At) -> Atom:
    """The name of a variable that is free, or is bound to another variable."""
    meaning = at.scope.lookup(variable)
    if isinstance(meaning, Deferred) and isinstance(meaning.node, n.Variable):
        return name_of(meaning.node, at.within(meaning.scope))
    if isinstance(meaning, Deferred | Poly):
        raise Unsupported(f"${variable.name}$ is bound to a value")
    return at.algebra.name(variable) if meaning is None else meaning


def _where(variable: n.Variable, member: tuple[Poly, ...], at: At) -> Parts:
    name = name_of(variable, at)
    return at.lowering.variables.where(name, member, at.row, at.col, at.scope.outcome)


def _variable(node: n.Variable, at: At) -> Poly:
    meaning = at.scope.lookup(node)
    if isinstance(meaning, Poly):
        return meaning
    if isinstance(meaning, Deferred):
        return at.within(meaning.scope)(meaning.node)
    return at.lowering.variables.entry(_where(node, (), at))


def _member(node: n.Member, at: At) -> Poly:
    def member(indices: tuple[Poly, ...]) -> Poly:
        return at.lowering.variables.entry(_where(node.sequence, indices, at))

    indices = at.scalars(node.indices)
    label = indices[0].atom if len(indices) == 1 else None
    if label is None or label.kind is not LABEL:
        return member(indices)
    k = at.algebra.index(up_to(label.args[0]))
    return summed(at.algebra, [k], delta(at.algebra, label.poly - k.poly) * member((k.poly,)))


def _call(node: n.Call, at: At) -> Poly:
    arguments = tuple(at.argument(argument, grid_atom) for argument in node.arguments)
    return entry(at.algebra, _where(node.function, arguments, at), CALL, (0,) * len(arguments))


def _ratio(node: n.Ratio, at: At) -> Poly:
    return at(node.numerator) * _to_whole_power(node.denominator, -1, at)


def _to_whole_power(node: n.Expr, exponent: int, at: At) -> Poly:
    """Follows the factors as written, which is cheaper than to find them again."""
    if isinstance(node, n.Power) and node.exponent.is_Integer and node.exponent > 0:
        return _to_whole_power(node.base, exponent * int(node.exponent), at)
    if isinstance(node, n.Norm) and exponent % 2 == 0:
        return raised(at.algebra, matrices.squared_norm(node, at), exponent // 2)
    return raised(at.algebra, at.scalar(node), exponent)


def _power(node: n.Power, at: At) -> Poly:
    if not is_scalar(node.base):
        return matrices.power(node, at)
    exponent = literal(node.exponent)
    if exponent is not None and exponent.is_Integer:
        return _to_whole_power(node.base, int(exponent), at)
    return power(at.algebra, at(node.base), at(node.exponent))


def _indicator(node: n.Indicator, at: At) -> Poly:
    gap = at(node.left) - at(node.right)
    match node.relation:
        case Relation.EQ:
            return delta(at.algebra, gap)
        case Relation.NE:
            return 1 - delta(at.algebra, gap)
        case Relation.GT | Relation.LT:
            return is_above_zero(at.algebra, gap if node.relation is Relation.GT else -gap)
        case Relation.LE | Relation.GE:
            return 1 - is_above_zero(at.algebra, gap if node.relation is Relation.LE else -gap)
    raise Unsupported("an approximate condition has no normal form")


def _is_zero_or_one(node: n.Expr) -> bool:
    if isinstance(node, n.Times):
        return all(map(_is_zero_or_one, node.factors))
    return isinstance(node, n.Indicator) or node == n.ONE


def _cases(node: n.Cases, at: At) -> Poly:
    # The normal form takes every part to have a value, also where its case does not apply.
    if any(map(conditions, node.parts)):
        raise Unsupported("a case that is not defined everywhere has no normal form")
    result, remaining = ZERO, ONE
    for condition, value in zip(node.parts[::2], node.parts[1::2], strict=True):
        holds = at.scalar(condition)
        if not (is_defined(holds) and is_defined(at(value))):
            raise Unsupported("a case that is not defined everywhere has no normal form")
        holds = holds if _is_zero_or_one(condition) else 1 - delta(at.algebra, holds)
        result, remaining = result + remaining * holds * at(value), remaining * (1 - holds)
    return result


RULES: dict[type, Rule] = {
    n.Variable: _variable,
    n.Member: _member,
    n.Call: _call,
    n.Decimal: lambda node, at: at(node.value),
    n.Plus: lambda node, at: total(map(at, node.terms)),
    n.Negative: lambda node, at: -at(node.body),
    n.Ratio: _ratio,
    n.Power: _power,
    n.Apply: lambda node, at: FUNCTIONS[node.function](at.algebra, *map(at, node.arguments)),
    n.Indicator: _indicator,
    n.Cases: _cases,
}
