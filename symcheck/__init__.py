"""A spell checker for mathematical derivations."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
        return getattr(import_module("symcheck.derivation"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Cov",
    "Derivation",
    "E",
    "Line",
    "Product",
    "Sum",
    "Var",
    "Verdict",
    "block",
    "diag",
    "exp",
    "identity",
    "inverse",
    "log",
    "ones",
    "sqrt",
    "verify",
]
