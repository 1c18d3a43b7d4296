"""The few words beside a step, such as "by (3); needs $A$ invertible"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from symcheck.core.results import Step
from symcheck.core.verdict import Citation, Kind, Verdict
from symcheck.report.documents.wording import listing, sampling

_MOST_DEFINITIONS = 3  # more are not listed one by one
_MOST_WORDS = 6  # of what is said beside a given


class Reasons:
    """For one file's steps, which are numbered from 1 after `prefix`."""

    def __init__(self, steps: Sequence[Step], prefix: str) -> None:
        uses = Counter(step.label for step in steps if step.label)
        self._prefix = prefix
        self._numbers = {s.label: n for n, s in enumerate(steps, 1) if uses[s.label] == 1}
        self._definitions = {n for n, s in enumerate(steps, 1) if word(s.verdict) == "definition"}

    def of(self, step: Step) -> str:
        verdict = step.verdict
        if verdict.kind is Kind.GIVEN:
            brief = len(verdict.message.split()) <= _MOST_WORDS
            return verdict.message if brief and verdict.message != word(verdict) else ""
        cited = self._cited(verdict.facts)
        if not verdict.holds:
            return f"under {cited}" if cited and verdict.is_error else ""
        proved = verdict.kind is Kind.PROVED
        parts = [cited and f"{'by' if proved else 'under'} {cited}", _needs(verdict.conditions)]
        if not proved and verdict.sampling:
            parts.append(sampling(verdict.sampling))
        if proved and not any(parts):
            parts = ["an identity" if step.relation == "=" else "with nothing assumed"]
        return "; ".join(filter(None, [*parts, *verdict.notes]))

    def _cited(self, facts: Sequence[Citation]) -> str:
        numbers = {self._numbers[fact.label] for fact in facts if fact.label in self._numbers}
        parts = list(dict.fromkeys(f.text for f in facts if f.label not in self._numbers))
        if len(numbers & self._definitions) > _MOST_DEFINITIONS:
            parts = [*self._references(numbers - self._definitions), *parts]
            return listing([*parts, "the definitions"])
        return ", ".join([*self._references(numbers), *parts])

    def _references(self, numbers: Iterable[int]) -> list[str]:
        """Three or more in a row make a range."""
        written = []
        for _, group in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
            run = [f"({self._prefix}{number})" for _, number in group]
            written += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
        return written


def word(verdict: Verdict) -> str:
    """For a step's mark: its verdict, or what kind of given it is."""
    named = verdict.kind is Kind.GIVEN and verdict.message in ("definition", "assumption")
    return verdict.message if named else verdict.kind


def _needs(conditions: Iterable[str]) -> str:
    subjects: dict[str, list[str]] = {}
    others = []
    for text in sorted(conditions):
        if found := re.fullmatch(r"(\$[^$]*\$) is ([a-z -]+)", text):
            subjects.setdefault(found[2], []).append(found[1])
        else:
            others.append(text)
    short = [f"{listing(names)} {quality}" for quality, names in subjects.items()] + others
    return f"needs {', '.join(short)}" if short else ""
