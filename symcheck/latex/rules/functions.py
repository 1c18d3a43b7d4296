"""Named functions and operators."""

import math
from collections.abc import Callable, Mapping
from functools import partial, reduce

import sympy

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.functions import FUNCTIONS
from symcheck.core.nodes import ONE, ZERO, Expr, Role
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.rules import orders
from symcheck.latex.rules.matrices import column
from symcheck.latex.rules.moments import unconditional
from symcheck.latex.rules.pointwise import remainder
from symcheck.latex.rules.reach import shorter_logarithm
from symcheck.latex.rules.scripts import raised
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tree import Tree

Builders = Mapping[int, Callable[..., Expr]]  # by the number of arguments; 0 for any above one


def _correlation(x: Expr, y: Expr) -> Expr:
    return n.Ratio(n.Covariance(x, y), n.Apply("sqrt", n.Times(n.Variance(x), n.Variance(y))))


def _extreme(name: str) -> Builders:
    return {0: lambda *parts: reduce(partial(n.Apply, name), parts)}


def _diagonal(*parts: Expr) -> Expr:
    places = range(len(parts))
    return n.Block.of([[parts[i] if i == j else ZERO for j in places] for i in places])


def _deviation(x: Expr) -> Expr:
    return n.Apply("sqrt", n.Variance(x))


def _length(x: Expr) -> Expr:
    return n.Norm(x, "")


def _scalar(name: str) -> Builders:
    return {FUNCTIONS[name].arity: partial(n.Apply, name)}


def _of_reciprocal(name: str) -> Builders:
    return {1: lambda x: n.Apply(name, n.Ratio(ONE, x))}


def _logarithm(base: int) -> Builders:
    return {1: lambda x: n.Ratio(n.Apply("log", x), n.Apply("log", sympy.Integer(base)))}


def _of_whole_numbers(function: Callable[..., int]) -> Builders:
    def value(*parts: Expr) -> Expr:
        if not all(part.is_Integer for part in parts):
            raise Unsupported(f"{function.__name__} is read only of whole numbers written out")
        return sympy.Integer(function(*map(int, parts)))

    return {0: value}


_OPERATORS: dict[str, Builders] = {
    r"\ln": _scalar("log"),
    r"\coth": {1: lambda x: n.Ratio(n.ONE, n.Apply("tanh", x))},
    r"\sech": {1: lambda x: n.Ratio(n.ONE, n.Apply("cosh", x))},
    r"\csch": {1: lambda x: n.Ratio(ONE, n.Apply("sinh", x))},
    r"\arcsec": _of_reciprocal("arccos"),
    r"\arccsc": _of_reciprocal("arcsin"),
    r"\arcoth": _of_reciprocal("artanh"),
    r"\arsech": _of_reciprocal("arcosh"),
    r"\arcsch": _of_reciprocal("arsinh"),
    r"\erfc": {1: lambda x: n.difference(ONE, n.Apply("erf", x))},
    r"\cbrt": {1: lambda x: n.Apply("root", x, sympy.Integer(3))},
    r"\lgamma": {1: lambda x: n.Apply("log", n.Apply("abs", n.Apply("gamma", x)))},
    r"\log2": _logarithm(2),
    r"\log10": _logarithm(10),
    r"\log1p": {1: lambda x: n.Apply("log", n.Plus(ONE, x))},
    r"\expm1": {1: lambda x: n.difference(n.Apply("exp", x), ONE)},
    r"\exp2": {1: lambda x: n.Power(sympy.Integer(2), x)},
    r"\gcd": _of_whole_numbers(math.gcd),
    r"\lcm": _of_whole_numbers(math.lcm),
    r"\ceil": _scalar("ceiling"),
    r"\Re": _scalar("re"),
    r"\Im": _scalar("im"),
    r"\max": _extreme("max"),
    r"\min": _extreme("min"),
    r"\det": {1: n.Determinant},
    r"\tr": {1: n.Trace},
    r"\rank": {1: n.Rank},
    r"\vectorise": {1: n.Vec},
    r"\diag": {1: n.Diag, 0: _diagonal},
    r"\Var": {1: n.Variance},
    r"\Cov": {1: n.Variance, 2: n.Covariance},
    r"\Corr": {2: _correlation},
}
_OPERATORS |= {f"\\{name}": _scalar(name) for name in FUNCTIONS if name not in ("max", "min")}
_INVERSES = {f"\\{x}": f"\\arc{x}" for x in ("sin", "cos", "tan", "sec", "csc")} | {
    f"\\{x}": f"\\ar{x}" for x in ("sinh", "cosh", "tanh", "coth", "sech", "csch")
}
_ORDERS = ("O", "o", r"\mathcal{O}", r"\mathrm{O}")
# On these the superscript -1 is a power. On any other it may be the inverse function.
_RAISED = {r"\det", r"\tr", r"\diag", r"\Var", r"\Cov"}
# Letters and words that are these functions before brackets, unless the author says otherwise.
LETTERS: dict[str, Builders] = {
    r"\Gamma": _scalar("gamma"),
    "B": _scalar("beta"),
    "Beta": _scalar("beta"),
    "digamma": _scalar("digamma"),
    "factorial": _scalar("factorial"),
    **dict.fromkeys(["binomial", "binom", "comb", "choose", "nCr"], _scalar("binomial")),
    "pow": {2: n.Power},
    "conj": _scalar("conjugate"),
    **{word: {1: _deviation} for word in ("sd", "SD", "std", "Std")},
    "norm": {1: _length},
    "transpose": {1: n.Transpose},
    **{word: {1: n.Inverse} for word in ("inverse", "inv")},
}


