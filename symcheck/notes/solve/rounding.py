"""Ways in which people write "=" for what is not quite equal, and mean no slip by it."""

from dataclasses import replace
from fractions import Fraction

from symcheck.core import nodes as n
from symcheck.core.scope import free_variables, in_order, varied
from symcheck.core.verdict import Value
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.notes.solve.regrouping import regrouped
from symcheck.notes.solve.trials import Trial, attempt

_BASES = ("2", "10")
_LONGEST_EXPONENT = 4  # characters; 1e+1000000000 would take hours to write out
# With fewer significant digits than these, a number is taken to be exact.
_OF_A_RESULT, _OF_AN_INPUT = 2, 3


def as_rounded(link: t.Chain) -> t.Chain | None:
    """In a note, a decimal that ends a calculation is right to the digits shown."""
    last = link.sides[1].body if isinstance(link.sides[1], t.Signed) else link.sides[1]
    if (
        link.signs[0].text == "="
        and isinstance(last, t.Number)
        and len(last.text.partition(".")[2]) > 1
    ):
        return replace(link, signs=(replace(link.signs[0], text=r"\approx"),))
    return None


def excuse(trial: Trial) -> str | None:
    """Why a link whose sides differ is still no error."""
    others = [trial.with_link(link) for link in regrouped(trial.link)]
    if other := next((x for x in others if x.holds), None):
        return f"it holds only if it is read as ${source(other.link)}$: add those brackets"
    rounded = next(filter(None, map(_rounding, [trial, *others])), None)
    return rounded or _other_base(trial) or _bold_as_plain(trial) or _derivative_by_the_whole(trial)


def _bold_as_plain(trial: Trial) -> str | None:
    trees = [trial.link, *(premise.tree for premise in trial.premises)]
    letters = {(x.text, x.font) for tree in trees for x in t.walk(tree) if isinstance(x, t.Name)}
    both = sorted(text for text, font in letters if font == v.BOLD and (text, "") in letters)
    if both and attempt(trial.link, trial.premises, replace(trial.reading, bold=False)).holds:
        return f"holds if ${both[0]}$ is the same in bold as it is plain: write it one way"
    return None


def _derivative_by_the_whole(trial: Trial) -> str | None:
    """By `x`, of what has only `x_i`, where those were not read as its entries."""
    for node in n.walk(n.Plus(*trial.claim.parts)) if trial.claim else ():
        if isinstance(node, n.Derivative):
            whole, inside = varied(node), free_variables(node.body)
            if whole not in inside and any(x.name == whole.name for x in inside):
                return f"it is not known how ${whole.name}$ is made of its parts: declare its shape"
    return None


def _rounding(trial: Trial) -> str | None:
    point = trial.verdict.point
    left, right = (_number(point.left), _number(point.right)) if point else (None, None)
    if not left or not right or trial.link.signs[0].text not in ("=", r"\approx"):
        return None
    before, after = trial.link.sides
    if r"\%" in source(after) and "100" in source(before):
        right *= 100
    inputs = _decimals(before)
    error = Fraction(sum(_relative_error(x, _OF_AN_INPUT) for x in inputs))
    error += sum(_relative_error(x, _OF_A_RESULT) for x in _decimals(after) - inputs)
    if isinstance(after, t.Number) and after.text.isdigit() and left.denominator != 1:
        error += _relative_error(after.text, _OF_AN_INPUT)
    if abs(left - right) > error * abs(right):
        return None
    return "the sides agree only to the digits shown, so it was taken to be rounded"


def _number(value: Value | None) -> Fraction | None:
    if value is None or len(value) != 1 or len(value[0]) != 1:
        return None
    text = value[0][0].replace("...", "")
    try:
        return Fraction(text) if len(text.partition("e")[2]) <= _LONGEST_EXPONENT else None
    except ValueError:
        return None


def _decimals(tree: Tree) -> set[str]:
    return {x.text for x in t.walk(tree) if isinstance(x, t.Number) and "." in x.text}


def _relative_error(number: str, fewest_digits: int) -> Fraction:
    """Half of its last place."""
    digits = number.replace(".", "").lstrip("0")
    return Fraction(1, 2 * int(digits)) if len(digits) >= fewest_digits else Fraction(0)


def _other_base(trial: Trial) -> str | None:
    if trial.claim is None or in_order(trial.claim.parts):
        return None
    for base in _BASES:
        link = _to_base(trial.link, base)
        assert isinstance(link, t.Chain)
        if link != trial.link and trial.with_link(link).holds:
            return rf"holds if the logarithms are to base {base}: write $\log_{{{base}}}$"
    return None


def _to_base(tree: Tree, base: str) -> Tree:
    tree = t.rebuild(tree, lambda part: _to_base(part, base))
    if isinstance(tree, t.Function) and tree.name.text == r"\log" and tree.sub is None:
        return replace(tree, sub=t.Number(tree.name.span, base))
    return tree
