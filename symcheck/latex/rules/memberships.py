r"""Givens that declare: `X \in \mathbb{R}^{m \times n}`, `p \in (0, 1)` and `A: symmetric`."""

from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, ZERO, Domain, Expr, Relation, Role, Variable
from symcheck.core.printing import latex
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Fact, Has, Property, Range
from symcheck.latex import drafts as d
from symcheck.latex import tree as t
from symcheck.latex.clauses import general_member
from symcheck.latex.naming import key_of, letter_of, mention
from symcheck.latex.printer import source
from symcheck.latex.reading import UNKNOWN, WIDE, Choice, Described, Doubt, Standing
from symcheck.latex.rules.conditions import interval, multiplied
from symcheck.latex.rules.names import sizes_of
from symcheck.latex.rules.sums import counts_up
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tree import Tree

_POSITIVE = ("+ +", "+ *", "+*", "++", "> 0", ">0")
_DOMAINS = {
    "R": {"": Domain.REAL, "+": Domain.NONNEGATIVE, r"\ge 0": Domain.NONNEGATIVE}
    | dict.fromkeys(_POSITIVE, Domain.POSITIVE),
    "Z": {"": Domain.INTEGER, "+": Domain.WHOLE, r"\ge 0": Domain.WHOLE}
    | dict.fromkeys(_POSITIVE, Domain.NATURAL),
    "N": {"": Domain.NATURAL, "+": Domain.NATURAL, "*": Domain.NATURAL, "0": Domain.WHOLE}
    | dict.fromkeys(_POSITIVE, Domain.NATURAL),
    "C": {"": Domain.COMPLEX},
}
_CONES = {"": Property.SYMMETRIC, "+": Property.POSITIVE_SEMIDEFINITE}
_ANY_SHAPE = (Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK, Property.CLASS_INDICATOR)
_OF_RANDOM = (None, Property.INDEPENDENT, Property.IID)
_IDENTITY = Choice(Standing.REMOTE, "of any matrix $I$", "of the identity", "write $I_n$ for that")


def subjects_of(side: Tree) -> list[Tree]:
    r"""`x_1, \dots, x_n` is one subject, `x_i`."""
    found = general_member(t.items(side))
    return list(t.items(side)) if found is None else [found[0]]


def _placeholder(subject: Tree, scope: Scope) -> Variable | None:
    key, found = key_of(subject), mention(subject)
    if key is not None and found is not None and found.sup is None and key[1] is Role.VALUE:
        is_member = found.sub is not None and found.primed in scope.survey.arities
        if found.is_plain or not (is_member or scope.is_matrix(found.primed)):
            return Variable(key[0])
    draft = scope.read(subject)
    return d.named(draft.body if isinstance(draft, n.Entry) else draft)


def declare(tree: Tree, scope: Scope) -> None:
    """Take the declarations from a given, before anything that uses them is read."""
    if isinstance(tree, Described):
        for subject in tree.subjects:
            _declare_property(subject, tree.property, scope)
    elif isinstance(tree, t.Chain) and tree.signs[0].text == r"\in" and len(tree.signs) == 1:
        space, lengths = _space(tree.sides[1], scope)
        for letter in in_order(lengths) if not scope.reading.open else ():
            if letter != WIDE and scope.known(letter.name, letter.role) is None:
                scope.declare(letter, rows=ONE, cols=ONE, domain=Domain.NATURAL)
        for subject in t.items(tree.sides[0]):
            _declare_member(subject, space, lengths, scope)


def _declare_property(subject: Tree, quality: Property | None, scope: Scope) -> None:
    name = _placeholder(subject, scope)
    if quality in _OF_RANDOM:
        if name is None:
            raise refuse(subject, "only a name can be declared random")
        scope.declare(name, random=True)
    elif name is not None and quality is not Property.CLASS_LABELS:
        known = scope.declared.get((name.name, name.role))
        if known is None or (known.rows, known.cols) == (UNKNOWN, UNKNOWN):
            scope.declare(name, rows=WIDE, cols=WIDE)


def _declare_member(subject: Tree, space: Tree, lengths: list[Expr], scope: Scope) -> None:
    name, domain = _placeholder(subject, scope), _domain(space)
    if name is None:
        if domain not in (None, Domain.REAL):
            raise refuse(subject, f"only a name can be declared {domain}")
        return
    known = scope.declared.get((name.name, name.role))
    if domain is not None and (known is None or domain is not Domain.REAL):
        scope.declare(name, domain=domain)
    found = mention(subject)
    if found and found.sub is not None and name.name == found.primed and name.role is Role.VALUE:
        return
    rows, cols = [*lengths, ONE, ONE][:2]
    if _cone(space) is not None:
        cols = rows
    if known is not None and known.rows not in (UNKNOWN, WIDE):
        differs = WIDE not in lengths and [*map(latex, (known.rows, known.cols))] != [
            *map(latex, (rows, cols))
        ]
        if differs and (lengths or domain is Domain.REAL):
            raise refuse(subject, f"${name.name}$ was declared before, with another shape")
        return
    scope.declare(name, rows=rows, cols=cols)


def _space(tree: Tree, scope: Scope) -> tuple[Tree, list[Expr]]:
    """The set that the entries lie in, and the sizes."""
    if not isinstance(tree, t.Script) or tree.sup is None or isinstance(tree.sup, t.Sign):
        return tree, []
    lengths = sizes_of(tree.sup, scope)
    return (tree.base if tree.sub is None else replace(tree, sup=None)), lengths


