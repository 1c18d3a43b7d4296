"""The premises that say what a link's densities are."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.probability.outcomes import sides
from symcheck.latex.probability.usage import LAW_LETTERS, applications, names_quantities
from symcheck.latex.tree import Tree
from symcheck.notes.context.premises import Premise, Sort

MOST_FORMULAS = 6
_ALIKE = {"P": "p", "Pr": "p", "Prob": "p", "f": "p", "Q": "q"}


class Term(NamedTuple):
    """Roughly what a density is of: letters, whatever their case, font and indices."""

    law: str
    asked: frozenset[str]
    given: frozenset[str] = frozenset()
    is_indexed: bool = False


def formulas(link: t.Chain, needed: Sequence[Premise], known: Sequence[Premise]) -> list[Premise]:
    """For each density that only one side has, and then for those in what was found for it."""
    left, right = (dict.fromkeys(_terms(side)) for side in link.sides)
    pending = [term for term in (*left, *right) if term not in left or term not in right]
    pending += [term for premise in needed for term in _terms(premise.tree)]
    chosen: list[Premise] = []
    seen: set[Term] = set()
    while pending and len(chosen) < MOST_FORMULAS:
        term = pending.pop(0)
        premise = None if term in seen else _best(term, known)
        seen.add(term)
        if premise is not None and premise not in chosen:
            chosen.append(premise)
            pending += _terms(premise.sides[-1])
    return chosen


def _best(term: Term, known: Sequence[Premise]) -> Premise | None:
    heads = [(premise, _head(premise)) for premise in known]
    fitting = [(premise, head) for premise, head in heads if head and _fits(head, term)]

    def closeness(head: Term) -> tuple[bool, bool, int]:
        is_direct = head.asked == term.asked
        return is_direct, head.is_indexed == term.is_indexed, -len(head.given ^ term.given)

    return max(fitting, key=lambda pair: closeness(pair[1]))[0] if fitting else None


def _fits(head: Term, term: Term) -> bool:
    if head.law != term.law or head.is_indexed > term.is_indexed:
        return False
    is_joint = head.asked | head.given == term.asked | term.given
    return is_joint or (head.asked == term.asked and head.given - {"m"} <= term.given)


def _head(premise: Premise) -> Term | None:
    tree = premise.tree
    if not isinstance(tree, t.Chain):
        return None
    left = tree.sides[0]
    if tree.signs[0].text == r"\sim":
        return _term("p", *sides(left))
    if isinstance(left, t.Function) and left.name.text in (r"\log", r"\ln"):
        left = left.argument
    is_stated = premise.sort in (Sort.EQUATION, Sort.SOLUTION) or tree.signs[0].text == r"\propto"
    is_alone = len(t.factors(left)) == 2 and mention(t.factors(left)[0]) is not None
    return next(_terms(left), None) if is_stated and is_alone else None


def _terms(tree: Tree) -> Iterator[Term]:
    for head, group in applications(tree):
        asked, given = sides(group.body)
        named = list(names_quantities(head, [*asked, *given]))
        if named or head.letter.text in LAW_LETTERS:
            law = _ALIKE.get(head.letter.text, head.letter.text)
            yield _term(law, named[: len(asked)] or asked, named[len(asked) :] or given)


def _term(law: str, asked: list[Tree], given: list[Tree]) -> Term:
    subjects = [
        [mention(x.sides[0] if isinstance(x, t.Chain) else x) for x in side]
        for side in (asked, given)
    ]
    own, conditions = (frozenset(x.letter.text.lower() for x in side if x) for side in subjects)
    return Term(law, own, conditions, any(x and (x.sub or x.upper) for x in subjects[0]))
