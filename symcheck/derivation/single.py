"""One claim, judged on its own."""

from collections.abc import Iterable

from symcheck.core.errors import Unsupported
from symcheck.core.verdict import Kind, Verdict
from symcheck.derivation.arguments import as_arguments
from symcheck.derivation.derivation import Derivation
from symcheck.derivation.record import running


def verify(*claim: object, given: Iterable[object] = ()) -> Verdict:
    """Judge `verify(left, right)`, `verify(x >= 0)` or `verify(A, "symmetric")`.

    Each given is a statement in one of the same forms, with a tuple for two arguments.
    """
    outer = running.set(None)  # it is no step of a module that may be running
    try:
        alone = Derivation()
        for stated in given:
            assumed = alone.assume(*as_arguments(stated)).verdict
            if assumed.is_error:
                return assumed
        return alone.hence(*claim, by=()).verdict
    except Unsupported as error:
        return Verdict(Kind.UNCHECKED, str(error))
    finally:
        running.reset(outer)
