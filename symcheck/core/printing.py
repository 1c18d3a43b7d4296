"""Expressions and statements as LaTeX, in the order and with the names that they were given."""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import lru_cache
from typing import Any

import sympy

from symcheck.core import nodes as n
from symcheck.core.functions import FUNCTIONS
from symcheck.core.nodes import Expr, Relation
from symcheck.core.roles import UNNAMED
from symcheck.core.scope import is_random
from symcheck.core.statements import Claim, Definition, Fact, Has, Property, Range


class Binds(IntEnum):
    """How tightly a printed form holds together."""

    SUM = 1
    PREFIX = 2  # a sum sign, which takes in the factors after it
    PRODUCT = 3
    SCRIPTED = 4  # fine as a factor, but not under a superscript
    ATOM = 5


Printed = tuple[str, Binds]
_TALL = (r"\frac", r"\sum", r"\prod", r"\int", r"\begin", r"\binom")
_CONSTANTS = dict(zip(n.CONSTANTS, (r"\pi", "e", "i", r"\infty"), strict=True))
_NORMS = {"": "", "F": "_F", "1": "_1", "2": "_2", "inf": r"_\infty"}


def latex(node: Expr) -> str:
    return _print(node)[0]


# SymPy's printers, and so `str` and Jupyter, call these methods of a node.
n.AsWritten._latex = n.Node._sympystr = lambda node, printer: latex(node)


def describe(statement: Claim | Has | Definition | Fact) -> str:
    """A statement as prose with `$maths$`."""
    match statement:
        case Fact(over=over):
            return ", ".join([describe(statement.statement), *map(_for_all, over)])
        case Claim(
            n.Chance(asked=(own,)) as left, Relation.EQ, n.Chance(law=law, outcomes=(same,))
        ) if own.value == same.value and law.parameters and is_random(own.value):
            subject = r" \mid ".join(filter(None, [latex(own), _list(left.given)]))
            return rf"${subject} \sim {latex(n.Law(law.name))}{_fence(_list(law.parameters))}$"
        case Claim():
            return f"${latex(statement.left)} {statement.relation} {latex(statement.right)}$"
        case Definition():
            return f"${latex(statement.head)} = {latex(statement.body)}$"
    subjects = [f"${latex(part)}$" for part in statement.parts]
    match statement.property:
        case Property.CLASS_LABELS:
            return f"{subjects[0]} takes values from 1 to {subjects[1]}"
        case Property.CLASS_INDICATOR:
            return f"{subjects[0]} is a class indicator matrix"
        case Property.FULL_COLUMN_RANK | Property.FULL_ROW_RANK:
            return f"{subjects[0]} has {statement.property}"
        case Property.INDEPENDENT | Property.IID if len(subjects) == 1:
            return f"${first_members(statement.parts[0])}$ are {statement.property}"
        case Property.INDEPENDENT:
            return f"{', '.join(subjects[:-1])} and {subjects[-1]} are independent"
    return f"{subjects[0]} is {statement.property}"


def as_used(name: str, parts: Iterable[Expr]) -> str:
    """A sequence or a function as it first stands in these, such as `x_i` or `f(t)`."""
    uses = (x for part in parts for x in n.walk(part) if isinstance(x, n.Member | n.Call))
    return next((latex(x) for x in uses if x.args[0].name == name), name.replace(n.SLOT, r"\cdot"))


def first_members(sequence: Expr) -> str:
    """Such as `x_1, x_2, \\ldots`."""
    is_sequence = isinstance(sequence, n.Variable) and sequence.role is n.Role.SEQUENCE
    pick = n.Member if is_sequence else n.Entry
    first, second = (latex(pick(sequence, sympy.Integer(k))) for k in (1, 2))
    return rf"{first}, {second}, \ldots"


def _for_all(span: Range) -> str:
    if span.low is None or span.high is None:
        return f"for all ${span.variable.name}$"
    return rf"for ${latex(span.low)} \le {span.variable.name} \le {latex(span.high)}$"


@lru_cache(maxsize=20_000)
def _print(node: Expr) -> Printed:
    if node.is_Rational:
        if node.p < 0:
            return "-" + latex(-node), Binds.SUM
        if node.q == 1:
            return str(node.p), Binds.ATOM
        return rf"\frac{{{node.p}}}{{{node.q}}}", Binds.SCRIPTED
    if node in _CONSTANTS:
        return _CONSTANTS[node], Binds.ATOM
    if type(node) in _RULES:
        return _RULES[type(node)](node)
    return sympy.latex(node), Binds.SUM  # stock SymPy that is yet to be adopted


