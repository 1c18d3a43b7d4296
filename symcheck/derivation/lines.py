"""What `assume`, `equal` and `hence` return."""

from dataclasses import dataclass

from symcheck.core.results import FileResult, Step
from symcheck.core.statements import Fact
from symcheck.core.verdict import Kind
from symcheck.derivation.verdicts import Verdict, public
from symcheck.report.summary import WORST_FIRST


@dataclass(frozen=True, eq=False, repr=False)
class Line:
    """An assumption, a claim or a chain. Later steps cite it with `by=`."""

    _steps: tuple[Step, ...]
    _facts: tuple[Fact, ...] = ()  # what citing it adds: nothing, unless it was proved
    # A claim holds only where it is defined, and where all that its proof cited is defined.
    _provisos: tuple[Fact, ...] = ()

    @property
    def verdict(self) -> Verdict:
        """For a chain, that of its weakest link."""
        verdicts = [step.verdict for step in self._steps]
        return public(min(verdicts, key=lambda x: (*WORST_FIRST, Kind.GIVEN).index(x.kind)))

    @property
    def _label(self) -> str:
        return self._steps[-1].label

    def __bool__(self) -> bool:
        return self.verdict.holds

    def __repr__(self) -> str:
        return f"{self._label}: {self.verdict!r}"

    def _repr_html_(self) -> str:
        from symcheck.report.jupyter import result_html

        return result_html(FileResult("", self._steps))
