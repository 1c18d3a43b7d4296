"""What a note simply states, as premises: shapes, ranges, properties, laws and givens."""

from collections.abc import Iterator, Set
from dataclasses import replace

from symcheck.claims.givens import read_given, read_tokens
from symcheck.core.properties import Property
from symcheck.latex import tree as t
from symcheck.latex.clauses import Given, clauses_of
from symcheck.latex.macros import Macros
from symcheck.latex.naming import is_usual_index, letter_of, letters_in, mention
from symcheck.latex.parser import parse
from symcheck.latex.tree import Tree
from symcheck.notes.context.facts import FactStore
from symcheck.notes.context.premises import Premise, Remark, Sort
from symcheck.notes.context.usage import remark
from symcheck.notes.prose import Cue
from symcheck.notes.steps.entries import Entry
from symcheck.notes.steps.links import EQUALS
from symcheck.notes.steps.symbols import (
    INDEX,
    Head,
    family,
    head_of,
    mentions,
    spelling,
    symbol,
    variables,
)

_VARIABLES = ("x", "y", "z", "t", "u", "w", r"\theta", r"\beta", r"\lambda", r"\mathbf{x}")


def stated_in(text: str, macros: Macros, cues: Set[Cue], store: FactStore) -> list[Premise]:
    """The premises in a given. Raises `ReadError`."""
    names, _, word = text.rpartition(":")
    if word.strip() in list(Remark):
        subjects = t.items(parse(read_tokens(names, macros)))
        return [remark(subject, Remark(word.strip())) for subject in subjects]
    givens = read_given(text, macros=macros)
    return [premise for given in givens for premise in _singly(given, cues, store)]


def declared_by(entry: Entry, store: FactStore) -> list[Premise]:
    """That two things differ seldom matters to a step, and makes points harder to find."""
    tree = entry.chain.tree
    is_unequal = any(sign.text == r"\ne" for sign in entry.chain.signs)
    if tree is None or (is_unequal and not all(map(letter_of, entry.trees))):
        return []
    trees = [tree]
    if isinstance(tree, t.Chain) and len(tree.sides) > 2 and len(variables(tree)) > 1:
        # The first sign of `0 < h < 1/L` bears on a step that has no L.
        start = replace(tree, sides=tree.sides[:2], signs=tree.signs[:1])
        trees += [start] * isinstance(tree.sides[0], t.Number)
    givens = (Given(each, over=quantifiers(entry)) for each in trees)
    return [premise for given in givens for premise in _singly(given, entry.cues, store)]


def quantifiers(entry: Entry) -> tuple[Tree, ...]:
    r"""What an entry is said to hold for. `x \in \mathcal{X}` restricts nothing."""
    return tuple(
        tree
        for chain in entry.over
        if (tree := chain.tree)
        if not (
            isinstance(tree, t.Chain) and tree.signs[0].text == r"\in" and mention(tree.sides[1])
        )
    )


def _singly(given: Given, cues: Set[Cue], store: FactStore) -> Iterator[Premise]:
    r"""`a, b \in S` as one statement for each name, so that each can be overruled alone."""
    for clause in clauses_of(given):
        tree = clause.tree
        trees = [tree]
        if isinstance(tree, t.Described) and tree.property is not Property.INDEPENDENT:
            trees = [replace(tree, subjects=(subject,)) for subject in tree.subjects]
        elif isinstance(tree, t.Chain) and tree.signs[0].text != r"\perp":
            subjects = t.items(tree.sides[0])
            if not any(isinstance(subject, t.Dots) for subject in subjects):
                trees = [replace(tree, sides=(subject, *tree.sides[1:])) for subject in subjects]
        for each in trees:
            yield replace(premise_of(each, clause.over, cues, store), stated=True)


def premise_of(tree: Tree, over: tuple[Tree, ...], cues: Set[Cue], store: FactStore) -> Premise:
    if not (isinstance(tree, t.Chain) and all(sign.text in EQUALS for sign in tree.signs)):
        return Premise(tree, Sort.DECLARATION, over)
    head, body = definable(tree.sides[0], store), tree.sides[1]
    if _is_of_one_member(tree, cues):
        return Premise(tree, Sort.EQUATION, over, particular=True)
    if head is None or _is_at_a_point(head, body, cues) or _is_circular(head, body):
        return Premise(tree, Sort.EQUATION, over)
    return Premise(tree, Sort.DEFINITION, over, head.key)


def definable(tree: Tree | None, store: FactStore) -> Head | None:
    """`p(x)` is no function of x if `p(y)` is another one, and `const = 1` defines nothing."""
    head = head_of(tree) if tree else None
    if tree is None or head is None or not variables(tree) or head.name.letter.text == "const":
        return None
    if head.arguments is None:
        return None if head.name.letter.text == "I" and not head.name.primes else head
    is_law = r"\mid" in spelling(tree) or store.has_remark(family(head.name.primed), Remark.LAW)
    return None if is_law else head


def _is_circular(head: Head, body: Tree) -> bool:
    """So is `a_n = a_0 r^n`, which gives a sequence by one of its own members."""
    own = symbol(head.name)
    members = (x for x in mentions(body) if isinstance(x.sub, t.Number) and INDEX in own)
    is_by_member = head.arguments is None and any(x.primed == head.name.primed for x in members)
    return is_by_member or any(symbol(found) == own for found in mentions(body))


def _is_at_a_point(head: Head, body: Tree, cues: Set[Cue]) -> bool:
    """`f(x) = 0` is about some x, and `f(a) = c` or `f(x_0) = g(x_0)` about one."""
    if head.arguments is None:
        return False
    if spelling(body) == "0" and Cue.DEFINE not in cues and Cue.LIMITED not in cues:
        return True
    used = {found.name for found in mentions(body)}
    is_value = not used or mention(body) is not None
    return is_value and all(x.name not in used and x.name not in _VARIABLES for x in head.arguments)


def _is_of_one_member(tree: t.Chain, cues: Set[Cue]) -> bool:
    """The words "if y_i = 0" speak of one i, where "let y_i = 0" speaks of all."""
    left = tree.sides[0]
    is_member = mention(left) is not None and any(map(is_usual_index, letters_in(left)[1:]))
    is_case = is_member and Cue.CONDITION in cues and isinstance(tree.sides[1], t.Number)
    return Cue.PARTICULAR in cues or (is_case and Cue.LIMITED not in cues)
