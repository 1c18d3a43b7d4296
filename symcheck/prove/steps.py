"""The goal that is left after one step of a script. Trusted."""

from symcheck.core.nodes import Domain, Role
from symcheck.prove.certificate import (
    Clear,
    Exponentiate,
    Goal,
    Induct,
    Replace,
    Rescale,
    Row,
    Scale,
    Square,
    Step,
    Subtract,
    require,
)
from symcheck.prove.matching import matches
from symcheck.prove.normal.defined import is_defined, is_defined_at
from symcheck.prove.normal.exponentials import exp, with_exponentials_merged
from symcheck.prove.normal.polynomial import (
    INDEX,
    NAME,
    NIL,
    NONNEGATIVE,
    POSITIVE,
    Algebra,
    Atom,
    Extent,
    Monomial,
    Poly,
    Sort,
    coefficient_of,
    constant,
    extent,
    quotient,
    total,
    variable_of,
)
from symcheck.prove.normal.powers import cleared, cleared_in_order, reciprocal
from symcheck.prove.normal.signs import fits
from symcheck.prove.normal.substitution import rewritten, substitute
from symcheck.prove.normal.summation import summed, with_deltas_applied

_FIRST = {Domain.NATURAL: 1, Domain.WHOLE: 0}


def after(algebra: Algebra, step: Step, goal: Goal) -> Goal:
    poly, signs = goal
    match step:
        case Subtract():
            return _subtracted(algebra, step, goal)
        case Replace():
            poly = with_deltas_applied(_replaced(algebra, step, poly))
        case Clear():
            poly = with_exponentials_merged(algebra, poly)
            poly = cleared_in_order(algebra, poly) if goal.is_order else cleared(poly)
        case Scale():
            require(signs == NIL and _may_use(step.factor), "only an equation is scaled")
            require(algebra.is_nonzero(step.factor), "the factor may be zero")
            poly *= step.factor
        case Square():
            sides = step.left, step.left - poly
            require(_may_use(step.left), "that side may not be defined")
            require(
                all(map(algebra.is_nonnegative, sides[: 2 - goal.is_order])), "a side may be < 0"
            )
            poly = sides[0] ** 2 - sides[1] ** 2
        case Exponentiate():
            poly = exp(algebra, poly) - 1
        case Rescale():
            require(step.name.kind is NAME and step.factor != 0, "only a name can be rescaled")
            is_real = _is_plain_scalar(step.name) and not step.name.poly.is_integer
            require(step.name in poly.free and is_real, "not a real scalar")
            new = algebra.stand_in(variable_of(step.name))
            poly = substitute(poly, {step.name: new.poly * step.factor})
        case Induct():
            require(signs == NIL, "induction is for equations")
            poly = _induction_step(algebra, step, poly)
    return Goal(poly, signs)


def _is_plain_scalar(name: Atom) -> bool:
    variable = variable_of(name)
    is_value = variable.role is Role.VALUE and variable.rows == variable.cols == 1
    return is_value and not variable.random


def _may_use(poly: Poly) -> bool:
    return is_defined(poly, _cannot_cancel)


def _cannot_cancel(atom: Atom) -> bool:
    """Any value would do for such an atom."""
    return atom.kind.name not in ("divisor", "log")


def row_value(algebra: Algebra, row: Row) -> Poly:
    values = dict(zip(row.hypothesis.variables, row.values, strict=True))
    require(fits(algebra, values), "a value is out of range")
    require(all(map(_may_use, (row.multiplier, *row.values))), "a divisor may be zero")
    require(_can_be_summed(row.indices), "these indices cannot be summed over")
    is_equation = row.hypothesis.signs == NIL
    require(is_equation or algebra.is_nonnegative(row.multiplier), "a multiplier may be negative")
    body = row.multiplier * substitute(row.hypothesis.poly, values)
    return with_deltas_applied(summed(algebra, row.indices, body))


def _can_be_summed(indices: tuple[Atom, ...]) -> bool:
    return len(set(indices)) == len(indices) and all(
        index.kind is INDEX
        and len(extent(index).ends) == {Sort.INTEGER: 2, Sort.OUTCOME: 0}.get(extent(index).sort)
        and all(end.free.isdisjoint(indices) for end in extent(index).ends)
        for index in indices
    )


def is_strict(algebra: Algebra, row: Row) -> bool:
    return (
        row.hypothesis.signs == POSITIVE
        and algebra.is_positive(row.multiplier)
        and all(algebra.is_inhabited(extent(index)) for index in row.indices)
    )


def _subtracted(algebra: Algebra, step: Subtract, goal: Goal) -> Goal:
    are_equations = all(row.hypothesis.signs == NIL for row in step.rows)
    require(are_equations or goal.is_order, "an inequality does not keep an equation")
    signs = NONNEGATIVE if any(is_strict(algebra, row) for row in step.rows) else goal.signs
    return Goal(goal.poly - total(row_value(algebra, row) for row in step.rows), signs)


def _replaced(algebra: Algebra, step: Replace, poly: Poly) -> Poly:
    hypothesis, pattern = step.hypothesis, step.atom
    require(hypothesis.signs == NIL, "only an equation can be solved")
    slope = coefficient_of(pattern, hypothesis.poly)
    require(algebra.is_nonzero(slope), "the equation cannot be solved for that atom")
    solution = (slope * pattern.poly - hypothesis.poly) * reciprocal(algebra, slope)
    variables = frozenset(hypothesis.variables)
    require(variables <= pattern.free, "the atom does not fix every variable")

    def change(atom: Atom) -> Poly | None:
        found = (own for own in matches(pattern, atom, variables, {}) if fits(algebra, own))
        values = next((own for own in found if substitute(pattern.poly, own) == atom.poly), None)
        return None if values is None else substitute(solution, values)

    return rewritten(poly, pattern.free - variables, change)


def _induction_step(algebra: Algebra, step: Induct, poly: Poly) -> Poly:
    """If P(first) = 0 and a P(m + 1) - b P(m) = 0 with a non-zero, then P is always zero."""
    require(step.name.kind is NAME and variable_of(step.name).domain in _FIRST, "not a count")
    require(_is_plain_scalar(step.name), "not a single count")
    first = constant(_FIRST[variable_of(step.name).domain])
    m = algebra.index(Extent(Sort.INTEGER, first)).poly
    require(is_defined_at(poly, {step.name: m}), "the claim may not be defined for other counts")
    start, case, following = (substitute(poly, {step.name: at}) for at in (first, m, m + 1))
    require(not cleared(start), "the first case fails")

    def marks(monomial: Monomial) -> Monomial:
        return tuple(f for f in monomial if f[0].kind.name == step.kind and m.atom in f[0].free)

    mark = next(filter(None, map(marks, case.terms)), ())
    a, b = (
        Poly({quotient(own, mark): c for own, c in form if marks(own) == mark})
        for form in (case, following)
    )
    if a == b:
        return following - case
    require(algebra.is_nonzero(a), "the next case is not fixed")
    return a * following - b * case
