"""`symcheck check`, `verify`, `run` and `server`."""

import os
import re
import shlex
from dataclasses import replace
from decimal import Decimal

import click

from symcheck.cli import fixes, options
from symcheck.cli.baseline import Baseline
from symcheck.cli.batch import read_batch
from symcheck.cli.failure import Failure
from symcheck.cli.inputs import find, in_other_formats
from symcheck.cli.jobs import ClaimJob, ModuleJob, unreadable
from symcheck.cli.notes import Notes, is_note
from symcheck.cli.output import Output, echo
from symcheck.cli.runner import Runner, Task
from symcheck.cli.status import exit_status, is_broken, is_error, is_unsettled, shortfall
from symcheck.decoding import Unreadable, read_text
from symcheck.report.plain import visible
from symcheck.report.summary import overall
from symcheck.report.terminal import Detail

_FLAG = re.compile(r"--[a-z][a-z-]*(=.*)?|-[a-zA-Z]+\d*|--?", re.DOTALL)


class _Commands(click.Group):
    """Says which command is missing before a file or a claim."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and (meant := _command_for(args[0])):
            ctx.fail(f"a command is missing: try symcheck {meant} {visible(shlex.quote(args[0]))}")
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="symcheck", message="%(prog)s %(version)s")
def symcheck() -> None:
    """A spell checker for mathematical derivations.

    Exit status: 0 passed, 1 findings, 2 bad usage or an input that could not be read.
    """


@symcheck.command(short_help="Check the derivations in notes, as they are written.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.given
@click.option("--strict", is_flag=True, help="Fail on doubtful and unchecked steps too.")
@click.option("--baseline", metavar="FILE", help="Fail only on findings that FILE does not list.")
@click.option("--update-baseline", is_flag=True, help="Write today's findings to the baseline.")
@options.min_verified
@click.option("--diff", is_flag=True, help="Print what --fix would change, as a patch.")
@click.option("--fix", is_flag=True, help="Apply the mends that the note itself pins down.")
@click.option(
    "--unsafe-fixes", is_flag=True, help="With --fix or --diff: every mend that is unique."
)
@click.option("--watch", is_flag=True, help="Check again on every save.")
@options.encoding
@options.shared(Detail.CONDITIONS, Detail.UNCHECKED, Detail.READING)
def check(
    paths: tuple[str, ...],
    givens: tuple[str, ...],
    strict: bool,
    baseline: str | None,
    update_baseline: bool,
    min_verified: Decimal | None,
    diff: bool,
    fix: bool,
    unsafe_fixes: bool,
    watch: bool,
    encoding: str,
    output: Output,
    runner: Runner,
) -> int:
    """Check notes: .md, .mdx, .qmd, .Rmd, .ipynb, .tex, .Rnw, .rst, .org and .txt files,
    folders of them, or - for standard input. Nothing in a note is executed.
    """
    if fix and (diff or watch):
        raise click.UsageError(f"--fix cannot go with {'--diff' if diff else '--watch'}")
    if "-" in paths and (fix or watch):
        raise click.UsageError(f"{'--fix' if fix else '--watch'} needs files, not standard input")
    if unsafe_fixes and not (fix or diff):
        raise click.UsageError("--unsafe-fixes needs --fix or --diff")
    if diff and output.format != "text":
        raise click.UsageError("--diff prints a patch, so it takes no --format")
    if update_baseline and not baseline:
        raise click.UsageError("--update-baseline needs --baseline FILE")
    if baseline and (diff or "-" in paths):
        raise click.UsageError("--baseline cannot go with --diff or standard input")
    if update_baseline and watch:
        raise click.UsageError("--update-baseline cannot go with --watch")

    def check_once(notes: Notes) -> int:
        known = Baseline(baseline, update=update_baseline, strict=strict) if baseline else None
        shown = replace(output, left_out=len(in_other_formats(paths)), baseline=known)
        if fix or diff:
            results = (fixes.apply if fix else fixes.preview)(notes, runner, shown, unsafe_fixes)
        else:
            results = shown.files(notes.results(runner))
        too_few = shortfall(results, min_verified) if min_verified else ""
        echo((known.finish() if known else "") + too_few, err=True)
        output.write_report(results)
        return exit_status(results, is_unsettled if strict else is_error) or int(bool(too_few))

    if watch:
        from symcheck.cli.watch import check_on_save  # slow to import

        check_on_save(lambda: Notes(paths, givens, encoding), check_once)
    return check_once(Notes(paths, givens, encoding))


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
@click.argument("words", metavar="[CLAIM]", nargs=-1)
@options.given
@click.option(
    "--batch",
    metavar="FILE",
    help='Many claims, as lines of {"id", "given", "claim"}; prints a line of JSON for each.',
)
@options.encoding
@options.shared(Detail.EVIDENCE, Detail.READING)
def verify(
    words: tuple[str, ...],
    givens: tuple[str, ...],
    batch: str | None,
    encoding: str,
    output: Output,
    runner: Runner,
) -> int:
    """Prove or refute CLAIM, one relation or a chain of them in LaTeX. Only its givens hold.
    Put it in single quotes, or give - to read it from standard input.
    """
    if len(words) > 1:
        raise click.UsageError("put the claim in single quotes, and each fact after --given")
    claim = words[0] if words else None
    if claim is not None and batch is None:
        if is_note(claim) and os.path.isfile(claim):
            raise click.UsageError(f"{visible(claim)} is a note, which `symcheck check` checks")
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
    return 2 if is_broken(results) else int(not all(overall(result).holds for result in results))


@symcheck.command(short_help="Run derivations written in Python.")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.shared(Detail.UNCHECKED, Detail.EVIDENCE, Detail.READING)
def run(paths: tuple[str, ...], output: Output, runner: Runner) -> int:
    """Run derivation modules, or folders of them. This executes the files, as Python would."""
    tasks = [_module_task(path) for path in find(paths, _is_module)]
    results = output.files(runner.results(tasks))
    output.write_report(results)
    return exit_status(results, is_unsettled)


@symcheck.command(short_help="Check notes while they are typed, as a language server.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
@options.encoding
@click.option(
    "-j",
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    default=2,
    show_default=True,
    help="How many processes to use.",
)
@options.no_cache
def server(encoding: str, jobs: int, no_cache: bool) -> None:
    """Speak the Language Server Protocol on standard input and output. An editor starts this."""
    from symcheck.cli.server.features import serve  # slow to import

    serve(options.runner(jobs, no_cache), encoding)


def _command_for(word: str) -> str | None:
    if word.endswith(".py"):
        return "run"
    if is_note(word) or os.path.isdir(word):
        return "check"
    return "verify" if "=" in word else None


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
    return ModuleJob(path, os.path.getsize(path))
