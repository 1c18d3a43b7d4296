"""`symcheck run`, `verify` and `check`."""

import os
import re

import click

from symcheck.cli import options
from symcheck.cli.batch import read_batch
from symcheck.cli.inputs import Unreadable, find, read_text
from symcheck.cli.jobs import ClaimJob, ModuleJob, unreadable
from symcheck.cli.notes import Notes, is_note
from symcheck.cli.output import Failure, Output
from symcheck.cli.runner import Runner, Task
from symcheck.cli.settings import BadSettings
from symcheck.cli.status import exit_status, is_error, is_unsettled
from symcheck.report.summary import overall
from symcheck.report.terminal import Detail

_FLAG = re.compile(r"--[a-z][a-z-]*(=.*)?|-[a-zA-Z]+\d*|--?", re.DOTALL)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="symcheck", message="%(prog)s %(version)s")
def symcheck() -> None:
    """A spell checker for mathematical derivations.

    Exit status: 0 passed, 1 findings, 2 bad usage or an input that could not be read.
    """


@symcheck.command(short_help="Check the derivations in notes, as they are written.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.given
@click.option("--strict", is_flag=True, help="Fail on doubtful and unchecked steps too.")
@options.encoding
@options.shared(Detail.CONDITIONS, Detail.UNCHECKED, Detail.READING)
def check(
    paths: tuple[str, ...],
    givens: tuple[str, ...],
    strict: bool,
    encoding: str,
    output: Output,
    runner: Runner,
) -> int:
    """Check notes: .md, .txt, .tex, .ipynb, .qmd and .Rmd files, folders of them, or - for
    standard input. Nothing in a note is executed.
    """
    try:
        results = output.files(Notes(paths, givens, encoding).results(runner))
    except BadSettings as error:
        raise Failure(str(error)) from error
    output.write_report(results)
    return exit_status(results, is_unsettled if strict else is_error)


class _ClaimCommand(click.Command):
    """Lets a claim begin with a minus sign, which click would take for a flag."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = [p for p in self.params if isinstance(p, click.Option) and not p.is_flag]
        takes_value = {name for option in valued if not option.count for name in option.opts}
        for index, word in enumerate(args):
            if word == "--":
                break
            is_value = index > 0 and args[index - 1] in takes_value
            if word.startswith("-") and not is_value and not _FLAG.fullmatch(word):
                return super().parse_args(ctx, [*args[:index], *args[index + 1 :], "--", word])
        return super().parse_args(ctx, args)


@symcheck.command(cls=_ClaimCommand, short_help="Prove or refute a claim written in LaTeX.")
@click.argument("claim", required=False)
@options.given
@click.option(
    "--batch",
    metavar="FILE",
    help='Many claims, as lines of {"id", "given", "claim"}; prints a line of JSON for each.',
)
@options.encoding
@options.shared(Detail.EVIDENCE, Detail.READING)
def verify(
    claim: str | None,
    givens: tuple[str, ...],
    batch: str | None,
    encoding: str,
    output: Output,
    runner: Runner,
) -> int:
    """Prove or refute CLAIM, one relation or a chain of them in LaTeX. Only its givens hold.
    Put it in single quotes, or give - to read it from standard input.
    """
    if claim is not None and batch is None:
        text = _read("-", encoding).strip() if claim == "-" else claim
        (result,) = runner.results([ClaimJob(text, givens)], "claim")
        output.claim(result)
        output.write_report([result])
        return exit_status([result], is_unsettled) or int(not overall(result).holds)
    if batch is None or claim is not None:
        raise click.UsageError("give either a CLAIM or --batch FILE")
    entries = read_batch(_read(batch, encoding), givens)
    results = output.batch(entries, runner.results([entry.task for entry in entries], "claim"))
    output.write_report(results)
    return int(not all(overall(result).holds for result in results))


@symcheck.command(short_help="Run derivations written in Python.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.shared(Detail.UNCHECKED, Detail.EVIDENCE, Detail.READING)
def run(paths: tuple[str, ...], output: Output, runner: Runner) -> int:
    """Run derivation modules, or folders of them. This executes the files, as Python would."""
    tasks = [_module_task(path) for path in find(paths, _is_module)]
    results = output.files(runner.results(tasks))
    output.write_report(results)
    return exit_status(results, is_unsettled)


def _read(path: str, encoding: str) -> str:
    try:
        return read_text(path, encoding)
    except Unreadable as error:
        raise Failure(f"{path}: {error}") from error


def _is_module(name: str) -> bool:
    return name.endswith(".py") and not name.startswith("_") and name != "conftest.py"


def _module_task(path: str) -> Task:
    if not os.path.exists(path):
        return unreadable(path, "cannot be read: No such file or directory")
    if is_note(path):
        return unreadable(path, "is a note, which `symcheck check` checks")
    return ModuleJob(path)
