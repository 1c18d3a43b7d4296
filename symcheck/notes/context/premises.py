"""What a step may rest on, apart from where it was said."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property
from hashlib import blake2b

from symcheck.core.properties import Property
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.survey import Survey
from symcheck.latex.tree import Tree
from symcheck.notes.steps.symbols import (
    INDEX,
    families,
    head_of,
    mentions,
    spelling,
    spellings,
    symbol,
    symbols,
    variables,
)

KEY_START = "fact:"
WHOLE = "[]"  # ends the key by which the entries of a defined array find it
_NUMBERS = re.compile(r"[RC]|\\mathbfR")
_ANY_FUNCTION = frozenset("fghuvyFGpqr")


class Sort(Enum):
    DECLARATION = auto()  # a shape, a range, a property or a law
    DEFINITION = auto()
    SOLUTION = auto()  # the value that an unknown was found to have
    EQUATION = auto()
    REMARK = auto()  # it bears on how a name is read, and is no fact for the engines


class Remark(StrEnum):
    """What words or use show of a name."""

    VECTOR = "vector"
    ROW_VECTOR = "row vector"
    MATRIX = "matrix"
    SQUARE = "square"
    CONSTANT = "constant"
    GENERAL = "general"  # no property is to be supposed of it
    NONCOMMUTING = "noncommuting"  # as a quaternion, an operator or an element of a group
    UNUSUAL = "unusual"  # no convention applies to it
    WITHDRAWN = "withdrawn"  # what was assumed of it no longer holds
    UNCLEAR = "unclear"  # words say something of it that was not understood
    VARYING = "varying"  # of a derivative dy/dx: y depends on x
    INDEXED = "indexed"
    TRANSPOSED = "transposed"
    CALLED = "called"
    NUMBER = "number"
    AVERAGED = "averaged"
    LAW = "law"  # as `p`, if `p(x)` and `p(y)` are different functions
    RANGE = "range"  # of a list of an index and the two ends of a sum over it


@dataclass(frozen=True)
class Premise:
    tree: Tree
    sort: Sort
    over: tuple[Tree, ...] = ()
    defines: str = ""  # the key of its head
    particular: bool = False  # about one value of each index
    stated: bool = False  # given outright, and not worked out
    imposed: bool = False  # as a derivative that is set to zero
    lasting: bool = False  # said to symcheck, and so about the whole note
    remark: Remark | None = None
    convention: str = ""  # its name, if the note does not say it

    @cached_property
    def key(self) -> str:
        """The label by which the engines cite it: the same wherever it stands."""
        if self.convention:
            return f"convention: {self.convention}"
        marks = (
            self.sort.name,
            self.defines,
            self.particular,
            self.stated,
            self.imposed,
            self.lasting,
        )
        text = repr([*map(canonical, (self.tree, *self.over)), *marks, self.remark])
        return KEY_START + blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()

    @cached_property
    def symbols(self) -> frozenset[str]:
        return symbols(self.tree)

    @cached_property
    def families(self) -> frozenset[str]:
        return families(self.tree)

    @cached_property
    def sides(self) -> tuple[Tree, ...]:
        return self.tree.sides if isinstance(self.tree, t.Chain) else ()

    @cached_property
    def sign(self) -> str:
        return self.tree.signs[0].text if isinstance(self.tree, t.Chain) else ""

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The names that a declaration is about."""
        return symbols(self.sides[0]) if self.sign in (r"\in", r"\sim") else self.symbols

    @cached_property
    def gives_shape(self) -> bool:
        return self.sign == r"\in" and bool(_NUMBERS.match(spelling(self.sides[1])))

    @property
    def is_worth_listing(self) -> bool:
        return self.remark is not Remark.UNCLEAR

    @property
    def is_of_chance(self) -> bool:
        if isinstance(self.tree, t.Described):
            return self.tree.property in (None, Property.INDEPENDENT, Property.IID)
        return self.sign in (r"\sim", r"\perp")

    @cached_property
    def is_value(self) -> bool:
        """As `x = 1`, `f(t) = e^{2t}`, `2x + 1 = 7` or a 2 x 2 `A`: it belongs to one example."""
        if self.lasting:
            return False
        if self.gives_shape:
            return isinstance(self.sides[1], t.Script) and not variables(self.sides[1])
        if self.sort is Sort.EQUATION:
            is_plain = not any(isinstance(x, t.BigOperator) for x in t.walk(self.tree))
            most_names = 1 if all(map(variables, self.sides)) else 2
            return (
                is_plain
                and len(self.families) <= most_names
                and (most_names > 1 or len(self.symbols) == 1)
            )
        head = head_of(self.sides[0]) if self.defines else None
        point = mention(self.sides[1]) if head and head.arguments is None else None
        if head and point and point.sub and head.name.is_plain and point.stem == head.name.stem:
            return True  # as `x = x_0`
        if head is None or any(variables(found.letter) for found in self.uses):
            return False
        return head.arguments is None or head.name.letter.text in _ANY_FUNCTION

    @property
    def has_a_loose_index(self) -> bool:
        """As `n = n_j`, which is a slip or holds for one j."""
        loose = Survey.of(self.sides[1:]).free_indices - set(letters_in(self.sides[0]))
        return not loose.isdisjoint("ijk")

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """By which a mention finds this definition."""
        names = (found.letter for found in mentions(self.tree))
        is_array = any(x.font or x.text.lstrip("\\")[0].isupper() for x in names)
        is_array |= any(isinstance(part, t.Matrix) for part in t.walk(self.tree))
        keys = (self.defines, self.defines + WHOLE)[: 1 + is_array] if self.defines else ()
        # `a_n = 2^n` is about every n, though n is no index elsewhere.
        is_general = "_{n}" in self.defines and "n" in letters_in(self.sides[1])
        return keys + (self.defines.replace("_{n}", f"_{{{INDEX}}}"),) * is_general

    @cached_property
    def uses(self) -> tuple[Mention, ...]:
        """The names that it rests on: for a definition, those in its body but its parameters."""
        if not self.defines:
            return tuple(mentions(self.tree))
        head = head_of(self.sides[0])
        parameters = frozenset(x.name for x in head.arguments or ()) if head else frozenset()
        return tuple(mentions(self.sides[1], parameters))


def defining_keys(found: Mention) -> Iterator[tuple[str, ...]]:
    """The keys of the definitions that could give a mention its meaning, the likeliest first."""
    for option in spellings(found):
        if found.sup is not None and spelling(found.sup) == "-1":
            yield (option + "^{-1}(",)
        yield option, option + "("
    if INDEX in symbol(found) and found.upper is None:
        yield (found.primed + WHOLE,)


@t.remembered
def canonical(tree: Tree) -> str:
    """Text that differs for any two trees that could be read differently."""
    if isinstance(tree, t.Described):
        return f"{[*map(source, tree.subjects)]}: {tree.property}"
    signs = (x for x in t.walk(tree) if isinstance(x, t.Sign))
    return source(tree) + "".join(f"|{token.text}" for sign in signs for token in sign.note)


def distinct(premises: Iterable[Premise]) -> list[Premise]:
    return list(dict.fromkeys(premises))
