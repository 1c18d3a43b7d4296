"""Substitutions from equations, for the places that rows cannot reach."""

from collections.abc import Iterator
from functools import cached_property

from symcheck.prove.certificate import Goal, Replace, Script
from symcheck.prove.checker import Checker
from symcheck.prove.matching import signature
from symcheck.prove.normal.polynomial import NIL, Atom, coefficient_of, nested_atoms
from symcheck.prove.steps import after

MOST_FORMS = 6


class Replacements:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker

    def of(self, goal: Goal) -> Iterator[tuple[Script, Goal]]:
        pending: list[tuple[Script, Goal]] = [((), goal)]
        seen = {goal}
        while pending:
            before, current = pending.pop()
            used = [step.hypothesis for step in before if isinstance(step, Replace)]
            for step in self._useful(current):
                if step.hypothesis in used or len(seen) > MOST_FORMS:
                    continue
                changed = current
                with self._checker.algebra.optional():
                    changed = after(self._checker.algebra, step, current)
                if changed not in seen:
                    seen.add(changed)
                    pending.append(((*before, step), changed))
                    yield pending[-1]

    def _useful(self, goal: Goal) -> Iterator[Replace]:
        everything = nested_atoms(goal.poly)
        walls = [atom for atom in everything if _is_wall(atom)]
        hidden = {signature(a) for wall in walls for arg in wall.args for a in nested_atoms(arg)}
        present = set(map(signature, everything))
        for step in self._solvable:
            is_opaque = any(map(_is_wall, step.hypothesis.poly.atoms))
            if signature(step.atom) in (present if goal.signs != NIL or is_opaque else hidden):
                yield step

    @cached_property
    def _solvable(self) -> list[Replace]:
        found = []
        for hypothesis in self._checker.equations:
            for atom in hypothesis.poly.atoms:
                slope = coefficient_of(atom, hypothesis.poly)
                if (
                    slope
                    and atom.free >= set(hypothesis.variables)
                    and atom not in nested_atoms(hypothesis.poly - slope * atom.poly)
                    and self._checker.algebra.is_nonzero(slope)
                ):
                    found.append((len(slope.atoms), Replace(hypothesis, atom)))
        return [step for _, step in sorted(found, key=lambda pair: pair[0])]


def _is_wall(atom: Atom) -> bool:
    """Whether rows cannot reach into the atom's arguments."""
    return bool(atom.args) and atom.kind.name not in ("sum", "entry", "sym", "delta", "label")
