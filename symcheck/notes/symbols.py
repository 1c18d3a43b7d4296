r"""The names in a tree, told apart just well enough to see which formulas bear on which.

A symbol is a name with `#` for each index, such as `\hat{\beta}_{#}`. Its family is the
decorated letter alone, so that `x`, `x_i` and `\mathbf{x}` are related.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import INDEX_LETTERS, Mention, is_transpose, letter_of, mention
from symcheck.latex.printer import source
from symcheck.latex.reading import Described
from symcheck.latex.survey import SUMS, bracket_of, summed_letters
from symcheck.latex.tree import Tree

INDEX = "#"
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|mathrm|vec)\{([^{}]*)\}")
_MOMENT_LETTERS = ("E", "V")
_CHANCE_LETTERS = frozenset({"E", "V", "p", "q", "P", "Pr", "f", "F", "H", "h", "I", "KL"})
_MOMENT_FUNCTIONS = (r"\Var", r"\Cov", r"\Corr")
_CONSTANTS = frozenset({"i", "j", r"\mathrm{e}", r"\pi", "I", r"\mathbf{I}", r"\mathrm{I}"})


class Alphabet:
    """`indices` are the letters that a page uses to number things."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        found = {x for tree in trees for part in t.walk(tree) for x in _counters(part)}
        self.indices = INDEX_LETTERS | found
        self.symbols = lru_cache(maxsize=None)(self._symbols)

    def symbol(self, found: Mention) -> str:
        above = "" if found.upper is None else f"^{found.bracketed(self._slotted(found.upper))}"
        below = "" if found.sub is None else f"_{{{self._slotted(found.sub)}}}"
        return found.primed + below + above

    def spellings(self, found: Mention) -> list[str]:
        """The symbols whose definitions could give this mention its value, the likeliest first."""
        symbols = [self.symbol(found)]
        if found.sub is not None:
            width = len(t.factors(found.sub)) if len(t.items(found.sub)) == 1 else 2
            symbols += [f"{found.primed}_{{{INDEX * width}}}"] * _may_count(found.sub)
        if found.upper is not None and found.sub is None:
            symbols.append(f"{found.primed}^{found.bracketed(INDEX)}")
        if found.primes or found.upper is not None:
            symbols.append(self.symbol(replace(found, primes=0, upper=None)) + "(")
        return list(dict.fromkeys(symbols))

    def _slotted(self, script: Tree) -> str:
        parts = t.items(script) if isinstance(script, t.Listing) else t.factors(script)
        is_word = len(parts) > 2 and not all(letter_of(x) in INDEX_LETTERS for x in parts[:2])
        return "".join(INDEX if self._is_index(x) and not is_word else source(x) for x in parts)

    def _is_index(self, tree: Tree) -> bool:
        if isinstance(tree, t.Terms):
            return self._is_index(tree.terms[0])
        return (letter_of(tree) or "").rstrip("'") in self.indices

    def _symbols(self, tree: Tree) -> frozenset[str]:
        """Those that stand for a value or a function of the author's."""
        found = (self.symbol(x) for x in mentions(tree) if not is_operator(x))
        return frozenset(found) - _CONSTANTS

    def families(self, tree: Tree) -> frozenset[str]:
        return frozenset(map(family, self.symbols(tree)))


@lru_cache(maxsize=5000)
def family(symbol: str) -> str:
    return _FONT.sub(r"\1", re.split(r"_\{|\^[(\[]", symbol)[0])


def mentions(tree: Tree, bound: frozenset[str] = frozenset()) -> Iterator[Mention]:
    """Each use of a name that nothing in the tree binds. Subscripts are part of their name."""
    return (found for found in _mentions(tree) if found.name not in bound)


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
        case Described():
            return tree.subjects
    return t.children(tree)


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


def _counters(tree: Tree) -> list[str]:
    match tree:
        case t.BigOperator(sub=t.Chain(signs=(t.Sign(text="="),)) as sub) if tree.name.text in SUMS:
            starts_at_number = isinstance(sub.sides[1], t.Number)
            return [x for x in summed_letters(sub) if starts_at_number and x not in "xyz"]
    return []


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