def function(tree: t.Function, scope: Scope) -> Expr:
    if shorter := shorter_logarithm(tree, scope):
        return scope.read(shorter)
    name, sup = tree.name.text, tree.sup
    argument = tree.argument
    is_bracketed = isinstance(argument, t.Group) and argument.opening in ("(", "[", r"\{", "{")
    group = argument if isinstance(argument, t.Group) and is_bracketed else None
    if group is not None:
        head = t.Script(tree.span, tree.name, tree.sub, sup) if tree.sub or sup else tree.name
        if (applied := scope.apply(head, group)) is not None:
            return applied
    if sup is not None and source(sup) == "-1" and name in _INVERSES:
        name, sup = _INVERSES[name], None
    is_inverse = sup is not None and source(sup) == "-1" and name not in _RAISED
    if sup is not None and (is_inverse or (isinstance(sup, t.Group) and sup.opening == "(")):
        raise refuse(sup, "this superscript may be no power: put it after the argument if it is")
    body = unconditional(group.body) if group else argument
    value = _built(_OPERATORS.get(name, {}), body, scope)
    if value is None:
        word = source(tree).partition(source(argument))[0].strip()
        raise refuse(tree, f"${word}$ is not read with {len(t.items(body))} argument(s)")
    if isinstance(value, n.Diag) and source(body).isupper() and mention(body):
        scope.guess(Doubt.TUPLE, source(tree), f"${source(tree)}$ may be a column or a matrix")
    if tree.sub is not None:
        if name != r"\log":
            raise refuse(tree.sub, "a subscript on this function is not read")
        value = n.Ratio(value, n.Apply("log", scope.read(tree.sub)))
    elif name == r"\log" and (base := _rival_base(body, scope)):
        value = n.Ratio(value, n.Apply("log", sympy.Integer(base)))
    return value if sup is None else raised(value, sup, scope)


def _rival_base(argument: Tree, scope: Scope) -> int | None:
    r"""In a note, only the logarithm of a number raises the question."""
    for base in (10, 2):
        advice = rf"write $\ln$ or $\log_{{{base}}}$"
        choice = Choice(Standing.REMOTE, "of natural logarithms", f"to the base {base}", advice)
        if choice in scope.reading.otherwise:
            return base
        if not (scope.reading.open and letters_in(argument)):
            scope.keeps_usual(choice)
    return None


