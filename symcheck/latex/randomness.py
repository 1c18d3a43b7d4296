"""Which names are random. An expectation of nothing random would make any rule about it true."""

from collections.abc import Iterator, Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role, Variable
from symcheck.core.statements import Definition
from symcheck.latex import drafts as d
from symcheck.latex.probability.usage import usage
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.scope import Scope
from symcheck.latex.shaping.hints import is_capital, letter

_MOMENTS = n.Expectation | n.Variance | n.Covariance
_USUALLY_RANDOM = ("X", "Y", "Z")
_USUAL_CONSTANTS = frozenset({"a", "b", "c", "k", "C", "mu"})
_VARIABLES = tuple("uvwxyz")
_EARLIER = {"y": ("x",), "z": ("x", "y"), "v": ("u",)}
_PEERS = ("xyz", "uv", "UV", "WXYZ")
_ESTIMATES = (r"\hat", r"\tilde")
_NOISE = ("epsilon", "varepsilon")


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
    if not bodies:
        return random
    heads = set(defined)
    written = {name for body in bodies for name in _exposed(body, {})}
    outside = {name for draft in drafts if draft not in heads for name in _exposed(draft, {})}
    stated = [draft for draft in drafts if draft not in heads and draft not in defined.values()]
    in_the_open = {name for draft in stated for name in _exposed(draft, defined)}
    written_out = {name for draft in stated for name in _exposed(draft, {})}
    is_declared = bool(random)
    # Nobody asks for the variance of a numbered constant, such as the b_0 of a fitted line.
    spread = {node.body for node in nodes if isinstance(node, n.Variance)}
    usual = _usually_random(random, scope)
    for body in sorted(bodies, key=lambda body: len(_exposed(body, defined))):
        inside = [x for x in _exposed(body, defined) if _may_be_random(x, scope)]
        if not random.isdisjoint(_exposed(body, defined)):
            capitals = [x for x in inside if is_capital(x) and x not in outside]
            chosen = [] if is_declared else capitals
        else:
            chosen = _likeliest(inside, (outside, in_the_open), scope)
        chosen += [x for x in inside if x.name in usual and x in written and _is_lone(x, scope)]
        chosen += [x for x in inside if _is_noise(x, scope) and x not in written_out]
        chosen += [x for x in inside if x not in outside and _is_next_to(x, random, scope)]
        chosen += [x for x in inside if x in spread and "_" in x.name]
        for name in chosen:
            if name not in random:
                scope.guess(Doubt.RANDOM, name.name, f"${name.name}$ was taken to be random")
        random.update(chosen)
        _spread(random, defined, indexed)
    unsure = _unsure(bodies, random, outside, defined, scope)
    if unsure and not scope.keeps_usual(_choice(unsure)):
        random.update(unsure)
        _spread(random, defined, indexed)
    for body in bodies:
        names = _exposed(body, defined)
        for name in (x for x in names if x not in random and _may_be_random(x, scope)):
            is_odd = _looks_random(name, scope) or _is_next_to(name, random, scope)
            if is_odd or random.isdisjoint(names):
                scope.guess(Doubt.RANDOM, name.name, f"${name.name}$ was taken not to be random")
    return random


def _unsure(
    bodies: Sequence[Expr],
    random: set[Variable],
    outside: set[Variable],
    defined: dict[Variable, Expr],
    scope: Scope,
) -> list[Variable]:
    """The constants of a claim's moments that may as well be random, by letter or by use."""
    found: dict[Variable, None] = {}
    for body in () if scope.reading.open else bodies:
        names = _exposed(body, defined)
        is_idle = random.isdisjoint(names) and not isinstance(body, Variable)
        for name in (x for x in names if x not in random and _may_be_random(x, scope)):
            is_likely = is_idle or _looks_random(name, scope) or letter(name) in _VARIABLES
            is_likely |= random.isdisjoint(names) and "_" in name.name
            is_likely &= name not in outside or _is_estimate(name)
            is_unsaid = letter(name) in _VARIABLES and not scope.is_taken(name.name, name.role)
            is_likely |= random.isdisjoint(names) and is_unsaid
            is_likely |= any(_are_peers(name, x, scope) for x in names if x in random)
            if is_likely or name.name in usage(scope).conditions:
                found[name] = None
    return list(found)


def _are_peers(name: Variable, random: Variable, scope: Scope) -> bool:
    r"""As the x and y of `E[xy]` with no given on either, or a sample and its `\bar{X}`."""
    if scope.is_taken(name.name, name.role):
        return False
    letters = {letter(name), letter(random)}
    if len(letters) == 1:
        is_member = random.role is Role.SEQUENCE or "_" in random.name
        return name.name.startswith(r"\bar") and is_member
    is_guessed = not scope.is_taken(random.name, random.role)
    return is_guessed and _is_lone(name, scope) and any(letters <= set(x) for x in _PEERS)


def _choice(names: Sequence[Variable]) -> Choice:
    listed = ", ".join(f"${name.name}$" for name in names)
    advice = rf"give ${names[0].name}$: random, or ${names[0].name} \in \mathbb{{R}}$"
    return Choice(Standing.WIDER, f"with {listed} constant", f"with {listed} random", advice)


def _usually_random(declared: set[Variable], scope: Scope) -> Sequence[str]:
    """Beside a random X stands a random Y; but beside a random Y, a fixed X."""
    if scope.reading.open:
        return ()
    is_usual = not declared or any(name.name in ("X", "Z") for name in declared)
    return _USUALLY_RANDOM * is_usual


def _likeliest(
    inside: list[Variable], fixed: Sequence[set[Variable]], scope: Scope
) -> list[Variable]:
    """What stands outside every moment as well is fixed, if that leaves anything to be random."""
    unusual = [x for x in inside if letter(x) not in _USUAL_CONSTANTS or _is_estimate(x)]
    if scope.reading.open:
        return [x for x in unusual if x not in fixed[0]] or unusual
    for names in fixed:
        if hidden := [x for x in unusual if x not in names]:
            return hidden
    return [x for x in unusual if _looks_random(x, scope)]


def _is_next_to(name: Variable, random: set[Variable], scope: Scope) -> bool:
    """As y to a random x, or X_2 to a random X_1."""
    stem, numbered, _ = name.name.partition("_")
    earlier = (stem + numbered,) if numbered else _EARLIER.get(stem, ())
    return not scope.reading.open and any(x.name.startswith(earlier) for x in random)


def _is_estimate(name: Variable) -> bool:
    return name.name.startswith(_ESTIMATES)


def _looks_random(name: Variable, scope: Scope) -> bool:
    """In a claim, which has nothing but its letters to go by."""
    is_plain_capital = is_capital(name) and _is_lone(name, scope)
    is_usual = is_plain_capital or _is_estimate(name) or _is_noise(name, scope)
    return is_usual and not scope.reading.open


def _is_noise(name: Variable, scope: Scope) -> bool:
    return letter(name) in _NOISE and not scope.reading.open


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
