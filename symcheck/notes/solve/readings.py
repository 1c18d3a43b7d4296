"""What the remarks on a step's names say about how to read it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symcheck.core.nodes import ONE, Role, Variable
from symcheck.latex import tree as t
from symcheck.latex.naming import key_of, letter_of, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import UNKNOWN, WIDE, Given, Key, Reading
from symcheck.latex.tree import Tree
from symcheck.notes.context.candidates import Candidates
from symcheck.notes.context.premises import Premise, Remark
from symcheck.notes.steps.links import equation
from symcheck.notes.steps.symbols import (
    INDEX,
    bound_by,
    families,
    family,
    head_of,
    mentions,
    moment_bodies,
    spelling,
    symbol,
)

_FORMS = {
    Remark.VECTOR: (WIDE, ONE),
    Remark.ROW_VECTOR: (ONE, WIDE),
    Remark.MATRIX: (WIDE, WIDE),
    Remark.SQUARE: (WIDE, WIDE),
}
_EXAMPLES = (Remark.INDEXED, Remark.TRANSPOSED, Remark.CALLED)
_GROUPS = re.compile(
    r"(G|\\mathbb\{H\})$|\\mathfrak|M_\S+ ?\("
    r"|(\\\w+\{ ?)?(G ?L|S ?[LOU]|E ?n ?d|A ?u ?t)(?![A-Za-z])"
)
_SPREADS = (r"\sigma", r"\tau", "s", "S")  # never negative, unlike the x of x^2 = 4


def reading_of(trees: Sequence[Tree], known: Candidates, first: Tree | None) -> Reading:
    """For a link and its premises. `first` is the first side of its chain."""
    names = frozenset().union(*map(families, trees))
    random = _random_names(known)
    declared, context = [], [*filter(None, [first])]
    preferred: dict[Key, Variable] = {}
    arguments: dict[str, tuple[Tree, ...]] = {}
    for premise in known.remarks:
        subject, kind = premise.tree, premise.remark
        if isinstance(subject, t.Derivative):
            subject = subject.body
        key, found = key_of(subject), mention(t.factors(subject)[0])
        if key is None or found is None or family(found.primed) not in names:
            continue
        if kind in _FORMS:
            preferred[key] = Variable(key[0], *_FORMS[kind], role=key[1])
        elif kind in _EXAMPLES:
            context.append(subject)
        elif kind is Remark.NUMBER:
            context.append(t.Fraction(subject.span, t.Number(subject.span, "1"), subject))
        elif kind is Remark.CONSTANT and found.is_plain and family(found.primed) not in random:
            declared.append(Variable(key[0], UNKNOWN, UNKNOWN))
        elif isinstance(premise.tree, t.Derivative) and not known.meanings(found):
            arguments[found.name] = (*arguments.get(found.name, ()), *premise.tree.variables)
    for name in arguments:
        preferred[name, Role.FUNCTION] = Variable(name, UNKNOWN, UNKNOWN, role=Role.FUNCTION)
    for key in _random_keys(trees, random, known):
        blank = Variable(key[0], UNKNOWN, UNKNOWN, role=key[1])
        preferred[key] = preferred.get(key, blank).but(random=True)
    return Reading(
        declared=tuple(x for x in declared if x.name not in arguments),
        preferred=tuple(preferred.values()),
        open=True,
        ranges=known.ranges,
        arguments=arguments,
        context=tuple(context),
        noncommuting=frozenset(_noncommuting(known)) & names,
        first=first,
    )


def _noncommuting(known: Candidates) -> set[str]:
    """By words, or by the set that a name is in."""
    said = [premise.tree for premise in known.with_remark(Remark.NONCOMMUTING)]
    for premise in known.declarations:
        if premise.sign == r"\in" and _GROUPS.match(source(premise.sides[1])):
            said += t.items(premise.sides[0])
    return set(filter(None, map(name_of, said)))


def _random_names(known: Candidates) -> set[str]:
    subjects = [premise.tree for premise in known.with_remark(Remark.AVERAGED)]
    for premise in known.declarations:
        if isinstance(premise.tree, t.Described) and premise.is_of_chance:
            subjects += premise.tree.subjects
        elif premise.sign == r"\sim":
            subjects += t.items(premise.sides[0])
    return {family(found.primed) for subject in subjects for found in [*mentions(subject)][:1]}


def _random_keys(trees: Sequence[Tree], random: set[str], known: Candidates) -> list[Key]:
    """What is made of something random is random too, unless a moment encloses that."""
    bodies = [body for tree in trees for body in moment_bodies(tree)]
    if not bodies:
        return []
    made: set[str] = set()
    for premise in reversed(known.definitions):
        body = premise.sides[1]
        enclosed = {x for part in moment_bodies(body) for x in families(part)}
        if premise.defines[-1] != "(" and (families(body) - enclosed) & (random | made):
            made.add(family(premise.defines))
    names = random | (made & frozenset().union(*map(families, bodies)))
    every = [found for tree in trees for found in mentions(tree)]
    parts = [part for tree in trees for part in t.walk(tree)]
    summed = frozenset().union(*map(bound_by, parts))
    has_dots = any(isinstance(part, t.Dots) for part in parts)
    members = [x for x in every if x.sub is not None and x.upper is None]
    indexed = {
        x.primed
        for x in members
        if has_dots or INDEX in symbol(x) or summed & {letter_of(x.sub or x.letter)}
    }
    return [
        (found.primed, Role.SEQUENCE)
        if found in members and found.primed in indexed
        else (found.name, Role.VALUE)
        for found in every
        if family(found.primed) in names
    ]


def as_row(premise: Premise) -> Premise:
    r"""`x \in \mathbb{R}^d` as `x \in \mathbb{R}^{1 \times d}`; any other premise as it is."""
    match premise.tree:
        case t.Chain(sides=(name, t.Script(sup=t.Tree() as length) as space)) as tree:
            is_matrix = any(x.text == r"\times" for x in getattr(length, "signs", ()))
            if premise.gives_shape and not is_matrix:
                times = t.Sign(length.span, r"\times")
                sizes = t.product((t.Number(length.span, "1"), length), (times,))
                return replace(premise, tree=replace(tree, sides=(name, replace(space, sup=sizes))))
    return premise


def givens_of(
    link: Tree, premises: Sequence[Premise], reading: Reading
) -> tuple[list[Given], Reading]:
    """A name that is defined as `s^2` is one name if it is only ever squared, and else a root."""
    rows = {name for (name, _), x in reading.soft.items() if (x.rows, x.cols) == (ONE, WIDE)}
    givens = [
        Given(
            as_row(x).tree if x.subjects & rows else x.tree,
            x.key,
            x.over,
            bool(x.defines or x.convention),
            x.particular,
        )
        for x in premises
    ]
    for at, premise in enumerate(premises):
        head = head_of(premise.sides[0]) if premise.defines else None
        if head and head.arguments is not None and head.name.is_plain:
            function = Variable(head.name.name, UNKNOWN, UNKNOWN, role=Role.FUNCTION)
            reading = reading.preferring(function)
        if head is None or head.arguments is not None or head.name.sup is None:
            continue
        square, body = premise.sides
        everywhere = [x for tree in (link, *(x.tree for x in givens)) for x in mentions(tree)]
        powers = {x.sup and spelling(x.sup) for x in everywhere if x.primed == head.name.primed}
        if powers == {"2"} and premise.defines == head.name.name:
            reading = reading.preferring(Variable(name_of(square) or "", UNKNOWN, UNKNOWN))
        elif head.name.letter.text not in _SPREADS:
            givens[at] = replace(givens[at], defines=False)
        elif isinstance(square, t.Script):
            root = square.base if square.sub is None else replace(square, sup=None)
            givens[at] = replace(givens[at], tree=equation(root, t.Root(body.span, body)))
    return givens, reading
