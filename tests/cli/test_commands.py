import json
import os
from pathlib import Path

import pytest

from symcheck import numeric

RIGHT = "Expanding,\n$$\n(a + b)^2 = a^2 + 2ab + b^2\n$$\n"
WRONG = RIGHT.replace("+ 2ab", "- 2ab")
UNREAD = "Then\n$$\n(a + b)^2 = \\unknown{a} + \\frac{1}\n$$\n"
HOLDS = ("proved", "tested")
MODULE = """\
from symcheck import Derivation

d = Derivation("Squares")
x = d.scalar("x")
"""
TRUE_STEP = "d.equal((x + 1) ** 2, x**2 + 2 * x + 1)\n"
FALSE_STEP = "d.equal((x + 1) ** 2, x**2 + 1)\n"


def files(done):
    return {file["path"]: file for file in json.loads(done.stdout)["files"]}


@pytest.mark.parametrize(
    ("note", "flags", "status"),
    [(RIGHT, (), 0), (WRONG, (), 1), (UNREAD, (), 0), (UNREAD, ("--strict",), 1), ("", (), 0)],
)
def test_exit_status_of_check(symcheck, note, flags, status):
    assert symcheck("check", "-", *flags, input=note).exit_code == status


def test_a_run_that_checked_nothing_says_so(symcheck, write):
    write("a.md", "Only words.")
    assert symcheck("check", ".").stdout == "Nothing was checked. 1 file, 0 steps\n"


def test_an_unreadable_file_does_not_stop_the_others(symcheck, write):
    write("notes/latin.md", "café".encode("cp1252"))
    write("notes/wrong.md", WRONG)
    write("a.pdf", "%PDF")
    done = symcheck("check", "missing.md", "a.pdf", "notes", "--format", "json")
    found = files(done)
    assert done.exit_code == 2
    assert list(found) == ["missing.md", "a.pdf", "notes/latin.md", "notes/wrong.md"]
    assert "is not a note" in found["a.pdf"]["problems"][0]["message"]
    assert "--encoding" in found["notes/latin.md"]["problems"][0]["message"]
    assert [step["code"] for step in found["notes/wrong.md"]["steps"]] == ["false-step"]
    assert "missing.md: error: cannot be read" in done.stderr


def test_output_is_the_same_cold_cached_and_at_any_jobs(symcheck, write):
    for number, note in enumerate([WRONG, RIGHT, UNREAD, WRONG]):
        write(f"{number}.md", note)
    ways = [("--no-cache", "-j1"), ("-j3",), ("-j1",)]
    assert len({symcheck("check", ".", "-vv", *way).stdout for way in ways}) == 1


def test_no_cache_writes_none(symcheck, tmp_path):
    symcheck("verify", "x = x", "--no-cache")
    symcheck("verify", "x = x", env={"SYMCHECK_NO_CACHE": "1"})
    assert not (tmp_path / "cache").exists()


def test_a_paper_is_checked_with_its_chapters_and_their_current_macros(symcheck, write):
    body = r"\documentclass{book}\newcommand{\sign}{%s}\begin{document}\input{one}\end{document}"
    write("book/one.tex", r"\[ (a + b)^2 = a^2 \sign 2ab + b^2 \]")
    for sign, holds in (("+", True), ("-", False)):
        write("book/main.tex", body % sign)
        found = files(symcheck("check", "book/main.tex", "--format", "json"))
        assert list(found) == ["book/main.tex", "book/one.tex"]
        assert (found["book/one.tex"]["steps"][0]["verdict"] in HOLDS) is holds


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([r"\sqrt{x^2} = x", "--given", "x > 0"], 0),
        ([r"\sqrt{x^2} = x"], 1),
        (["-v + w = w - v"], 0),
        (["-(x)=-x", "--given", "-x < 0", "-v"], 0),
        (["x = {"], 2),
    ],
)
def test_exit_status_of_verify(symcheck, arguments, status):
    assert symcheck("verify", *arguments).exit_code == status


def test_a_note_is_no_claim(symcheck, write):
    write("a.md", "$a = a$")
    assert "which `symcheck check` checks" in symcheck("verify", "a.md").stderr


def test_an_unreadable_claim_gets_a_caret(symcheck):
    heading, line, caret, *_ = symcheck("verify", "x + 1 = 1 + x}").stdout.split("\n")
    assert heading.startswith("claim:1:14: error: ")
    assert line[caret.index("^")] == "}"


def test_verbose_shows_how_a_claim_was_read(symcheck):
    assert "read as" in symcheck("verify", "-v", "-", input="2*x = x + x\n").stdout


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (TRUE_STEP, 0, "1 file, 1 step"),
        (FALSE_STEP, 1, "m.py:5:23: error[false-step]"),
        (f"with d.mistake('No middle term.'):\n    {FALSE_STEP}", 0, "1 recorded mistake caught"),
        (f"with d.mistake('Not one.'):\n    {TRUE_STEP}", 1, "error[missed-mistake]"),
    ],
)
def test_run(symcheck, write, body, status, said):
    write("m.py", MODULE + body)
    done = symcheck("run", "m.py")
    assert done.exit_code == status
    assert said in done.stdout


