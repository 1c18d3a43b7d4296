"""A normal form as an expression again, so that the evaluator can compare it with its source."""

from sympy import Rational, pi

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Domain, Expr, Relation, Role, Variable
from symcheck.prove.normal.entries import parts
from symcheck.prove.normal.grids import grid_of
from symcheck.prove.normal.polynomial import Atom, Number, Poly, Sort, extent, variable_of
from symcheck.prove.normal.substitution import opened


def read_back(poly: Poly) -> Expr:
    terms = [n.Times(Rational(c), *(_power(*factor) for factor in m)) for m, c in poly]
    return n.Plus(*terms) if terms else n.ZERO


def _power(atom: Atom, exponent: Number) -> Expr:
    return _atom(atom) if exponent == 1 else n.Power(_atom(atom), Rational(exponent))


def _index(index: Atom) -> Variable:
    return Variable(f"j_{{{int(index)}}}", domain=Domain.INTEGER)


def _atom(atom: Atom) -> Expr:
    kind = atom.kind.name
    if kind in ("entry", "sym", "call"):
        return _entry(atom)
    if kind in ("sum", "product"):
        return _ranged(atom)
    if kind.endswith("inverse"):
        whole = n.Pseudoinverse if "pseudo" in kind else n.Inverse
        return n.Entry(whole(_matrix(atom.args[2])), *map(read_back, atom.args[:2]))
    if kind == "det":
        return n.Determinant(_matrix(atom.args[0]))
    if kind in ("name", "index", "pi"):
        return variable_of(atom) if kind == "name" else pi if kind == "pi" else _index(atom)
    if atom.bound or kind == "label":
        raise Unsupported(f"{kind} is not read back")
    args = [read_back(argument) for argument in atom.args]
    special = {
        "divisor": lambda x: x,
        "log": lambda x: n.Apply("log", n.Apply("abs", x)),
        "delta": lambda x: n.Indicator(x, Relation.EQ, n.ZERO),
        "signum": lambda x: n.Apply("sign", x),
        "parity": lambda x: n.Power(n.Negative(n.ONE), x),
        "power": n.Power,
    }
    return special[kind](*args) if kind in special else n.Apply(kind, *args)


def _entry(atom: Atom) -> Expr:
    position, name, member, _ = parts(atom)
    node = variable = variable_of(name)
    if variable.role is Role.SEQUENCE:
        node = n.Member(variable, *map(read_back, member))
    elif variable.role is Role.FUNCTION:
        t = Variable("t")
        node = n.Where(n.Call(variable, t).diff(*[t] * atom.data[1][0]), t, read_back(member[0]))
    return n.Entry(node, *map(read_back, position)) if position else node


def _ranged(atom: Atom) -> Expr:
    indices, (body,) = opened(atom)
    outcomes = [
        s for s in body.free if not s.args and s in indices and extent(s).sort is Sort.OUTCOME
    ]
    if (
        outcomes
        and sum(s.kind.name == "index" and extent(s).sort is Sort.OUTCOME for s in body.free) > 1
    ):
        raise Unsupported("a mean over two outcomes is not read back")
    node = read_back(body)
    for index in indices:
        kind = n.Sum if atom.kind.name == "sum" else n.Product
        ends = map(read_back, extent(index).ends)
        node = n.Expectation(node) if index in outcomes else kind(node, _index(index), *ends)
    return node


def _matrix(argument: Poly) -> Expr:
    grid = grid_of(argument)
    sizes = [[read_back(extent(index).ends[1]) for index in own] for own in (grid.rows, grid.cols)]
    down, across = (n.Identity(n.Plus(*own)) for own in sizes)
    blocks = []
    for row, top, col, left, cell in grid.placed():
        unit = n.Column(down, read_back(top)), n.Row(across, read_back(left))
        block = n.Times(read_back(cell), *unit)
        for index in (row, col):
            block = n.Sum(block, _index(index), *map(read_back, extent(index).ends))
        blocks.append(block)
    return n.Plus(*blocks)
