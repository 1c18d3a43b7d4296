"""Shapes that clash. They are a finding only if the note itself gave them."""

from collections.abc import Sequence
from itertools import pairwise

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, Role, Variable
from symcheck.core.prepare import prepare
from symcheck.core.scope import in_order
from symcheck.core.shapes import SCALAR, is_scalar, lenient_shape
from symcheck.core.statements import Claim
from symcheck.core.verdict import Kind
from symcheck.latex import tree as t
from symcheck.latex.naming import is_transpose, mention
from symcheck.latex.shaping.hints import is_capital
from symcheck.notes.context.premises import Premise
from symcheck.notes.solve.readings import as_row
from symcheck.notes.solve.trials import Trial, attempt, shapes_only
from symcheck.notes.steps.symbols import family, symbols


def has_declared_shapes(trial: Trial) -> bool:
    """Whether the note declared every array in the clash, and no usual shorthand explains it."""
    culprit = _culprit(trial)
    if culprit is None or _may_be_shorthand(culprit) or _fits_with_rows(trial):
        return False
    if isinstance(culprit, n.Block) and not any(
        isinstance(x, t.Matrix) for x in t.walk(trial.link)
    ):
        return False  # `[h, x]` may be one vector after the other
    declared = {x for premise in trial.premises if premise.gives_shape for x in premise.subjects}
    defined = {premise.defines for premise in trial.premises if not _only_renames(premise)}
    sides = culprit.parts if isinstance(culprit, Claim) else (culprit,)
    names = {x for side in sides for x in n.walk(side) if isinstance(x, Variable)}
    unknown = {x for x in names if (declared | defined).isdisjoint([_symbol(x), family(x.name)])}
    if _mixes_sizes(sides) or not declared or _may_be_equal_sizes(culprit, names):
        return False
    if (
        unknown == names
        or any(x.random for x in names)
        or any((x.rows, x.cols) != (ONE, ONE) for x in unknown)
    ):
        return False
    # A side is no scalar just because nothing was said of its capitals.
    guessed = (set(in_order([side])) for side in sides if len(sides) > 1 and is_scalar(side))
    return not any(own <= unknown and any(map(is_capital, own)) for own in guessed)


def _only_renames(premise: Premise) -> bool:
    """As `A = e_i`, which says no more of a shape than was known of `e_i`."""
    return bool(premise.defines and mention(premise.sides[1]))


def clashes_across(trial: Trial) -> bool:
    return isinstance(_culprit(trial), Claim)


def _may_be_equal_sizes(culprit: n.Expr | Claim, names: set[Variable]) -> bool:
    """Two letters may stand for one size, unless they are the two sizes of one matrix."""
    if isinstance(culprit, Claim):
        left, right = map(lenient_shape, culprit.parts)
        pairs = list(zip(left, right, strict=True))
    elif isinstance(culprit, n.Times):
        shapes = [x for x in map(lenient_shape, culprit.factors) if x != SCALAR]
        pairs = [(one[1], other[0]) for one, other in pairwise(shapes)]
    else:
        return False
    clashes = [set(pair) for pair in pairs if pair[0] != pair[1]]
    told_apart = [{x.rows, x.cols} for x in names]
    return bool(clashes) and all(
        all(isinstance(size, Variable) for size in pair) and pair not in told_apart
        for pair in clashes
    )


def _fits_with_rows(trial: Trial) -> bool:
    """An author who transposes no vector may take them all for rows."""
    transposed = (
        x.base
        for x in t.walk(trial.link)
        if isinstance(x, t.Script) and x.sup and is_transpose(x.sup)
    )
    rows = [as_row(premise) for premise in trial.premises]
    vectors = {
        name for premise in rows if premise not in trial.premises for name in premise.subjects
    }
    if not vectors or any(vectors & symbols(tree) for tree in transposed):
        return False
    return attempt(trial.link, rows, trial.reading, shapes_only).verdict.kind is Kind.GIVEN


def _mixes_sizes(sides: Sequence[n.Expr]) -> bool:
    """A size that is a letter may be a number in the example at hand."""
    parts = [part for side in sides for part in n.walk(side)]
    sizes = {size for x in parts if isinstance(x, Variable) for size in (x.rows, x.cols)} - {ONE}
    has_numbers = any(x.is_Integer for x in sizes) or any(_has_a_numbered_size(x) for x in parts)
    return has_numbers and not all(size.is_Integer for size in sizes)


def _has_a_numbered_size(part: n.Expr) -> bool:
    is_sized = isinstance(part, n.Identity | n.Zeros | n.Ones)
    return isinstance(part, n.Block) or (
        is_sized and any(x.is_Integer and x != ONE for x in part.args)
    )


def _symbol(name: Variable) -> str:
    return name.name + "_{#}" * (name.role is Role.SEQUENCE)


def _culprit(trial: Trial) -> n.Expr | Claim | None:
    """What is ill-formed in the link itself, whatever the facts."""
    try:
        prepare(trial.claim) if trial.claim else None
    except IllFormed as error:
        return error.culprit if isinstance(error.culprit, n.AsWritten | Claim) else None
    except Unsupported:
        return None
    return None


def _may_be_shorthand(culprit: n.Expr | Claim) -> bool:
    """Authors apply functions entry by entry, add a row to every row, and lay gradients flat."""
    if isinstance(culprit, Claim):
        sides = (x.body if isinstance(x, n.Transpose) else x for x in culprit.parts)
        return any(x.is_Rational or isinstance(x, n.Derivative | n.Zeros) for x in sides)
    return not isinstance(culprit, n.Times | n.Inverse | n.Trace | n.Determinant | n.Block)
