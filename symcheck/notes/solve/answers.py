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
    agreeing: int = 0  # how many nodes the mended step has
    keeps_names: bool = False  # the same letters are written as often, whatever their marks
    is_of_an_index: bool = False  # it changes nothing but subscripts
    is_of_a_place: bool = False  # it only shifts where a sequence or an unknown function is read
    regroups: bool = False  # it only moves factors, or brackets that may have been misread
    copies: bool = False  # it makes the edited side that of a premise


@dataclass(frozen=True)
class Failure:
    """What can be seen of a step whose sides differ or clash, before anything is concluded."""

    lost: tuple[str, ...] = ()  # names that the left side alone depends on
    gained: tuple[str, ...] = ()
    loses_a_variable: bool = False  # and none but those: no words can have given one a value
    unused: tuple[str, ...] = ()  # premises that bear on it, but could not be judged with it
    is_arithmetic: bool = False  # only numbers are left once its definitions are put in
    has_constant_side: bool = False  # as a condition has
    has_unknown_functions: bool = False  # or random variables, of which words may say anything
    has_declared_shapes: bool = False  # the note gave all the shapes that clash
    clashes_across: bool = False  # its sides have a shape each, and those differ
    is_plain: bool = False  # it has only letters, numbers and the usual operations
    is_algebra: bool = False  # nor any subscript, accent or matrix written out
    shorter_side: int = 0  # how many nodes it has
    longer_side: int = 0
    rejoins: bool = False  # the next row is equal to its left side
    is_in_numbers: bool = False  # as it is written
    is_far: bool = False  # its sides are numbers of different signs or orders of magnitude
    second_meanings: tuple[str, ...] = ()  # of its notation
    excuse: str = ""  # a usual way of writing by which it is right
    assumption: str = ""  # a natural one under which it holds
    givens: tuple[
        str, ...
    ] = ()  # that say so, or define a name that one side lacks; they were tried
    mended: Mended | None = None


@dataclass(frozen=True)
class Answer:
    verdict: Verdict  # the judge's
    read_as: str = ""
    premises: tuple[str, ...] = ()  # that its proof needs, or that it failed under
    sources: tuple[str, ...] = ()  # those of them that it was judged to follow from
    restates: str = ""  # the premise whose right side took the place of its left
    passes_over: str = ""  # LaTeX of the row before its left side, if that was compared instead
    guesses: tuple[str, ...] = ()  # how it was read, where nothing said
    failure: Failure | None = None
    standard: Verdict | None = None  # that it is a standard result, or a slip in one
