"""An inequality as a non-negative combination of known ones, of squares, and of equations."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from itertools import product as combinations
from math import isqrt

from symcheck.prove import inequalities as rules
from symcheck.prove.certificate import BadCertificate, Goal, Row, Subtract
from symcheck.prove.checker import Checker
from symcheck.prove.normal.exponentials import EXP, log
from symcheck.prove.normal.functions import COS, SIN, pi
from symcheck.prove.normal.polynomial import (
    NEGATIVE,
    NIL,
    ONE,
    POSITIVE,
    Atom,
    Monomial,
    Number,
    Poly,
    product,
    quotient,
    term,
)
from symcheck.prove.normal.powers import ABS
from symcheck.prove.search.rows import Pattern, Target, parts_of, patterns
from symcheck.prove.search.simplex import nonnegative_combination
from symcheck.prove.steps import is_strict, row_value

MOST_SPLITS, ROUNDS = 24, 3
STRICT = "strict"


class Bounds:
    def __init__(self, checker: Checker, equations: list[Pattern]) -> None:
        self._algebra = checker.algebra
        self._rules = {h.reason: h for h in checker.inequalities if isinstance(h.reason, str)}
        stated = [h for h in checker.inequalities if not isinstance(h.reason, str)]
        self._whole = [Row(h, (), (), ONE) for h in stated if not h.variables]
        self._patterns = equations + [p for h in stated for p in patterns(self._algebra, h)]
        self._found: dict[tuple[Goal, int], Subtract | None] = {}
        self._exhausted: set[Goal] = set()

    def step(self, goal: Goal, most_rows: int) -> Subtract | None:
        if (goal, most_rows) not in self._found and goal not in self._exhausted:
            self._found[goal, most_rows] = self._search(goal, most_rows)
        return self._found.get((goal, most_rows))

    def _search(self, goal: Goal, most_rows: int) -> Subtract | None:
        rows: dict[Poly, Row] = {}
        opened: set[Monomial] = set()
        pending = list(goal.poly.terms)
        for row in self._whole:
            self._add(row, rows)
        for turn in range(ROUNDS):
            for monomial in pending:
                opened.add(monomial)
                found = self._rows(monomial) if turn else self._first_rows(monomial, goal.poly)
                for row in islice(found, max(most_rows - len(rows), 0)):
                    self._add(row, rows)
            if step := self._solve(goal, rows):
                return step
            pending = list(dict.fromkeys(m for poly in rows for m in poly.terms if m not in opened))
            if not pending or len(rows) >= most_rows:
                break
        if len(rows) < most_rows:
            self._exhausted.add(goal)
        return None

    def _add(self, row: Row, rows: dict[Poly, Row]) -> None:
        turned = replace(row, multiplier=-row.multiplier)
        if row.hypothesis.signs == NIL:
            with suppress(BadCertificate):
                value = row_value(self._algebra, row)
                rows.setdefault(value, row)
                rows.setdefault(-value, turned)
            return
        for each in (row, turned):
            if self._algebra.is_nonnegative(each.multiplier):
                with suppress(BadCertificate):
                    rows.setdefault(row_value(self._algebra, each), each)

    def _rows(self, monomial: Monomial) -> Iterator[Row]:
        target = Target(self._algebra, monomial)
        for pattern in self._patterns:
            if pattern.signatures <= target.signatures:
                yield from target.rows(pattern)

    def _first_rows(self, monomial: Monomial, poly: Poly) -> Iterator[Row]:
        yield from self._rows(monomial)
        parts = parts_of(monomial)
        indices = tuple(index for part in parts for index in part.indices)
        body = product(Poly({part.factors: 1}) for part in parts)
        if len(body) == 1 and monomial:
            sign = 1 if poly.terms[monomial] > 0 else -1
            for reason, t, multiplier in self._instances(next(iter(body.terms)), sign, poly):
                yield Row(self._rules[reason], (t,), indices, multiplier)

    def _instances(self, flat: Monomial, sign: int, poly: Poly) -> Iterator[tuple[str, Poly, Poly]]:
        """Named rules that bear on a term: each with its argument and its multiplier."""
        algebra, whole = self._algebra, Poly({flat: 1})
        if exponentials := tuple(factor for factor in flat if factor[0].kind is EXP):
            t = log(algebra, Poly({exponentials: 1}))
            rest = Poly({quotient(flat, exponentials): 1})
            yield rules.EXPONENTIAL, t, rest
            yield rules.EXPONENTIAL, -t, whole
        for atom, exponent in flat:
            rest = Poly({quotient(flat, ((atom, exponent),)): 1})
            if atom.kind is ABS and exponent == 1:
                yield from ((rules.ABSOLUTE, atom.args[0] * side, rest) for side in (1, -1))
            if atom.kind in (SIN, COS) and exponent == 1:
                reason = rules.SINE if atom.kind is SIN else rules.COSINE
                yield from ((reason, atom.args[0] + pi(algebra) * k, rest) for k in (0, 1))
        if not algebra.sign(whole * sign) & NEGATIVE:
            return
        if any(atom.kind is ABS for atom in poly.atoms):
            yield rules.ABSOLUTE, whole * -sign, ONE
        for p, q in islice(_halves(flat), MOST_SPLITS):
            yield rules.SQUARE, p + q * (sign * _balance(p, q, poly)), ONE

    def _solve(self, goal: Goal, rows: dict[Poly, Row]) -> Subtract | None:
        """Some multiple of the goal is the rows, plus terms that are evidently not negative."""
        algebra, is_strict_goal = self._algebra, goal.signs == POSITIVE
        columns: list[dict[Hashable, Number]] = [dict((-goal.poly).terms.items())]
        for poly, row in rows.items():
            columns.append(dict([*poly, *[(STRICT, 1)] * is_strict(algebra, row)]))
        for monomial in dict.fromkeys(m for poly in (goal.poly, *rows) for m in poly.terms):
            possible = algebra.sign(Poly({monomial: 1}))
            for side, wrong in ((1, NEGATIVE), (-1, POSITIVE)):
                if not possible & wrong:
                    columns.append({monomial: side, **({} if possible & NIL else {STRICT: 1})})
        if not is_strict_goal:
            columns = [{k: v for k, v in column.items() if k != STRICT} for column in columns]
            columns[0][STRICT] = 1
        weights = nonnegative_combination(columns, {STRICT: 1}, algebra.spend)
        if weights is None or 0 not in weights:
            return None
        chosen = ((row, weights.get(at + 1)) for at, row in enumerate(rows.values()))
        return Subtract(
            tuple(replace(r, multiplier=r.multiplier * (w / weights[0])) for r, w in chosen if w)
        )


def _halves(flat: Monomial) -> Iterator[tuple[Poly, Poly]]:
    """Ways to write a term as p q, the most even first."""

    def shares(atom: Atom, exponent: Number) -> list[Number]:
        return (
            list(range(int(exponent) + 1))
            if exponent.denominator == 1 and exponent > 0
            else [0, exponent]
        )

    choices = islice(combinations(*(shares(*factor) for factor in flat)), 256)
    whole = sum(exponent for _, exponent in flat)
    seen = set()
    for choice in sorted(choices, key=lambda own: abs(float(2 * sum(own) - whole))):
        p = tuple((atom, share) for (atom, _), share in zip(flat, choice, strict=True) if share)
        q = quotient(flat, p)
        if p != q and q not in seen:
            seen.add(p)
            yield term(p), term(q)


def _balance(p: Poly, q: Poly, poly: Poly) -> Number:
    """The c for which (p + c q)^2 has its squares in the ratio that they have in the form."""
    first, second = (poly.terms.get(next(iter((half**2).terms), ()), 0) for half in (p, q))
    if first <= 0 or second <= 0:
        return 1
    share = Fraction(second) / first
    root = Fraction(isqrt(share.numerator), isqrt(share.denominator))
    return root if root**2 == share else 1
