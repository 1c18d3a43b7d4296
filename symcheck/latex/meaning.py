"""Syntax trees and a reading of their names, as core expressions and facts kept as written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Expr, Role, Variable
from symcheck.core.printing import as_used, latex
from symcheck.core.roles import COLUMNS, DIM, ROWS
from symcheck.core.scope import in_order
from symcheck.core.shapes import Shape
from symcheck.core.statements import Claim, Definition, Fact
from symcheck.latex import drafts as d
from symcheck.latex import tree as t
from symcheck.latex.clauses import clauses_of, with_limits_shared
from symcheck.latex.givens import read_givens
from symcheck.latex.notations import NOTATIONS
from symcheck.latex.randomness import random_names
from symcheck.latex.reading import UNKNOWN, WIDE, Choice, Doubt, Given, Guess, Reading, Standing
from symcheck.latex.rules.conditions import link
from symcheck.latex.scope import Scope, attempt
from symcheck.latex.shaping.constraints import Constraints
from symcheck.latex.shaping.hints import is_capital
from symcheck.latex.shaping.rivals import array_rivals, power_rivals
from symcheck.latex.shaping.settling import Settled
from symcheck.latex.shorthand import writing_out
from symcheck.latex.spelling import respelling
from symcheck.latex.survey import Survey
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Span, Tree

_T = TypeVar("_T")
_NOTHING_KNOWN = Reading()


def interpret(
    trees: Sequence[Tree], reading: Reading = _NOTHING_KNOWN, givens: Sequence[Given] = ()
) -> "Meaning":
    """Read the trees and the givens together. What cannot be read is a `ReadError` in its place."""
    return Meaning(trees, reading, givens)


def sides_of(tree: Tree) -> tuple[Tree, ...]:
    return tree.sides if isinstance(tree, t.Chain) else (tree,)


class Meaning:
    def __init__(self, trees: Sequence[Tree], reading: Reading, givens: Sequence[Given]) -> None:
        self._written = tuple(trees), tuple(givens)
        every = [*trees, *(x.tree for x in givens), *reading.context]
        respelt, written_out = respelling(every, reading), writing_out(every, reading.open)
        self._respelt: Callable[[Tree], Tree] = lambda tree: written_out(respelt(tree))
        self._trees = trees = [*map(self._respelt, trees)]
        givens = [replace(given, tree=self._respelt(given.tree)) for given in givens]
        clauses = [clauses_of(given) for given in givens]
        free = Survey.of(trees).free_indices if givens else set()
        if trees and not reading.open:
            clauses = with_limits_shared(clauses, free)
        stated = [clause.tree for group in clauses for clause in group]
        survey = Survey.of([*stated, *trees, *map(self._respelt, reading.context)])
        self._scope = scope = Scope(reading, survey, NOTATIONS)
        for notation in NOTATIONS:
            if notation.begin:
                notation.begin([*stated, *trees], scope)
        facts = read_givens(givens, clauses, set() if reading.open else free, scope)
        scope.claimed = trees
        said = (x.statement for found in facts if isinstance(found, list) for x in found)
        equations = (x for x in said if isinstance(x, Claim) and x.relation is n.Relation.EQ)
        scope.fixed = {d.shown(x) for equation in equations for x in in_order(equation.parts)}
        self._marks = [len(scope.spans)]
        sides: list[list[Expr | ReadError]] = []
        self._links: list[list[Claim | ReadError]] = []
        for tree in trees:
            sides.append([attempt(scope.read, side, side) for side in sides_of(tree)])
            self._links.append(_links(tree, sides[-1], scope))
            self._marks.append(len(scope.spans))
        for notation in NOTATIONS:
            if notation.end:
                notation.end(scope)
        self._settled = settled = self._settle(sides, facts)
        self.sides = tuple(
            tuple(
                side if isinstance(side, ReadError) else attempt(settled, side, written)
                for side, written in zip(drafts, sides_of(tree), strict=True)
            )
            for drafts, tree in zip(sides, trees, strict=True)
        )
        self.facts = tuple(
            found if isinstance(found, ReadError) else attempt(self._final, found, given.tree)
            for found, given in zip(facts, givens, strict=True)
        )
        implied = (attempt(self._final, [fact], t.Dots(Span(0, 0))) for fact in scope.implied)
        self.implied = tuple(x[0] for x in implied if not isinstance(x, ReadError))

    def _final(self, facts: Sequence[Fact]) -> tuple[Fact, ...]:
        return tuple(fact.map(self._settled) for fact in facts)

    def _settle(
        self, sides: list[list[Expr | ReadError]], facts: list[list[Fact] | ReadError]
    ) -> Settled:
        scope = self._scope
        constraints = Constraints(scope)
        known = [fact for found in facts if isinstance(found, list) for fact in found]
        self._assumed = [fact.statement for fact in known]
        drafts: list[Expr] = []
        for fact in (*known, *scope.implied):
            drafts += fact.statement.parts
            if isinstance(fact.statement, Claim | Definition):
                constraints.alike(fact.statement.parts)
        drafts += [side for chain in sides for side in chain if not isinstance(side, ReadError)]
        for claim in (claim for chain in self._links for claim in chain):
            if isinstance(claim, Claim):
                constraints.alike(claim.parts)
                drafts += claim.parts
        for pair in scope.pairs:
            constraints.alike(pair)
        for draft in (*scope.mentioned, *drafts):
            constraints.dims(draft)
        definitions = [fact.statement for fact in known if isinstance(fact.statement, Definition)]
        random = random_names(drafts, definitions, scope)
        return Settled(constraints, drafts, random, definitions)

    def link(self, tree: int, at: int) -> Claim:
        """The claim that a chain makes with one of its signs. Raises `ReadError`."""
        claim = _unless_refused(self._links[tree][at])
        return _unless_refused(attempt(claim.map, self._settled, self._trees[tree]))

    @property
    def all_facts(self) -> tuple[Fact, ...]:
        readable = (found for found in self.facts if not isinstance(found, ReadError))
        return (*(fact for found in readable for fact in found), *self.implied)

    @cached_property
    def _names(self) -> dict[Variable, Variable]:
        """Each free placeholder that stands in the result, and what it became."""
        settled = self._settled
        entries = {d.named(x) for x in settled.of.indexed if settled(x) != settled(x.own)}
        free = [x for x in settled.of.names if d.LOCAL not in x.name and x not in entries]
        return {name: settled(name) for name in free}

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(self._names.values())

    @property
    def varied(self) -> tuple[Variable, ...]:
        """The names by which something is differentiated."""
        return tuple(x for name, x in self._names.items() if name in self._settled.of.varied)

    @property
    def reading(self) -> Reading:
        return self._scope.reading.declaring(*self.variables)

    @cached_property
    def guesses(self) -> tuple[Guess, ...]:
        shapes = [self._shape_guess(name, final) for name, final in self._names.items()]
        return (*filter(None, shapes), *self._scope.guesses)

    def rivals(self, *standings: Standing) -> Iterator[tuple[Choice, "Meaning"]]:
        """The same formulas in each other reading that is left open, each read when asked for."""
        trees, givens = self._written
        for choice, reading in self._rivals.items():
            if choice.standing in standings:
                yield choice, Meaning(trees, reading, givens)

    @cached_property
    def _rivals(self) -> dict[Choice, Reading]:
        scope = self._scope
        links = [x for chain in self._links for x in chain if isinstance(x, Claim)]
        arrays = array_rivals(self._settled, [*links, *self._assumed])
        arrays |= power_rivals(self._settled, links)
        return {**arrays, **scope.rivals, **_all_reversed(scope)}

    def _shape_guess(self, name: Variable, final: Variable) -> Guess | None:
        scope, key = self._scope, (name.name, name.role)
        known = scope.declared.get(key)
        is_declared = known is not None and not {known.rows, known.cols} & {UNKNOWN, WIDE}
        if is_declared or key in scope.defined:
            return None
        shown = f"${name.name}$"
        if name.role is not Role.VALUE:
            uses = [x for sides in self.sides for x in sides if not isinstance(x, ReadError)]
            uses += (part for fact in self.all_facts for part in fact.statement.parts)
            shown = f"${as_used(name.name, uses)}$"
        if not final.rows == final.cols == ONE:
            return Guess(Doubt.SHAPE, name.name, f"{shown} was taken to be {_shape_of(final)}")
        is_forced = self._settled.of.sizes.is_scalar(self._settled.of.names[name])
        sizes, beside = self._settled.sizes, self._settled.of.neighbours.get(name, ())
        is_odd = is_capital(name) or any(left and sizes.is_wide(left.cols) for left, _ in beside)
        if is_forced or not is_odd or final.random or name.role is Role.FUNCTION:
            return None
        return Guess(Doubt.SHAPE, name.name, f"{shown} was taken to be a scalar")

    def span(self, node: object, tree: int | None = None) -> Span | None:
        """Where a node was written: in any tree or given, or in the tree with this number."""
        if not isinstance(node, n.AsWritten):
            return None
        start, end = self._marks[tree : tree + 2] if tree is not None else (0, None)
        # By its LaTeX, since `prepare` changes the domains of counts.
        wanted = latex(node)
        for draft, span in self._scope.spans[start:end]:
            final = attempt(self._settled, draft, t.Dots(span))
            if type(final) is type(node) and latex(final) == wanted:
                return span
        return None

    def again(self, tree: Tree) -> tuple[Expr, ...]:
        """The sides of another formula, with every name as it is here. Raises `ReadError`."""
        drafts, _, settled = _unless_refused(attempt(self._again, tree, tree))
        return tuple(_unless_refused(attempt(settled, draft, tree)) for draft in drafts)

    def link_again(self, link: t.Chain) -> Claim:
        """As `again`, for the claim that a chain of two sides makes."""
        _, links, settled = _unless_refused(attempt(self._again, link, link))
        return _unless_refused(attempt(_unless_refused(links[0]).map, settled, link))

    def _again(self, tree: Tree) -> tuple[list[Expr], list[Claim | ReadError], Settled]:
        tree = self._respelt(tree)
        scope = self._scope.fork()
        scope.claimed = [tree]
        drafts = [scope.read(side) for side in sides_of(tree)]
        links = _links(tree, drafts, scope)
        scope.pairs += [(x.left, x.right) for x in links if isinstance(x, Claim)]
        return drafts, links, self._settled.extended(scope, drafts)


def _shape_of(name: Variable) -> str:
    """In words, if its sizes are only named after itself."""
    own = name.name.replace(n.SLOT, r"\cdot")
    length, rows, cols = (f"{start}{own})" for start in (DIM, ROWS, COLUMNS))
    words = {
        (length, "1"): "a column vector",
        ("1", length): "a row vector",
        (rows, cols): "a matrix",
        (rows, rows): "a square matrix",
    }
    return words.get((latex(name.rows), latex(name.cols)), str(Shape(name.rows, name.cols)))


def _all_reversed(scope: Scope) -> dict[Choice, Reading]:
    """An author who writes one thing in the rival way is likely to write all of them so."""
    usual = scope.reading
    found = {x: rival for x, rival in scope.rivals.items() if rival.otherwise != usual.otherwise}
    if len(found) < 2:
        return {}
    first, *_ = found
    choice = Choice(Standing.REMOTE, first.usual, f"{first.rival}, and the like", first.advice)
    return {choice: usual.reversing(*(x for rival in found.values() for x in rival.otherwise))}


def _unless_refused(result: _T | ReadError) -> _T:
    if isinstance(result, ReadError):
        raise result
    return result


def _links(tree: Tree, sides: Sequence[Expr | ReadError], scope: Scope) -> list[Claim | ReadError]:
    def claim(at: int) -> Claim:
        assert isinstance(tree, t.Chain)
        left, right = map(_unless_refused, sides[at : at + 2])
        return link(left, right, tree, at, scope)

    return [attempt(claim, at, tree) for at in range(len(sides) - 1)]
