"""What words can say of their subjects, whatever the language, as templates of givens."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symcheck.notes.prose.subjects import Subject

_SLOT = re.compile(r"<(s|\(s\)|all|\d)>")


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


def _any(subject: Subject, scene: Scene) -> bool:
    return True


def _named(subject: Subject, scene: Scene) -> bool:
    return bool(subject.letter)


@dataclass(frozen=True, eq=False)
class Saying:
    """In `givens`, `<s>` is each subject that it `fits`, `<(s)>` the same in brackets if need be,
    `<all>` all of them, and `<0>` and `<1>` what the pattern's groups matched.
    """

    givens: tuple[str, ...]
    fits: Callable[[Subject, Scene], bool]

    def of(self, subject: Subject, scene: Scene, values: Sequence[str]) -> list[str]:
        slots = {"s": subject.latex, "(s)": subject.operand}
        slots["all"] = ", ".join(each.latex for each in scene.subjects)
        slots |= {str(number): value for number, value in enumerate(values)}
        givens = self.givens if self.fits(subject, scene) else ()
        return [_SLOT.sub(lambda slot: slots[slot[1]], given) for given in givens]


def _saying(*givens: str, fits: Callable[[Subject, Scene], bool] = _named) -> Saying:
    return Saying(givens, fits)


def _matrix(subject: Subject, scene: Scene) -> bool:
    """Orthogonal vectors and symmetric functions are no matrices."""
    if MATRIX in scene.sayings or SHAPED in scene.sayings:
        return True
    is_call = re.fullmatch(r"[^ ]+ \([^()+-]*\)", subject.latex) is not None
    has_capital = re.search(r"(?<![A-Za-z^])[A-Z]", subject.letter or subject.latex) is not None
    return has_capital and not is_call and VECTOR not in scene.sayings


def _square(subject: Subject, scene: Scene) -> bool:
    return _matrix(subject, scene) and not (subject.is_oblong or scene.is_oblong)


def _of_one_vector(subject: Subject, scene: Scene) -> bool:
    return _square(subject, scene) and len(set(subject.subscripts)) < 2


def _alone_or_matrices(subject: Subject, scene: Scene) -> bool:
    return _square(subject, scene) and (len(scene.subjects) == 1 or MATRIX in scene.sayings)


def _number(subject: Subject, scene: Scene) -> bool:
    return scene.sayings.isdisjoint((MATRIX, VECTOR, SHAPED, OF_LENGTH))


def _several(subject: Subject, scene: Scene) -> bool:
    are_names = all(each.letter for each in scene.subjects)
    return are_names and (len(scene.subjects) > 1 or subject.is_sequence)


def _random(subject: Subject, scene: Scene) -> bool:
    return bool(subject.letter) and scene.may_be_random


def _property(name: str, fits: Callable[[Subject, Scene], bool] = _square) -> Saying:
    return _saying(f"<s>: {name}", fits=fits)


def _moment(equation: str) -> Saying:
    return _saying("<s>: random", equation, fits=_random)


SHAPED = _saying(r"<s> \in \mathbb{R}^{<0> \times <1>}")
OF_ORDER = _saying(r"<s> \in \mathbb{R}^{<0> \times <0>}")
OF_LENGTH = _saying(r"<s> \in \mathbb{R}^{<0>}")
MEMBER = _saying(r"<s> \in <0>")
NATURAL = _saying(r"<s> \in \mathbb{N}")
VECTOR = _property("vector", _named)
ROW_VECTOR = _property("row vector", _named)
MATRIX = _property("matrix", _named)
SQUARE = _property("square", _named)
GENERAL = _property("general", lambda subject, scene: bool(subject.letter) and scene.is_bare)
SCALAR = _property("scalar", _named)
CONSTANT = _property("constant", _named)
RANDOM = _property("random", _named)
UNUSUAL = _property("unusual", _named)  # no convention applies to it
VARYING = _saying(r"\frac{d <s>}{d <0>}: varying")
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

NOTHING = _saying()  # what follows a description shows that it meant something else

# Left sides, for a formula that words make the right side.
ENTRY = _saying("<(s)>_{<0>}", fits=_any)
DIAGONAL_ENTRY = _saying("<(s)>_{<0> <0>}", fits=_any)
ROW = _saying("<(s)>_{<0>, :}", fits=_any)
COLUMN = _saying("<(s)>_{:, <0>}", fits=_any)
MEAN_OF = _saying(r"\mathrm{E}[<s>]", fits=_any)
VARIANCE_OF = _saying(r"\mathrm{Var}(<s>)", fits=_any)
COVARIANCE_OF = _saying(r"\mathrm{Cov}(<s>)", fits=_any)
MOMENTS_OF = (MEAN_OF, VARIANCE_OF, COVARIANCE_OF)
