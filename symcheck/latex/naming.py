"""The name that a decorated letter spells, apart from its indices and its exponent."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_letters

from symcheck.core.roles import SLOT, Key, Role
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree

INDEX_LETTERS = frozenset({"i", "j", "k", "l", "t", r"\ell"})
_OPERATIONS = (r"\top", r"\dagger", "+")


@dataclass(frozen=True)
class Mention:
    r"""`\hat{\beta}^{*}_j` has the stem `\hat{\beta}^{*}` and the letter `\beta`."""

    stem: str
    letter: t.Name
    sub: Tree | None = None
    upper: Tree | None = None  # the i of x^{(i)}
    sup: Tree | None = None  # an exponent or a transpose
    primes: int = 0
    brackets: str = "()"  # around `upper`: a layer a^{[i]} is not an example a^{(i)}

    def bracketed(self, script: str) -> str:
        return script.join(self.brackets)

    @property
    def is_plain(self) -> bool:
        return self.sub is None and self.upper is None and self.sup is None and not self.primes

    @property
    def primed(self) -> str:
        return with_primes(self.stem, self.primes)

    @cached_property
    def name(self) -> str:
        """All but the exponent."""
        stem = self.primed
        stem = stem if self.upper is None else raised(stem, self.bracketed(source(self.upper)))
        return stem if self.sub is None else lowered(stem, source(self.sub))


def with_primes(stem: str, primes: int) -> str:
    return (f"{{{stem}}}" if primes and "^" in stem else stem) + "'" * primes


def lowered(stem: str, script: str) -> str:
    return f"{stem}_{script}" if len(script) == 1 else f"{stem}_{{{script}}}"


def raised(stem: str, script: str) -> str:
    stem = f"{{{stem}}}" if "^" in stem or "'" in stem else stem
    return f"{stem}^{script}" if len(script) == 1 else f"{stem}^{{{script}}}"


@t.remembered
def mention(tree: Tree) -> Mention | None:
    tree = t.unbraced(tree)
    if isinstance(tree, t.Name):
        return None if tree.text in v.SYMBOLS else Mention(source(tree), tree)
    if isinstance(tree, t.Accent):
        return _accented(tree)
    inner = mention(tree.base) if isinstance(tree, t.Script) else None
    return _scripted(inner, tree) if inner and isinstance(tree, t.Script) else None


def _accented(tree: t.Accent) -> Mention | None:
    inner = mention(tree.body)
    # The mean of the squares is not the square of the mean.
    if inner is None or (inner.sup is not None and tree.accent == r"\bar"):
        return None
    return replace(inner, stem=f"{tree.accent}{{{inner.stem}}}")


def _scripted(inner: Mention, tree: t.Script) -> Mention | None:
    if inner.sup is not None or (inner.sub is not None and tree.sub is not None):
        return None
    found = replace(inner, sub=inner.sub or tree.sub, primes=inner.primes + tree.primes)
    return found if tree.sup is None else _with_superscript(found, tree.sup)


def _with_superscript(found: Mention, sup: Tree) -> Mention | None:
    first, *rest = t.factors(sup)
    if isinstance(first, t.Script) and first.sup and not (rest or first.sub or first.primes):
        rest, first = [first.sup], first.base
    # A label and then an exponent, as in x^{(i)T} and x^{*2}.
    is_raised = len(rest) == 1 and (is_transpose(rest[0]) or isinstance(rest[0], t.Number))
    if is_raised and isinstance(first, t.Group | t.Sign):
        labelled = _with_superscript(found, first)
        if labelled and labelled.sup is None:
            return replace(labelled, sup=rest[0])
    if _is_label(sup):
        return replace(found, stem=raised(found.stem, source(sup)))
    is_bracketed = isinstance(sup, t.Group) and sup.opening in "(["
    if isinstance(sup, t.Group) and is_bracketed and found.stem != "e" and _counts(sup.body):
        brackets = "[]" if sup.opening == "[" else "()"
        return None if found.upper else replace(found, upper=sup.body, brackets=brackets)
    return replace(found, sup=sup)


def _is_label(sup: Tree) -> bool:
    if isinstance(sup, t.Group) and sup.opening == "(":
        return _is_label(sup.body)
    if isinstance(sup, t.Sign):
        return sup.text not in _OPERATIONS
    if isinstance(sup, t.Name):
        return sup.font == v.UPRIGHT and len(sup.text) > 1
    spelt = "".join(part.text if isinstance(part, t.Name) else " " for part in t.factors(sup))
    return isinstance(sup, t.Words) or spelt in v.LABEL_WORDS


def _counts(tree: Tree) -> bool:
    """Whether a bracketed superscript numbers something: (i) and (t+1) do, and (1-y) does not."""
    if isinstance(tree, t.Terms):
        first, *rest = tree.terms
        shifts = all(isinstance(x, t.Signed) and isinstance(x.body, t.Number) for x in rest)
        return shifts and isinstance(first, t.Name) and first.text in INDEX_LETTERS | set("mnrs")
    return isinstance(tree, t.Name | t.Number | t.Listing)


def is_transpose(sup: Tree) -> bool:
    if isinstance(sup, t.Name):
        return sup.text == "T" or (sup.text == "t" and sup.font == v.UPRIGHT)
    return isinstance(sup, t.Sign) and sup.text == r"\top"


@t.remembered
def letter_of(tree: Tree) -> str | None:
    r"""The name of a letter that may be an index: `i`, `k'` or `\ell`."""
    if isinstance(tree, t.Script) and tree.sub is None and tree.sup is None:
        letter = letter_of(tree.base)
        return letter and letter + "'" * tree.primes
    is_letter = isinstance(tree, t.Name) and (tree.text in ascii_letters or tree.text in v.LETTERS)
    return tree.text if isinstance(tree, t.Name) and is_letter and not tree.font else None


def letters_in(tree: Tree) -> list[str]:
    """Each letter once, in order."""
    return list(_letters(tree))


@t.remembered
def _letters(tree: Tree) -> tuple[str, ...]:
    if letter := letter_of(tree):
        return (letter,)
    return tuple(dict.fromkeys(x for part in t.children(tree) for x in _letters(part)))


def is_usual_index(letter: str) -> bool:
    return letter.rstrip("'") in INDEX_LETTERS


def slotted(script: Tree, indices: Collection[str]) -> tuple[str, list[Tree]]:
    """A label with a slot in place of each index in it, and those indices."""
    found: list[Tree] = []

    def opened(tree: Tree) -> Tree:
        if letter_of(tree) in indices:
            found.append(tree)
            return t.Name(tree.span, SLOT)
        return t.rebuild(tree, opened)

    return source(opened(script)), found


def varied_name(variable: Tree) -> Tree:
    r"""What a derivative varies: the `\sigma` of `\partial (\sigma^2)^2`, or the w of `w^T`."""
    found = mention(variable)
    if isinstance(variable, t.Group):
        return varied_name(variable.body)
    if isinstance(variable, t.Script) and variable.sup and (found is None or found.sup):
        is_bare = variable.sub is None and not variable.primes
        return varied_name(variable.base) if is_bare else replace(variable, sup=None)
    return variable


@t.remembered
def name_of(tree: Tree) -> str | None:
    """The whole name, if the tree is one."""
    found = mention(tree)
    if found is None:
        return None
    return found.name if found.sup is None else raised(found.name, source(found.sup))


def key_of(tree: Tree) -> Key | None:
    """The name and the role that a tree shows by itself, as the left side of a definition."""
    head, *rest = t.factors(t.unbraced(tree))
    found, name = mention(head), name_of(head)
    if found is None or name is None:
        return None
    if rest:
        is_call = len(rest) == 1 and isinstance(rest[0], t.Group) and rest[0].opening in "(["
        return (name, Role.FUNCTION) if is_call else None
    if found.upper is not None and found.sup is None:
        stem = raised(found.primed, found.bracketed(SLOT))
        if found.sub is None or any(map(is_usual_index, letters_in(found.sub))):
            return (stem if found.sub is None else lowered(stem, SLOT)), Role.SEQUENCE
        return lowered(stem, source(found.sub)), Role.SEQUENCE
    if found.sub is not None and any(map(is_usual_index, letters_in(found.sub))):
        return found.primed, Role.SEQUENCE
    return name, Role.VALUE
