import json

import pytest

from symcheck.cli.settings import SettingsFinder

WRONG = "Expanding,\n$$\n(a + b)^2 = a^2 - 2ab + b^2\n$$\n"


def test_the_nearest_settings_hold(write):
    write("pyproject.toml", "[tool.symcheck]\nexclude = ['drafts/', './a.md']")
    write("course/symcheck.toml", "\ufeff[given]\r\n'*' = 'x > 0'\r\n'week1/' = ['A: symmetric']")
    write("other/pyproject.toml", "[project]\nname = 'other'")
    finder = SettingsFinder()
    paths = ["a.md", "other/a.md", "other/drafts/a.md", "course/drafts/a.md"]
    assert [finder.of(path).excludes(path) for path in paths] == [True, False, True, False]
    assert finder.of("course/a.md").givens_for("course/a.md") == ("x > 0",)
    week = "course/week1/a.md"
    assert finder.of(week).givens_for(week) == ("x > 0", "A: symmetric")


def test_settings_outside_the_repository_do_not_count(write):
    write("../symcheck.toml", "exclude = ['*']")
    assert not SettingsFinder().of("a.md").excludes("a.md")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("exlude = []", "unknown key 'exlude'; did you mean 'exclude'?"),
        ("ignore = ['false_step']", "did you mean 'false-step'?"),
        ("exclude = 1", "exclude must be a list of strings"),
        ("[given]\na.md = ['x > 0']", "put a path in quotes"),
        ("[macros]\nR = 1", "macros.R must be"),
        ('given = ["\\beta > 0"]', "use 'single quotes'"),
        ('given = ["\\lambda > 0"]', "'single quotes'"),
        ("exclude = [", "symcheck.toml: "),
    ],
)
def test_bad_settings_are_an_error(symcheck, write, text, said):
    write("symcheck.toml", text)
    done = symcheck("check", "-", input="")
    assert done.exit_code == 2
    assert said in done.stderr


@pytest.mark.parametrize(
    "macros",
    [
        r"macros = '\newcommand{\sq}[1]{(#1)^2}'",
        "[macros]\nsq = '(#1)^2'",
        "[macros]\n'\\sq' = ['(#1)^2', 1]",
    ],
)
def test_macros_and_givens_reach_the_note(symcheck, write, macros):
    write("symcheck.toml", f"given = ['b = 0']\n{macros}")
    done = symcheck("check", "-", "--format", "json", input=r"$$\sq{a + b} = a^2 + b^2$$")
    assert json.loads(done.stdout)["files"][0]["steps"][-1]["verdict"] in ("proved", "tested")


def test_an_ignored_code_is_counted_as_unchecked_and_never_fails(symcheck, write):
    write("symcheck.toml", "ignore = ['false-step']")
    done = symcheck("check", "-", "--strict", "-v", input=WRONG)
    assert done.exit_code == 0
    assert "unchecked[ignored]: the settings ignore false-step" in done.stdout


def test_an_excluded_file_is_left_out_even_when_named(symcheck, write):
    write("symcheck.toml", "exclude = ['a.md']")
    write("a.md", WRONG)
    done = symcheck("check", "a.md")
    assert done.exit_code == 0
    assert done.stderr == "a.md: excluded by the settings\n"


def test_unknown_macros_are_named_once_with_where_to_define_them(symcheck, write):
    write("a.md", r"So $\two x = x + x = \two x + 0$, and $(y + y) y = \two y^2 = \sq{y} + y^2$.")
    said = symcheck("check", "a.md").stdout
    assert said.startswith("note: unknown macros leave 4 steps unchecked: \\two and \\sq\n")
    write("symcheck.toml", "[macros]\ntwo = '2'\nsq = '#1^2'")
    assert symcheck("check", "a.md").stdout.startswith("1 file, 4 steps: 4 proved")
