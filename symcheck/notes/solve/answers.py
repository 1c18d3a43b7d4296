"""What was found out about a question, as plain data. Premises are named by their keys."""

from dataclasses import dataclass

from symcheck.core.verdict import Mend, Verdict

LEAST_SIZE = 6  # nodes: almost any smaller side is one edit from whatever would be right


@dataclass(frozen=True)
class Mended:
    mend: Mend  # its edits count in the text of the question
    side: int | None  # which was edited; None for the sign
    size: int  # how many names, numbers and signs it changes
    side_size: int  # how many nodes the edited side has
    premises: tuple[str, ...]  # that the mended step needs
    is_trivial: bool  # it brings in the other side, an earlier row or a name from nowhere
    more_names: int  # how many more names are then written; fewer if negative
    removes_a_name: bool  # altogether
    keeps_arithmetic: bool  # it only swaps, primes, reorders or regroups names


@dataclass(frozen=True)
class Failure:
    """What can be seen of a step whose sides differ or clash, before anything is concluded."""

    lost: tuple[str, ...] = ()  # names that the left side alone depends on
    gained: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()  # premises that bear on it, but could not be judged with it
    is_arithmetic: bool = False  # only numbers are left once its definitions are put in
    has_constant_side: bool = False  # as a condition has
    has_unknown_functions: bool = False  # or random variables, of which words may say anything
    has_declared_shapes: bool = False  # the note gave all the shapes that clash
    is_plain: bool = False  # it has only letters, numbers and the usual operations
    shorter_side: int = 0  # how many nodes it has
    longer_side: int = 0
    rejoins: bool = False  # the next row is equal to its left side
    excuse: str = ""  # a usual way of writing by which it is right
    assumption: str = ""  # a natural one under which it holds
    mended: Mended | None = None


@dataclass(frozen=True)
class Answer:
    verdict: Verdict  # the judge's
    read_as: str = ""
    premises: tuple[str, ...] = ()  # that its proof needs, or that it failed under
    sources: tuple[str, ...] = ()  # those of them that it was judged to follow from
    restates: str = ""  # the premise whose right side took the place of its left
    passes_over: str = ""  # LaTeX of the row before its left side, if that was compared instead
    guesses: tuple[str, ...] = ()  # what in it has another usual meaning
    failure: Failure | None = None
