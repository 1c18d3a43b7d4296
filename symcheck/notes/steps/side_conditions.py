"""What stands beside a formula and says where it holds: "for $i > k$", "on $[0, 1]$"."""

from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letter_of, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.survey import Survey
from symcheck.latex.tokens import Token
from symcheck.notes.steps.chains import Chain, side_of

_ORDERS = {"<", ">", r"\le", r"\ge", r"\ne"}
_EQUALS = ("=", ":=")
_LAWS = ("p", "P", "q")  # a density keeps its formula, and has its support as a fact


def limit_of(equation: Chain, after: Chain) -> Chain | None:
    """The condition, if it confines an argument or an index of the left side."""
    head, first = equation.sides[0].tree, after.sides[0].tree
    if head is None or first is None or after.is_open or equation.signs[0].text not in _EQUALS:
        return None
    signs = {sign.text for sign in after.signs}
    letters = [letter_of(side.tree) for side in after.sides if side.tree]
    if argument := _argument_of(head):
        if not signs and _is_interval(first):
            sign = Token(r"\in", *first.span)
            name = side_of(
                after.sides[0].formula, after.sides[0].row, [Token(argument, *first.span)]
            )
            return Chain((name, after.sides[0]), (sign,))
        is_bound = signs <= _ORDERS or (signs == {r"\in"} and _is_interval(after.sides[-1].tree))
        return after if argument in letters and is_bound else None
    if not is_comparison(after) or letters[0] not in _indices_of(head):
        return None
    is_whole_range = signs == {r"\le"} and not is_usual_index(letters[1] or "")
    return None if is_whole_range else after


def is_comparison(chain: Chain) -> bool:
    r"""Of two letters, as `i \ne j` or `i = j`."""
    are_letters = all(side.tree and letter_of(side.tree) for side in chain.sides)
    is_pair = len(chain.sides) == 2 and not chain.is_open
    return are_letters and is_pair and chain.signs[0].text in {*_ORDERS, "="}


def is_for_a_subset(equation: Chain, after: Chain) -> bool:
    r"""As `w_i = 0` for `i \in S`, where nothing tells which indices those are."""
    head, first, value = equation.sides[0].tree, after.sides[0].tree, equation.sides[-1].tree
    if head is None or first is None or not isinstance(value, t.Number) or len(after.signs) != 1:
        return False
    last = after.sides[-1].tree
    is_named = last is not None and mention(last) is not None
    is_member = after.signs[0].text in (r"\in", r"\notin", "=")
    return is_member and is_named and letter_of(first) in _indices_of(head)


def is_plain_condition(chain: Chain) -> bool:
    """A shape or a bound, which the formula before it is to be read with."""
    if chain.signs and {sign.text for sign in chain.signs} <= _ORDERS:
        return True
    space = chain.sides[-1].tree
    is_member = [sign.text for sign in chain.signs] == [r"\in"]
    return is_member and isinstance(space, t.Script) and source(space.base) == r"\mathbb{R}"


def _argument_of(head: t.Tree) -> str | None:
    match t.factors(head):
        case (t.Name(text=name), t.Group(opening="(", body=body)) if name not in _LAWS:
            return letter_of(body)
    return None


def _indices_of(head: t.Tree) -> list[str]:
    found = filter(None, map(mention, t.walk(head)))
    summed = Survey.of([head]).summed
    return [x for y in found if y.sub is not None for x in letters_in(y.sub) if x not in summed]


def _is_interval(tree: t.Tree | None) -> bool:
    return isinstance(tree, t.Group) and tree.opening in "([" and len(t.items(tree.body)) == 2
