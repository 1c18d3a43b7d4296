"""A given as single statements, each with what it is for."""

from dataclasses import dataclass, replace

from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letter_of, letters_in, mention
from symcheck.latex.survey import Survey, arguments_of
from symcheck.latex.tree import Tree

_LIMITING = ("<", ">", r"\le", r"\ge", r"\ne", r"\in")
_IN_LAW = ("d", "p", "law", "dist")


@dataclass(frozen=True)
class Given:
    r"""A formula to be assumed. `over` says for what: `i`, `i = 1, \dots, n` or `x > 0`.

    An equation defines the name on its left if that is new and the right side is free of it;
    `defines=False` keeps it an equation. A `particular` one is about one value of each index.
    """

    tree: Tree
    label: str = ""
    over: tuple[Tree, ...] = ()
    defines: bool = True
    particular: bool = False


@dataclass(frozen=True)
class Clause:
    tree: Tree
    over: tuple[Tree, ...]
    defines: bool


def is_in_law(sign: t.Sign) -> bool:
    return "".join(token.text for token in sign.note).lower() in _IN_LAW


def clauses_of(given: Given) -> list[Clause]:
    found = statements(given.tree)
    indices = {x for tree in found for x in _general_letters(tree)} if found[1:] else set()
    limits = [x for x in found if _is_run(x) or _limits(x, indices)] if len(found) > 1 else []
    stated = [tree for tree in found if tree not in limits]
    if not stated:
        return [Clause(tree, (), False) for tree in limits]
    over = [*limits, *(part for tree in given.over for part in _quantifiers(tree))]
    return [_with_general_member(Clause(tree, tuple(over), given.defines)) for tree in stated]


def _with_general_member(clause: Clause) -> Clause:
    r"""`x_1, \dots, x_n > 0` is `x_i > 0` for i from 1 to n."""
    tree = clause.tree
    if not isinstance(tree, t.Chain | t.Described):
        return clause
    subjects = tree.subjects if isinstance(tree, t.Described) else t.items(tree.sides[0])
    found = general_member(subjects)
    if found is None:
        return clause
    member, run = found
    if isinstance(tree, t.Described):
        return Clause(replace(tree, subjects=(member,)), (*clause.over, run), False)
    return Clause(replace(tree, sides=(member, *tree.sides[1:])), (*clause.over, run), False)


def general_member(subjects: tuple[Tree, ...]) -> tuple[Tree, Tree] | None:
    """The general member of a list with an ellipsis, and the range of its index."""
    first = subjects[0]
    if not isinstance(first, t.Script) or not any(isinstance(x, t.Dots) for x in subjects):
        return None
    index = t.Name(first.span, "i")
    above = first.sub is None and isinstance(first.sup, t.Group)

    def numbered(number: Tree) -> Tree:
        upper = t.Group(first.span, "(", number, ")")
        return replace(first, sup=upper) if above else replace(first, sub=number)

    numbers: list[Tree] = []
    for subject in subjects:
        found = mention(subject)
        number = (found.upper if above else found.sub) if found else None
        if not isinstance(subject, t.Dots) and (number is None or numbered(number) != subject):
            return None
        numbers.append(number or subject)
    if isinstance(numbers[-1], t.Dots):
        numbers.append(t.Name(first.span, r"\infty"))
    chain = t.Chain(first.span, (index, numbers[0]), (t.Sign(first.span, "="),))
    return numbered(index), _run(chain, numbers[1:])


def with_limits_shared(groups: list[list[Clause]], free: set[str]) -> list[list[Clause]]:
    r"""A given such as `i \ne j` limits the others, unless its indices are `free` in the claim."""
    clauses = [clause for group in groups for clause in group]
    if not any(isinstance(x, t.Script) and x.sub for c in clauses for x in t.walk(c.tree)):
        return groups
    indices = {x for clause in clauses for x in _subscript_letters(clause.tree)} - free
    limits = [x.tree for x in clauses if _limits(x.tree, indices) and not _declares(x.tree)]

    def limited(clause: Clause) -> Clause:
        own = _subscript_letters(clause.tree)
        more = [x for x in limits if set(filter(is_usual_index, letters_in(x))) <= own]
        more += [x.tree for x in clauses if _starts_recurrence(x.tree, clause.tree)]
        return replace(clause, over=(*clause.over, *more))

    return [[limited(x) for x in group if x.tree not in limits] for group in groups]


def _declares(tree: Tree) -> bool:
    return isinstance(tree, t.Chain) and tree.signs[0].text == r"\in" and not _is_run(tree)


