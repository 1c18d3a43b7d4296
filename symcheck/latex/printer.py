"""A tree as LaTeX that parses to the same tree."""

from collections.abc import Callable, Sequence
from typing import Any

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.tree import Tree

_TEX_FUNCTIONS = "exp log ln sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan det"
_BUILT_IN = {f"\\{name}" for name in _TEX_FUNCTIONS.split()} | v.EXTREMES


@t.remembered
def source(tree: Tree) -> str:
    return _RULES[type(tree)](tree)


def _in_font(tree: t.Name | t.Number) -> str:
    if not tree.font:
        return tree.text
    font = r"\boldsymbol" if tree.font == v.BOLD and tree.text in v.GREEK else tree.font
    return f"{font}{{{tree.text}}}"


def _script(mark: str, script: Tree | None) -> str:
    if script is None:
        return ""
    text = source(script)
    return mark + (text if len(text) == 1 and text.isalnum() else f"{{{text}}}")


def _scripts(tree: Any) -> str:
    return _script("_", tree.sub) + _script("^", tree.sup)


def _joined(parts: Sequence[Tree], signs: Sequence[t.Sign]) -> str:
    text = source(parts[0])
    for before, sign, part in zip(parts, signs, parts[1:], strict=False):
        text += _between(before, sign.text) + (_tight(part) if sign.text == "/" else source(part))
    return text


def _between(before: Tree, sign: str) -> str:
    if sign in (",", ";"):
        return sign + " "
    if sign:
        return f" {sign} "
    is_open = isinstance(before, t.Function) and not _is_bracketed(before.argument)
    return r" \, " if is_open else " "


def _is_bracketed(tree: Tree) -> bool:
    return isinstance(tree, t.Group) and tree.opening in ("(", "[", r"\{", "{")


def _tight(divisor: Tree) -> str:
    """A space would end the divisor."""
    if not isinstance(divisor, t.Product):
        return source(divisor)
    return "{}".join(map(source, divisor.factors))


def _group(tree: t.Group) -> str:
    body = source(tree.body)
    if tree.opening in v.BARS:
        return rf"\left{tree.opening} {body} \right{tree.closing}"
    space = " " if tree.opening[1:].isalpha() else ""
    return f"{tree.opening}{space}{body}{space}{tree.closing}"


def _function(tree: t.Function) -> str:
    name = tree.name.text
    if name not in _BUILT_IN:
        word = next(word for word, usual in v.FUNCTION_WORDS.items() if usual == name)
        name = rf"\operatorname{{{word}}}"
    space = "" if _is_bracketed(tree.argument) else " "
    return name + _scripts(tree) + space + source(tree.argument)


def _big_operator(tree: t.BigOperator) -> str:
    name = tree.name.text.replace(r"\arg", "\\arg\\")
    return f"{name}{_scripts(tree)} {source(tree.body)}"


def _integral(tree: t.Integral) -> str:
    differential = "" if tree.variable is None else rf" \, d{_spaced(source(tree.variable))}"
    return rf"\int{_scripts(tree)} {source(tree.body)}{differential}"


def _spaced(text: str) -> str:
    return text if text.startswith("\\") or len(text) == 1 else " " + text


def _derivative(tree: t.Derivative) -> str:
    top, body = tree.sign + _script("^", tree.order), source(tree.body)
    if tree.sign == r"\nabla":
        return f"{top}{_script('_', tree.variables[0] if tree.variables else None)} {body}"
    bottom = " ".join(f"{tree.sign} {source(variable)}" for variable in tree.variables)
    return (
        rf"\frac{{{top}}}{{{bottom}}} {body}"
        if tree.prefix
        else rf"\frac{{{top} {body}}}{{{bottom}}}"
    )


def _table(name: str, rows: Sequence[Sequence[Tree]]) -> str:
    body = r" \\ ".join(" & ".join(map(source, row)) for row in rows)
    return rf"\begin{{{name}}} {body} \end{{{name}}}"


def _root(tree: t.Root) -> str:
    degree = "" if tree.degree is None else f"[{source(tree.degree)}]"
    return rf"\sqrt{degree}{{{source(tree.body)}}}"


def _signed(tree: t.Signed, space: str = "") -> str:
    return tree.sign.text + (" " if len(tree.sign.text) > 1 else space) + source(tree.body)


def _terms(tree: t.Terms) -> str:
    rest = (
        _signed(term, " ") if isinstance(term, t.Signed) else source(term)
        for term in tree.terms[1:]
    )
    return " ".join([source(tree.terms[0]), *rest])


def _described(tree: t.Described) -> str:
    return rf"{', '.join(map(source, tree.subjects))}: \text{{ {tree.property or 'random'}}}"


_RULES: dict[type, Callable[[Any], str]] = {
    t.Described: _described,
    t.Number: _in_font,
    t.Name: _in_font,
    t.Words: lambda tree: rf"\text{{ {tree.text} }}" if tree.text else "",
    t.Dots: lambda tree: r"\dots",
    t.Sign: lambda tree: tree.text,
    t.Accent: lambda tree: f"{tree.accent}{{{source(tree.body)}}}",
    t.Script: lambda tree: source(tree.base) + "'" * tree.primes + _scripts(tree),
    t.Group: _group,
    t.Listing: lambda tree: _joined(tree.items, tree.signs),
    t.Chain: lambda tree: _joined(tree.sides, tree.signs),
    t.Signed: _signed,
    t.Terms: _terms,
    t.Infix: lambda tree: _joined((tree.left, tree.right), (tree.sign,)),
    t.Product: lambda tree: _joined(tree.factors, tree.signs),
    t.Fraction: lambda tree: rf"\frac{{{source(tree.numerator)}}}{{{source(tree.denominator)}}}",
    t.Binomial: lambda tree: rf"\binom{{{source(tree.top)}}}{{{source(tree.bottom)}}}",
    t.Root: _root,
    t.Factorial: lambda tree: source(tree.body) + "!",
    t.Function: _function,
    t.BigOperator: _big_operator,
    t.Integral: _integral,
    t.Derivative: _derivative,
    t.Evaluated: lambda tree: rf"\left. {source(tree.body)} \right|{_scripts(tree)}",
    t.Matrix: lambda tree: _table("bmatrix", tree.rows),
    t.Cases: lambda tree: _table("cases", list(zip(tree.values, tree.conditions, strict=True))),
    t.Annotated: lambda tree: rf"\underbrace{{{source(tree.body)}}}",
}
