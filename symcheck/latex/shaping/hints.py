"""What the spelling and the place of a name suggest about its shape."""

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Variable
from symcheck.latex import drafts as d
from symcheck.latex import vocabulary as v


def letter(name: Variable) -> str:
    r"""The letter or word under a name's accents and fonts: `Sigma` for `\hat{\Sigma}_0`."""
    text = d.shown(name)
    for piece in text.replace("}", "_").replace("^", "_").partition("_")[0].split("{")[::-1]:
        if piece:
            return piece.lstrip("\\").rstrip("'")
    return text


def is_capital(name: Variable) -> bool:
    word = letter(name)
    return word[:1].isupper() and (len(word) == 1 or f"\\{word}" in name.name)


def is_bold(name: Variable) -> bool:
    return name.name.startswith((v.BOLD, r"\boldsymbol", r"\vec"))


def is_sum_of_names(draft: Expr) -> bool:
    terms = (x.body if isinstance(x, n.Negative) else x for x in draft.args)
    return isinstance(draft, n.Plus) and all(isinstance(term, Variable) for term in terms)


def is_operand(name: Variable) -> bool:
    word = letter(name)
    return word not in ("c", "C", "k") and (len(word) == 1 or is_capital(name))


def is_coefficient(name: Variable) -> bool:
    return letter(name) in ("lambda", "alpha", "gamma", "eta", "sigma", "tau", "rho", "c", "k")


def is_small_greek(name: Variable) -> bool:
    return name.name[0] == "\\" and "{" not in name.name and not is_capital(name)


def leading_names(draft: Expr) -> list[Variable]:
    """The names most likely to give a draft its shape: a product's capitals and last factor."""
    name = d.named(draft)
    if name is not None:
        return [name]
    if isinstance(draft, n.Plus | n.Hadamard):
        return [x for part in draft.args for x in leading_names(part)]
    if any(isinstance(x, n.Row | n.Column) and type(x.body) is n.Identity for x in draft.args):
        return []  # a cell of a matrix with an ellipsis
    if isinstance(draft, n.Times | d.Dotted | d.Crossed):
        before = [x for part in draft.args[:-1] for x in leading_names(part)]
        return [*filter(is_capital, before), *leading_names(draft.args[-1])]
    return leading_names(draft.args[0]) if isinstance(draft, _TRANSPARENT | d.Conjugate) else []


_TRANSPARENT = n.Negative | n.Inverse | n.Power | n.Ratio | n.Sum | n.Expectation | n.Transpose
