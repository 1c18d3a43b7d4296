"""A spell checker for mathematical derivations."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symcheck.cli.library import Report, check
    from symcheck.derivation import (
        Cov,
        Derivation,
        E,
        Line,
        Product,
        Sum,
        Var,
        Verdict,
        block,
        diag,
        exp,
        identity,
        inverse,
        log,
        ones,
        sqrt,
        verify,
    )
else:

    def __getattr__(name: str) -> object:
        # On first use, since importing SymPy takes longer than a cached run.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "cli.library" if name in ("Report", "check") else "derivation"
        return getattr(import_module(f"symcheck.{module}"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Cov",
    "Derivation",
    "E",
    "Line",
    "Product",
    "Report",
    "Sum",
    "Var",
    "Verdict",
    "block",
    "check",
    "diag",
    "exp",
    "identity",
    "inverse",
    "log",
    "ones",
    "sqrt",
    "verify",
]
