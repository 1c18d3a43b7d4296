"""What is known of the names before a formula is given a meaning, and what is assumed with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from symcheck.core.nodes import Expr, Variable
from symcheck.core.roles import Key as Key
from symcheck.core.scope import in_order
from symcheck.latex.clauses import Given as Given
from symcheck.latex.tree import Described as Described
from symcheck.latex.tree import Span, Tree

# Sizes for a declaration that leaves part of a shape to be inferred.
UNKNOWN = Variable("?")  # may be 1
WIDE = Variable("??")  # is not 1


@dataclass(frozen=True)
class Reading:
    """A name is its LaTeX as `naming.name_of` spells it; one name may have several roles.

    `declared` is binding. `preferred` gives roles, domains and randomness, and shapes where
    they fit. Of two entries for one name and role, the later counts.
    """

    declared: tuple[Variable, ...] = ()
    preferred: tuple[Variable, ...] = ()
    # A note, whose author knows more than it says; else a claim, read by the letter.
    open: bool = False
    # Letters that are indices, with the ends of a sum over each that states none.
    ranges: Mapping[str, tuple[Tree, Tree]] = field(default_factory=dict)
    # What a function's name means alone, as the `L` of `\partial L / \partial w`.
    arguments: Mapping[str, tuple[Tree, ...]] = field(default_factory=dict)
    # More formulas, which only show how names are used: called, indexed or transposed.
    context: tuple[Tree, ...] = ()
    first: Tree | None = None  # in a note, the side that the link's chain starts with
    # What an earlier meaning left open, and is now to be decided the other way.
    otherwise: frozenset["Choice"] = frozenset()
    # Names that an earlier meaning took for numbers, with the shapes that they are now to have.
    arrays: tuple[Variable, ...] = ()
    # Small letters that may not commute, as the elements of a group.
    noncommuting: frozenset[str] = frozenset()
    # Stems whose letter superscripts are indices, as in `w^t`: see `spelling.numbered_stems`.
    numbered: frozenset[str] = frozenset()
    # Whether a bold letter differs from the plain one.
    bold: bool = True

    def declaring(self, *variables: Variable) -> "Reading":
        return replace(self, declared=(*self.declared, *variables))

    def preferring(self, *variables: Variable) -> "Reading":
        return replace(self, preferred=(*self.preferred, *variables))

    def reversing(self, *choices: "Choice") -> "Reading":
        return replace(self, otherwise=self.otherwise.union(choices))

    @cached_property
    def hard(self) -> dict[Key, Variable]:
        return _by_key(self.declared)

    @cached_property
    def soft(self) -> dict[Key, Variable]:
        return _by_key(self.preferred)


def _by_key(variables: tuple[Variable, ...]) -> dict[Key, Variable]:
    lengths: list[Expr] = [length for name in variables for length in (name.rows, name.cols)]
    sizes = [size for size in in_order(lengths) if size not in (UNKNOWN, WIDE)]
    return {(name.name, name.role): name for name in (*sizes, *variables)}


class Doubt(StrEnum):
    SHAPE = "shape"  # inferred from use, or scalar for want of any evidence
    ROLE = "role"  # call or product, entry or sequence, constant or variable
    DOMAIN = "domain"  # complex, by its use
    RANDOM = "random"
    RANGE = "range"  # the ends of a sum
    REACH = "reach"  # how much an operator takes in
    PARTIAL = "partial"  # read as less than it says: a proof stands, and a failure means nothing
    TUPLE = "tuple"  # read as a row: a clash of shapes means nothing


@dataclass(frozen=True)
class Guess:
    """A choice that the input left open. `text` is prose with `$maths$`."""

    doubt: Doubt
    name: str
    text: str
    span: Span | None = field(default=None, compare=False)


class Standing(StrEnum):
    """How a rival reading compares with the usual one, which says what verdicts it can upset."""

    WIDER = "wider"  # as likely, and has the usual one as a special case: upsets only a proof
    EVEN = "even"  # as likely: upsets any verdict that it does not share
    REMOTE = "remote"  # against convention: upsets only an error, and only by holding


@dataclass(frozen=True)
class Choice:
    """Two readings of one thing, each worded to follow "true" or "false", as "of matrices" does."""

    standing: Standing
    usual: str
    rival: str
    advice: str  # what to write to settle it
    # Shapes that clash rule a rival out, unless use speaks for it so that the clash is a mistake.
    may_clash: bool = False


POWER_OF_T = Choice(
    Standing.EVEN, "if $T$ transposes a number", "if it is a power", r"declare $T$, or write $\top$"
)