def _built(builders: Builders, body: Tree, scope: Scope) -> Expr | None:
    parts = t.items(body)
    if builders.get(1) is n.Diag and any(isinstance(part, t.Dots) for part in parts):
        return n.Diag(column(parts, body, scope))
    build = builders.get(len(parts), builders.get(0) if len(parts) > 1 else None)
    return None if build is None else build(*map(scope.read, parts))


def _sigmoid(x: Expr) -> Expr:
    return n.Ratio(n.ONE, n.Plus(n.ONE, n.Apply("exp", n.Negative(x))))


# Words that mean one thing. A note gets them as conventions, which it then cites.
WORDS: dict[str, Callable[[Expr], Expr]] = {
    **dict.fromkeys(["sigmoid", "logistic", "expit"], _sigmoid),
    **dict.fromkeys(["relu", "ReLU"], lambda x: n.Apply("max", x, ZERO)),
    "logit": lambda p: n.Apply("log", n.Ratio(p, n.difference(n.ONE, p))),
    "softplus": lambda x: n.Apply("log", n.Plus(n.ONE, n.Apply("exp", x))),
}


def by_word(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    found = mention(head)
    if scope.reading.open or found is None or scope.is_taken(found.stem, Role.FUNCTION):
        return None
    if not found.is_plain or found.letter.text not in WORDS:
        raise refuse(head, f"define ${found.stem}$ in a given: for a vector, by its entries")
    return WORDS[found.letter.text](scope.read(group.body))


def order_of(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    r"""`O(h)`, `o_p(1)`, `\tilde{O}(n)` and `\Theta(n)` are classes of functions, not values."""
    found = mention(head)
    if found is None or found.letter.font == v.BOLD:
        return None
    is_surely_an_order = found.stem == r"\mathcal{O}"
    if found.name in scope.survey.bare and not is_surely_an_order:
        return None
    if found.letter.text == r"\omega" and letters_in(group.body) not in ([], ["n"]):
        return None
    is_stochastic = found.sub is not None and source(found.sub) in ("p", "P", r"\mathbb{P}")
    if not (found.is_plain or is_stochastic or found.letter.text == "O"):
        return None
    is_defined = (found.name, Role.FUNCTION) in scope.defined and found.letter.text not in "Oo"
    if is_defined or scope.is_taken(found.name) or _is_declared(found.name, scope):
        return None
    if found.letter.text in ("O", "o") and not isinstance(group.body, t.Listing | t.Chain):
        is_plain = found.stem in _ORDERS and found.is_plain
        size, alone = scope.read(group.body), remainder(head, group, scope)
        return orders.order(head, size, found.stem == "o", scope, is_plain=is_plain, alone=alone)
    raise refuse(head, orders.NOT_CHECKED)


def _is_declared(name: str, scope: Scope) -> bool:
    key = name, Role.FUNCTION
    return key in scope.declared or (key in scope.defined and not scope.reading.open)


def not_read(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    found = mention(head)
    if found is None or found.name in scope.survey.bare:
        return None
    if (found.name, Role.FUNCTION) in scope.defined or _is_declared(found.name, scope):
        return None
    raise refuse(head, f"${found.stem}$ is not a function that symcheck knows: define it")


def by_letter(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    found = mention(head)
    if found is None or found.name != source(found.letter) or group.opening == r"\{":
        return None
    is_used = found.name in scope.survey.bare | scope.survey.transposed
    if is_used or scope.is_taken(found.name) or scope.is_taken(found.name, Role.FUNCTION):
        return None
    value = _built(LETTERS[found.letter.text], group.body, scope)
    return value if value is None or found.sup is None else raised(value, found.sup, scope)


APPLICATIONS = {
    **dict.fromkeys([*WORDS, "softmax", "Softmax"], by_word),
    **dict.fromkeys(
        ["O", "o", r"\Theta", r"\Omega", r"\omega", "poly", "polylog", "negl"], order_of
    ),
    **dict.fromkeys(v.UNREAD_FUNCTIONS, not_read),
    **dict.fromkeys(LETTERS, by_letter),
}
