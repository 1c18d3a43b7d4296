"""What a sign is for, where that depends on which names already have a meaning."""

from dataclasses import dataclass

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.tree import Tree
from symcheck.notes.context.declarations import definable
from symcheck.notes.context.facts import Fact, FactStore
from symcheck.notes.context.lifetimes import WORKED_OUT, is_elsewhere, is_near
from symcheck.notes.context.premises import Sort
from symcheck.notes.prose import Cue
from symcheck.notes.steps.differences import alike, bare
from symcheck.notes.steps.links import SUPPOSING, Link, Purpose
from symcheck.notes.steps.scopes import ARGUMENTS
from symcheck.notes.steps.symbols import (
    INDEX,
    Head,
    families,
    family,
    has_chance,
    head_of,
    is_derivative,
    symbol,
    variables,
    without_hat,
)

DEFINITION, STATEMENT = "a definition", "a statement"
_SETTING_UP = {Cue.DEFINE, Cue.WHERE, *SUPPOSING}
_KNOWN_TO_ALL = ("p", "P", "Pr", "q", "I", "H", "N", "KL", "B", r"\Gamma", r"\sigma")
_MOST_VERSIONS = 2


@dataclass(frozen=True)
class Intent:
    settled: str = ""  # what it is, if there is nothing to judge
    otherwise: str = ""  # what it is if it does not hold, and so is no claim
    repeats: Fact | None = None
    versions: tuple[Fact, ...] = ()  # earlier values of its left side, to compare the right with
    solves: bool = False  # its left side is an unknown of the equations before it
    is_worked_out: bool = False  # it opens a calculation


def intent_of(link: Link, store: FactStore) -> Intent:
    left, right = link.tree.sides
    if link.at == 0 and (earlier := _repeated(link, store)):
        return Intent(repeats=earlier)
    if link.is_set_to_zero:
        return Intent(otherwise="a condition: it is set to zero")
    if link.at:
        is_named = link.is_equation and any(_is_new(x, link, store) for x in (left, right))
        is_condition = link.purpose is Purpose.CONDITION
        return Intent(DEFINITION * is_named, otherwise="a condition" * is_condition)
    versions = _versions(link, store)
    if link.sign.text == r"\propto" and not versions and not link.entry.is_derived:
        return Intent(STATEMENT)
    solves = link.is_equation and _solves(link, store)
    if link.is_equation and not solves and _defines(link, versions, store):
        return Intent(DEFINITION)
    otherwise = _otherwise(link, solves, store)
    is_worked_out = not otherwise and (len(link.entry.trees) > 2 or _can_be_evaluated(left, store))
    return Intent("", otherwise, None, versions * (not solves), solves, is_worked_out)


def _otherwise(link: Link, solves: bool, store: FactStore) -> str:
    if link.purpose is Purpose.CONDITION and not solves:
        return "to be solved" if Cue.TASK in link.entry.cues else "an assumption"
    (left, right), entry = link.tree.sides, link.entry
    if link.purpose is Purpose.FOLLOWS and not entry.is_goal:
        return ""
    if head_of(left) and link.is_equation:
        return DEFINITION
    if entry.is_goal or not entry.is_display or entry.cues & {Cue.RECALL, *_SETTING_UP}:
        return STATEMENT
    is_worked_out = (
        len(entry.trees) > 2 or entry.place.block in ARGUMENTS or _can_be_evaluated(left, store)
    )
    is_rearranged = bool(variables(right)) and families(right) <= families(left)
    return "" if is_worked_out or is_rearranged else STATEMENT


def _can_be_evaluated(tree: Tree, store: FactStore) -> bool:
    """Unlike the slope of an undefined name, as in a differential equation."""
    heads = [head_of(x.body) for x in t.walk(tree) if isinstance(x, t.Derivative)]
    has_total = any(isinstance(x, t.Integral | t.BigOperator) for x in t.walk(tree))
    return has_total or any(head is None or store.meanings(head.name) for head in heads)


def _repeated(link: Link, store: FactStore) -> Fact | None:
    left, right = link.tree.sides
    if link.is_equation:
        pairs = [(x, right) for x in store.versions(left)] + [
            (x, left) for x in store.versions(right)
        ]
        return next((x for x, side in pairs if alike(x.premise.sides[1], side)), None)
    stated = store.about(families(link.tree), Sort.DECLARATION)
    return next((x for x in stated if x.premise.tree == link.tree), None)


def _versions(link: Link, store: FactStore) -> tuple[Fact, ...]:
    left = link.tree.sides[0]
    if not variables(left) or not (link.is_equation or link.sign.text == r"\propto"):
        return ()
    known = [x for x in store.versions(left) if x.premise.defines or variables(x.premise.sides[1])]
    known = [x for x in known if x.first_form is known[0].first_form or not x.premise.defines]
    known = [x for x in known if not _is_for_other_values(x, link)]
    cited = store.tagged(link.entry.cited)
    return tuple(sorted(known, key=lambda fact: fact not in cited)[:_MOST_VERSIONS])


