"""The flags that several commands take, or whose values must be checked."""

import os
import re
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import Any

import click

from symcheck.cli.output import Output
from symcheck.cli.runner import Runner
from symcheck.report.terminal import Detail


def _known_encoding(context: click.Context, option: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"unknown encoding {name!r}") from None
    return name


def _possible_report(context: click.Context, option: click.Parameter, name: str | None) -> object:
    if name is None:
        return None
    from symcheck.report.documents import SUFFIXES  # slow to import

    if Path(name).suffix.lower() not in SUFFIXES:
        raise click.BadParameter(f"the name must end in {', '.join(SUFFIXES)}")
    if not os.path.isdir(Path(name).parent):
        raise click.BadParameter(f"there is no folder {str(Path(name).parent)!r}")
    return name


def _percentage(context: click.Context, option: click.Parameter, text: str | None) -> object:
    if text is None:
        return None
    if not re.fullmatch(r"\d{1,3}(\.\d{1,9})?%?", text) or Decimal(text.rstrip("%")) > 100:
        raise click.BadParameter("give a number from 0 to 100")
    return Decimal(text.rstrip("%"))


min_verified = click.option(
    "--min-verified",
    metavar="PERCENT",
    callback=_percentage,
    help="Fail if a smaller share of the steps is proved or tested.",
)
given = click.option(
    "--given",
    "givens",
    metavar="LATEX",
    multiple=True,
    help=r"A fact that holds, such as 'x > 0' or 'A: symmetric'. May be repeated.",
)
encoding = click.option(
    "--encoding",
    metavar="NAME",
    default="utf-8",
    show_default=True,
    callback=_known_encoding,
    help="The encoding of the files.",
)
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
_SHARED = (
    click.option(
        "--format",
        type=click.Choice(["text", "json", "github", "sarif"]),
        help="How to print the results.  [default: text]",
    ),
    click.option(
        "--report",
        metavar="FILE",
        callback=_possible_report,
        help="Also write a report: FILE.tex, FILE.pdf or FILE.html.",
    ),
    click.option("--fragment", is_flag=True, help=r"Write a .tex report for \input into a paper."),
    click.option(
        "-j",
        "--jobs",
        metavar="N",
        type=click.IntRange(min=1),
        help="How many processes to use.  [default: one for each core]",
    ),
    no_cache,
    click.option("-v", "--verbose", count=True, help="Show more; -vv shows everything."),
)


def shared(*details: Detail) -> Callable[[Callable[..., int]], Callable[..., None]]:
    """Give a command `output` and `runner` in place of the flags, and exit with what it returns.

    `details` say what is shown with no -v, with -v, and so on.
    """

    def decorate(command: Callable[..., int]) -> Callable[..., None]:
        @wraps(command)
        def with_flags(
            format: str | None,
            report: str | None,
            fragment: bool,
            jobs: int | None,
            no_cache: bool,
            verbose: int,
            **rest: Any,
        ) -> None:
            if fragment and not (report or "").lower().endswith(".tex"):
                raise click.UsageError("--fragment needs --report FILE.tex")
            detail = details[min(verbose, len(details) - 1)]
            usual = "json" if rest.get("batch") else "text"
            output = Output(format or usual, detail, report, fragment)
            raise SystemExit(command(output=output, runner=runner(jobs, no_cache), **rest))

        for option in reversed(_SHARED):
            with_flags = option(with_flags)
        return with_flags

    return decorate


def runner(jobs: int | None, no_cache: bool) -> Runner:
    return Runner(jobs or _cores(), cached=not (no_cache or is_cache_off()))


def is_cache_off() -> bool:
    return os.environ.get("SYMCHECK_NO_CACHE", "") not in ("", "0")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
