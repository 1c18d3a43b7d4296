"""A word in a claim means something to its author, even if no given says what."""

import re
from collections.abc import Sequence

from symcheck.core import nodes as n
from symcheck.core.nodes import Role, Variable
from symcheck.core.scope import free_variables, in_order, is_random
from symcheck.core.statements import Claim, Fact
from symcheck.core.verdict import Kind, Verdict
from symcheck.latex.vocabulary import SPECIAL_FUNCTION_LETTERS

_ARBITRARY = "fghuvyF"
_EXTREMES = (r"{\mathrm{max}}", r"{\mathrm{min}}")  # as of an eigenvalue
_WORD = re.compile(r"\\mathrm\{([A-Za-z]{2,})\}")
_SPECTRA = (r"\lambda", r"\sigma")
# Names that custom ties to other names, or to one value.
_CUSTOMARY = re.compile(
    r"""[BFHLPT]_\{?(\d+|n)\}? | C_([3-9]|\{\d+\})  # members of known sequences
    | (\\mu|\\sigma|\\rho|[rsS])_\{?(.*[XYZ].*|[xyz]\ ?[xyz])\}?  # moments of other names
    | \\(bar|vec|hat|tilde)\{[^\\]*\ .*\} | \\bar\{[XYZ]\}_.*  # a mark over several letters
    | [a-z][_^]\{?[+-]\}? | \\Delta\ .* | \\hbar | \\iota | \\sigma' | O
    | .*_\{.*(\\cdot|\\bullet|\.).*\} | \\bar\{[xy]\}_.*  # totals and means over an index
    | \\hat\{[nru]\} | \\mathbf\{e\}_.* | \\mathbf\{[ijk]\}  # unit vectors
    """,
    re.VERBOSE,
)
_GOLDEN = (r"\phi", r"\varphi")


def unless_defined(claim: Claim, facts: Sequence[Fact]) -> Verdict | None:
    r"""In place of an error that may come from taking `\zeta(s)` or `mean(x)` for any function."""
    explained = in_order(part for fact in facts for part in fact.statement.parts)
    for name in in_order(claim.parts):
        if name not in explained and _is_particular(name, claim):
            message = f"${name.name}$ has no definition that symcheck knows: define it in a given"
            return Verdict(Kind.UNCHECKED, message)
    if index := _contracted_index(claim):
        message = f"the repeated index ${index.name}$ may be summed over: write the sum"
        return Verdict(Kind.UNCHECKED, message)
    if any(isinstance(x, n.Limit) and is_random(x.body) for x in n.walk(n.Plus(*claim.parts))):
        return Verdict(Kind.UNCHECKED, "a limit of random variables may fail at some outcomes")
    norms = (x.body for x in n.walk(n.Plus(*claim.parts)) if isinstance(x, n.Norm))
    if any(map(is_random, norms)) and not all(map(is_random, claim.parts)):
        return Verdict(Kind.UNCHECKED, "the norm of a random variable may be a moment: write that")
    for fact in facts:
        if step := _step_of_recurrence(fact, claim):
            advice = rf"write $\forall {step.name}$ before it"
            return Verdict(Kind.UNCHECKED, f"a recurrence was taken at one ${step.name}$: {advice}")
    return None


def _step_of_recurrence(fact: Fact, claim: Claim) -> Variable | None:
    """The n of a given `T(n) = 2T(n/2)`, if the claim is about T."""
    match fact.statement:
        case Claim(n.Call() as left, n.Relation.EQ, right) if not fact.over:
            calls = [x for x in n.walk(right) if isinstance(x, n.Call) and x != left]
            again = in_order(y for x in calls if x.function == left.function for y in x.arguments)
            if left.function in in_order(claim.parts):
                return next((x for x in in_order(left.arguments) if x in again), None)
    return None


def _is_particular(name: Variable, claim: Claim) -> bool:
    """Whether it may stand for one thing in particular."""
    is_shared = all(name in free_variables(side) for side in claim.parts)
    word, (letter, _, label) = _WORD.match(name.name), name.name.partition("_")
    if name.role is Role.FUNCTION:
        is_special = bool(word) or letter in SPECIAL_FUNCTION_LETTERS or label in _EXTREMES
        is_special |= name.name == "p" and any(map(is_random, claim.parts))  # its density
        # `Q(0) = 1/2` can only be about one function in particular.
        return is_special or not (is_shared or name.name[0] in _ARBITRARY)
    if (word and word[1].islower()) or _CUSTOMARY.fullmatch(name.name):
        return True
    if name.role is Role.SEQUENCE and not is_shared and _may_be_part(name, claim):
        return True
    if not name.rows == name.cols == n.ONE:
        return not is_shared and (name.name == "E" or _is_a_side(name, claim))
    if name.name in _GOLDEN and in_order(claim.parts) == [name]:
        return not any(isinstance(x, n.Apply) for x in n.walk(n.Plus(*claim.parts)))
    arrays = [x.name for x in in_order(claim.parts) if x.rows != n.ONE]
    if arrays and not is_shared and letter in _SPECTRA and (label or name.role is Role.SEQUENCE):
        return True
    if name.role is Role.SEQUENCE:
        uses = (x for x in n.walk(n.Plus(*claim.parts)) if isinstance(x, n.Member))
        has_three = any(x.sequence == name and len(x.args) == 4 for x in uses)
        return letter in ("F", "H") or (letter.endswith("epsilon") and has_three)
    return (label == "0" and letter in arrays) or (not is_shared and _is_a_side(name, claim))


def _may_be_part(name: Variable, claim: Claim) -> bool:
    r"""As a row `x_i` of the matrix X, or the mean `\bar{y}_i` of a group."""
    matrices = (x for x in in_order(claim.parts) if n.ONE not in (x.rows, x.cols))
    capitals = {x.name.lower() for x in matrices if x.name != name.name}
    return name.name.startswith(r"\bar") or (name.rows != n.ONE and name.name in capitals)


def _is_a_side(name: Variable, claim: Claim) -> bool:
    r"""`\tau = 2\pi` says what a name means. A small Latin letter is more likely a slip."""
    sides = (x.base if isinstance(x, n.Power) else x for x in claim.parts)
    is_plain = len(name.name) == 1 and name.name.islower()
    says_more = any(not isinstance(x, Variable) and x != n.ZERO for x in claim.parts)
    return claim.relation is n.Relation.EQ and name in sides and says_more and not is_plain


def _is_delta(node: n.Expr) -> bool:
    return isinstance(node, n.Indicator) and node.relation is n.Relation.EQ


def _contracted_index(claim: Claim) -> Variable | None:
    """An index of a Kronecker delta that only its own side has: Einstein would sum over it."""
    for side, other in (claim.parts, claim.parts[::-1]):
        own = free_variables(side) - free_variables(other)
        for term in (x for x in n.walk(side) if isinstance(x, n.Times | n.Indicator)):
            deltas = (x for x in (term, *term.args) if _is_delta(x))
            for index in (x for delta in deltas for x in (delta.left, delta.right)):
                if isinstance(index, Variable) and index in own and term.count(index) > 1:
                    return index
    return None
