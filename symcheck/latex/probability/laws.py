r"""Named distributions, as in `\mathcal{N}(x; \mu, \sigma^2)` and after `\sim`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import ONE, ZERO, Chance, Expr, Law, Role
from symcheck.core.probability import terms
from symcheck.core.probability.families import FAMILIES, MULTIVARIATE_NORMAL
from symcheck.core.shapes import is_scalar
from symcheck.latex import drafts as d
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.probability import densities, outcomes
from symcheck.latex.probability.outcomes import Item
from symcheck.latex.probability.usage import LAW_LETTERS, separator, usage
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.shaping.hints import is_capital as is_capital_name
from symcheck.latex.shaping.hints import leading_names
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree

_WORDS = {name for name in FAMILIES if name.isalpha()} | {"Pr", "Prob", "KL"}
_DIMENSION = re.compile(
    r"\(2\\pi\)\^(?:([a-zA-Z])|\{-?([a-zA-Z])/2\}|\{-?\\frac\{([a-zA-Z])\}\{2\}\})"
    r"|\\frac\{([a-zA-Z])\}\{2\}\\(?:log|ln)\(?2\\pi"
)
_COUNTED = (r"\chi^2", "t")  # by their degrees of freedom, in a subscript
_LENGTHS = tuple("dDkKmMnNpq")  # the subscript of a normal distribution on vectors
_LONGEST_WORD = max(map(len, _WORDS))


@dataclass(frozen=True)
class Written:
    """A law with drafts of its parameters, and the items that it is conditional on."""

    name: str
    parameters: list[Expr]
    given: Sequence[Item] = ()

    def at(self, values: Sequence[Item], scope: Scope) -> Expr:
        if self.name in FAMILIES and self.parameters:
            _shape(self, values[0].value or ONE if values else self.parameters[0], scope)
        build = partial(_chance, self.name)
        return outcomes.later(build, [values, self.given], self.parameters, scope)


def _chance(name: str, asked: list[Expr], given: list[Expr], *parameters: Expr) -> Chance:
    if name in FAMILIES and len(asked) > 1:
        raise Unsupported("a named density of several values at once is not supported")
    return terms.chance(Law(name, *parameters), outcomes.plain(asked), outcomes.plain(given))


def _shape(law: Written, value: Expr, scope: Scope) -> None:
    """Tell the reader which parameters are vectors, and of what length."""
    family, parameters = FAMILIES[law.name][-1], law.parameters
    if len(parameters) != len(family.parameters):
        return
    if family is MULTIVARIATE_NORMAL:
        if parameters[0] != ZERO:
            scope.alike(value, parameters[0])
        if _looks_like_a_matrix(parameters[1]):
            scope.alike(parameters[1], n.Times(value, n.Transpose(value)))
    elif not is_scalar(family.value):
        scope.alike(n.Times(n.Transpose(parameters[-1]), parameters[-1]), ONE)
        if len(FAMILIES[law.name]) == 1:
            scope.alike(value, parameters[-1])


def assume_dimension(scope: Scope) -> None:
    r"""In a note, the `d` of a normal's `(2\pi)^{d/2}` is the size of its `|\Sigma|`."""
    trees = usage(scope).trees if scope.reading.open else ()
    if not any(isinstance(x, t.Name) and x.text == r"\pi" for tree in trees for x in t.walk(tree)):
        return
    text = " ".join(map(source, trees)).replace(" ", "")
    letters = {next(filter(None, match.groups())) for match in _DIMENSION.finditer(text)}
    letters -= {source(high) for _, high in scope.survey.ranges.values()}
    measured = [draft.body for draft, _ in scope.spans if isinstance(draft, d.Bars | n.Determinant)]
    matrices = [name for body in measured for name in leading_names(body) if is_capital_name(name)]
    if len(letters) == 1 and len(set(matrices)) == 1 and scope.survey.has_transposes:
        length = scope.variable(letters.pop())
        scope.alike(matrices[0], n.Zeros(length, length))


def _looks_like_a_matrix(draft: Expr) -> bool:
    if isinstance(draft, n.Identity | d.MaybeIdentity | n.Block):
        return True
    if isinstance(draft, n.Times | d.Dotted | n.Plus | n.Inverse):
        return any(map(_looks_like_a_matrix, draft.args))
    name = d.named(draft)
    shown = "" if name is None else d.shown(name)
    is_bold = shown.startswith(r"\mathbf") and terms.letter(shown).isupper()
    return is_bold or terms.letter(shown) in (r"\Sigma", r"\Lambda")


