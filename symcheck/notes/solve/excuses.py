"""Ways in which people write "=" for what is not quite equal, and mean no slip by it."""

from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.scope import free_variables, in_order, varied
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import is_transpose
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.notes.solve.regrouping import regrouped
from symcheck.notes.solve.rounding import power_of_ten_apart, rounding
from symcheck.notes.solve.trials import Trial, attempt
from symcheck.notes.steps.symbols import variables

_BASES = ("2", "10")


def excuse(trial: Trial) -> str | None:
    """Why a link whose sides differ is still no error."""
    others = [trial.with_link(link) for link in regrouped(trial.link)]
    if other := next((x for x in others if x.holds), None):
        return f"it holds only if it is read as ${source(other.link)}$: add those brackets"
    rounded = next(filter(None, map(rounding, [trial, *others])), None)
    habits = (
        _other_order_of_signs,
        _other_units,
        _other_base,
        _other_layout,
        _bold_as_plain,
        _derivative_by_the_whole,
    )
    return rounded or next(filter(None, (habit(trial) for habit in habits)), None)


def _other_order_of_signs(trial: Trial) -> str | None:
    left, right = trial.link.sides
    link = replace(trial.link, sides=(left, _with_signs_turned(right)))
    is_same_pair = link != trial.link and trial.with_link(link).holds
    return "the sides are the same two values, in the other order" if is_same_pair else None


def _with_signs_turned(tree: Tree) -> Tree:
    if isinstance(tree, t.Sign) and tree.text == r"\pm":
        return replace(tree, text=r"\mp")
    return t.rebuild(tree, _with_signs_turned)


def _other_units(trial: Trial) -> str | None:
    """As in percent, or in thousands. A factor of 10 is more often a misplaced point."""
    (left, right), power = trial.link.sides, power_of_ten_apart(trial)
    if abs(power) < 2 or variables(trial.link):
        return None
    span = left.span
    ten = t.Script(span, t.Number(span, "10"), None, t.Number(span, str(abs(power))))
    sign = t.Sign(span, "/" if power > 0 else r"\cdot")
    scaled = t.product((t.Group(span, "(", left, ")"), ten), (sign,))
    other = trial.with_link(replace(trial.link, sides=(scaled, right)))
    is_right = other.holds or rounding(other)
    return (
        f"the sides differ by a factor of $10^{{{abs(power)}}}$, as if in other units"
        if is_right
        else None
    )


def _other_layout(trial: Trial) -> str | None:
    """Some authors lay a gradient out as a row."""
    left, right = trial.link.sides
    if not any(isinstance(part, t.Derivative) for part in t.walk(left)):
        return None
    if not any(is_transpose(x.sup) for x in t.walk(right) if isinstance(x, t.Script) and x.sup):
        return None
    span = right.span
    turned = t.Script(span, t.Group(span, "(", right, ")"), None, t.Name(span, "T"))
    holds = trial.with_link(replace(trial.link, sides=(left, turned))).in_every_reading().holds
    return "it holds if derivatives are laid out the other way, as rows" if holds else None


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


def _other_base(trial: Trial) -> str | None:
    if trial.claim is None or in_order(trial.claim.parts):
        return None
    for base in _BASES:
        link = _to_base(trial.link, base)
        assert isinstance(link, t.Chain)
        if link != trial.link and ((other := trial.with_link(link)).holds or rounding(other)):
            return rf"holds if the logarithms are to base {base}: write $\log_{{{base}}}$"
    return None


def _to_base(tree: Tree, base: str) -> Tree:
    tree = t.rebuild(tree, lambda part: _to_base(part, base))
    if isinstance(tree, t.Function) and tree.name.text == r"\log" and tree.sub is None:
        return replace(tree, sub=t.Number(tree.name.span, base))
    return tree
