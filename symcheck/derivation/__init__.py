"""The Python API. Users import it from `symcheck`."""

from symcheck.derivation.constructors import (
    Cov,
    E,
    Product,
    Sum,
    Var,
    block,
    diag,
    exp,
    identity,
    inverse,
    log,
    ones,
    sqrt,
)
from symcheck.derivation.derivation import Derivation
from symcheck.derivation.lines import Line
from symcheck.derivation.modules import run_module
from symcheck.derivation.single import verify
from symcheck.derivation.verdicts import Verdict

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
    "run_module",
    "sqrt",
    "verify",
]
