"""One claim, judged on its own."""

from collections.abc import Iterable

import sympy

from symcheck.claims import verify_latex
from symcheck.core.errors import Unsupported
from symcheck.core.verdict import Kind
from symcheck.derivation.arguments import as_arguments
from symcheck.derivation.record import Numbered
from symcheck.derivation.verdicts import Verdict, public
from symcheck.derivation.writer import Writer
from symcheck.report.summary import overall


def verify(*claim: object, given: Iterable[object] = ()) -> Verdict:
    """Judge `verify(left, right)`, `verify(x >= 0)`, `verify(A, "symmetric")` or LaTeX.

    Each given is a statement in one of the same forms, with a tuple for two arguments.
    """
    givens = [given] if isinstance(given, str | sympy.Basic) else list(given)
    texts = [part for part in (*claim, *givens) if isinstance(part, str)]
    if len(claim) == 1 and len(texts) == 1 + len(givens):
        return public(overall(verify_latex(texts[0], texts[1:])))
    writer = Writer(Numbered())
    try:
        for arguments in (claim, *map(as_arguments, givens)):
            writer.meet(arguments)
        for stated in givens:
            assumed = writer.assume(as_arguments(stated)).verdict
            if assumed.is_error:
                return assumed
    except Unsupported as error:
        return Verdict(Kind.UNCHECKED, str(error))
    return writer.claim(lambda: writer.claims(claim), writer.place(), ()).verdict
