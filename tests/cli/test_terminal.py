import json
from dataclasses import replace

import pytest
from click import unstyle
from wcwidth import wcswidth

from symcheck.core.results import FileResult, Span, Step, Trouble
from symcheck.core.verdict import Assignment, Citation, Edit, Kind, Mend, Point, Verdict
from symcheck.report import github, plain, records, terminal
from symcheck.report.summary import overall, summary
from symcheck.report.terminal import Detail

SOURCE = "\n" * 8 + "  &= a - 2b + b \\\\\n  &= a + b\n"
PLUS = SOURCE.rindex("+")
REFUTED = Verdict(
    Kind.REFUTED,
    "the two sides differ",
    "false-step",
    facts=(Citation(r"$b = \frac{1}{m}$", "line 6"),),
    point=Point(
        (Assignment("m", (("1",),)), Assignment("x", (("1",), ("2",)))), (("0",),), (("2",),)
    ),
    mend=Mend("with $-$ here", (Edit(PLUS, PLUS + 1, "-"),), "a - b", Kind.PROVED, True),
)
NOTE = FileResult("a.md", (Step(Span(10, 4, 10, 11), REFUTED, continues=True),), (), (SOURCE,))
HERE = Span(1, 1, 1, 2)


def shown(result, detail=Detail.CONDITIONS):
    return unstyle(terminal.render(result, detail))


def of_kinds(*kinds, mistake=None):
    steps = (Step(HERE, Verdict(Kind(kind), "why"), mistake=mistake) for kind in kinds)
    return FileResult("a.md", tuple(steps))


def test_an_unchecked_step_shows_no_counterexample():
    step = Step(HERE, Verdict(Kind.UNCHECKED, "why", point=REFUTED.point))
    assert shown(FileResult("a.md", (step,)), Detail.UNCHECKED) == "a.md:1:1: unchecked: why\n\n"


def test_names_that_were_taken_alike_share_a_line():
    notes = ("$A$ was taken to be random", "$x$ was taken to be 1", "$B$ was taken to be random")
    assert list(terminal.evidence(Verdict(Kind.PROVED, "true", notes=(*notes, "so be it")))) == [
        "A and B were each taken to be random",
        "x was taken to be 1",
        "so be it",
    ]


def test_a_finding():
    assert shown(NOTE).split("\n") == [
        "a.md:10:4: error[false-step]: the two sides differ",
        r" 9 |   &= a - 2b + b \\",
        "10 |   &= a + b",
        "   |        ^ with - here, the step is proved",
        "   at m = 1, x = [1; 2]: the left side is 0, the right side 2",
        r"   using b = \frac{1}{m} (line 6)",
        "",
        "",
    ]


@pytest.mark.parametrize(
    "before", ["对称矩阵，", "\tx\t", "e\u0301 ", "\x1b[2J", "词" * 500, "🙂 "]
)
def test_carets_line_up(before):
    span = Span(1, len(before) + 1, 1, len(before) + 5)
    result = FileResult("a.md", (), (Trouble("odd", span),), (before + "HERE and more",))
    _, line, carets, *_ = shown(result).split("\n")
    assert wcswidth(line[: line.index("HERE")]) == carets.index("^")
    assert carets.endswith(" ^^^^")
    assert wcswidth(line) < 120


def test_a_matrix_with_one_entry_keeps_its_brackets():
    at = Point((Assignment("X", (("1",),), is_matrix=True),), (("0",),), None)
    assert plain.point(at) == "at X = [1]: the value is 0"


def test_no_control_character_reaches_the_terminal():
    nasty = "\x1b]0;title\x07\x9b\u202e\x7f\ud800"
    verdict = replace(REFUTED, message=nasty, notes=(nasty,), facts=(Citation(nasty, nasty),))
    step = Step(HERE, verdict, nasty, nasty, nasty, read_as=nasty)
    result = FileResult(f"a\n{nasty}", (step,), (Trouble(nasty, HERE),), (nasty,))
    text = terminal.render(result, Detail.READING)
    assert "\x1b]" not in text
    assert "<U+001B>]0;title<U+0007>" in text
    for output in (
        unstyle(text),
        github.render(result, unchecked=True),
        records.dumps(records.files_record([result])),
    ):
        assert output.replace("\n", "").isprintable()


def needing(*conditions):
    return Step(HERE, Verdict(Kind.PROVED, "proved", conditions=conditions))


