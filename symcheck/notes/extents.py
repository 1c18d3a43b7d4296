"""How much a statement says: for which values it holds, and for how long."""

from collections.abc import Set

from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letters_in, mention
from symcheck.latex.tree import Tree
from symcheck.notes.chains import Chain
from symcheck.notes.links import Link
from symcheck.notes.page import Entry
from symcheck.notes.premises import Head, Premise
from symcheck.notes.prose import Cue
from symcheck.notes.scan import Division
from symcheck.notes.symbols import mentions, spelling

_VARIABLES = ("x", "y", "z", "t", "u", "w", r"\theta", r"\beta", r"\lambda", r"\mathbf{x}")
_SETTING_UP = {Cue.DEFINE, Cue.WHERE, Cue.ASSUME}


def is_at_a_point(head: Head, body: Tree, roles: Set[Cue]) -> bool:
    """`f(x) = 0` is about some x, and `f(a) = c` or `f(x_0) = y_0` about one: none defines f."""
    if head.arguments is None:
        return False
    if spelling(body) == "0" and Cue.DEFINE not in roles and Cue.LIMITED not in roles:
        return True
    used = {found.name for found in mentions(body)}
    is_value = not used or mention(body) is not None
    are_fixed = all(x.name not in used and x.name not in _VARIABLES for x in head.arguments)
    return is_value and are_fixed


def is_particular(tree: t.Chain, roles: Set[Cue]) -> bool:
    """The words "if y_i = 0" speak of one i, where "let y_i = 0" speaks of all."""
    found = mention(tree.sides[0])
    is_member = found is not None and any(map(is_usual_index, letters_in(tree.sides[0])[1:]))
    is_case = is_member and Cue.CONDITION in roles and isinstance(tree.sides[1], t.Number)
    return Cue.PARTICULAR in roles or (is_case and Cue.LIMITED not in roles)


def is_one_possibility(link: Link) -> bool:
    """In "x = 1 or x = 2", unlike "2x = 4 or x = 2", neither is known."""
    left, right, entry = link.left.tree, link.right.tree, link.entry
    is_value = left and right and mention(left) and not any(mentions(right)) and not entry.over
    is_open = Cue.MENTIONED in entry.roles or (Cue.EITHER in entry.roles and bool(is_value))
    return Cue.ABSURD in entry.roles or (is_open and not link.holds)


def opens_a_case(premise: Premise) -> bool:
    """A value or a bound that is supposed, as in "if x > 0" or "suppose that a = b"."""
    entry, tree = premise.source, premise.given.tree
    if not isinstance(entry, Entry) or not isinstance(tree, t.Chain) or premise.lasting:
        return False
    is_simple = all(mention(side) or not any(mentions(side)) for side in tree.sides)
    is_compared = tree.signs[0].text not in (r"\in", r"\sim")
    return bool(entry.roles & {Cue.ASSUME, Cue.CONDITION}) and is_simple and is_compared


def quantifiers(entry: Entry) -> tuple[Tree, ...]:
    r"""What an entry is said to hold for. `x \in \mathcal{X}` restricts nothing."""
    trees = filter(None, map(tree_of, entry.over))
    return tuple(
        tree
        for tree in trees
        if not (
            isinstance(tree, t.Chain) and tree.signs[0].text == r"\in" and mention(tree.sides[1])
        )
    )


def tree_of(chain: Chain) -> Tree | None:
    sides = [side.tree for side in chain.sides if side.tree]
    if chain.is_open or len(sides) < len(chain.sides):
        return None
    signs = tuple(t.Sign(t.Span(x.start, x.end), x.text, x.note) for x in chain.signs)
    return t.Chain(t.spanning(sides[0], sides[-1]), tuple(sides), signs) if signs else sides[0]


def is_local(tree: Tree, entry: Entry) -> bool:
    """Said under an "if", or a number that is put in for a name in passing."""
    if not isinstance(tree, t.Chain) or tree.signs[0].text in (r"\in", r"\sim"):
        return False
    if Cue.CONDITION in entry.roles or Cue.EXAMPLE in entry.roles:
        return entry.setting.division is not Division.THEOREM
    return is_fleeting(tree, entry) and not entry.roles & _SETTING_UP


def is_fleeting(tree: Tree, entry: Entry) -> bool:
    """A number that a sentence puts in for a name, without defining it."""
    if not isinstance(tree, t.Chain) or entry.is_display or entry.chain is None:
        return False
    is_value = mention(tree.sides[0]) and not any(mentions(tree.sides[-1]))
    return tree.signs[0].text == "=" and bool(is_value) and Cue.DEFINE not in entry.roles