def _parts(space: Tree) -> tuple[str, str]:
    r"""The letter of a set such as `\mathbb{R}_{+}`, and its mark."""
    base = space.base if isinstance(space, t.Script) else space
    if not isinstance(base, t.Name):
        return "", ""
    marks = [space.sub, space.sup] if isinstance(space, t.Script) else []
    return base.text, " ".join(source(mark) for mark in marks if mark is not None)


def _domain(space: Tree) -> Domain | None:
    letter, mark = _parts(space)
    if isinstance(space, t.Script) and space.sub is None and mark == "+":
        mark = "> 0"
    if isinstance(space, t.Group) and space.opening == r"\{":
        values = [source(item).removeprefix("-") for item in t.items(space.body)]
        is_whole = all(x.isdigit() for x in values) or (r"\dots" in values and values[0].isdigit())
        return Domain.INTEGER if is_whole else None
    return _DOMAINS.get(letter, {}).get(mark)


def _cone(space: Tree) -> Property | None:
    letter, mark = _parts(space)
    if letter != "S" or r"\mathbb" not in source(space):
        return None
    return Property.POSITIVE_DEFINITE if mark in _POSITIVE else _CONES.get(mark)


def membership(chain: t.Chain, scope: Scope) -> list[Fact]:
    if len(chain.signs) > 1:
        raise refuse(chain.signs[1], "give one membership at a time")
    space, lengths = _space(chain.sides[1], scope)
    facts: list[Fact] = []
    for subject in t.items(chain.sides[0]):
        value = scope.read(subject)
        scope.mentioned.append(value)
        if source(subject) == r"\mathbf{1}" and not scope.reading.open:
            text = r"each $\mathbf{1}$ takes the size that fits: write $\mathbf{1}_n$"
            scope.guess(Doubt.PARTIAL, source(subject), text)
        if d.named(value) is None:
            scope.alike(value, n.Zeros(*[*lengths, ONE, ONE][:2]))
        is_square = len(lengths) == 2 and lengths[0] == lengths[1] != WIDE
        if source(subject) == "I" and is_square and not scope.keeps_usual(_IDENTITY):
            facts.append(Fact(Claim(value, Relation.EQ, n.Identity(lengths[0]))))
        if (cone := _cone(space)) is not None:
            facts.append(Fact(Has(cone, (value,))))
        elif isinstance(space, t.Group) or _domain(space) is None:
            indices = [
                Variable(f"{x}{d.LOCAL}", domain=Domain.NATURAL) for x in "ij"[: len(lengths)]
            ]
            scope.scalars.update(indices)
            entry = n.Entry(value, *indices) if indices else value
            over = tuple(map(Range, indices))
            facts += [Fact(claim, over=over) for claim in _bounds(entry, space, scope)]
    return facts


def _bounds(value: Expr, space: Tree, scope: Scope) -> list[Claim]:
    ends = interval(value, space, scope)
    if ends is not None:
        return [Claim(*end) for end in ends]
    values = t.items(space.body) if isinstance(space, t.Group) and space.opening == r"\{" else ()
    dots = [at for at, item in enumerate(values) if isinstance(item, t.Dots)]
    is_run = dots and dots[0] > 0 and dots[0] >= len(values) - 2 and counts_up(values[: dots[0]])
    is_short_run = values and all(source(x).isdigit() for x in values) and counts_up(values)
    if is_run or is_short_run:
        last = [] if isinstance(values[-1], t.Dots) else [scope.read(values[-1])]
        low = Claim(value, Relation.GE, scope.read(values[0]))
        return [low, *(Claim(value, Relation.LE, high) for high in last)]
    if values and not dots:
        gaps = [n.difference(value, scope.read(item)) for item in values]
        return [Claim(multiplied(gaps), Relation.EQ, ZERO)]
    sets = r"$\mathbb{R}^{m \times n}$, $\mathbb{Z}$, $\mathbb{N}$, $\mathbb{C}$"
    raise refuse(space, f"this set is not known: use {sets}, an interval or a list")


def described(tree: Described, scope: Scope) -> list[Fact]:
    quality, subjects = tree.property, tree.subjects
    if quality is None:
        scope.mentioned += map(scope.read, subjects)
        return []
    if quality in _OF_RANDOM:
        wholes = tuple(_whole(subject, scope) for subject in subjects)
        groups = [wholes] if quality is Property.INDEPENDENT else [(x,) for x in wholes]
        if quality is Property.IID and any(isinstance(x, Variable) for x in wholes[1:]):
            raise refuse(tree, "i.i.d. is said of one sequence: write $x_i$: i.i.d.")
        return [Fact(Has(quality, group)) for group in groups]
    values = [scope.read(subject) for subject in subjects]
    for value in values:
        if quality not in _ANY_SHAPE:
            scope.alike(value, n.Transpose(value))
    return [Fact(Has(quality, (value,))) for value in values]


def _whole(subject: Tree, scope: Scope) -> Expr:
    """Independence is of a whole sequence, whether it is written `x` or `x_i`."""
    found, draft = mention(subject), scope.read(subject)
    name = found.name if found is not None and found.is_plain else ""
    if name in scope.survey.arities.keys() - scope.survey.bare and not scope.is_matrix(name):
        sequence = scope.variable(name, Role.SEQUENCE)
        scope.declare(sequence, random=True)
        return sequence
    scripts = [x for x in (found.sub, found.upper) if x is not None] if found else []
    if not any(letter_of(part) for script in scripts for part in t.walk(script)):
        return draft
    return scope.later(_holder, draft, like=draft)


def _holder(member: Expr) -> Expr:
    return member.args[0] if isinstance(member, n.Member | n.Entry) else member
