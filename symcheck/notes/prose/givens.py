"""What words can say of their subjects, whatever the language, as templates of givens."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symcheck.notes.prose.subjects import Subject

_SLOT = re.compile(r"<(s|\(s\)|all|R|\d)>")


@dataclass(frozen=True)
class Scene:
    """All that one description says, against which each part of it is checked."""

    subjects: Sequence[Subject]
    sayings: frozenset["Saying"]
    is_oblong: bool = False
    may_be_random: bool = False

    @property
    def is_bare(self) -> bool:
        """Whether it gives no property, only a shape."""
        return self.sayings <= {GENERAL, MATRIX, SQUARE, SHAPED, OF_ORDER, MEMBER}

    def has(self, *sayings: "Saying") -> bool:
        return not self.sayings.isdisjoint(sayings)


Fit = Callable[[Subject, Scene], bool]


def _any(subject: Subject, scene: Scene) -> bool:
    return True


def _named(subject: Subject, scene: Scene) -> bool:
    return bool(subject.letter)


def _named_or_called(subject: Subject, scene: Scene) -> bool:
    return bool(subject.letter or subject.called)


@dataclass(frozen=True, eq=False)
class Saying:
    """In `givens`, `<s>` is each subject that it `fits`, `<(s)>` the same in brackets if need be,
    `<all>` all of them, `<R>` their field, and `<0>` and `<1>` what a pattern's groups matched.

    A property lets more be proved, so it is given only by words that are all understood. Other
    sayings tell what kind of thing the subject is, which no further word can undo.
    """

    givens: tuple[str, ...]
    fits: Fit
    is_property: bool

    def of(self, subject: Subject, scene: Scene, values: Sequence[str]) -> list[str]:
        slots = {"s": subject.latex, "(s)": subject.operand}
        slots["all"] = ", ".join(each.latex for each in scene.subjects)
        slots["R"] = r"\mathbb{C}" if scene.has(COMPLEX) else r"\mathbb{R}"
        slots |= {str(number): value for number, value in enumerate(values)}
        givens = self.givens if self.fits(subject, scene) else ()
        return [_SLOT.sub(lambda slot: slots[slot[1]], given) for given in givens]


def _kind(*givens: str, fits: Fit = _named_or_called) -> Saying:
    return Saying(givens, fits, is_property=False)


def _saying(*givens: str, fits: Fit = _named) -> Saying:
    return Saying(givens, fits, is_property=True)


def _matrix(subject: Subject, scene: Scene) -> bool:
    """Orthogonal vectors and symmetric functions are no matrices."""
    if scene.has(MATRIX, SQUARE, SHAPED):
        return True
    has_capital = re.search(r"(?<![A-Za-z^])[A-Z]", subject.letter or subject.latex) is not None
    return has_capital and not subject.called and not scene.has(VECTOR)


def _square(subject: Subject, scene: Scene) -> bool:
    return _matrix(subject, scene) and not (subject.is_oblong or scene.is_oblong)


def _of_one_vector(subject: Subject, scene: Scene) -> bool:
    return _square(subject, scene) and len(set(subject.subscripts)) < 2


def _alone_or_matrices(subject: Subject, scene: Scene) -> bool:
    return _square(subject, scene) and (len(scene.subjects) == 1 or MATRIX in scene.sayings)


def _number(subject: Subject, scene: Scene) -> bool:
    arrays = MATRIX, SQUARE, VECTOR, ROW_VECTOR, SHAPED, OF_ORDER, OF_LENGTH
    return not scene.has(*arrays, NONCOMMUTING)


def _several(subject: Subject, scene: Scene) -> bool:
    are_names = all(each.letter for each in scene.subjects)
    return are_names and (len(scene.subjects) > 1 or subject.is_sequence)


def _random(subject: Subject, scene: Scene) -> bool:
    return bool(subject.letter) and scene.may_be_random


def _property(name: str, fits: Fit = _square) -> Saying:
    return _saying(f"<s>: {name}", fits=fits)


def _moment(equation: str) -> Saying:
    return _saying("<s>: random", equation, fits=_random)


def _unsized(*kinds: Saying) -> Fit:
    return lambda subject, scene: (
        _named_or_called(subject, scene)
        and scene.has(*kinds)
        and not (subject.space or scene.has(SHAPED, OF_ORDER, OF_LENGTH, MEMBER))
    )


# These hold a verdict back, so they count however little else is understood.
UNUSUAL = _kind("<s>: unusual", fits=_named)  # no convention applies to it
WITHDRAWN = _kind("<s>: withdrawn")  # what was assumed of it ends
UNCLEAR = _kind("<s>: unclear")  # something is said of it that is no fact here
RELATED = _kind()  # "solution": as unclear, but only in a predicate of the subject itself
CAUTIONS = (UNUSUAL, WITHDRAWN, UNCLEAR, RELATED)

SHAPED = _kind(r"<s> \in <R>^{<0> \times <1>}")
OF_ORDER = _kind(r"<s> \in <R>^{<0> \times <0>}")
OF_LENGTH = _kind(
    r"<s> \in <R>^{<0>}",
    fits=lambda x, scene: bool(x.letter) and not scene.has(MATRIX, SQUARE, ROW_VECTOR),
)
AS_ROW = _kind(r"<s> \in <R>^{1 \times <0>}")
MEMBER = _kind(r"<s> \in <0>", fits=_named)
VECTOR = _kind("<s>: vector")
ROW_VECTOR: Saying = _kind("<s>: row vector")
MATRIX: Saying = _kind("<s>: matrix")
SQUARE: Saying = _kind("<s>: square", fits=lambda x, s: _named_or_called(x, s) and not s.is_oblong)
SCALAR = _kind("<s>: scalar", fits=lambda x, s: bool(x.letter) and not s.has(COMPLEX, NATURAL))
REAL: Saying = _kind(
    "<s>: scalar", fits=lambda x, scene: x.letter.islower() and scene.sayings <= {REAL, GENERAL}
)
COMPLEX: Saying = _kind(
    r"<s> \in <R>", fits=lambda x, s: bool(x.letter) and _number(x, s) and not x.space
)
COMPLEX_ARRAYS = (
    _kind(r"<s> \in <R>^{\ast \times \ast}", fits=_unsized(MATRIX, SQUARE)),
    _kind(r"<s> \in <R>^{\ast}", fits=_unsized(VECTOR)),
)
COMPLEX_BY_CUSTOM = _kind(r"<s> \in \mathbb{C}", fits=lambda x, _: x.letter in ("z", "w"))
GENERAL: Saying = _kind(
    "<s>: general", fits=lambda x, s: bool(x.letter) and s.is_bare and _matrix(x, s)
)
NONCOMMUTING: Saying = _kind("<s>: noncommuting", fits=_named)
THING = _kind()  # "number": it says nothing, but lets adjectives stand before a subject
RANDOM = _kind("<s>: random", fits=_named)
FUNCTION = _kind()  # the properties of numbers and matrices mean something else of it
VARYING = _kind(r"\frac{d <s>}{d <0>}: varying", fits=_named)

NATURAL: Saying = _saying(r"<s> \in \mathbb{N}")
INTEGER = _saying(r"<s> \in \mathbb{Z}", fits=lambda x, scene: bool(x.letter) and _number(x, scene))
CONSTANT = _property("constant", _named)
NEGATIVE = _saying("<s> < 0", fits=_number)
POSITIVE = _saying("<s> > 0", fits=_number)
NON_NEGATIVE = _saying(r"<s> \ge 0", fits=_number)

SYMMETRIC = _property("symmetric")
COVARIANCE_MATRIX = _property("symmetric", _of_one_vector)
SKEW_SYMMETRIC = _property("skew-symmetric")
INVERTIBLE = _property("invertible")
ORTHOGONAL = _property("orthogonal", _alone_or_matrices)
DIAGONAL = _property("diagonal")
IDEMPOTENT = _property("idempotent")
PROJECTION = _saying("<s>: symmetric", "<s>: idempotent", fits=_square)
POSITIVE_DEFINITE = _property("positive definite")
SEMIDEFINITE = _property("positive semidefinite")
FULL_COLUMN_RANK = _property("full column rank", _any)
FULL_ROW_RANK = _property("full row rank", _any)
ORTHONORMAL_COLUMNS = _saying("<(s)>^T <(s)> = I")
ORTHONORMAL_ROWS = _saying("<(s)> <(s)>^T = I")
UNIT_VECTOR = _saying("<(s)>^T <(s)> = 1")
IDENTITY = _saying("<s> = I", fits=lambda subject, _: subject.letter not in ("", "I"))
ONES = _saying(
    r"<s> = \mathbf{1}",
    fits=lambda subject, scene: bool(subject.letter) and VECTOR in scene.sayings,
)
ONE_HOT = _saying(
    "<s>: vector",
    r"\mathbf{1}^T <s> = 1",
    fits=lambda subject, _: subject.letter.islower() and not subject.subscripts,
)

INDEPENDENT = _saying("<all>: independent", fits=_several)
INDEPENDENT_ENTRIES = _property("independent", _named)
INDEPENDENT_OF = _saying("<s>, <0>: independent", fits=_random)
IID = _saying("<s>: iid", fits=lambda subject, _: subject.is_sequence)
UNCORRELATED = _saying(
    "<s>: random", r"\mathrm{Cov}(<all>) = 0", fits=lambda _, scene: len(scene.subjects) == 2
)
ZERO_MEAN = _saying("<s>: random", r"\mathrm{E}[<s>] = 0")
UNIT_VARIANCE = _moment(r"\mathrm{Var}(<s>) = 1")
MEAN = _moment(r"\mathrm{E}[<s>] = <0>")
VARIANCE = _moment(r"\mathrm{Var}(<s>) = <0>")
DEVIATION = _moment(r"\mathrm{Var}(<s>) = (<0>)^2")
COVARIANCE = _moment(r"\mathrm{Cov}(<s>) = <0>")

LAW = _saying(r"<s> \sim <0>")
NORMAL = _saying(r"<s> \sim \mathcal{N}(<0>, <1>)")
NORMAL_BY_DEVIATION = _saying(r"<s> \sim \mathcal{N}(<0>, (<1>)^2)")
STANDARD_NORMAL = _saying(r"<s> \sim \mathcal{N}(0, 1)", fits=lambda x, _: x.is_plain_letter)
POISSON = _saying(r"<s> \sim \mathrm{Poisson}(<0>)")
BERNOULLI = _saying(r"<s> \sim \mathrm{Bernoulli}(<0>)")
BINOMIAL = _saying(r"<s> \sim \mathrm{Binomial}(<0>, <1>)")
EXPONENTIAL = _saying(r"<s> \sim \mathrm{Exponential}(<0>)")
EIGENVECTOR = _saying("<0> <s> = <1> <s>")
EIGENVALUE = _saying("<0> <1> = <s> <1>")
UNIFORM = _saying(r"<s> \sim \mathrm{Uniform}(<0>, <1>)")

PROBABILISTIC = frozenset(
    {INDEPENDENT, INDEPENDENT_ENTRIES, INDEPENDENT_OF, IID, UNCORRELATED, ZERO_MEAN}
    | {UNIT_VARIANCE, MEAN, VARIANCE, DEVIATION, COVARIANCE}
)

# Left sides, for a formula that words make the right side.
ENTRY = _saying("<(s)>_{<0>}", fits=_any)
DIAGONAL_ENTRY = _saying("<(s)>_{<0> <0>}", fits=_any)
ROW = _saying("<(s)>_{<0>, :}", fits=_any)
COLUMN = _saying("<(s)>_{:, <0>}", fits=_any)
MEAN_OF = _saying(r"\mathrm{E}[<s>]", fits=_any)
VARIANCE_OF = _saying(r"\mathrm{Var}(<s>)", fits=_any)
COVARIANCE_OF = _saying(r"\mathrm{Cov}(<s>)", fits=_any)
MOMENTS_OF = (MEAN_OF, VARIANCE_OF, COVARIANCE_OF)


def denial_of(sayings: Sequence[Saying]) -> list[Saying]:
    """What "not" makes of a word. "Not correlated" asserts something, which is not read."""
    if WITHDRAWN in sayings:
        return [UNCLEAR]
    is_assumed = any(x.is_property or x in (RANDOM, REAL) for x in sayings)
    return [WITHDRAWN] if is_assumed else []
