r"""A link with a premise's right side put in, as text, wherever its left side stands.

This serves left sides that mean nothing to the reader of formulas, such as `\alpha(h_t)`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letter_of, letters_in, mention
from symcheck.latex.survey import arguments_of
from symcheck.latex.tree import Tree
from symcheck.notes.context.premises import Premise, Sort
from symcheck.notes.steps.differences import bare
from symcheck.notes.steps.symbols import bound_by, mentions, spelling, variables

_MOST_RULES = 4
Values = dict[str, Tree]


def rewritten(
    link: t.Chain, premises: Sequence[Premise], everywhere: bool = False
) -> tuple[t.Chain, list[Premise]]:
    """And the premises that were put in. Unless `everywhere`, none that fits both sides."""
    if not premises:
        return link, []
    bound = frozenset().union(*map(bound_by, t.walk(link)))
    sides = link.sides
    used: list[Premise] = []
    for premise in premises:
        is_limited = premise.over or premise.particular
        if len(used) == _MOST_RULES or len(premise.sides) != 2 or is_limited:
            continue
        rule = _Rule(premise)
        is_identity = premise.sort is Sort.DEFINITION or premise.stated
        is_captured = not is_identity and not bound.isdisjoint(premise.symbols)
        if not rule.is_worthwhile or is_captured:
            continue
        changed = tuple(map(rule.applied, sides))
        here, there = map(rule.places, sides)
        is_bridge = bool(variables(rule.body) & (variables(sides[0]) ^ variables(sides[1])))
        if changed != sides and (here != there or everywhere or is_bridge):
            sides, used = changed, [*used, premise]
    return t.Chain(link.span, sides, link.signs), used


def rewriting(premises: Sequence[Premise]) -> Callable[[t.Chain], t.Chain]:
    """Puts the premises into many links that have most of their parts in common."""
    rules = [_Rule(premise) for premise in premises]

    def rewrite(link: t.Chain) -> t.Chain:
        for rule in rules:
            link = t.Chain(link.span, tuple(map(rule.applied, link.sides)), link.signs)
        return link

    return rewrite


class _Rule:
    def __init__(self, premise: Premise) -> None:
        left, self.body = premise.sides
        self.pattern = t.factors(t.unbraced(left))
        self.is_worthwhile = bool(variables(left)) and not premise.imposed
        self.is_worthwhile &= len(self.pattern) <= 2 and not isinstance(left, t.Terms | t.Signed)
        self.free = _parameters(self.pattern, self.body, premise)
        self.letters = _letters(left) - {name.rstrip("'") for name in self.free}
        self.bound = frozenset().union(*map(bound_by, t.walk(self.body)))
        self.is_definition = bool(premise.defines)

    def _may_be_in(self, tree: Tree) -> bool:
        return self.letters <= _letters(tree)

    def places(self, tree: Tree) -> list[str]:
        parts = filter(self._may_be_in, t.walk(tree)) if self._may_be_in(tree) else ()
        runs = (run for part in parts for run in self._runs(part))
        return sorted({spelling(t.product(run)) for run in runs if self._match(run) is not None})

    def _runs(self, tree: Tree) -> list[tuple[Tree, ...]]:
        if len(self.pattern) == 1:
            return [(tree,)]
        if not isinstance(tree, t.Product):
            return []
        return [tree.factors[at : at + 2] for at, sign in enumerate(tree.signs) if not sign.text]

    def applied(self, tree: Tree) -> Tree:
        if not self._may_be_in(tree):
            return tree
        if len(self.pattern) == 1 and (value := self._value((tree,))):
            return value
        if mention(tree) is not None:
            return tree
        if len(self.pattern) == 1 or not isinstance(tree, t.Product):
            return self._within(tree)
        factors, signs = list(tree.factors), list(tree.signs)
        for at in reversed(range(len(signs))):
            is_pair = at + 1 < len(factors) and not signs[at].text
            if is_pair and (value := self._value(tuple(factors[at : at + 2]))):
                factors[at : at + 2] = [value]
                signs[at : at + 1] = []
        done = [x if isinstance(x, t.Annotated) else self.applied(x) for x in factors]
        return t.product(tuple(done), tuple(signs))

    def _within(self, tree: Tree) -> Tree:
        """What a derivative is taken by, and what a probability is of, are names and not values."""
        if isinstance(tree, t.Group) and tree.opening == r"\langle" and len(t.items(tree.body)) > 1:
            return replace(tree, body=t.rebuild(tree.body, self.applied))
        # Two things that are equal at a point need not have the same slope there.
        is_varied = isinstance(tree, t.Derivative) and not self.is_definition
        if isinstance(tree, t.Listing) or is_varied:
            return tree
        kept = tree.variables if isinstance(tree, t.Derivative) else ()
        kept += (tree.variable,) if isinstance(tree, t.Integral) and tree.variable else ()
        return t.rebuild(tree, lambda part: part if part in kept else self.applied(part))

    def _value(self, run: tuple[Tree, ...]) -> Tree | None:
        values = self._match(run)
        if values is None:
            return None
        # The annotation keeps a name before it from being read as a function of it.
        return t.Annotated(t.spanning(run[0], run[-1]), _put_in(self.body, values))

    def _match(self, run: tuple[Tree, ...]) -> Values | None:
        values: Values = {}
        if not all(_fits(x, y, self.free, values) for x, y in zip(self.pattern, run, strict=True)):
            return None
        brought = {x for name, value in values.items() for x in letters_in(value) if x != name}
        return values if self.bound.isdisjoint(brought) else None


@t.remembered
def _letters(tree: Tree) -> frozenset[str]:
    own = [tree.text] if isinstance(tree, t.Name) else []
    return frozenset(own).union(*map(_letters, t.children(tree)))


def _parameters(pattern: Sequence[Tree], body: Tree, premise: Premise) -> set[str]:
    """Its indices; and if it defines a function, its arguments and the `X` of `M_X`."""
    scripts = [
        script
        for part in (part for factor in pattern for part in t.walk(factor))
        if (found := mention(part))
        for script in filter(None, (found.sub, found.upper))
    ]
    free = {x for script in scripts for x in letters_in(script) if is_usual_index(x)}
    free -= frozenset().union(*(bound_by(part) for x in pattern for part in t.walk(x)))
    head, last = mention(pattern[0]), pattern[-1]
    if head and len(pattern) == 1 and any(x.stem == head.stem for x in mentions(body)):
        return set()  # x_t in terms of x_0 is no rule for x_0
    if premise.defines.endswith("(") and head and isinstance(last, t.Group):
        free |= {x for x in map(letter_of, arguments_of(last.body)) if x}
        label = letter_of(head.sub) if head.sub else None
        free |= {label} if label and label.isupper() and label in letters_in(body) else set()
    return free


def _fits(pattern: Tree, tree: Tree, free: set[str], values: Values) -> bool:
    letter = letter_of(pattern)
    if letter in free:
        assert letter is not None
        is_value = not isinstance(tree, t.Listing | t.Chain | t.Sign)
        return is_value and values.setdefault(letter, tree) == tree
    if isinstance(pattern, t.Group) and isinstance(tree, t.Group):
        is_alike = pattern.opening == tree.opening or {pattern.opening, tree.opening} == {"(", "["}
        return is_alike and _fits(pattern.body, tree.body, free, values)
    parts, others = t.children(pattern), t.children(tree)
    if type(pattern) is not type(tree) or len(parts) != len(others):
        return False
    blank = t.Dots(tree.span)
    if t.rebuild(pattern, lambda _: blank) != t.rebuild(tree, lambda _: blank):
        return False
    return all(_fits(x, y, free, values) for x, y in zip(parts, others, strict=True))


def _put_in(tree: Tree, values: Values, in_script: bool = False) -> Tree:
    letter = letter_of(tree)
    if letter is not None and letter in values:
        value = bare(values[letter])
        is_whole = in_script or mention(value) is not None or isinstance(value, t.Number)
        return value if is_whole else t.Annotated(value.span, value)
    if isinstance(tree, t.Script) and mention(tree) is not None:
        return t.rebuild(tree, lambda part: _put_in(part, values, part is tree.sub))
    return t.rebuild(tree, lambda x: _put_in(x, values, in_script and isinstance(tree, t.Listing)))