def _fence(text: str, left: str = "(", right: str = ")") -> str:
    tall = any(command in text for command in _TALL)
    return rf"\left{left}{text}\right{right}" if tall else f"{left}{text}{right}"


def _within(node: Expr, least: Binds) -> str:
    text, binds = _print(node)
    return text if binds >= least else _fence(text)


def _group(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def _list(parts: tuple[Expr, ...]) -> str:
    return ", ".join(map(latex, parts))


def _variable(node: n.Variable) -> Printed:
    return node.name, Binds.SCRIPTED if "^" in node.name else Binds.ATOM


def _decimal(node: n.Decimal) -> Printed:
    places = int(node.places)
    digits = str(abs(node.value) * 10**places).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return ("-" + text, Binds.SUM) if node.value < 0 else (text, Binds.ATOM)


def _plus(node: n.Plus) -> Printed:
    text = latex(node.terms[0])
    for term in node.terms[1:]:
        written = _within(term, Binds.PREFIX) if isinstance(term, n.Plus) else latex(term)
        text += f" - {written[1:]}" if written.startswith("-") else f" + {written}"
    return text, Binds.SUM


def _times(node: n.Times) -> Printed:
    first, *rest = node.factors
    if rest and (isinstance(first, n.Negative) or (first.is_Rational and first < 0)):
        body = first.body if isinstance(first, n.Negative) else -first
        return "-" + _within(n.Times(body, *rest), Binds.PREFIX), Binds.SUM
    words = [_within(factor, Binds.PRODUCT) for factor in node.factors[:-1]]
    words.append(_within(node.factors[-1], Binds.PREFIX))
    text = words[0]
    for word in words[1:]:
        is_numeral = re.match(r"\d", word) or (
            re.search(r"\d$", text) and word.startswith((r"\frac", r"\mathbf{1}"))
        )
        text += (r" \cdot " if is_numeral else " ") + word
    open_ended = _print(node.factors[-1])[1] == Binds.PREFIX
    return text, Binds.PREFIX if open_ended else Binds.PRODUCT


def _ratio(node: n.Ratio) -> Printed:
    """A sum or a matrix over a plain number is written as usual, with the fraction in front."""
    if _is_bulky(node.numerator) and not any(map(_is_bulky, n.walk(node.denominator))):
        return _times(n.Times(n.Ratio(n.ONE, node.denominator), *_factors(node.numerator)))
    return rf"\frac{{{latex(node.numerator)}}}{{{latex(node.denominator)}}}", Binds.SCRIPTED


def _factors(node: Expr) -> tuple[Expr, ...]:
    return node.factors if isinstance(node, n.Times) else (node,)


def _is_bulky(node: Expr) -> bool:
    return any(isinstance(factor, n.Sum | n.Transpose) for factor in _factors(node))


def _superscript(base: Expr, script: str) -> Printed:
    text = _within(base, Binds.ATOM)
    if re.search(r"'_", text):
        text = f"{{{text}}}"
    return f"{text}^{_group(script)}", Binds.SCRIPTED


def _subscript(base: Expr, indices: list[str]) -> Printed:
    letters = all(len(index) == 1 and index.isalnum() for index in indices)
    script = ("" if letters else ",").join(indices)
    text, binds = _print(base)
    if binds < Binds.ATOM or ("_" in text and not isinstance(base, n.Block)):
        text = _fence(text)
    return f"{text}_{_group(script)}", Binds.ATOM


def _member(node: n.Member) -> Printed:
    indices = [*map(latex, node.indices)]
    if node.sequence.name.count(n.SLOT) != len(indices):
        return _subscript(node.sequence, indices)
    text = _with_slots_filled(node.sequence.name, indices)
    return text, Binds.SCRIPTED if "^" in text else Binds.ATOM


def _call(node: n.Call) -> Printed:
    """The first arguments of one of a family, such as f_i(x), stand in its name."""
    name, count = node.function.name, node.function.name.count(n.SLOT)
    if count <= len(node.arguments):
        name = _with_slots_filled(name, [*map(latex, node.arguments[:count])])
        rest = node.arguments[count:]
        return name + (_fence(_list(rest)) if rest else ""), Binds.ATOM
    return name + _fence(_list(node.arguments)), Binds.ATOM


def _with_slots_filled(name: str, indices: list[str]) -> str:
    pieces = zip(name.split(n.SLOT), [*indices, ""], strict=True)
    return "".join(piece + index for piece, index in pieces)


def _apply(node: n.Apply) -> Printed:
    template = FUNCTIONS[node.function].template
    written = [
        _within(argument, Binds.ATOM) if template.startswith("#") else latex(argument)
        for argument in node.arguments
    ]
    if not any(command in text for text in written for command in _TALL):
        template = template.replace(r"\left", "").replace(r"\right", "")
    text = re.sub(r"#(\d)", lambda slot: written[int(slot[1]) - 1], template)
    return text, Binds.ATOM if node.function == "abs" else Binds.SCRIPTED


def _condition(node: Expr) -> str:
    if isinstance(node, n.Indicator):
        return f"{latex(node.left)} {node.relation} {latex(node.right)}"
    if isinstance(node, n.Times):
        return ", ".join(map(_condition, node.factors))
    return r"\text{otherwise}" if node == n.ONE else rf"{latex(node)} \ne 0"


def _indicator(node: n.Indicator) -> Printed:
    sides = (node.left, node.right)
    if node.relation is Relation.EQ and all(isinstance(side, n.Variable) for side in sides):
        return _subscript(n.Variable(r"\delta"), [*map(latex, sides)])
    return r"\mathbf{1}" + _fence(_condition(node), "[", "]"), Binds.SCRIPTED


def _cases(node: n.Cases) -> Printed:
    pairs = zip(node.parts[::2], node.parts[1::2], strict=True)
    rows = r" \\ ".join(f"{latex(value)} & {_condition(when)}" for when, value in pairs)
    return rf"\begin{{cases}} {rows} \end{{cases}}", Binds.PREFIX


def _operator(name: str, left: str = "(", right: str = ")") -> Callable[[Any], Printed]:
    return lambda node: (name + _fence(_list(node.args), left, right), Binds.ATOM)


def _computed(node: n.Computed) -> Printed:
    name = re.sub(r"\W", "", getattr(node.code.function, "__name__", "f")).replace("_", r"\_")
    return rf"\mathtt{{{name}}}" + _fence(_list(node.arguments)), Binds.ATOM


def _identity(node: n.Identity) -> Printed:
    size = latex(node.size)
    return "I" if size.startswith(UNNAMED) else f"I_{_group(size)}", Binds.ATOM


def _ones(node: n.Ones) -> Printed:
    if node.cols == n.ONE:
        return r"\mathbf{1}", Binds.ATOM
    return rf"\mathbf{{1}}_{{{latex(node.rows)} \times {latex(node.cols)}}}", Binds.ATOM


def _block(node: n.Block) -> Printed:
    rows = r" \\ ".join(" & ".join(map(latex, row)) for row in node.grid)
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}", Binds.ATOM


