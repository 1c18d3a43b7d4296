"""Shapes that clash. They are a finding only if the note itself gave them."""

from symcheck.core import nodes as n
from symcheck.core.definitions import definitions_in
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, Role, Variable
from symcheck.core.prepare import prepare
from symcheck.core.scope import in_order
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim
from symcheck.latex.shaping.hints import is_capital
from symcheck.notes.premises import Ledger
from symcheck.notes.symbols import family, spelling
from symcheck.notes.trials import Trial


def is_plainly_misshapen(trial: Trial, ledger: Ledger, however_old: bool = False) -> bool:
    culprit = _culprit(trial)
    if culprit is None or _may_be_shorthand(culprit):
        return False
    defined = definitions_in(trial.facts)
    declared = {
        symbol
        for premise in trial.premises
        if premise.gives_shape and (however_old or not ledger.is_stale(premise))
        for symbol in ledger.alphabet.symbols(premise.sides[0])
    }
    declared -= {symbol for symbol in declared if ledger.is_redeclared(symbol)}
    if isinstance(culprit, Claim) and _has_a_size_of_one(culprit, ledger):
        return False
    pending, seen = list(_parts(culprit)), set()
    while pending:
        for name in (x for x in n.walk(pending.pop()) if isinstance(x, Variable) and x not in seen):
            seen.add(name)
            is_declared = _symbol(name) in declared or family(name.name) in declared
            if name in defined and not is_declared:
                pending.append(defined[name].body)
            elif not is_declared and (name.rows, name.cols) != (ONE, ONE):
                return False
    # A side is no scalar just because nothing was said of its names.
    sides = _parts(culprit) if isinstance(culprit, Claim) else ()
    guessed = [x for x in sides if is_scalar(x) and any(map(is_capital, in_order([x])))]
    if any(declared.isdisjoint(map(_symbol, in_order([x]))) for x in guessed if x not in defined):
        return False
    return any(_symbol(name) in declared for name in seen)


def _has_a_size_of_one(claim: Claim, ledger: Ledger) -> bool:
    """As in "with p = 1, the matrix is a number"."""
    sizes = in_order(size for name in in_order(claim.parts) for size in (name.rows, name.cols))
    values = (x.sides[1] for size in sizes for x in ledger.definitions(size.name))
    return "1" in map(spelling, values)


def clashes_with_a_zero(trial: Trial) -> bool:
    """Whether a zero is written as a row or a column says little."""
    culprit = _culprit(trial)
    sides = culprit.parts if isinstance(culprit, Claim) else ()
    return any(isinstance(x.body if isinstance(x, n.Transpose) else x, n.Zeros) for x in sides)


def is_own_fault(trial: Trial) -> bool:
    return trial.is_misshapen and not trial.unread and _culprit(trial) is not None


def _symbol(name: Variable) -> str:
    return name.name + "_{#}" * (name.role is Role.SEQUENCE)


def _culprit(trial: Trial) -> n.Expr | Claim | None:
    """What is ill-formed in the link itself, whatever the facts."""
    assert trial.claim is not None
    try:
        prepare(trial.claim)
    except IllFormed as error:
        return error.culprit if isinstance(error.culprit, n.AsWritten | Claim) else None
    except Unsupported:
        return None
    return None


def _parts(culprit: n.Expr | Claim) -> tuple[n.Expr, ...]:
    return culprit.parts if isinstance(culprit, Claim) else (culprit,)


def _may_be_shorthand(culprit: n.Expr | Claim) -> bool:
    """Authors apply functions entry by entry, and add a number to every entry."""
    if isinstance(culprit, n.Plus):
        return any(map(is_scalar, culprit.terms))
    if isinstance(culprit, Claim):
        return any(x.is_Rational or isinstance(x, n.Derivative) for x in culprit.parts)
    return not isinstance(culprit, n.Times | n.Inverse | n.Trace | n.Determinant | n.Block)
