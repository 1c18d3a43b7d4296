"""Verdicts and derivations as typeset mathematics, for `_repr_html_`."""

from symcheck.core.results import FileResult, Span, Step
from symcheck.core.verdict import Verdict
from symcheck.report.documents.rendering import html_excerpt
from symcheck.report.documents.wording import sentence


def verdict_html(verdict: Verdict, statement: str = "") -> str:
    """`statement` is what was judged, as prose with `$maths$`."""
    text = statement or (sentence(verdict.message) if verdict.holds else "")
    step = Step(Span(1, 1, 1, 1), verdict, text=text)
    return html_excerpt(FileResult("", (step,)), numbered=False)


def result_html(result: FileResult) -> str:
    return html_excerpt(result, numbered=True)