def _infix(sign: str) -> Callable[[Any], Printed]:
    return lambda node: (
        f" {sign} ".join(_within(part, Binds.SCRIPTED) for part in node.args),
        Binds.PREFIX,
    )


def _ranged(sign: str, node: n.Sum | n.Product) -> Printed:
    below, body = f"{node.variable.name}={latex(node.low)}", node.body
    first, *rest = _factors(body)
    if isinstance(node, n.Sum) and rest and _selects(first, node.variable):
        below = rf"\substack{{{below} \\ {_condition(first)}}}"
        body = n.Times(*rest) if rest[1:] else rest[0]
    scripts = f"_{{{below}}}^{_group(latex(node.high))}"
    return f"{sign}{scripts} {_within(body, Binds.PREFIX)}", Binds.PREFIX


def _selects(node: Expr, index: Expr) -> bool:
    """Whether it picks the terms of one class, as `g_i = k` does."""
    picks = isinstance(node, n.Indicator) and isinstance(node.left, n.Member)
    return picks and index in node.left.indices


def _integral(node: n.Integral) -> Printed:
    scripts = f"_{_group(latex(node.low))}^{_group(latex(node.high))}"
    body = _within(node.body, Binds.PREFIX)
    return rf"\int{scripts} {body} \, d{node.variable.name}", Binds.PREFIX


def _limit(node: n.Limit) -> Printed:
    target = _superscript(node.target, node.side)[0] if node.side else latex(node.target)
    body = _within(node.body, Binds.PREFIX)
    return rf"\lim_{{{node.variable.name} \to {target}}} {body}", Binds.PREFIX


def _where(node: n.Where) -> Printed:
    at = f"{node.variable.name} = {latex(node.value)}"
    return rf"\left. {latex(node.body)} \right|_{{{at}}}", Binds.PREFIX


def _derivative(node: n.Derivative) -> Printed:
    by = rf"\partial {latex(node.by)}"
    if isinstance(node.body, n.Variable | n.Member | n.Call):
        return rf"\frac{{\partial {latex(node.body)}}}{{{by}}}", Binds.SCRIPTED
    return rf"\frac{{\partial}}{{{by}}} {_within(node.body, Binds.PREFIX)}", Binds.PREFIX


