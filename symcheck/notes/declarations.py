"""The declarations that are in force for some names: the nearest of each kind."""

from symcheck.core.statements import Property
from symcheck.latex import tree as t
from symcheck.latex.reading import Described
from symcheck.latex.tree import Tree
from symcheck.notes.premises import Ledger, Premise, Sort
from symcheck.notes.symbols import (
    INDEX,
    family,
)

MOST_DECLARATIONS = 16
_ENDS_OF_LISTS = tuple(f"_{{{end}}}" for end in "12mnNdpK")
_RANKS = (Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK)


def declarations_of(symbols: frozenset[str], ledger: Ledger) -> list[Premise]:
    families = frozenset(map(family, symbols))
    nearest: dict[object, Premise] = {}
    for premise in ledger.about(families):
        if premise.sort is Sort.DECLARATION:
            subjects = _subjects(premise, ledger)
            is_about = all(x in symbols or _is_of_family(x, families) for x in subjects)
            if subjects and is_about:
                nearest.setdefault((subjects, _kind(premise.given.tree)), premise)
    return list(nearest.values())[:MOST_DECLARATIONS]


def _is_of_family(symbol: str, families: frozenset[str]) -> bool:
    """What is said of `x`, `x_i` or `x_1, ..., x_n` bears on them all, but not on `x_c`."""
    is_whole = INDEX in symbol or "_" not in symbol or symbol.endswith(_ENDS_OF_LISTS)
    return is_whole and family(symbol) in families


def _subjects(premise: Premise, ledger: Ledger) -> frozenset[str]:
    tree = premise.given.tree
    if isinstance(tree, t.Chain) and tree.signs[0].text in (r"\in", r"\sim"):
        return ledger.alphabet.symbols(tree.sides[0])
    return premise.symbols


def _kind(tree: Tree) -> object:
    if isinstance(tree, Described):
        return "rank" if tree.property in _RANKS else tree.property
    sign = tree.signs[0].text if isinstance(tree, t.Chain) else ""
    return sign if sign in (r"\in", r"\sim") else "bound"