def _is_for_other_values(fact: Fact, link: Link) -> bool:
    """Each of the two has its own "for ..." beside it."""
    then = [x.tree for x in fact.entry.over] if fact.entry else []
    now = [x.tree for x in link.entry.over]
    return bool(then and now) and then != now


def _solves(link: Link, store: FactStore) -> bool:
    """Whether the left side is an unknown of the last equation that it had a part in."""
    found, entry = mention(link.tree.sides[0]), link.entry
    if found is None or entry.cues & {Cue.DEFINE, Cue.WHERE}:
        return False
    names = {family(found.primed), family(without_hat(found.stem))}
    last = next(iter(store.about(names, *WORKED_OUT)), None)
    if last is None or is_elsewhere(last, entry) or family(last.premise.defines) in names:
        return False
    is_announced = entry.is_implied or Cue.SOLVE in entry.cues or bool(entry.cited)
    is_an_equation = last.premise.sort is Sort.EQUATION and not is_derivative(last.premise.sides[0])
    is_next = entry.is_derived or is_near(last, entry)
    return (
        is_announced or (is_an_equation and is_next) or (entry.is_derived and is_near(last, entry))
    )


def _defines(link: Link, versions: tuple[Fact, ...], store: FactStore) -> bool:
    (left, right), entry = link.tree.sides, link.entry
    if logged(left, store):
        return logged(right, store) is None and not isinstance(right, t.Function)
    head = head_of(left)
    is_set_up = bool(entry.cues & _SETTING_UP) and not entry.is_derived
    if head and versions:
        return _is_another_case(link, versions[0], is_set_up)
    if head and _introduces(head, link, is_set_up, store):
        return True
    return any(_is_new(side, link, store) for side in (left, right))


def _is_another_case(link: Link, last: Fact, is_set_up: bool) -> bool:
    """Whether a name gets another value, which nobody would take for its last one."""
    is_bare = not any(
        isinstance(x, t.Terms | t.Product | t.Fraction) for x in t.walk(last.premise.sides[1])
    )
    if last.entry is None or not last.premise.defines:
        return False
    is_beside = (last.entry.part + 2, last.entry.cues) == (link.entry.part, link.entry.cues)
    if is_beside and not (link.entry.is_display or last.entry.is_display):  # as two roots are
        return True
    if last.premise.is_value and (is_bare or not link.entry.is_derived):
        return not variables(link.tree.sides[1]) or is_set_up
    is_inline = not (link.entry.is_display or last.entry.is_display)
    is_listed = is_inline and is_near(last, link.entry) and not link.entry.is_derived
    return is_listed or (Cue.DEFINE in link.entry.cues and is_set_up)


def _introduces(head: Head, link: Link, is_set_up: bool, store: FactStore) -> bool:
    left, right = link.tree.sides
    if head.arguments is None:
        return is_set_up or not store.meanings(head.name)
    if head.name.primes and store.meanings(head.name):
        return False
    if definable(left, store) is None:  # a density, which may be given its formula
        return is_set_up or not (has_chance(right) or link.entry.is_derived)
    earlier = [head_of(x.premise.sides[0]) for x in store.definitions(head.key)[:1]]
    return is_set_up or not any(
        x and len(x.arguments or ()) == len(head.arguments) for x in earlier
    )


def _is_new(side: Tree, link: Link, store: FactStore) -> bool:
    """Whether it is a name that no fact has in it, and to which no convention gives a meaning."""
    head = head_of(side)
    if head is None:
        return False
    name, own = head.name, symbol(head.name)
    if name.sup is not None and head.arguments is not None:
        return not store.definitions(head.key)
    if store.meanings(name) or not variables(name.letter) or name.primes:
        return False
    if name.stem.startswith(r"\bar") or INDEX in own or isinstance(name.sub, t.Terms):
        return False
    if head.arguments is not None and name.letter.text in _KNOWN_TO_ALL:
        return False
    before = link.entry.trees[: link.at + 2]
    if any(own in variables(tree) for tree in before if tree is not side):
        return False
    about = store.about([family(own)], Sort.DECLARATION, *WORKED_OUT)
    return not any(own in fact.premise.symbols for fact in about)


def logged(tree: Tree, store: FactStore) -> Tree | None:
    r"""The `L(a)` of `\log L(a)`, if it has no definition: an equation for its log is one."""
    if not isinstance(tree, t.Function) or tree.name.text not in (r"\log", r"\ln"):
        return None
    subject = bare(tree.argument)
    head = definable(subject, store) if tree.sub is None and tree.sup is None else None
    is_likelihood = head is not None and (head.arguments or head.name.letter.text == "L")
    return subject if head and is_likelihood and not store.meanings(head.name) else None
