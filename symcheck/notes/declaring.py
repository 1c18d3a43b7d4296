"""What a note simply states: shapes, ranges, properties and laws."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from symcheck.claims.givens import read_given, read_tokens
from symcheck.core.statements import Property
from symcheck.latex import tree as t
from symcheck.latex.clauses import clauses_of
from symcheck.latex.macros import Macros
from symcheck.latex.naming import letter_of, mention
from symcheck.latex.parser import parse
from symcheck.latex.reading import Described, Given
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree
from symcheck.notes.extents import quantifiers, tree_of
from symcheck.notes.keeping import Keeper
from symcheck.notes.links import EQUALS, Link
from symcheck.notes.page import Entry
from symcheck.notes.premises import Premise, head_of
from symcheck.notes.trials import equation, link_of
from symcheck.notes.usage import FORMS

_BOUNDS = ("<", ">", r"\le", r"\ge", r"\ne", r"\succ", r"\succeq")
_KINDS = (r"\in", r"\sim")


def stated(
    text: str, label: str, macros: Macros, entry: Entry | None, keeper: Keeper
) -> list[Premise]:
    """The premises in a given. Raises `ReadError`."""
    names, _, kind = text.rpartition(":")
    if kind.strip() in (*FORMS, "constant", "general", "unusual", "varying"):
        for subject in t.items(parse(read_tokens(names, macros))):
            keeper.usage.note_kind(subject, kind.strip())
            if kind.strip() == "general":
                keeper.ledger.generalise(keeper.ledger.alphabet.symbols(subject))
        return []
    givens = (each for given in read_given(text, label, macros) for each in _singly(given))
    return _stated(givens, entry, keeper)


def _singly(given: Given) -> Iterator[Given]:
    r"""`a, b \in S` as one statement for each name, so that each can be overruled alone."""
    for clause in clauses_of(given):
        tree = clause.tree
        trees = [tree]
        if isinstance(tree, Described) and tree.property is not Property.INDEPENDENT:
            trees = [replace(tree, subjects=(subject,)) for subject in tree.subjects]
        elif isinstance(tree, t.Chain) and tree.signs[0].text != r"\perp":
            subjects = t.items(tree.sides[0])
            if not any(isinstance(subject, t.Dots) for subject in subjects):
                trees = [replace(tree, sides=(subject, *tree.sides[1:])) for subject in subjects]
        yield from (Given(each, given.label, clause.over) for each in trees)


def annotations(entry: Entry, label: str, keeper: Keeper) -> Iterator[Premise]:
    r"""What `\underbrace{...}_{= 0}` and its like say, for the chain that they stand in."""
    for part in (part for tree in entry.trees for part in t.walk(tree)):
        if not isinstance(part, t.Annotated) or any(token.is_prose for token in part.note):
            continue
        try:
            value = parse([token for token in part.note if token.text not in EQUALS])
        except ReadError:
            continue
        is_name = keeper.definable(value) is not None and not keeper.definable(part.body)
        is_equation = sum(token.text in EQUALS for token in part.note[1:]) == 0
        is_value = is_equation and not isinstance(value, t.Chain | t.Listing | t.Sign)
        if is_value and (is_name or part.note[0].text in EQUALS):
            sides = (value, part.body) if is_name else (part.body, value)
            premise = keeper.premise(Given(equation(*sides), label), entry)
            yield replace(premise, stated=True, local=not is_name, labels=())


def is_declaration(entry: Entry) -> bool:
    """A chain such as `0 < p < 1` or `x \\in \\mathbb{R}^n`, in which nothing is worked out."""
    assert entry.chain is not None
    signs = {sign.text for sign in entry.chain.signs}
    if not signs or tree_of(entry.chain) is None:
        return False
    if signs <= {*_KINDS, r"\perp", r"\ne", r"\succ", r"\succeq"}:
        return True
    return signs <= set(_BOUNDS) and all(map(_is_simple, entry.trees))


def is_of_use(entry: Entry) -> bool:
    """That two things differ seldom matters to a step, and makes points harder to find."""
    assert entry.chain is not None
    return all(sign.text != r"\ne" for sign in entry.chain.signs) or all(
        map(letter_of, entry.trees)
    )


def _is_simple(side: Tree) -> bool:
    if isinstance(side, t.Listing | t.Terms | t.Signed | t.Fraction):
        return all(map(_is_simple, t.children(side)))
    if isinstance(side, t.Group):
        return _is_simple(side.body)
    is_leaf = isinstance(side, t.Number | t.Name | t.Sign | t.Dots)
    return is_leaf or mention(side) is not None


def declared(entry: Entry, label: str, keeper: Keeper) -> list[Premise]:
    assert entry.chain is not None
    tree = tree_of(entry.chain)
    assert tree is not None
    return _stated(_singly(Given(tree, label, quantifiers(entry))), entry, keeper)


def _stated(givens: Iterable[Given], entry: Entry | None, keeper: Keeper) -> list[Premise]:
    return [replace(keeper.premise(given, entry), stated=True) for given in givens]


def declared_in(links: Sequence[Link], labels: Sequence[str], keeper: Keeper) -> Iterator[Premise]:
    r"""What `x = a + b \in \mathbb{R}^n` or `v = x^2 > 0` says of its first side."""
    subject = links[0].left.tree
    for link in links:
        if link.sign.text in EQUALS:
            continue
        is_about_name = subject is not None and (link.at == 0 or head_of(subject) is not None)
        if (
            link.is_given
            and link.is_read
            and is_about_name
            and link.sign.text in (*_KINDS, *_BOUNDS)
        ):
            assert subject is not None
            tree = link_of(subject, link.tree.signs[0], link.tree.sides[1])
            yield keeper.premise(Given(tree, labels[link.at]), link.entry)
        return
