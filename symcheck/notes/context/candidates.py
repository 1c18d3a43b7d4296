"""The facts in force that could bear on a step. Its verdict depends on no others."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields

from symcheck.core.properties import Property
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, letters_in
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.notes.context.facts import Fact, FactStore
from symcheck.notes.context.intent import Intent
from symcheck.notes.context.lifetimes import WORKED_OUT, is_near
from symcheck.notes.context.premises import Premise, Remark, Sort, defining_keys
from symcheck.notes.steps.differences import alike
from symcheck.notes.steps.entries import cited_in
from symcheck.notes.steps.links import BOUNDS, Link, Purpose
from symcheck.notes.steps.symbols import (
    INDEX,
    families,
    family,
    has_chance,
    is_derivative,
    mentions,
    moment_bodies,
    spelling,
    substituted,
    symbols,
    undecorated,
    variables,
)

MOST_DEFINITIONS = 14
MOST_DECLARATIONS = 16
MOST_EQUATIONS = 6
_MOST_SOURCES = 3
_MOST_FORMS = 2
_ENDS_OF_LISTS = tuple(f"_{{{end}}}" for end in "12mnNdpK")
_RANKS = (Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK)
_DENSITIES = frozenset({"p", "P", "Pr", "q", "Q", "f"})


@dataclass(frozen=True)
class Candidates:
    """Each has the nearest first."""

    definitions: tuple[Premise, ...] = ()
    declarations: tuple[Premise, ...] = ()
    remarks: tuple[Premise, ...] = ()
    cited: tuple[Premise, ...] = ()
    sources: tuple[Premise, ...] = ()  # the equations that one which stands alone may follow from
    pertinent: tuple[Premise, ...] = ()  # equations that give a value to something in the step
    densities: tuple[Premise, ...] = ()
    rules: tuple[Premise, ...] = ()  # what may be put in as text
    versions: tuple[Premise, ...] = ()  # earlier values of its left side
    bounds: tuple[Premise, ...] = ()  # inequalities that were quoted or worked out
    by_age: tuple[Premise, ...] = ()  # all of those

    def meanings(self, found: Mention) -> list[Premise]:
        options = (
            [x for x in self.definitions if not set(keys).isdisjoint(x.keys)]
            for keys in defining_keys(found)
        )
        return next(filter(None, options), [])

    def without(self, premises: Collection[Premise]) -> "Candidates":
        groups = (getattr(self, group.name) for group in fields(self))
        return Candidates(*(tuple(x for x in group if x not in premises) for group in groups))

    @property
    def ranges(self) -> dict[str, tuple[Tree, Tree]]:
        lists = (t.items(premise.tree) for premise in self.with_remark(Remark.RANGE))
        return {source(index): (low, high) for index, low, high in lists}

    def with_remark(self, *kinds: Remark) -> list[Premise]:
        return [premise for premise in self.remarks if premise.remark in kinds]

    def has_remark(self, name: str, *kinds: Remark) -> bool:
        return any(family(name) in map(family, x.symbols) for x in self.with_remark(*kinds))


def gather(
    link: Link, rows: Sequence[Tree], intent: Intent, store: FactStore
) -> tuple[Candidates, list[Fact]]:
    """For a link and the `rows` around it; and the facts that the candidates are of."""
    versions = list(intent.versions)
    trees = [*rows, *(fact.premise.sides[1] for fact in versions)]
    cited = _cited(link, store)
    used = [x for tree in trees for x in (*mentions(tree), *substituted(tree))]
    definitions = _definitions(used, store)
    calls = store.about(families(link.tree), Sort.DEFINITION)
    unfolded = [*trees, *(fact.premise.sides[1] for fact in definitions)]
    names = frozenset().union(*map(families, unfolded))
    is_open = link.purpose is not Purpose.CONDITION or intent.solves
    equations = _equations(link, names, store) if is_open else []
    own = frozenset().union(*map(families, trees))
    direct = (x.premise for x in definitions if family(x.premise.defines.rstrip("(")) in own)
    pertinent = _pertinent(equations, [*trees, *(premise.sides[1] for premise in direct)])
    sources = _sources(link, equations, names) if link.at == 0 and link.is_equation else []
    densities = _densities(link, names, store) if any(map(has_chance, unfolded)) else []
    rules = _rules(link, [*cited, *equations, *calls]) if is_open else []
    others = [*cited, *sources, *pertinent, *densities]
    more = _definitions((x for fact in others for x in fact.premise.uses), store)
    definitions = store.in_order({*definitions, *more})
    known = [*trees, *(fact.premise.tree for fact in (*definitions, *others))]
    declarations = _declarations(frozenset().union(*map(symbols, known)), store)
    bounds = _bounds(link, store) if link.sign.text in BOUNDS and is_open else []
    remarks = _remarks(known, store)
    groups = [definitions, declarations, remarks, cited, sources, pertinent, densities, rules]
    groups += [versions, bounds]
    groups.append(
        store.in_order({x for group in groups for x in group if x not in remarks or x.steps})
    )
    found = Candidates(*(tuple(fact.premise for fact in group) for group in groups))
    return found, groups[-1]


def _cited(link: Link, store: FactStore) -> list[Fact]:
    """Of each cited chain, only where it ended. An arrow cites what stands before it."""
    cited = store.tagged([*cited_in(link.sign.note), *link.entry.cited])
    if link.entry.is_implied and not link.at:
        latest = [x for x in store.latest() if x.premise.sort is not Sort.DECLARATION]
        cited += [x for x in latest[:4] if x.entry is latest[0].entry and is_near(x, link.entry)]
    return _nearest_for_each_left_side(x for x in cited if not _is_repeated_by(link, x))


def _definitions(names: Iterable[Mention], store: FactStore) -> list[Fact]:
    found: dict[Fact, None] = {}
    pending, seen = list(names), set()
    while pending and len(found) < MOST_DEFINITIONS:
        name = pending.pop(0)
        if name.name not in seen:
            seen.add(name.name)
            forms = store.meanings(name)
            for fact in [*forms[:1], *forms[1:][-1:]][:_MOST_FORMS]:
                found[fact] = None
                pending += fact.premise.uses
    return list(found)


def _equations(link: Link, names: frozenset[str], store: FactStore) -> list[Fact]:
    plain = {undecorated(name) for name in families(link.tree)} if link.at == 0 else set()
    about = store.about(names | plain, Sort.EQUATION, Sort.SOLUTION)
    return _nearest_for_each_left_side(x for x in about if not _is_repeated_by(link, x))


def _nearest_for_each_left_side(facts: Iterable[Fact]) -> list[Fact]:
    nearest: dict[object, Fact] = {}
    for fact in facts:
        left = fact.premise.sides[0]
        nearest.setdefault(spelling(left) if variables(left) else fact, fact)
    return list(nearest.values())


def _is_repeated_by(link: Link, fact: Fact) -> bool:
    """No step is justified by having been said before, unless it was said as a given."""
    (left, right), (one, other) = link.tree.sides, fact.premise.sides[:2]
    is_same = (alike(left, one) and alike(right, other)) or (
        alike(left, other) and alike(right, one)
    )
    return is_same and not fact.premise.stated and fact.premise.sort is Sort.EQUATION


def _pertinent(equations: list[Fact], trees: Sequence[Tree]) -> list[Fact]:
    names = frozenset().union(*map(families, trees))
    text = " ".join(map(spelling, trees)) if equations else ""
    averaged = {x for tree in trees for body in moment_bodies(tree) for x in families(body)}
    found = []
    for fact in equations:
        premise = fact.premise
        moments = {x for body in moment_bodies(premise.sides[0]) for x in families(body)}
        sides = [spelling(side) for side in premise.sides if variables(side)]
        is_named = premise.sort is Sort.EQUATION and any(len(x) > 2 and x in text for x in sides)
        is_constraint = premise.sort is Sort.EQUATION and premise.stated and not premise.imposed
        is_constraint &= _unprimed(premise.families) <= _unprimed(names) | {"I"}
        if is_named or is_constraint or (moments and moments <= averaged) or fact.entry is None:
            found.append(fact)
    return found[:MOST_EQUATIONS]


def _unprimed(names: frozenset[str]) -> set[str]:
    return {name.rstrip("'") for name in names}


def _sources(link: Link, equations: list[Fact], names: frozenset[str]) -> list[Fact]:
    """The last equations that are about much the same names."""
    names |= {undecorated(name) for name in families(link.tree)}
    found = []
    for fact in equations:
        premise = fact.premise
        is_connected = link.purpose is Purpose.FOLLOWS or is_near(fact, link.entry)
        is_shared = 2 * len(premise.families & names) >= len(premise.families)
        is_a_slope = is_derivative(premise.sides[0]) and not (premise.imposed or premise.stated)
        if is_connected and is_shared and not is_a_slope:
            found.append(fact)
    return found[:_MOST_SOURCES]


def _densities(link: Link, names: frozenset[str], store: FactStore) -> list[Fact]:
    found = []
    for fact in store.about(names | {x.upper() for x in names}, Sort.DECLARATION, *WORKED_OUT):
        premise = fact.premise
        if premise.sign in (r"\sim", r"\propto") or (
            premise.sort is not Sort.DECLARATION
            and families(premise.sides[0]) & _DENSITIES
            and not _is_repeated_by(link, fact)
        ):
            found.append(fact)
    return found[: 2 * MOST_EQUATIONS]


def _rules(link: Link, facts: Sequence[Fact]) -> list[Fact]:
    """Those whose left side is a call, or some other short term, that the link may have in it."""
    names = families(link.tree)
    return [
        fact
        for fact in _nearest_for_each_left_side(facts)
        if fact.premise.defines[-1:] in ("", "(") and not fact.premise.imposed
        if len(t.factors(left := fact.premise.sides[0])) <= 2 and families(left) & names
    ][:MOST_EQUATIONS]


def _declarations(names: frozenset[str], store: FactStore) -> list[Fact]:
    nearest: dict[object, Fact] = {}
    for fact in store.about(frozenset(map(family, names)), Sort.DECLARATION):
        premise = fact.premise
        subject = spelling(premise.sides[0]) if premise.gives_shape else premise.subjects
        key = subject, _kind(premise)
        is_general = premise.stated and premise.sign != r"\propto"
        if key in nearest or not is_general or not is_about(premise, names):
            continue
        if not (premise.gives_shape and _has_size_one(premise, store)):
            nearest[key] = fact
    return list(nearest.values())[:MOST_DECLARATIONS]


def _bounds(link: Link, store: FactStore) -> list[Fact]:
    """Those with no name that the link lacks, but for the link itself."""
    names = families(link.tree)
    return [
        fact
        for fact in store.about(names, Sort.DECLARATION)
        if _has_sum(fact.premise.tree) == _has_sum(link.tree)
        if not fact.premise.stated and fact.premise.families <= names
        if not all(map(alike, fact.premise.sides, link.tree.sides))
    ][:_MOST_SOURCES]


def _has_sum(tree: Tree) -> bool:
    return any(isinstance(part, t.BigOperator) for part in t.walk(tree))


def _has_size_one(shape: Premise, store: FactStore) -> bool:
    values = store.definitions(*variables(shape.sides[1]))
    return any(spelling(fact.premise.sides[1]) == "1" for fact in values)


def is_about(declaration: Premise, names: frozenset[str]) -> bool:
    """What is said of `x`, `x_i` or `x_1, ..., x_n` bears on them all, but not on `x_c`."""
    known = set(map(family, names))
    return bool(declaration.subjects) and all(
        x in names
        or (family(x) in known and (INDEX in x or "_" not in x or x.endswith(_ENDS_OF_LISTS)))
        for x in declaration.subjects
    )


def _kind(premise: Premise) -> object:
    if isinstance(premise.tree, t.Described):
        return "rank" if premise.tree.property in _RANKS else premise.tree.property
    return premise.sign if premise.sign in (r"\in", r"\sim") else "bound"


def _remarks(trees: Sequence[Tree], store: FactStore) -> list[Fact]:
    names = {family(name) for tree in trees for name in symbols(tree)}
    letters = {letter for tree in trees for letter in letters_in(tree)}
    has_means = any(name.startswith((r"\bar", "s")) for name in names)
    names |= set(map(undecorated, names)) | letters | (set("ijk") if has_means else set())
    nearest: dict[object, Fact] = {}
    for fact in store.about(names, Sort.REMARK):
        premise = fact.premise
        subject = t.children(premise.tree)[0] if premise.remark in _OF_A_PART else premise.tree
        own = frozenset(map(family, symbols(subject)))
        if own <= names:
            key = premise.tree if premise.remark in _ONE_FOR_EACH else own
            nearest.setdefault((key, premise.remark), fact)
    return sorted(nearest.values(), key=lambda fact: fact.premise.key)


_OF_A_PART = (Remark.RANGE, Remark.CALLED, Remark.VARYING)
_ONE_FOR_EACH = (Remark.VARYING, Remark.VECTOR, Remark.ROW_VECTOR, Remark.MATRIX, Remark.SQUARE)
