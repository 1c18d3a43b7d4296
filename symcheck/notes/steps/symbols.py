r"""The names in a tree, told apart just well enough to see which formulas bear on which.

A symbol is a name with `#` for each index, such as `\hat{\beta}_{#}`. Its family is the
decorated letter alone, so that `x`, `x_i` and `\mathbf{x}` are related.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import INDEX_LETTERS, Mention, is_transpose, letter_of, mention
from symcheck.latex.printer import source
from symcheck.latex.survey import Survey, arguments_of, bracket_of, summed_letters
from symcheck.latex.tree import Tree

INDEX = "#"
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|mathrm|vec)\{([^{}]*)\}")
_MOMENT_LETTERS = ("E", "V")
_CHANCE_LETTERS = frozenset({"E", "V", "p", "q", "P", "Pr", "f", "F", "H", "h", "I", "KL"})
_LAW_LETTERS = ("p", "q", "P", "Q", "Pr", "N")
_MOMENT_FUNCTIONS = (r"\Var", r"\Cov", r"\Corr")
_CONSTANTS = frozenset({"i", "j", r"\mathrm{e}", r"\pi", "I", r"\mathbf{I}", r"\mathrm{I}"})


def symbol(found: Mention) -> str:
    above = "" if found.upper is None else f"^{found.bracketed(_slotted(found.upper))}"
    below = "" if found.sub is None else f"_{{{_slotted(found.sub)}}}"
    return found.primed + below + above


def spellings(found: Mention) -> list[str]:
    """The symbols whose definitions could give this mention its value, the likeliest first."""
    options = [symbol(found)]
    if found.sub is not None:
        width = len(t.factors(found.sub)) if len(t.items(found.sub)) == 1 else 2
        options += [f"{found.primed}_{{{INDEX * width}}}"] * _may_count(found.sub)
    if found.upper is not None and found.sub is None:
        options.append(f"{found.primed}^{found.bracketed(INDEX)}")
    if found.primes or found.upper is not None:
        options.append(symbol(replace(found, primes=0, upper=None)) + "(")
    return list(dict.fromkeys(options))


@t.remembered
def _slotted(script: Tree) -> str:
    parts = t.items(script) if isinstance(script, t.Listing) else t.factors(script)
    is_word = len(parts) > 2 and not all(letter_of(x) in INDEX_LETTERS for x in parts[:2])
    return "".join(INDEX if _is_index(x) and not is_word else source(x) for x in parts)


def _is_index(tree: Tree) -> bool:
    if isinstance(tree, t.Terms):
        return _is_index(tree.terms[0])
    return (letter_of(tree) or "").rstrip("'") in INDEX_LETTERS


@t.remembered
def symbols(tree: Tree) -> frozenset[str]:
    """Of every name that a note could declare or define."""
    return frozenset(symbol(x) for x in mentions(tree) if not is_operator(x))


@t.remembered
def variables(tree: Tree) -> frozenset[str]:
    """The symbols that have no meaning unless the note gives them one."""
    return symbols(tree) - _CONSTANTS


@t.remembered
def families(tree: Tree) -> frozenset[str]:
    return frozenset(map(family, variables(tree)))


@t.remembered
def varied(tree: Tree) -> frozenset[str]:
    """The names that something in the tree is differentiated by."""
    found: set[str] = set()
    for part in t.walk(tree):
        if isinstance(part, t.Derivative):
            found.update(x.name for by in part.variables for x in mentions(by))
        if isinstance(part, t.Product):
            for head, after in zip(part.factors, part.factors[1:], strict=False):
                name, group = mention(head), bracket_of(after)
                if name and name.primes and group and not Survey.of([tree]).has_prime_transposes:
                    points = (x for x in mentions(group.body) if not isinstance(x.sub, t.Number))
                    found.update(x.name for x in points)
    return frozenset(found)


@lru_cache(maxsize=5000)
def family(symbol: str) -> str:
    return _FONT.sub(r"\1", re.split(r"_\{|\^[(\[]", symbol)[0])


def mentions(tree: Tree, bound: frozenset[str] = frozenset()) -> Iterator[Mention]:
    """Each use of a name that nothing in the tree binds. Subscripts are part of their name."""
    every = _mentions(tree)
    return (found for found in every if found.name not in bound) if bound else iter(every)


@t.remembered
def _mentions(tree: Tree) -> tuple[Mention, ...]:
    if found := mention(tree):
        is_power = found.sup is not None and not is_transpose(found.sup)
        return (found, *(_mentions(found.sup) if found.sup and is_power else ()))
    bound = bound_by(tree)
    return tuple(found for part in _operands(tree) for found in mentions(part, bound))


def _operands(tree: Tree) -> Iterable[Tree]:
    match tree:
        case t.Function():
            return filter(None, (tree.argument, tree.sub, tree.sup))
        case t.BigOperator():
            return filter(None, (tree.body, tree.sub, tree.sup))
        case t.Script():
            return (
                [tree.base] if tree.sup is None or is_transpose(tree.sup) else [tree.base, tree.sup]
            )
        case t.Described():
            return tree.subjects
        case t.Product():
            pairs = zip(tree.factors, (*tree.factors[1:], None), strict=True)
            return [x for x, after in pairs if not (after and _is_order(x, after))]
    return t.children(tree)


def _is_order(head: Tree, after: Tree) -> bool:
    return isinstance(head, t.Name) and head.text in ("O", "o") and bracket_of(after) is not None


def orders_in(tree: Tree) -> list[Tree]:
    """The brackets of each `O(h)`."""
    products = (x.factors for x in t.walk(tree) if isinstance(x, t.Product))
    return [after for x in products for head, after in pairwise(x) if _is_order(head, after)]


def bound_by(tree: Tree) -> frozenset[str]:
    """The names that a sum, an integral or a limit binds."""
    if isinstance(tree, t.Integral) and tree.variable is not None:
        return frozenset(x.name for x in mentions(tree.variable))
    if isinstance(tree, t.BigOperator) and tree.sub is not None:
        names = tree.sub.sides[0] if isinstance(tree.sub, t.Chain) else tree.sub
        whole = mention(names)
        is_value = whole is not None and not isinstance(tree.sub, t.Chain)
        return frozenset([whole.name] if whole and is_value else summed_letters(tree.sub))
    return frozenset()


@t.remembered
def substituted(link: Tree) -> list[Mention]:
    """The variables of its integrals with no ends, which a substitution may have defined."""
    integrals = (x for x in t.walk(link) if isinstance(x, t.Integral) and not (x.sub or x.sup))
    found = [name for x in integrals if x.variable and (name := mention(x.variable))]
    is_of_a_law = found and any(x.letter.text in _LAW_LETTERS for x in mentions(link))
    return [] if is_of_a_law else found


def is_operator(found: Mention) -> bool:
    """An expectation, a set or a power of e, which needs no definition."""
    is_power = found.sup is not None and not is_transpose(found.sup)
    if found.letter.font == r"\mathbb" or (found.name == "e" and is_power):
        return True
    return found.letter.font == v.UPRIGHT and found.letter.text in (*_MOMENT_LETTERS, "d")


def moment_bodies(tree: Tree) -> Iterator[Tree]:
    """What each expectation, variance and covariance in a tree is of."""
    for part in t.walk(tree):
        if isinstance(part, t.Function) and part.name.text in _MOMENT_FUNCTIONS:
            argument = part.argument
            yield from t.items(argument.body if isinstance(argument, t.Group) else argument)
        elif isinstance(part, t.Product):
            for head, after in zip(part.factors, part.factors[1:], strict=False):
                found, group = mention(head), bracket_of(after)
                if found and group and found.letter.text == "E" and found.sub is None:
                    yield group.body


@t.remembered
def has_chance(tree: Tree) -> bool:
    """Whether the laws of its random variables can matter to a formula."""
    for part in t.walk(tree):
        if isinstance(part, t.Function) and part.name.text in _MOMENT_FUNCTIONS:
            return True
        if isinstance(part, t.Group) and part.opening == r"\langle":
            return True
        heads = part.factors[:-1] if isinstance(part, t.Product) else ()
        for found, after in zip(
            map(mention, heads), getattr(part, "factors", ())[1:], strict=False
        ):
            if (
                found
                and found.letter.text in _CHANCE_LETTERS
                and (bracket_of(after) or found.letter.font)
            ):
                return True
    return False


@t.remembered
def spelling(tree: Tree) -> str:
    """The same for trees that differ only in brackets, dots of multiplication and fonts."""
    text = re.sub(r"\\(?:mathbb|mathrm|underbrace)\b", "", source(tree))
    text = re.sub(r"\\cdot |\\,|\\left|\\right|\s", "", text.replace(r"\top", "T"))
    text = text.replace(r"\{", "(").replace(r"\}", ")").replace(r"\ln", r"\log")
    return text.translate(str.maketrans("[]", "()", "{}"))


def _may_count(sub: Tree) -> bool:
    return not any(isinstance(x, t.Words) or getattr(x, "font", "") for x in t.walk(sub))


def without_hat(stem: str) -> str:
    if stem.startswith(r"\hat{") and stem.endswith("}"):
        return stem.removeprefix(r"\hat{")[:-1]
    return stem.removesuffix("^*")


def is_derivative(tree: Tree) -> bool:
    first = t.factors(tree.body if isinstance(tree, t.Evaluated) else tree)[0]
    found = mention(first)
    return isinstance(first, t.Derivative) or bool(found and found.primes and first is not tree)


def undecorated(stem: str) -> str:
    """The name that an estimate or a mean is of."""
    return without_hat(stem.replace(r"\bar{", r"\hat{", 1))


@dataclass(frozen=True)
class Head:
    """A side that is only a name, with any indices and arguments, and so can be defined."""

    name: Mention
    arguments: tuple[Mention, ...] | None = None

    @property
    def key(self) -> str:
        """Its symbol. "(" ends that of a function."""
        if self.arguments is None:
            return symbol(self.name)
        return symbol(self.name) + "^{-1}" * (self.name.sup is not None) + "("


@t.remembered
def head_of(tree: Tree) -> Head | None:
    first, *rest = t.factors(t.unbraced(tree))
    name = mention(first)
    if name is None or is_operator(name) or (rest and _is_order(first, rest[0])):
        return None
    is_square = isinstance(name.sup, t.Number) and name.sup.text == "2"
    is_inverse = name.sup is not None and spelling(name.sup) == "-1"
    if not rest:
        return Head(name) if name.sup is None or is_square else None
    group = rest[0]
    if len(rest) > 1 or not isinstance(group, t.Group) or group.opening not in "([":
        return None
    arguments = [mention(argument) for argument in arguments_of(group.body)]
    is_loss = not name.letter.font and [x and x.letter.text for x in arguments] == ["w"]
    is_mean = name.letter.text == "E" and not is_loss
    if None in arguments or is_mean or (name.sup is not None and not is_inverse):
        return None
    return Head(name, tuple(filter(None, arguments)))