def with_words(tree: t.Product) -> t.Product:
    """`Pr`, `KL` and `Bin` in italics are words, where brackets follow."""
    for end, factor in enumerate(tree.factors):
        group = bracket_of(factor)
        for start in range(max(0, end - _LONGEST_WORD), end - 1) if group else ():
            letters = tree.factors[start:end]
            word = "".join(x.text if isinstance(x, t.Name) and not x.font else " " for x in letters)
            touch = all(a.span.end >= b.span.start for a, b in pairwise(letters))
            if word in _WORDS and touch and not any(s.text for s in tree.signs[start:end]):
                name = t.Name(t.spanning(letters[0], letters[-1]), word, v.UPRIGHT)
                factors = (*tree.factors[:start], name, *tree.factors[end:])
                signs = tree.signs[:start] + tree.signs[end - 1 :]
                return with_words(replace(tree, factors=factors, signs=signs))
    return tree


def words(tree: t.Product, scope: Scope) -> Expr | None:
    joined = with_words(tree)
    return None if joined is tree else scope.read(joined)


def _family(head: Tree, scope: Scope) -> tuple[str, list[Tree]] | None:
    r"""The name in the table, and the parameter in a subscript such as that of `\chi^2_k`."""
    found = mention(head)
    if found is None or (found.name, Role.FUNCTION) in scope.defined:
        return None
    name = found.stem if found.letter.font == r"\mathcal" else found.letter.text
    name += "" if found.sup is None else f"^{source(found.sup)}"
    if name not in FAMILIES or found.primed != source(found.letter) or found.upper is not None:
        return None
    if found.sub is None:
        return name, []
    if name in _COUNTED:
        return name, [found.sub]
    is_length = isinstance(found.sub, t.Number) or source(found.sub) in _LENGTHS
    return (name, []) if is_length and not is_scalar(FAMILIES[name][-1].value) else None


def is_named_density(head: Tree, group: t.Group, scope: Scope) -> bool:
    family = _family(head, scope)
    asked, given = outcomes.sides(group.body)
    if family is None or family[1] or len(asked) != 1:
        return False
    if len(given) != len(FAMILIES[family[0]][0].parameters):
        return False
    is_plain = separator(group.body) == r"\mid" or source(asked[0]) in usage(scope).values
    return is_plain or source(head) not in ("U", r"\Gamma")


def named_density(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    family = _family(head, scope)
    if family is None:
        return None
    name, below = family
    asked, given = outcomes.sides(group.body)
    if is_named_density(head, group, scope):
        return Written(name, [*map(scope.read, given)]).at(outcomes.items(asked, scope), scope)
    is_law = name.startswith(r"\mathcal") or head.span.start in usage(scope).drawn
    if is_law and not given:
        parameters = [*map(scope.read, [*below, *asked])]
        return scope.later(lambda *parts: Law(name, *parts), *parameters)
    return None


def law(tree: Tree, scope: Scope) -> Written | None:
    """What is known to be a distribution from where it stands."""
    tree = t.unbraced(tree)
    head, *rest = t.factors(with_words(tree) if isinstance(tree, t.Product) else tree)
    group = bracket_of(rest[0]) if len(rest) == 1 else None
    if rest and (group is None or isinstance(rest[0], t.Script)):
        return None
    asked, given = outcomes.sides(group.body) if group else ([], [])
    if family := _family(head, scope):
        return Written(family[0], [*map(scope.read, [*family[1], *(given or asked)])])
    found = mention(head)
    if found is None or found.letter.text not in (*LAW_LETTERS, *usage(scope).laws):
        return None
    if found.sup is not None:
        raise refuse(found.sup, "a power of a distribution is not read")
    name, parameters = densities.law_of(found, scope)
    return Written(name, parameters, outcomes.items(given, scope))


def unbracketed(tree: Tree) -> Tree:
    return tree.body if isinstance(tree, t.Group) and tree.opening in ("(", r"\{") else tree


def digamma(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    r"""Beside a gamma function, an undefined `\psi` is the derivative of its logarithm."""
    is_free = not scope.is_taken(r"\psi") and (r"\psi", Role.FUNCTION) not in scope.defined
    if not (isinstance(head, t.Name) and is_free and usage(scope).has_gamma):
        return None
    if isinstance(group.body, t.Listing):
        return None
    scope.guess(Doubt.ROLE, head.text, r"$\psi$ was read as the digamma function")
    return n.Apply("digamma", scope.read(group.body))