def _law(node: n.Law) -> Printed:
    name = rf"\mathrm{{{node.name}}}" if node.name.isalpha() and node.name[1:] else node.name
    return name + (f"_{{{_list(node.parameters)}}}" if node.parameters else ""), Binds.ATOM


def _outcome(node: n.Outcome) -> Printed:
    subject = n.Variable(node.quantity, role=n.Role.SEQUENCE)
    name = latex(n.Member(subject, *node.indices)) if node.indices else node.quantity
    value = latex(node.value)
    return (value if value.lower().rstrip("'") == name.lower() else f"{name} = {value}"), Binds.SUM


def _chance(node: n.Chance) -> Printed:
    inside = r" \mid ".join([_list(node.asked) or r"\cdot", *filter(None, [_list(node.given)])])
    if len(node.law.name) > 1 and node.law.parameters and node.law.name != r"\Pr":
        name = latex(n.Law(node.law.name))
        return name + _fence(f"{inside}; {_list(node.law.parameters)}"), Binds.ATOM
    return latex(node.law) + _fence(inside), Binds.ATOM


def _total(node: n.Total) -> Printed:
    body, name = _within(node.body, Binds.PREFIX), node.variable.name
    text = rf"\int {body} \, d{name}" if node.sign == r"\int" else rf"\sum_{{{name}}} {body}"
    return text, Binds.PREFIX


def _mean(node: n.Mean) -> Printed:
    return rf"\mathbb{{E}}_{{{latex(node.weight)}}}" + _fence(
        latex(node.body), "[", "]"
    ), Binds.ATOM


def _up_to(node: n.UpTo) -> Printed:
    if node.kind == "constant":
        return latex(node.body) + r" + \text{const}", Binds.SUM
    operator = rf"\operatorname*{{{node.kind}}}_{{{_list(node.variables)}}}"
    prefix = r"\text{const} \cdot" if node.kind == "factor" else operator
    return f"{prefix} {_within(node.body, Binds.PREFIX)}", Binds.PREFIX


_RULES: dict[type, Callable[[Any], Printed]] = {
    n.Law: _law,
    n.Outcome: _outcome,
    n.Chance: _chance,
    n.Total: _total,
    n.Mean: _mean,
    n.Measure: lambda node: (node.text, Binds.ATOM),
    n.UpTo: _up_to,
    n.Variable: _variable,
    n.Decimal: _decimal,
    n.Plus: _plus,
    n.Negative: lambda node: ("-" + _within(node.body, Binds.PREFIX), Binds.SUM),
    n.Times: _times,
    n.Ratio: _ratio,
    n.Power: lambda node: _superscript(node.base, latex(node.exponent)),
    n.Apply: _apply,
    n.Indicator: _indicator,
    n.Cases: _cases,
    n.Member: _member,
    n.Call: _call,
    n.Computed: _computed,
    n.Transpose: lambda node: _superscript(node.body, "T"),
    n.Inverse: lambda node: _superscript(node.body, "-1"),
    n.Pseudoinverse: lambda node: _superscript(node.body, "+"),
    n.Trace: _operator(r"\operatorname{tr}"),
    n.Determinant: _operator(r"\det"),
    n.Rank: _operator(r"\operatorname{rank}"),
    n.Norm: lambda node: (_fence(latex(node.body), r"\|", r"\|") + _NORMS[node.kind], Binds.ATOM),
    n.Identity: _identity,
    n.Ones: _ones,
    n.Zeros: lambda node: ("0", Binds.ATOM),
    n.Block: _block,
    n.Kronecker: _infix(r"\otimes"),
    n.Hadamard: _infix(r"\odot"),
    n.Vec: _operator(r"\operatorname{vec}"),
    n.Diag: _operator(r"\operatorname{diag}"),
    n.Entry: lambda node: _subscript(node.body, [*map(latex, node.indices)]),
    n.Row: lambda node: _subscript(node.body, [latex(node.index), ":"]),
    n.Column: lambda node: _subscript(node.body, [":", latex(node.index)]),
    n.Sum: lambda node: _ranged(r"\sum", node),
    n.Product: lambda node: _ranged(r"\prod", node),
    n.Integral: _integral,
    n.Limit: _limit,
    n.Where: _where,
    n.Derivative: _derivative,
    n.Expectation: _operator(r"\mathbb{E}", "[", "]"),
    n.Variance: _operator(r"\operatorname{Var}"),
    n.Covariance: _operator(r"\operatorname{Cov}"),
}
