"""An outline poured into the templates."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from symcheck.core.results import FileResult
from symcheck.report.documents.outline import outline
from symcheck.report.typeset import mathml, tex

_LOADER = PackageLoader("symcheck.report.documents")


def latex_report(results: Sequence[FileResult], *, fragment: bool = False) -> str:
    # In a paper, plain numbers would be taken for those of its own equations.
    report = outline(results, prefix="S" if fragment else "")
    body = _latex().get_template("body.tex").render(report=report, fragment=fragment)
    frame = _latex().get_template("fragment.tex" if fragment else "report.tex")
    return frame.render(
        report=report, fragment=fragment, body=body, chinese=tex.CHINESE.search(body)
    )


def html_report(results: Sequence[FileResult]) -> str:
    return _html().get_template("report.html").render(report=outline(results))


def html_excerpt(result: FileResult, *, numbered: bool) -> str:
    """One file's steps, to stand inside another page."""
    template = _html().get_template("excerpt.html")
    return template.render(report=outline([result]), numbered=numbered)


def html_findings(results: Sequence[FileResult]) -> str:
    """Findings, with all the steps folded away under them, to stand inside another page."""
    return _html().get_template("findings.html").render(report=outline(results))


@cache
def _latex() -> Environment:
    environment = Environment(
        loader=_LOADER,
        undefined=StrictUndefined,
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        prose=tex.prose, maths=tex.maths, code=tex.code, bookmark=tex.bookmark, form=_form
    )
    return environment


@cache
def _html() -> Environment:
    environment = Environment(
        loader=_LOADER,
        undefined=StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=mathml.prose, maths=mathml.maths, code=mathml.code, form=_form)
    return environment


def _form(block: object) -> str:
    return type(block).__name__
