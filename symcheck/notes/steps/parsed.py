"""The chains of each formula, kept from one version of a note to the next."""

from dataclasses import replace

from symcheck.latex.macros import Macros
from symcheck.latex.tidy import tokenize
from symcheck.notes.scan import Formula
from symcheck.notes.steps.chains import Chain, chains_of


class ParsedFormulas:
    """Holds those of two versions at most. A tree that is reused has all that it remembers."""

    def __init__(self) -> None:
        self._earlier: dict[str, list[tuple[Macros, list[Chain]]]] = {}
        self._current: dict[str, list[tuple[Macros, list[Chain]]]] = {}
        self._compared: tuple[Macros, Macros, bool] = ({}, {}, True)

    def start_version(self) -> None:
        self._earlier = {text: kept[::-1] for text, kept in self._current.items()}
        self._current = {}

    def chains_of(self, formula: Formula) -> list[Chain]:
        kept = self._earlier.get(formula.text)
        earlier = kept.pop() if kept else None
        if earlier and self._are_equal(earlier[0], formula.macros):
            chains = [_moved(chain, formula) for chain in earlier[1]]
        else:
            chains = chains_of(formula, tokenize(formula.text, formula.macros))
        self._current.setdefault(formula.text, []).append((formula.macros, chains))
        return list(chains)

    def _are_equal(self, old: Macros, new: Macros) -> bool:
        """Formulas in a row share their macros, of which there may be hundreds."""
        if old is not self._compared[0] or new is not self._compared[1]:
            self._compared = old, new, old == new
        return self._compared[2]


def _moved(chain: Chain, formula: Formula) -> Chain:
    return replace(chain, sides=tuple(replace(side, formula=formula) for side in chain.sides))
