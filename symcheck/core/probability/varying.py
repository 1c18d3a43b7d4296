r"""What varies in a claim with `\propto`, `+ const` or an arg min."""

from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, Chance, Expr, Role, UpTo, Variable
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.ledger import Ledger
from symcheck.core.scope import free_variables, in_order, subscripts
from symcheck.core.statements import Claim, Statement

OPTIMA = ("argmin", "argmax")
_DATA = frozenset({"x", "y", "d", "k", "t", "data"})
_NOT_SAID = "it is not said what varies: start with $f(x)$ or $p(x)$"


def with_variables(claim: Claim, ledger: Ledger) -> Claim:
    """The claim with what varies in it made explicit, before any name is unfolded.

    As it was read, an optimum lists its variables, and another mark the first side of its chain.
    """
    marks = [side for side in claim.parts if isinstance(side, UpTo)]
    if not marks:
        raise Unsupported("a constant or an arg min must be a whole side")
    if marks[0].kind == "factor" and _loses_a_sign(claim):
        raise Unsupported("a density is not proportional to anything negative: check the sign")
    if marks[0].kind in OPTIMA:
        varying = list(marks[0].variables)
        if {*varying} != {*marks[-1].variables}:
            raise Unsupported("the two sides are optimised over different variables")
    elif choices := _choices([*marks[-1].variables, claim.left][0], claim):
        ledger.variants = max(ledger.variants, len(choices))
        varying = choices[min(ledger.variant, len(choices) - 1)]
    else:
        left, right = (set(moving_names(body_of(side))) for side in claim.parts)
        varying = [name for name in in_order(claim.parts) if name in left & right]
        ledger.caveats += [_NOT_SAID] * (len(varying) > 1)
    if not varying:
        raise Unsupported(_NOT_SAID)
    return claim.map(lambda x: UpTo(x.kind, x.body, *varying) if isinstance(x, UpTo) else x)


def _choices(head: Expr, claim: Claim) -> list[list[Expr]]:
    """What the head is a function of by convention, and then what else it may be."""
    cores = _cores(body_of(head))
    if not cores:
        return []
    own, *others = map(_arguments, cores)
    shared = [part for part in own if all(part in other for other in others)]
    core = cores[0]
    if not isinstance(core, Chance):
        return [shared, *([part] for part in shared[:3] if len(shared) > 1)] if shared else []
    beside = [part.value for part in core.given] + [*core.law.parameters]
    parameters = [[x] for x in dict.fromkeys(in_order(beside)) if _is_parameter(x)]
    parameters.sort(key=lambda pair: [terms.mentions(x, pair[0]) for x in beside].index(True))
    is_data = all(terms.letter(part.quantity).lower() in _DATA for part in core.asked)
    is_spelt_out = not terms.unknowns(body_of(claim.right))
    is_sample = any(part.indices for part in core.asked) or terms.is_unknown(core)
    ordered = [shared, *parameters[:2]]
    if is_data and is_spelt_out and is_sample and parameters:  # a likelihood
        ordered = [*parameters[:2], shared]
    return [choice for choice in ordered if choice]


def _is_parameter(name: Variable) -> bool:
    letter = terms.letter(name.name)
    return name.role is not Role.FUNCTION and (letter.startswith("\\") or letter in ("w", "W", "p"))


def _cores(side: Expr) -> list[Expr]:
    """The densities or calls that a side is a plain function of, as `-2 log p(x)` is of `p(x)`."""
    if isinstance(side, Chance | n.Call):
        return [side]
    if isinstance(side, n.Sum | n.Product | n.Negative):
        return _cores(side.body)
    is_log = isinstance(side, n.Apply) and side.function == "log"
    if not (is_log or isinstance(side, n.Times | n.Ratio | n.Plus)):
        return []
    found = [core for part in n.children(side) for core in _cores(part)]
    is_named = all(map(terms.is_named, found))
    return found if len(found) == 1 or is_named else []


def _arguments(core: Expr) -> list[Expr]:
    if isinstance(core, Chance):
        return [part.value for part in core.asked]
    return [part for part in core.arguments if free_variables(part)]


def _loses_a_sign(claim: Claim) -> bool:
    left, right = (
        [x for part in terms.factors(body_of(side)) for x in part] for side in claim.parts
    )
    is_positive = [
        isinstance(x, Chance) or (isinstance(x, n.Apply) and x.function == "exp") for x in left
    ]
    return (
        all(is_positive)
        and bool(left)
        and right.count(-ONE) == 1
        and not terms.holds_any(right, n.Derivative)
    )


def moving_names(side: Expr) -> list[Variable]:
    """The free names that are neither sizes, nor indices, nor functions."""
    counts: list[Expr] = []
    for node in n.walk(side):
        counts += [node.rows, node.cols] if isinstance(node, Variable) else []
        counts += node.args[2:] if isinstance(node, n.Sum | n.Product) else subscripts(node)
    fixed = in_order(counts)
    return [x for x in in_order([side]) if x.role is not Role.FUNCTION and x not in fixed]


def is_optimum(side: Expr) -> bool:
    return isinstance(side, UpTo) and side.kind in OPTIMA


def body_of(side: Expr) -> Expr:
    return side.body if isinstance(side, UpTo) else side


def is_loose(statement: object) -> bool:
    return isinstance(statement, Claim) and any(isinstance(x, UpTo) for x in statement.parts)


def marked(claim: Statement) -> list[Expr]:
    marks = [side for side in claim.parts if isinstance(side, UpTo)]
    return list(marks[0].variables) if marks else []


def present(wanted: Sequence[Expr], sides: Expr) -> list[Expr]:
    """The names or members to vary. A whole stands for its parts where only they are written."""
    found: list[Expr] = []
    free = in_order([sides])
    for part in wanted:
        names = [x for x in moving_names(part) or in_order([part]) if x.role is not Role.FUNCTION]
        if isinstance(part, n.Member) and _stands_alone(part, sides):
            found.append(part)
            continue
        for name in names:
            alike = [x for x in free if terms.folded(x.name) == terms.folded(name.name)]
            alike = [x for x in alike if terms.letter(x.name) == terms.letter(name.name)]
            pieces = [x for x in free if terms.letter(x.name) == terms.letter(name.name)]
            found += [x for x in alike or pieces if x.role is not Role.FUNCTION]
    if not found:
        raise Unsupported(f"neither side shows how it depends on ${latex(wanted[0])}$")
    return list(dict.fromkeys(found))


def _stands_alone(member: n.Member, sides: Expr) -> bool:
    free = free_variables(sides)
    alike = [x for x in n.walk(sides) if isinstance(x, n.Member) and x.sequence == member.sequence]
    bound = {node.variable for node in n.walk(sides) if isinstance(node, n.Binder)}
    return member in alike and all(free_variables(x) <= free - bound for x in alike)
