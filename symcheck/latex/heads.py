"""Which equations are definitions: those whose left side is a name that they introduce."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from symcheck.core.nodes import Domain, Role
from symcheck.latex import tree as t
from symcheck.latex.clauses import Clause, is_in_law
from symcheck.latex.naming import Mention, key_of, letter_of, letters_in, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Choice, Key, Standing
from symcheck.latex.rules.moments import is_differentiated
from symcheck.latex.rules.subscripts import index_letters, split
from symcheck.latex.scope import Scope
from symcheck.latex.survey import Survey, arguments_of, bracket_of
from symcheck.latex.tree import Tree

_DEFINING = ("=", ":=", r"\equiv")
# Spellings of one point, as x_0 and x^*; and those that are as often a function's variable.
_POINT = re.compile(r".*(_0|_\*|\^\*|\^\{\\(star|ast)\}|_\{\\mathrm\{\w+\}\}|_\{\\(max|min)\})")
_EDGE = re.compile(r"[xyt]_0")  # as in u(x, t_0)
_MAY_BE_POINT = re.compile(r"[abcpqr]|\\(xi|lambda)|\\(hat|bar|tilde)\{.*|.*_\w")


@dataclass(frozen=True)
class Head:
    tree: Tree
    body: Tree
    key: Key
    indices: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()


def heads_of(clauses: Sequence[Clause], scope: Scope) -> list[Head | None]:
    """For each clause, what it defines. A name is defined once, and never through itself."""
    heads: list[Head | None] = []
    uses: dict[str, set[str]] = {}
    candidates = [_head(clause, scope) for clause in clauses]
    counts = Counter(head.key for head in candidates if head)
    for clause, head in zip(clauses, candidates, strict=True):
        if head and clause.over and counts[head.key] > 1:
            head = None  # each of several equations covers a part
        if head and _may_be_a_value(clause) and _is_at_one_place(head, candidates, scope):
            head = None
        used = _closure(_names_in(head.body) - set(head.arguments), uses) if head else set()
        if head is None or head.key[0] in uses or head.key[0] in used:
            heads.append(None)
            continue
        uses[head.key[0]] = used
        scope.defined.add(head.key)
        heads.append(head)
    return heads


def _may_be_a_value(clause: Clause) -> bool:
    return not clause.over and isinstance(clause.tree, t.Chain) and clause.tree.signs[0].text == "="


def _is_at_one_place(head: Head, others: Sequence[Head | None], scope: Scope) -> bool:
    """`f(a) = 0` gives one value of f, and so does `f(x) = 0` beside `x = 2`."""
    letters = (*head.arguments, *head.indices)
    defined = {x.key for x in others if x is not None}
    if isinstance(head.body, t.Number) and any((x, Role.VALUE) in defined for x in letters):
        return True
    if not head.arguments:
        return False
    names, in_the_open = _names_in(head.body), _names_outside_calls(head.body, scope)
    is_fixed_point = name_of(head.body) in head.arguments
    is_formula = not is_fixed_point and not in_the_open.isdisjoint(head.arguments)
    is_formula |= not names_behind(names, others).isdisjoint(head.arguments)
    varied = {name_of(x) for x in scope.survey.dependent.get(head.key[0], ())}
    is_formula |= not varied.isdisjoint(in_the_open)  # as its bare name is differentiated by them
    is_constant = names.isdisjoint(head.arguments) and not is_formula
    if not is_formula and any((x, Role.VALUE) in defined for x in head.arguments):
        return True
    if any(_EDGE.fullmatch(x) and x not in names for x in head.arguments[1:]):
        return True
    if all(map(_POINT.fullmatch, head.arguments)):
        return not (is_formula and holds_for_all(head.arguments, False, scope))
    if is_formula:
        return False
    if all(map(_MAY_BE_POINT.fullmatch, head.arguments)):
        is_composite = not is_constant and len(names) > 1 + len(head.arguments)
        return not (is_composite and holds_for_all(head.arguments, False, scope))
    if is_constant and not any(x in ("x", "t") for x in head.arguments):
        return not holds_for_all(head.arguments, False, scope)
    is_crossing = len(names) <= 1 + len(head.arguments) and {"x", "t"}.isdisjoint(head.arguments)
    may_be_equation = (is_crossing or source(head.body) == "0") and not scope.reading.open
    return may_be_equation and not holds_for_all(head.arguments, True, scope)


def holds_for_all(letters: Sequence[str], is_usual: bool, scope: Scope) -> bool:
    """Whether a given is about all values of its letters, where it may be about one."""
    listed = ", ".join(letters)
    every, one = f"if the given holds for all ${listed}$", f"if the given is about one ${listed}$"
    advice = rf"write $\forall {listed}$ before it, or name the point, as in $x_0$"
    if is_usual:
        return scope.keeps_usual(Choice(Standing.WIDER, every, one, advice))
    return not scope.keeps_usual(Choice(Standing.REMOTE, one, every, advice))


def _names_outside_calls(tree: Tree, scope: Scope) -> set[str]:
    """Without the arguments of unknown functions: `g(a)` shows no more of a than `f(a)` does."""
    if mention(tree) is not None:
        return _names_in(tree)
    parts = list(tree.factors if isinstance(tree, t.Product) else t.children(tree))
    for head, after in pairwise(parts[:] if isinstance(tree, t.Product) else []):
        if (found := mention(head)) and found.name in scope.survey.called and bracket_of(after):
            parts.remove(after)
    return set().union(*(_names_outside_calls(part, scope) for part in parts))


def _names_in(tree: Tree) -> set[str]:
    found = mention(tree)
    if found is None:
        return set().union(*map(_names_in, t.children(tree)))
    scripts = [x for x in (found.sub, found.upper, found.sup) if x is not None]
    is_label = found.sub is not None and not letters_in(found.sub)
    key = key_of(tree)
    own = {found.name, name_of(tree) or ""} | ({key[0]} if key and not is_label else set())
    return own.union(*map(_names_in, scripts), [found.stem] if found.primes else [])


def names_behind(names: set[str], heads: Sequence[Head | None]) -> set[str]:
    """What the defined values among these names are made of."""
    uses = {x.key[0]: _names_in(x.body) for x in heads if x is not None and not x.arguments}
    return _closure({x for name in names for x in uses.get(name, ())}, uses)


def _closure(names: set[str], uses: dict[str, set[str]]) -> set[str]:
    found, pending = set(names), list(names)
    while pending:
        new = uses.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def _head(clause: Clause, scope: Scope) -> Head | None:
    tree = clause.tree
    if not clause.defines or not isinstance(tree, t.Chain) or not tree.signs:
        return None
    if tree.signs[0].text not in (*_DEFINING, "=:") or is_in_law(tree.signs[0]):
        return None
    left, body = tree.sides[1::-1] if tree.signs[0].text == "=:" else tree.sides[:2]
    if _is_reversed(left, body, scope):
        left, body = body, left
    key, found = key_of(left), mention(t.factors(t.unbraced(left))[0])
    if key is None or found is None:
        return None
    is_inverse = key[1] is Role.FUNCTION and key[0].endswith("^{-1}")
    if found.sup is not None and not is_inverse and not scope.is_taken(*key):
        return None
    if any(notation.owns and notation.owns(left, scope) for notation in scope.notations):
        return None
    known = scope.known(*key)
    if known is not None and known.domain.is_integer and not isinstance(body, t.Number):
        return None
    if known is not None and known.domain in (Domain.POSITIVE, Domain.NONNEGATIVE):
        return None
    indices = _indices(found, body, scope)
    if indices is None:
        return None
    if key[1] is Role.FUNCTION:
        return _function(Head(left, body, key, indices), found, scope)
    if not all(map(_is_range, clause.over)):
        return None
    if indices:
        is_whole = found.primed in scope.survey.bare and not _is_apart(found, scope)
        key = key if key[1] is Role.SEQUENCE else (found.primed, Role.SEQUENCE)
        if is_whole or (scope.survey.continuous and found.primed in scope.survey.dependent):
            # Under a derivative, an equation between entries would leave the whole a constant.
            is_needed = bool(scope.survey.continuous) and scope.is_matrix(found.primed)
            return Head(left, body, (found.primed, Role.VALUE), indices) if is_needed else None
        return Head(left, body, key, indices)
    has_free_index = _free_indices(body, scope) and not scope.reading.open
    return None if has_free_index else Head(left, body, key)


def _is_reversed(left: Tree, right: Tree, scope: Scope) -> bool:
    """`x^2 = y` defines the y of a dy/dx."""
    dependent = scope.survey.dependent
    is_head = key_of(left) is not None and not (isinstance(left, t.Script) and left.sup)
    return name_of(right) in dependent and not is_head and not scope.reading.open


def _is_apart(found: Mention, scope: Scope) -> bool:
    """Whether `x` alone has nothing to do with `x_i`, being known to be a scalar."""
    return scope.is_taken(found.primed) and not scope.is_matrix(found.primed)


def _is_range(quantifier: Tree) -> bool:
    r"""Under a condition such as `i \ne j`, the name still has values elsewhere."""
    if not isinstance(quantifier, t.Chain):
        return True
    signs = [sign.text for sign in quantifier.signs]
    return signs == [r"\in"] or signs == [r"\le", r"\le"]


def _free_indices(tree: Tree, scope: Scope) -> bool:
    free = Survey.of([tree]).free_indices
    return any(index_letters(t.Name(tree.span, letter), scope) for letter in free)


def _indices(found: Mention, body: Tree, scope: Scope) -> tuple[str, ...] | None:
    """The indices that a head is for; `None` if it is one member of a sequence."""
    letters: list[str] = []
    if found.upper is not None:
        letters += [letter_of(item) or "" for item in t.items(found.upper)]
    if found.sub is not None:
        parts = [letter_of(part) or "" for part in split(found.sub, pair=False)]
        stated = index_letters(found.sub, scope)
        is_sequence = found.primed in scope.survey.arities or scope.is_matrix(found.primed)
        varies = len(scope.survey.subscripted[found.primed]) > 1
        varies &= not scope.reading.open or parts == ["n"]
        is_general = all(parts) and set(parts) <= set(letters_in(body))
        if stated and set(stated) >= set(parts) - {""} and (all(parts) or not is_sequence):
            letters += stated
        elif is_general and (is_sequence or (varies and set(parts) <= set("mnN"))):
            scope.survey.arities.setdefault(found.primed, {len(parts)})
            letters += parts
        elif stated and not isinstance(found.sub, t.Terms):
            letters += stated
        elif is_sequence and not (scope.reading.open and scope.is_matrix(found.primed)):
            return None
    return tuple(letters) if all(letters) and len(set(letters)) == len(letters) else None


def _function(head: Head, found: Mention, scope: Scope) -> Head | None:
    group = t.factors(t.unbraced(head.tree))[1]
    assert isinstance(group, t.Group)
    arguments = [mention(x) for x in arguments_of(group.body)]
    names = tuple(x.name for x in arguments if x is not None and x.sup is None)
    if len(set(names)) != len(arguments) or found.primes or found.letter.text in ("P", "Pr"):
        return None
    if found.letter.text == "E" and not is_differentiated(found, scope):
        return None
    if scope.is_matrix(found.name) or (group.opening == "[" and found.letter.font):
        return None
    return replace(head, arguments=names)
