"""Names that were taken for numbers, but that a reader might take for matrices or vectors."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from sympy import S

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Expr, Role, Variable
from symcheck.core.shapes import SCALAR, lenient_shape
from symcheck.core.statements import Claim, Definition, Has
from symcheck.latex import drafts as d
from symcheck.latex.reading import POWER_OF_T, UNKNOWN, WIDE, Choice, Reading, Standing
from symcheck.latex.shaping.hints import is_bold, is_capital, leading_names, letter
from symcheck.latex.shaping.settling import Settled, has_matrices

_COUNTS = frozenset("NKTZ")  # dividing by one of these says nothing of the other capitals
_DATA = frozenset("XYZ")  # with an index or a bar, these are samples
_MATRIX_FUNCTIONS = frozenset([*"ABCMPQRUXY", "Phi"])
_ANY_ARGUMENT = frozenset("MNRSU")
_ENTRY = re.compile(r".*_\{(\d\d|[a-z] ?[a-z]|.*,.*)\}")
_SPATIAL = frozenset([*"abcdpqruvwxyzABEF", "omega"])
_GENERATORS = frozenset("ABXY")
_DOTTED = frozenset("uvw")
_MAPS = frozenset("ABWX")


def array_rivals(
    settled: Settled, statements: Sequence[Claim | Has | Definition]
) -> dict[Choice, Reading]:
    """Only where the shape can matter: a sum of capitals is the same for all shapes."""
    loose = [name for name in settled.of.names if _is_loose(name, settled)]
    if settled.scope.reading.arrays:
        return {}
    if not (loose or any(map(is_capital, settled.of.names))):
        return _rows(settled)
    nodes = list(n.walk(n.Plus(*(part for x in statements for part in x.parts))))
    found = _matrices(loose, nodes, statements, settled) | _exponents(nodes, settled)
    return found | _vectors(loose, nodes, settled) | _bold(loose, settled)


def power_rivals(settled: Settled, claims: Sequence[Claim]) -> dict[Choice, Reading]:
    r"""Nobody transposes a number: `\gamma^T` may be a power."""
    reading = settled.scope.reading
    parts = (x for claim in claims for side in claim.parts for x in n.walk(side))
    bodies = () if reading.open else (settled(x.body) for x in parts if isinstance(x, n.Transpose))
    is_number = any(lenient_shape(x) == SCALAR and not has_matrices(x) for x in bodies)
    return {POWER_OF_T: reading.reversing(POWER_OF_T)} if is_number else {}


def _is_loose(name: Variable, settled: Settled) -> bool:
    """Whether it is a number only for want of a reason to be anything else."""
    dims = settled.of.names[name]
    is_traced = name in settled.of.demanded and letter(name) in ("A", "B")
    is_free = is_traced or not settled.of.sizes.is_scalar(dims)
    return is_free and settled.sizes.is_scalar(dims) and _is_unsaid(name, settled)


def _is_unsaid(name: Variable, settled: Settled) -> bool:
    scope = settled.scope
    known, survey = scope.known(name.name, name.role), scope.survey
    if known is not None and (known.rows != UNKNOWN or known.domain.is_integer):
        return False
    stem = name.name.partition("_")[0]
    is_number = any(stem in x for x in (survey.counts, survey.divisors, survey.ordered))
    return not (is_number or name in settled.random or d.LOCAL in name.name)


def _matrices(
    loose: list[Variable],
    nodes: list[Expr],
    statements: Sequence[Claim | Has | Definition],
    settled: Settled,
) -> dict[Choice, Reading]:
    scope = settled.scope
    capitals = [x for x in loose if is_capital(x) and _may_be_matrix(x, nodes)]
    capitals += [x for x in loose if x.name in scope.reading.noncommuting and x not in capitals]
    if all(letter(x) != "M" for x in capitals):
        capitals = [x for x in capitals if letter(x) != "N"]
    divisors = (Variable(x) for x in scope.survey.divisors - scope.survey.counts - _COUNTS)
    if not capitals or any(is_capital(x) and x.name not in scope.survey.called for x in divisors):
        return {}
    arrays = [x for x, dims in settled.of.names.items() if settled.sizes.is_matrix(dims)]
    are_shrunk = any(_is_used_as_matrix(x, settled) for x in capitals)
    maps = [] if scope.reading.open else [x for x in capitals if x.name in _MAPS]
    are_shrunk |= any(_is_mapped(node, x) for x in maps for node in nodes)
    # Of numbers alone, a square that is 0 has a root that is 0.
    equations = [x for x in statements[1:] if isinstance(x, Claim)]
    powers = [x for claim in equations for x in n.walk(n.Plus(*claim.parts)) if type(x) is n.Power]
    matters = any(_among(x, capitals) for x in powers) or any(
        _differs_for_matrices(node, capitals, arrays) for node in nodes
    )
    if not (are_shrunk or matters):
        return {}
    return _as_matrices(capitals, are_shrunk, settled)


def _exponents(nodes: list[Expr], settled: Settled) -> dict[Choice, Reading]:
    """`e^{A + B}` is read only of numbers, and is written of matrices as well."""
    exponents = [x.exponent for x in nodes if isinstance(x, n.Power) and x.base is S.Exp1]
    exponents += [x.arguments[0] for x in nodes if isinstance(x, n.Apply) and x.function == "exp"]
    found = [x for part in exponents for x in leading_names(part) if x.name in _GENERATORS]
    capitals = [x for x in dict.fromkeys(found) if _is_unsaid(x, settled)]
    values = [x for x in capitals if x.role is Role.VALUE]
    varies = any(x.role is Role.FUNCTION and x.name == "A" for x in capitals)
    matters = len(values) > 1 or (varies and any(isinstance(x, n.Derivative) for x in nodes))
    return _as_matrices(capitals, True, settled) if matters else {}


def _as_matrices(
    capitals: list[Variable], may_clash: bool, settled: Settled
) -> dict[Choice, Reading]:
    names = _listed(capitals)
    advice = rf"give ${names} \in \mathbb{{R}}$, or ${names} \in \mathbb{{R}}^{{n \times n}}$"
    choice = Choice(Standing.WIDER, "of numbers", "of matrices", advice, may_clash)
    # A vector must not turn into a number to make room for them.
    columns = (x for x, dims in settled.of.names.items() if settled.sizes.is_column(dims))
    kept = [x.but(rows=WIDE) for x in columns if (x.name, x.role) not in settled.scope.declared]
    shaped = (*(x.but(rows=WIDE, cols=WIDE) for x in capitals), *kept)
    return {choice: replace(settled.scope.reading, arrays=shaped)}


def _may_be_matrix(name: Variable, nodes: list[Expr]) -> bool:
    uses = [x for x in nodes if isinstance(x, n.Call | n.Member) and x.args[0] == name]
    if name.role is Role.FUNCTION:
        places = {d.shown(x) for use in uses for x in n.walk(use.args[-1]) if type(x) is Variable}
        is_in_time = "t" in places and "_" not in name.name and letter(name) in _MATRIX_FUNCTIONS
        return is_in_time or letter(name) in ("A", "B") or name.name in _ANY_ARGUMENT
    is_sample = letter(name) in _DATA and (bool(uses) or name.name.startswith(r"\bar"))
    is_entry = any(len(use.args) > 2 for use in uses) or _ENTRY.fullmatch(name.name) is not None
    products = (x.args for x in nodes if isinstance(x, n.Times) and name in x.args)
    is_amplitude = any(
        isinstance(x, n.Apply) and x.function in ("sin", "cos") for part in products for x in part
    )
    return not (is_sample or is_entry or is_amplitude or letter(name) == "Delta")


def _is_used_as_matrix(name: Variable, settled: Settled) -> bool:
    """It is inverted or transposed, or stands before a vector, and is a number only to fit."""
    after = (right for _, right in settled.of.neighbours.get(name, ()) if right is not None)
    is_applied = letter(name) not in _COUNTS and any(map(settled.sizes.is_column, after))
    return is_applied or is_bold(name) or name in settled.of.demanded


def _is_mapped(node: Expr, name: Variable) -> bool:
    """As A is in `Var(AX)`, and W in the derivative of `Wx` or `W^2` by W."""
    if isinstance(node, n.Variance):
        kinds: tuple[type[Expr], ...] = (n.Times,)
    elif isinstance(node, n.Derivative) and node.by == name:
        kinds = n.Times, n.Power
    else:
        return False
    terms = node.body.args if isinstance(node.body, n.Plus) else [node.body]
    return any(isinstance(x, kinds) and x.args[0] == name for x in terms)


def _differs_for_matrices(node: Expr, capitals: list[Variable], arrays: list[Variable]) -> bool:
    if isinstance(node, n.Times | d.Dotted | d.Crossed):
        factors = [x for x in node.args if _among(x, capitals + arrays)]
        return len(factors) > 1 and bool(_among(node, capitals))
    if isinstance(node, n.Transpose) and isinstance(node.body, n.Block):
        return bool(_among(node, capitals))
    if isinstance(node, n.Power | n.Inverse):
        return bool(_among(node, capitals)) and len(_among(node, capitals + arrays)) > 1
    if isinstance(node, n.Derivative):
        powers = (x for x in n.walk(node.body) if isinstance(x, n.Power | n.Inverse))
        return any(x.role is Role.FUNCTION for power in powers for x in _among(power, capitals))
    return isinstance(node, d.Bars) and d.named(node.body) is None and bool(_among(node, capitals))


def _among(draft: Expr, names: Collection[Variable]) -> list[Variable]:
    return [x for x in n.walk(draft) if isinstance(x, Variable) and x in names]


def _vectors(loose: list[Variable], nodes: list[Expr], settled: Settled) -> dict[Choice, Reading]:
    r"""Between two letters, `\times` may be a cross product and `\cdot` an inner one."""
    found: dict[Variable, None] = {}
    for node in nodes:
        if isinstance(node, d.Crossed | d.Dotted):
            sides = [leading_names(side) for side in node.args]
            names = [*sides[0], *sides[1]]
            if all(sides) and all(_may_be_vector(x, node) and x in loose for x in names):
                found |= dict.fromkeys(x for x in names if x.role is Role.VALUE)
    if not found:
        return {}
    listed = _listed(list(found))
    advice = rf"give ${listed} \in \mathbb{{R}}$, or ${listed} \in \mathbb{{R}}^3$"
    shaped = tuple(x.but(rows=3, cols=ONE) for x in found)
    is_usual = all(letter(x) in _SPATIAL for x in found)
    choice = Choice(
        Standing.EVEN if is_usual else Standing.REMOTE, "of numbers", "of vectors", advice
    )
    return {choice: replace(settled.scope.reading, arrays=shaped)}


def _may_be_vector(name: Variable, product: Expr) -> bool:
    return isinstance(product, d.Crossed) or letter(name) in _DOTTED


def _bold(loose: list[Variable], settled: Settled) -> dict[Choice, Reading]:
    """A small bold letter is a number only because nothing else fits."""
    names = [x for x in loose if is_bold(x) and not is_capital(x)]
    if not names or settled.scope.reading.open:
        return {}
    advice = rf"check the transposes, or give ${_listed(names)} \in \mathbb{{R}}$"
    choice = Choice(Standing.WIDER, "of numbers", "of vectors", advice, may_clash=True)
    shaped = tuple(x.but(rows=WIDE, cols=ONE) for x in names)
    return {choice: replace(settled.scope.reading, arrays=shaped)}


def _rows(settled: Settled) -> dict[Choice, Reading]:
    """With no matrix beside it, the x of `x x^T` is a row only because a column would clash."""
    scope, sizes = settled.scope, settled.sizes
    names = [
        x
        for x, dims in settled.of.names.items()
        if sizes.is_one(dims.rows) and sizes.is_wide(dims.cols) and _is_unsaid(x, settled)
    ]
    if not names or scope.reading.open or scope.defined or scope.declared:
        return {}
    if not all(x.name in scope.survey.transposed for x in names):
        return {}
    advice = rf"check the transposes, or give ${_listed(names)} \in \mathbb{{R}}^{{1 \times n}}$"
    choice = Choice(Standing.WIDER, "of rows", "of columns", advice, may_clash=True)
    shaped = tuple(x.but(rows=WIDE, cols=ONE) for x in names)
    return {choice: replace(scope.reading, arrays=shaped)}


def _listed(names: list[Variable]) -> str:
    marks = {Role.VALUE: "", Role.SEQUENCE: "_i", Role.FUNCTION: "(t)"}
    return ", ".join(x.name + marks[x.role] for x in names)