def test_a_module_that_fails_does_not_stop_the_others(symcheck, write):
    write("a.py", "print('noise')\n\n1 / 0\n")
    write("b.py", "import os\nos._exit(3)\n")
    write("c.py", MODULE + TRUE_STEP)
    write("_helper.py", "1 / 0\n")
    done = symcheck("run", ".", "--format", "json")
    found = files(done)
    assert done.exit_code == 2
    assert list(found) == ["./a.py", "./b.py", "./c.py"]
    assert "./a.py:3:1: error: ZeroDivisionError" in done.stderr
    assert "exit status 3" in found["./b.py"]["problems"][0]["message"]
    assert found["./c.py"]["steps"][-1]["verdict"] in HOLDS


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("verify", "either a CLAIM or --batch"),
        ("verify x=x --batch b", "either a CLAIM or --batch"),
        ("verify x + 1 = 1 + x", "in single quotes"),
        ("notes.md", "try symcheck check notes.md"),
        ("proof.py", "try symcheck run proof.py"),
        ("x^2=x*x", "try symcheck verify 'x^2=x*x'"),
        ("chek .", "Did you mean 'check'"),
        ("check . --jobs 0", "--jobs"),
        ("check . --encoding rot13", "unknown encoding"),
        ("check . --report a.doc", "must end in"),
        ("check . --report none/a.tex", "no folder"),
        ("check . --report a.html --fragment", "needs --report FILE.tex"),
        ("check . --unsafe-fixes", "needs --fix"),
        ("check - --fix", "needs files"),
        ("check . --fix --watch", "cannot go with"),
        ("check . --diff --format json", "no --format"),
    ],
)
def test_bad_usage(symcheck, line, said):
    done = symcheck(*line.split())
    assert done.exit_code == 2
    assert said in done.stderr


def test_a_report_is_written_and_never_taken_for_a_note(symcheck, write):
    write("a.md", WRONG)
    for flags, is_whole in (((), True), (("--fragment",), False)):
        assert "1 file," in symcheck("check", ".", "--report", "out.tex", *flags).stdout
        assert (r"\documentclass" in Path("out.tex").read_text()) is is_whole


def test_a_report_never_replaces_a_note(symcheck, write):
    paper = write("paper.tex", RIGHT)
    assert symcheck("check", ".", "--report", "paper.tex").exit_code == 2
    assert paper.read_text() == RIGHT


def test_a_crash_costs_one_step_of_a_note_and_is_not_cached(symcheck, write, monkeypatch):
    write("a.md", "So $$(y + 1)^2 = y^2 + 2y + 1$$ and $$(z + 1)^2 = z^2 + 2z + 1$$ and " + WRONG)
    spot_check = numeric.spot_check

    def crash_on_z(problem, *arguments, **options):
        if any(str(symbol) == "z" for symbol in problem.goal.left.free_symbols):
            os._exit(9)
        return spot_check(problem, *arguments, **options)

    def verdicts():
        steps = files(symcheck("check", "a.md", "--format", "json"))["a.md"]["steps"]
        return [step["verdict"] for step in steps]

    with monkeypatch.context() as patch:
        patch.setattr(numeric, "spot_check", crash_on_z)
        assert verdicts() == ["proved", "unchecked", "refuted"]
    assert verdicts() == ["proved", "proved", "refuted"]


def test_a_report_is_not_checked_even_when_it_is_named(symcheck, write):
    write("a.md", "Expanding, $$(a + b)^2 = a^2 - 2ab + b^2$$")
    assert symcheck("check", "a.md", "--report", "out.tex").exit_code == 1
    done = symcheck("check", "out.tex")
    assert "out.tex: warning: not checked: symcheck wrote this report" in done.stdout
    assert done.exit_code == 0


def test_the_summary_counts_the_files_in_other_formats(symcheck, write):
    for name in ("a.md", "b.typ", "c.adoc"):
        write(name, "")
    assert symcheck("check", ".").stdout.endswith("; 2 files left out for their format\n")
    record = json.loads(symcheck("check", ".", "--format", "json").stdout)
    assert record["summary"]["files_left_out"] == 2


def test_the_givens_that_decide_most_steps_are_named(symcheck, write):
    write("a.md", "$$ y = 3 (a + b)^2 + c = 3 s^2 + c $$\n$$ z = 2 + (a + b)^3 = 2 + s^3 $$")
    assert "a.md: s = a + b (2 steps)" in symcheck("check", "a.md").stdout
