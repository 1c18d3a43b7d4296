"""Unfolding: a defined name means its body."""

from collections.abc import Callable, Iterable

from symcheck.core import nodes as n
from symcheck.core.errors import OutOfBudget, Unsupported
from symcheck.core.nodes import Expr, Variable
from symcheck.core.scope import free_variables, fresh, rebuild, substitute, varied
from symcheck.core.statements import Definition, Fact, Problem

MOST_UNFOLDINGS = 2000


def definitions_in(facts: Iterable[Fact]) -> dict[Variable, Definition]:
    found: dict[Variable, Definition] = {}
    for definition in (fact.statement for fact in facts):
        if not isinstance(definition, Definition):
            continue
        if found.setdefault(definition.name, definition) != definition:
            raise Unsupported(f"${definition.name.name}$ is defined twice: keep one definition")
    return found


def unfolded(problem: Problem) -> Problem:
    """The same problem with no defined name left in it."""
    unfold = Unfolder(definitions_in(problem.facts))
    rest = tuple(fact for fact in problem.facts if not isinstance(fact.statement, Definition))
    return Problem(problem.goal, rest).map(unfold)


class Unfolder:
    """Replaces the given defined names by their bodies, all the way down."""

    def __init__(self, definitions: dict[Variable, Definition]) -> None:
        self._definitions = definitions
        self._done: dict[Expr, Expr] = {}
        self._open: list[Variable] = []
        self._count = 0

    def __call__(self, node: Expr) -> Expr:
        if self._definitions.keys().isdisjoint(free_variables(node)):
            return node
        if node not in self._done:
            self._done[node] = self._unfold(node)
        return self._done[node]

    def _unfold(self, node: Expr) -> Expr:
        name = node.args[0] if isinstance(node, n.Member | n.Call) else node
        if name in self._definitions:
            return self._use(self._definitions[name], [*map(self, node.args[1:])])
        if isinstance(node, n.Binder) and node.variable in self._definitions:
            ends = (self(part) for part in node.args[2:])
            return type(node)(self._without(node.variable)(node.body), node.variable, *ends)
        if isinstance(node, n.Derivative) and varied(node) in self._definitions:
            return self._by_defined_name(node)
        return rebuild(node, self)

    def _use(self, definition: Definition, arguments: list[Expr]) -> Expr:
        name = definition.name
        if name in self._open:
            raise Unsupported(f"${name.name}$ is defined in terms of itself")
        if len(arguments) != len(definition.parameters):
            raise Unsupported(f"${name.name}$ takes {len(definition.parameters)} argument(s)")
        self._count += 1
        if self._count > MOST_UNFOLDINGS:
            raise OutOfBudget("the definitions are nested too deeply")
        self._open.append(name)
        body = self._without(*definition.parameters)(definition.body)
        self._open.pop()
        return substitute(body, dict(zip(definition.parameters, arguments, strict=True)))

    def _without(self, *names: Variable) -> Callable[[Expr], Expr]:
        if self._definitions.keys().isdisjoint(names):
            return self
        inner = Unfolder({k: v for k, v in self._definitions.items() if k not in names})
        inner._open = self._open
        return inner

    def _by_defined_name(self, node: n.Derivative) -> Expr:
        """Differentiate with the name as the variable, then put its body in."""
        by = varied(node)
        if by.role is not n.Role.VALUE:
            raise Unsupported(f"cannot differentiate by the defined {by.role} ${by.name}$")
        inner = self._without(by)(node)
        stand_in = fresh(by, free_variables(inner))
        inner = rebuild(inner, lambda part: substitute(part, {by: stand_in}))
        return n.Where(inner, stand_in, self(by))