def _starts_recurrence(tree: Tree, equation: Tree) -> bool:
    r"""`n \ge 2` beside `a_n = 2 a_{n-1}`, which is then for every such n."""
    match tree:
        case t.Chain(sides=(t.Name(text=letter), t.Number()), signs=(t.Sign(text=r"\ge"),)):
            shifts = (x.sub for x in t.walk(equation) if isinstance(x, t.Script))
            return any(isinstance(x, t.Terms) and letter in letters_in(x) for x in shifts)
    return False


def _subscript_letters(tree: Tree) -> set[str]:
    return set(filter(is_usual_index, Survey.of([tree]).free_indices))


def _general_letters(tree: Tree) -> set[str]:
    """The indices of a statement, and the arguments of the function on its left."""
    head = t.factors(tree.sides[0]) if isinstance(tree, t.Chain) else ()
    is_call = len(head) == 2 and mention(head[0]) is not None
    group = head[1] if is_call and isinstance(head[1], t.Group) else None
    arguments = map(letter_of, arguments_of(group.body)[:1]) if group else ()
    return _subscript_letters(tree) | set(filter(None, arguments))


def _limits(tree: Tree, indices: set[str]) -> bool:
    """Whether a statement only compares some of these indices with each other or with counts."""
    if not isinstance(tree, t.Chain) or not tree.signs:
        return False
    is_plain = not _general_letters(tree) and all(x.text in _LIMITING for x in tree.signs)
    letters = {x for x in letters_in(tree) if is_usual_index(x) or x in indices}
    return is_plain and bool(letters) and letters <= indices


def _quantifiers(tree: Tree) -> list[Tree]:
    found = statements(tree)
    return [part for item in found for part in t.items(item)]


def statements(tree: Tree) -> list[Tree]:
    r"""Commas part statements, and also join `x, y > 0` and `i = 1, \dots, n`."""
    if isinstance(tree, t.Listing) and tree.signs[0].text == ";":
        return [statement for item in tree.items for statement in statements(item)]
    found: list[Tree] = []
    names: list[Tree] = []
    rest = list(t.items(tree))
    while rest:
        item = rest.pop(0)
        if not isinstance(item, t.Chain):
            names.append(item)
            continue
        sides = (_listed([*names, item.sides[0]]), *item.sides[1:])
        chain, names = replace(item, span=t.spanning(sides[0], item), sides=sides), []
        values = next((at for at, x in enumerate(rest) if isinstance(x, t.Chain)), len(rest))
        dots = [at for at, x in enumerate(rest[:values]) if isinstance(x, t.Dots)]
        if dots and [sign.text for sign in chain.signs] == ["="]:
            end = min(dots[0] + 2, values)
            chain, rest = _run(chain, rest[:end]), rest[end:]
        elif len(rest) == 1 and _is_open_middle(chain, rest[0]):
            last = rest.pop()
            assert isinstance(last, t.Chain)
            sides = (chain.sides[0], _listed([chain.sides[1], last.sides[0]]), last.sides[1])
            chain = t.Chain(t.spanning(chain, last), sides, chain.signs + last.signs)
        found.append(chain)
    return [*found, _listed(names)] if names else found


def _is_open_middle(chain: t.Chain, following: Tree) -> bool:
    """`0 < a, b < 1` bounds both letters on both sides."""
    if not isinstance(following, t.Chain) or len(chain.signs) != 1 or len(following.signs) != 1:
        return False
    is_rising = {chain.signs[0].text, following.signs[0].text} <= {"<", r"\le"}
    are_letters = letter_of(chain.sides[1]) and letter_of(following.sides[0])
    return is_rising and bool(are_letters) and isinstance(chain.sides[0], t.Number)


def _listed(items: list[Tree]) -> Tree:
    if len(items) == 1:
        return items[0]
    commas = tuple(t.Sign(item.span, ",") for item in items[1:])
    return t.Listing(t.spanning(items[0], items[-1]), tuple(items), commas)


def _run(chain: t.Chain, more: list[Tree]) -> t.Chain:
    values = _listed([chain.sides[1], *more])
    sides = chain.sides[0], t.Group(values.span, r"\{", values, r"\}")
    return t.Chain(t.spanning(chain, values), sides, (t.Sign(chain.signs[0].span, r"\in"),))


def _is_run(tree: Tree) -> bool:
    if not isinstance(tree, t.Chain) or tree.signs[0].text != r"\in":
        return False
    has_dots = any(isinstance(part, t.Dots) for part in t.walk(tree.sides[1]))
    return has_dots and all(map(letter_of, t.items(tree.sides[0])))