def test_side_conditions_are_folded_into_one_line_for_a_file():
    steps = (
        needing("$B$ is square", r"$x \ne 0$", r"$y \ne 0$"),
        needing("$B$ is invertible", "$C$ is invertible", r"$z \ne 0$, for all $i$", "$y > 0$"),
    )
    assert shown(FileResult("a.md", steps)) == (
        r"a.md: note: 2 steps hold provided that y > 0; x, z \ne 0; B and C are invertible" "\n\n"
    )
    listed = shown(FileResult("a.md", steps * 2), Detail.UNCHECKED)
    assert listed.count("note:") == 2
    assert listed.startswith(r"a.md:1:1: note: holds provided that B is square and x, y \ne 0")


def test_side_conditions_that_do_not_fit_are_counted():
    long = f"${' + '.join('x' * 100)} > 0$"
    note = FileResult("a.md", (needing(long, "$y > 0$"),))
    assert shown(note) == "a.md: note: 1 step holds provided that y > 0; and 1 more (-v)\n\n"
    assert "long side conditions" in shown(FileResult("a.md", (needing(long),)))


def test_errors_come_first_then_doubts_then_the_rest():
    note = of_kinds("unchecked", "doubtful", "refuted")
    notes = [note, replace(note, path="b.md")]
    text = "".join(terminal.first(x, Detail.UNCHECKED) for x in notes)
    words = unstyle(text + terminal.rest(notes, Detail.UNCHECKED)).split()[1::3]
    assert words == ["error:"] * 2 + ["warning:"] * 2 + ["unchecked:"] * 2


def test_reasons_for_unchecked_steps_are_shown_on_request():
    assert shown(of_kinds("unchecked")) == ""
    assert (
        shown(of_kinds("unchecked", "proved"), Detail.UNCHECKED) == "a.md:1:1: unchecked: why\n\n"
    )


def test_a_cell_is_named_and_quoted():
    trouble = Trouble("odd", Span(1, 1, 1, 4, cell=2), fatal=False)
    text = shown(FileResult("a.ipynb", (), (trouble,), ("one", "two")))
    assert text == "a.ipynb:cell 2:1:1: warning: odd\n1 | two\n  | ^^^\n\n"


@pytest.mark.parametrize(
    ("result", "sentence"),
    [
        (
            of_kinds("proved", "refuted", "unchecked", "given", "proved"),
            "1 file, 4 steps: 2 proved, 1 refuted, 1 unchecked (hint); 1 given",
        ),
        (of_kinds("tested"), "1 file, 1 step: 1 tested, 0 unchecked"),
        (of_kinds("unchecked"), "Nothing was checked. 1 file, 1 step: 1 unchecked (hint)"),
        (of_kinds("given"), "Nothing was checked. 1 file, 0 steps; 1 given"),
        (
            of_kinds("refuted", "ill-formed", mistake="a"),
            "1 file, 0 steps; 1 recorded mistake caught",
        ),
        (
            of_kinds("refuted", "proved", mistake="a"),
            "1 file, 0 steps; 1 recorded mistake NOT caught",
        ),
    ],
)
def test_summary(result, sentence):
    assert summary([result], hint="hint") == sentence


@pytest.mark.parametrize(
    ("kinds", "worst"),
    [
        (("given", "proved", "tested"), "tested"),
        (("proved", "unchecked"), "unchecked"),
        (("unchecked", "refuted"), "refuted"),
        (("given",), "unchecked"),
    ],
)
def test_a_chain_is_as_good_as_its_worst_link(kinds, worst):
    assert overall(of_kinds(*kinds)).kind == worst


def test_json():
    record = json.loads(records.dumps(records.files_record([NOTE])))
    edit = {"line": 10, "column": 8, "end_line": 10, "end_column": 9, "replacement": "-"}
    step = {
        "line": 10,
        "column": 4,
        "end_line": 10,
        "end_column": 11,
        "verdict": "refuted",
        "message": "the two sides differ",
        "code": "false-step",
        "facts": [{"text": r"$b = \frac{1}{m}$", "label": "line 6"}],
        "point": {
            "values": [{"name": "m", "value": [["1"]]}, {"name": "x", "value": [["1"], ["2"]]}],
            "left": [["0"]],
            "right": [["2"]],
        },
        "mend": {
            "description": "with $-$ here",
            "latex": "a - b",
            "verdict": "proved",
            "unique": True,
            "safe": False,
            "edits": [edit],
        },
    }
    assert record["version"] == 1
    assert record["files"] == [{"path": "a.md", "steps": [step]}]
    assert record["summary"]["refuted"] == 1


def test_a_github_annotation_is_one_escaped_line():
    (line,) = github.render(replace(NOTE, path="a,b::%.md"), unchecked=False).splitlines()
    assert line.startswith(
        "::error title=symcheck (false-step),file=a%2Cb%3A%3A%25.md,line=10,endLine=10,"
        "col=4,endColumn=11::the two sides differ%0Aat m = 1"
    )
