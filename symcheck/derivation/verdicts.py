"""The verdict that users hold: the plain data, with ways to test it and to show it."""

from symcheck.core import verdict


class Verdict(verdict.Verdict):
    """What symcheck found of one claim, with the evidence. It is true if the claim holds."""

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        from symcheck.report import plain, terminal

        return "\n  ".join([f"{self.kind}: {plain.prose(self.message)}", *terminal.evidence(self)])

    def _repr_html_(self) -> str:
        from symcheck.report.jupyter import verdict_html

        return verdict_html(self)


def public(found: verdict.Verdict) -> Verdict:
    return Verdict(**vars(found))
