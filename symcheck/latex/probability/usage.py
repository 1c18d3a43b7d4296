"""Whether the formulas are about probability, and which letters and values they use for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from symcheck.core.nodes import Role
from symcheck.core.probability.families import FAMILIES
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, letters_in, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.rules.antiderivatives import shows_antiderivatives
from symcheck.latex.scope import Scope
from symcheck.latex.survey import arguments_of, bracket_of
from symcheck.latex.tree import Tree
from symcheck.latex.vocabulary import GREEK, UPRIGHT

LAW_LETTERS = ("p", "q", "P", "Q", "Pr", "Prob")
# Other letters are laws only where a divergence or a mean says so.
SPARE_LETTERS = ("f", "g", "r", "u", r"\pi")
SET_SIGNS = (r"\cap", r"\cup", r"\wedge", r"\vee", r"\setminus")


NAMED_HEADS = [
    name.removeprefix(r"\mathcal{").removesuffix("}").partition("^")[0] for name in FAMILIES
]


@dataclass
class Usage:
    trees: Sequence[Tree]
    is_probability: bool = False
    has_antiderivatives: bool = False  # an integral with no ends is not over all values
    has_tails: bool = False  # the probability of an inequality
    has_divergence: bool = False
    has_gamma: bool = False
    usual: set[str] = field(default_factory=set)  # spare letters that mean the same as p
    functions: set[str] = field(default_factory=set)  # law letters used as ordinary functions
    laws: set[str] = field(default_factory=set)  # spare letters used as laws
    primed: set[str] = field(default_factory=set)  # the q' that is a law, and no derivative
    events: dict[str, Tree] = field(default_factory=dict)  # the B of B = A^c, and what it is
    letters_in_events: set[str] = field(default_factory=set)  # those inside a P(...)
    varied: set[str] = field(default_factory=set)  # letters under a derivative or an operator
    has_plain_mean: bool = False  # with no subscript
    values: set[str] = field(default_factory=set)  # the x of p(x) and of P(X = x)
    conditions: set[str] = field(default_factory=set)  # the m of y | m ~ ...
    averaged: set[str] = field(default_factory=set)  # the names inside a plain E[...]
    subscripts: set[str] = field(default_factory=set)  # letters that index something
    continuous: set[str] = field(default_factory=set)  # the X of an f_X in calculus
    heads: dict[Tree, Tree] = field(default_factory=dict)  # the first side of each side's chain
    drawn: set[int] = field(default_factory=set)  # where the sides after a \sim start
    mean_subscripts: set[Tree | None] = field(default_factory=set)


def usage(scope: Scope) -> Usage:
    found: Usage = scope.state[Usage]
    return found


@t.remembered
def applications(tree: Tree) -> tuple[tuple[Mention, t.Group], ...]:
    return tuple(_applications(tree))


def _applications(tree: Tree) -> Iterator[tuple[Mention, t.Group]]:
    for node in t.walk(tree):
        if isinstance(node, t.Product):
            for head, after, sign in zip(node.factors, node.factors[1:], node.signs, strict=False):
                found, group = mention(head), bracket_of(after)
                if found and group and not sign.text:
                    yield found, group


def separator(body: Tree) -> str:
    return body.signs[0].text if isinstance(body, t.Listing) else ""


def is_capital(tree: Tree) -> bool:
    found = mention(tree)
    is_letter = found is not None and found.sup is None and len(found.letter.text) == 1
    return is_letter and found is not None and found.letter.text.isupper()


def begin(trees: Sequence[Tree], scope: Scope) -> None:
    scope.state[Usage] = found = Usage(trees)
    everything = [*scope.reading.context, *trees]
    arities: dict[str, set[int]] = {}
    first = scope.reading.first
    for tree in everything:
        if isinstance(tree, t.Chain):
            is_cut = first is not None and not isinstance(first, t.Chain) and tree is trees[-1]
            for side in tree.sides:
                found.heads[side] = (
                    first if is_cut and first else found.heads.get(side, tree.sides[0])
                )
            links = zip(tree.signs, tree.sides[1:], strict=True)
            found.drawn |= {side.span.start for sign, side in links if sign.text == r"\sim"}
        for node in t.walk(tree):
            _look_at(node, found)
    for head, group in (found for tree in everything for found in applications(tree)):
        if head.letter.text in ("H", "h") and head.letter.font == UPRIGHT:
            found.laws.update(filter(None, map(_spare_letter, t.items(group.body))))
    calls = [call for tree in everything for call in applications(tree)]
    found.laws |= {
        x.letter.text
        for x, group in calls
        if x.letter.text == r"\pi" and separator(group.body) == r"\mid"
    }
    found.usual = {"f"} if _has_plain_density(everything) else _bayesian_letters(calls)
    found.laws |= found.usual
    found.is_probability |= bool(found.usual)
    for tree in everything:
        for head, group in applications(tree):
            if head.letter.text in (*LAW_LETTERS, *found.laws, "f"):
                _look_at_term(head, group, found, scope)
            if head.letter.text in NAMED_HEADS and separator(group.body) in (";", r"\mid"):
                found.is_probability = True
            found.has_gamma |= head.letter.text.removeprefix("\\").startswith(("Gam", "Bet", "Dir"))
            if head.letter.text == "f" and head.sub is not None and _has_calculus(tree):
                found.continuous.add(source(head.sub))
            found.has_plain_mean |= head.letter.text == "E" and head.sub is None
            if head.letter.text == "E" and head.sub is None and not _binds(group):
                found.averaged.update(_averaged(group.body))
            if head.letter.text in ("p", "H"):
                arities.setdefault(head.name, set()).add(len(arguments_of(group.body)))
    found.is_probability |= any(len(counts) > 1 for counts in arities.values())
    is_calculus = not scope.reading.open or shows_antiderivatives(trees, scope)
    found.has_antiderivatives = is_calculus and not found.is_probability
    found.is_probability |= scope.reading.open


def _averaged(body: Tree) -> Iterator[str]:
    """The names in a mean, but for the value that a condition gives."""
    if name := name_of(body):
        yield name
    is_condition = isinstance(body, t.Chain) and body.signs[0].text == "="
    for part in t.children(body)[: 1 if is_condition else None]:
        yield from _averaged(part)


def _bayesian_letters(calls: Sequence[tuple[Mention, t.Group]]) -> set[str]:
    r"""A prior `\pi(\theta)` and a likelihood `f(x | \theta)` are parts of one joint density."""
    asked: dict[str, set[str]] = {"p": set(), "f": set(), r"\pi": set()}
    for head, group in calls:
        is_term = head.name != "f" or separator(group.body) == r"\mid"
        if head.name in asked and is_term:
            asked[head.name].add(source(arguments_of(group.body)[0]))
    is_prior = bool(asked[r"\pi"]) and all(name in GREEK for name in asked[r"\pi"])
    is_apart = not any(a & b for a, b in combinations(asked.values(), 2))
    has_likelihood = any(name not in GREEK for name in asked["f"] | asked["p"])
    return (
        {name for name in ("f", r"\pi") if asked[name]}
        if is_prior and is_apart and has_likelihood
        else set()
    )


def _has_plain_density(trees: Sequence[Tree]) -> bool:
    """As in `E[g(X)] = int g(x) f(x) dx`, where there is no other density and no `f(X)`."""
    calls = [call for tree in trees for call in applications(tree)]
    inside = (x for head, group in calls if head.letter.text == "E" for x in t.walk(group))
    random = {x.text for x in inside if isinstance(x, t.Name) and is_capital(x)}
    arguments = {source(group.body) for head, group in calls if head.name == "f"}
    is_other = any(
        head.letter.text in LAW_LETTERS or head.name.startswith("f_") for head, _ in calls
    )
    binders = [
        x for tree in trees for x in t.walk(tree) if isinstance(x, t.Integral | t.BigOperator)
    ]
    is_summed = any(head.name == "f" for x in binders for head, _ in applications(x.body))
    return is_summed and not is_other and arguments <= {name.lower() for name in random}


def _look_at(node: Tree, found: Usage) -> None:
    name = mention(node)
    if name and name.sub is not None and name.letter.text not in ("E", "f", "F", "p", "q"):
        found.subscripts.update(letters_in(name.sub))
    found.varied.update(letter for tree in _varied(node) for letter in letters_in(tree))
    match node:
        case t.Listing(signs=(t.Sign(text=r"\mid"),), items=(_, after)):
            *before, last = t.items(after)
            if isinstance(last, t.Chain) and last.signs[0].text == r"\sim":
                found.conditions.update(map(source, [*before, last.sides[0]]))
        case t.Chain(signs=(t.Sign(text="="),)) if is_capital(node.sides[0]):
            found.events.setdefault(source(node.sides[0]), node.sides[1])
    if isinstance(node, t.Sign) and node.text in (r"\sim", r"\propto"):
        found.is_probability = True
    elif isinstance(node, t.Listing) and node.signs[0].text == r"\|":
        found.is_probability = True
        found.has_divergence = True
        _take_laws(node.items, found)
    elif isinstance(node, t.Function) and node.name.text in (r"\Var", r"\Cov"):
        found.mean_subscripts.update(filter(None, [node.sub]))
        found.has_plain_mean |= node.sub is None
    elif isinstance(node, t.Function) and node.name.text in (r"\log", r"\ln"):
        found.is_probability |= any(head.stem == "p" for head, _ in applications(node.argument))
    elif isinstance(node, t.Integral | t.BigOperator) and (
        node.sup is None or r"\infty" in source(node.sup)
    ):
        letters = {head.letter.text for head, _ in applications(node.body)}
        found.is_probability |= not letters.isdisjoint(LAW_LETTERS)
    elif isinstance(node, t.Script) and node.sub is not None and _is_mean(node.base):
        found.mean_subscripts.add(node.sub)
        law = node.sub.sides[-1] if isinstance(node.sub, t.Chain) else node.sub
        _take_laws([law], found)
        found.is_probability = True


def _take_laws(trees: Sequence[Tree], found: Usage) -> None:
    found.laws.update(filter(None, map(_spare_letter, trees)))
    heads = (mention(t.factors(tree)[0]) for tree in trees)
    found.primed.update(head.primed for head in heads if head and head.primes)


def _varied(node: Tree) -> list[Tree]:
    if isinstance(node, t.Derivative):
        return [*node.variables]
    if isinstance(node, t.Integral):
        return [*filter(None, [node.variable])]
    return [*filter(None, [node.sub])] if isinstance(node, t.BigOperator) else []


def _is_mean(base: Tree) -> bool:
    is_angled = isinstance(base, t.Group) and base.opening == r"\langle"
    return is_angled or (isinstance(base, t.Name) and base.text == "E")


def _spare_letter(tree: Tree) -> str | None:
    found = mention(t.factors(tree)[0])
    return found.letter.text if found and found.letter.text in SPARE_LETTERS else None


def _look_at_term(head: Mention, group: t.Group, found: Usage, scope: Scope) -> None:
    arguments = arguments_of(group.body)
    is_density = names_quantities(head, arguments) or separator(group.body) == r"\mid"
    if head.letter.text == "f" and "f" not in found.laws and not is_density:
        return
    if head.letter.text.startswith("P"):
        found.letters_in_events.update(letters_in(group.body))
    for argument in arguments:
        is_relation = isinstance(argument, t.Chain)
        found.values.add(source(argument.sides[-1] if isinstance(argument, t.Chain) else argument))
        if isinstance(argument, t.Chain) and [sign.text for sign in argument.signs] != ["="]:
            found.has_tails = True
        found.is_probability |= (
            is_relation or isinstance(argument, t.Dots) or ":" in source(argument)
        )
    is_marked = bool(head.letter.font or names_quantities(head, arguments))
    is_event = head.letter.text == "P" and all(map(_is_event, arguments))
    found.is_probability |= is_marked or is_event or separator(group.body) in (r"\mid", ";")
    is_bare = head.name in scope.survey.bare or scope.is_taken(head.name, Role.VALUE)
    is_computed = isinstance(group.body, t.Number | t.Terms | t.Signed | t.Fraction)
    is_own = any(name_of(part) == head.name for part in t.walk(group.body))
    is_slope = head.primes and head.primed not in found.primed
    if not is_marked and (is_slope or (is_computed and not is_bare and not is_own)):
        found.functions.add(head.stem)


def _is_event(tree: Tree) -> bool:
    if isinstance(tree, t.Script) and tree.sup is not None and source(tree.sup) == "c":
        return is_capital(tree.base)
    return is_capital(tree) or (isinstance(tree, t.Infix) and tree.sign.text in SET_SIGNS)


def names_quantities(head: Mention, arguments: Sequence[Tree]) -> tuple[Tree, ...]:
    """The `X` and `Y` of `f_{X,Y}(x, y)`, if the subscript lists the quantities."""
    if head.sub is None:
        return ()
    listed = [_italic(part) for item in arguments_of(head.sub) for part in t.factors(item)]
    is_alike = [*map(source, listed)] == [*map(source, arguments)]
    is_listed = all(map(is_capital, listed)) or (is_alike and head.letter.text != "f")
    return tuple(listed) if is_listed and len(listed) == len(arguments) else ()


def _italic(tree: Tree) -> Tree:
    return replace(tree, font="") if isinstance(tree, t.Name) and tree.font == UPRIGHT else tree


def _has_calculus(tree: Tree) -> bool:
    return any(isinstance(node, t.Integral | t.Derivative) for node in t.walk(tree))


def _binds(tree: Tree) -> bool:
    return any(isinstance(node, t.Integral | t.BigOperator) for node in t.walk(tree))
