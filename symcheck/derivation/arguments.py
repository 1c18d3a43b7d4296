"""The arguments of `assume`, `hence` and `verify`, as one statement."""

import re
from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches

from sympy.logic.boolalg import BooleanAtom

from symcheck.core.adopt import RELATIONS
from symcheck.core.nodes import ZERO, Expr, Relation, expression
from symcheck.core.statements import Claim, Has, Property, Statement

SIGNS = {
    "positive": Relation.GT,
    "negative": Relation.LT,
    "non-negative": Relation.GE,
    "non-zero": Relation.NE,
}
PROPERTIES = (*map(str, Property), *SIGNS)
_WORDS = re.compile(r"[A-Za-z. -]*[a-z]{4}[A-Za-z. -]*")

# Takes sides that are equal, and returns each as an expression.
Read = Callable[..., list[Expr]]


def as_arguments(value: object) -> tuple[object, ...]:
    """Where one value stands for a statement, a tuple holds its several arguments."""
    return value if isinstance(value, tuple) else (value,)


def statement(arguments: Sequence[object], read: Read) -> Statement:
    """From `left, right`, from one relation such as `x > 0`, or from `subject, "property"`."""
    match arguments:
        case [bool() | BooleanAtom() as evaluated]:
            raise TypeError(
                f"this was evaluated to {evaluated} before symcheck saw it: "
                "write the two sides of an equation apart, as in (left, right)"
            )
        case [relation] if type(relation) in RELATIONS:
            (left,), (right,) = map(read, expression(relation).args)
            return Claim(left, RELATIONS[type(relation)], right)
        case [_, *_, str(words)] if is_words(words):
            return has(words, [read(subject)[0] for subject in arguments[:-1]])
        case [_, _]:
            left, right = read(*arguments)
            return Claim(left, Relation.EQ, right)
    raise TypeError(
        "a statement is two equal sides (left, right), a relation (x > 0), "
        'a subject and its property (A, "symmetric"), or LaTeX'
    )


def is_words(value: object) -> bool:
    """A property, perhaps misspelt, which must not be read as a product of letters."""
    return isinstance(value, str) and (value in PROPERTIES or bool(_WORDS.fullmatch(value)))


def has(words: str, subjects: Sequence[Expr]) -> Statement:
    check_known(words, PROPERTIES)
    needed = 2 if words == Property.CLASS_LABELS else 1
    if len(subjects) != needed and words != Property.INDEPENDENT:
        raise TypeError(f'"{words}" takes {needed} subject(s), not {len(subjects)}')
    if words in SIGNS:
        return Claim(subjects[0], SIGNS[words], ZERO)
    return Has(Property(words), tuple(subjects))


def check_known(words: object, known: Collection[str]) -> None:
    if words not in known:
        close = get_close_matches(str(words), known, 1)
        hint = f'did you mean "{close[0]}"?' if close else f"choose from {', '.join(known)}"
        raise ValueError(f"{words!r} is not a property: {hint}")
