"""Which names are random. An expectation of nothing random would make any rule about it true."""

from collections.abc import Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role, Variable
from symcheck.core.statements import Definition
from symcheck.latex import drafts as d
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope
from symcheck.latex.shaping.constraints import is_capital, letter

_MOMENTS = n.Expectation | n.Variance | n.Covariance
_USUALLY_RANDOM = ("X", "Y", "Z")
_USUAL_CONSTANTS = frozenset({"a", "b", "c", "mu"})


def random_names(
    drafts: Sequence[Expr], definitions: Sequence[Definition], scope: Scope
) -> set[Variable]:
    nodes = list(n.walk(n.Plus(*drafts)))
    names = [x for x in nodes if isinstance(x, Variable)]
    random = {x for x in names if (known := scope.known(x.name, x.role)) and known.random}
    bodies = [body for node in nodes if isinstance(node, _MOMENTS) for body in node.args]
    defined = {definition.name: definition.body for definition in definitions}
    indexed = [node for node in nodes if isinstance(node, d.Indexed)]
    _spread(random, defined, indexed)
    heads = set(defined)
    written = {name for body in bodies for name in _exposed(body, {})}
    outside = {name for draft in drafts if draft not in heads for name in _exposed(draft, {})}
    is_declared = bool(random)
    for body in sorted(bodies, key=lambda body: len(_exposed(body, defined))):
        inside = [x for x in _exposed(body, defined) if _may_be_random(x, scope)]
        if not random.isdisjoint(_exposed(body, defined)):
            capitals = [x for x in inside if is_capital(x) and x not in outside]
            chosen = [] if is_declared else capitals
        else:
            chosen = _likeliest(inside, outside, scope)
        if not is_declared and not scope.reading.open:
            chosen += [
                x
                for x in inside
                if x.name in _USUALLY_RANDOM and x in written and _is_lone(x, scope)
            ]
        for name in chosen:
            if name not in random:
                scope.guess(Doubt.RANDOM, name.name, f"${name.name}$ was taken to be random")
        random.update(chosen)
        _spread(random, defined, indexed)
    for body in (body for body in bodies if random.isdisjoint(_exposed(body, defined))):
        for name in (x for x in _exposed(body, defined) if _may_be_random(x, scope)):
            scope.guess(Doubt.RANDOM, name.name, f"${name.name}$ was taken not to be random")
    return random


def _likeliest(inside: list[Variable], outside: set[Variable], scope: Scope) -> list[Variable]:
    """What stands outside every moment as well is fixed, in a claim; a note may use it anywhere."""
    unusual = [x for x in inside if letter(x) not in _USUAL_CONSTANTS]
    hidden = [x for x in unusual if x not in outside]
    return hidden or (unusual if scope.reading.open else [])


def _is_lone(name: Variable, scope: Scope) -> bool:
    """The X of a regression is a fixed matrix."""
    return not scope.is_matrix(name.name) and name.name not in scope.survey.transposed


def _may_be_random(name: Variable, scope: Scope) -> bool:
    is_local = d.LOCAL in name.name or d.is_size(name) or name.role is Role.FUNCTION
    is_count = name.name in scope.survey.counts | scope.survey.free_indices
    is_stated = (name.name, name.role) in scope.reading.hard
    return not (is_local or is_stated or (is_count and not is_capital(name)))


def _spread(random: set[Variable], defined: dict[Variable, Expr], indexed: list[d.Indexed]) -> None:
    """A name and its members are random together, and so is what is defined by them."""
    before = -1
    while before != len(random) > 0:
        before = len(random)
        for node in indexed:
            holders = {x for entry in node.entries if (x := d.named(entry.body)) is not None}
            own = d.named(node)
            if own is not None and (own in random or not random.isdisjoint(holders)):
                random |= {own, *holders} if own.role is Role.SEQUENCE else {own}
        for name, body in defined.items():
            if name.role is not Role.FUNCTION and not random.isdisjoint(_exposed(body, {})):
                random.add(name)


def _exposed(draft: Expr, defined: dict[Variable, Expr]) -> list[Variable]:
    """The names that no moment encloses, with each defined one replaced by those of its body."""
    seen: set[Expr] = set()

    def visit(node: Expr) -> Iterator[Variable]:
        if node in seen or isinstance(node, _MOMENTS):
            return
        seen.add(node)
        if node in defined:
            yield from visit(defined[node])
        elif isinstance(node, Variable):
            yield node
        for part in [node.own] if isinstance(node, d.Indexed) else n.children(node):
            yield from visit(part)

    return list(visit(draft))
