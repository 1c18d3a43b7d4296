"""The few words beside a step, such as "by (3); needs $A$ invertible"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from symcheck.core.results import Step
from symcheck.core.verdict import Citation, Kind, Verdict
from symcheck.report.conditions import folded
from symcheck.report.documents.wording import sampling
from symcheck.report.summary import listing

_MOST_DEFINITIONS = 3  # more are not listed one by one
_MOST_WORDS = 6  # of what is said beside a given


class Reasons:
    """For one file's steps, which are numbered from 1 after `prefix`, and asked for in order."""

    def __init__(self, steps: Sequence[Step], prefix: str) -> None:
        uses = Counter(step.label for step in steps if step.label)
        self._prefix = prefix
        self._shared = {label for label, count in uses.items() if count > 1}
        self._taken: dict[str, str] = {}
        self._numbers = {s.label: n for n, s in enumerate(steps, 1) if uses[s.label] == 1}
        self._stated = {(s.label, _spelling(_text(s))): n for n, s in enumerate(steps, 1)}
        self._definitions = {n for n, s in enumerate(steps, 1) if word(s.verdict) == "definition"}

    def of(self, step: Step) -> str:
        verdict = step.verdict
        if verdict.kind is Kind.GIVEN:
            brief = len(verdict.message.split()) <= _MOST_WORDS
            return verdict.message if brief and word(verdict) == Kind.GIVEN else ""
        proved = verdict.kind is Kind.PROVED
        cited = self._cited(verdict.facts, "by" if proved else "under")
        if not verdict.holds:
            return cited if verdict.is_error else ""
        parts = [cited, _needs(verdict.conditions)]
        if not proved and verdict.sampling:
            parts.append(sampling(verdict.sampling))
        if proved and not any(parts):
            parts = ["an identity" if step.relation == "=" else "with nothing assumed"]
        return "; ".join(filter(None, [*parts, *self._news(verdict.notes)]))

    def _cited(self, facts: Sequence[Citation], preposition: str) -> str:
        numbers = set(filter(None, map(self._number, facts)))
        # A label that several steps share, such as "line 7", is as near as a citation can get.
        others = dict.fromkeys(
            fact.label if fact.label in self._shared else fact.text
            for fact in facts
            if not self._number(fact)
        )
        clauses = [text for text in others if re.search(r"\$ (is|are|has) ", text)]
        names = [text for text in others if text not in clauses]
        if len(numbers & self._definitions) > _MOST_DEFINITIONS:
            rest = self._references(numbers - self._definitions)
            cited = listing([*rest, *names, "the definitions"])
        else:
            cited = ", ".join([*self._references(numbers), *names])
        parts = [cited and f"{preposition} {cited}", f"as {listing(clauses)}" if clauses else ""]
        return ", ".join(filter(None, parts))

    def _number(self, fact: Citation) -> int | None:
        """Of the step that states it. Steps that share a line are told apart by what they say."""
        return self._numbers.get(fact.label) or self._stated.get((fact.label, _spelling(fact.text)))

    def _news(self, notes: Iterable[str]) -> list[str]:
        """How a name was read is said once, and again only if it changes."""
        taken, others = [], []
        for note in notes:
            found = re.fullmatch("(.*) (?:was|were) taken (.*)", note)
            if not found:
                others.append(note)
            elif self._taken.get(found[1]) != found[2]:
                self._taken[found[1]] = found[2]
                taken.append(f"{found[1]} {found[2]}")
        return [f"taking {listing(taken)}", *others] if taken else others

    def _references(self, numbers: Iterable[int]) -> list[str]:
        """Three or more in a row make a range."""
        written = []
        for _, group in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
            run = [f"({self._prefix}{number})" for _, number in group]
            written += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
        return written


def word(verdict: Verdict) -> str:
    """For a step's mark: its verdict, or what kind of given it is."""
    named = re.fullmatch("(?:an? )?(definition|assumption|statement)", verdict.message)
    return named[1] if named and verdict.kind is Kind.GIVEN else verdict.kind


def _text(step: Step) -> str:
    return step.text or f"{step.left} {step.relation} {step.right}"


def _spelling(text: str) -> str:
    return re.sub(r"\\left|\\right|[\s${}]", "", text)


def _needs(conditions: Iterable[str]) -> str:
    short = folded(sorted(conditions), verb=False)
    return f"needs {', '.join(short)}" if short else ""
