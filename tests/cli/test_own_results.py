import json

import pytest

CUBES = r"""
[results."cube bound"]
statement = '(E[X])^3 \le E[X^3]'
conditions = ['X: random', 'X \ge 0']
words = ["cube bound"]
"""


def steps(done):
    return [step for file in json.loads(done.stdout)["files"] for step in file["steps"]]


def test_a_step_uses_a_result_of_the_project(write, symcheck):
    write("symcheck.toml", CUBES)
    write("a.md", r"Let $Y$ be random. Hence $$ 1 + (E[Y^2])^3 \le 1 + E[(Y^2)^3]. $$")
    done = symcheck("check", "a.md", "--format", "json")
    assert done.exit_code == 0
    assert "the cube bound" in json.dumps(steps(done)[-1])


def test_a_line_is_checked_against_a_result_of_the_project(write, symcheck):
    write("symcheck.toml", CUBES)
    write("a.md", r"Let $Y \ge 0$ be random. The cube bound says that $(E[Y])^3 \ge E[Y^3]$.")
    done = symcheck("check", "a.md")
    assert done.exit_code == 1
    assert "not the usual cube bound" in done.stdout


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (r"statement = '\log x \le x - 2'", 'the result "r" in the settings is false: at x = '),
        (r"statement = 'a + b'", "ill-formed: a result needs two sides"),
        (r"statement = 'a = \frac{'", "ill-formed"),
        ("statement = 'a = a'\nconditions = ['a: lovely']", '"lovely" is not a property'),
        ("conditions = ['a > 0']", "results.r must be a table with statement"),
        ("statement = 'a = a'\ncondition = 'a > 0'", "did you mean 'conditions'?"),
        ("statement = 'a = a'\nwords = 3", "results.r.words must be a list of strings"),
    ],
)
def test_a_false_or_unreadable_result_is_an_error(write, symcheck, table, said):
    write("symcheck.toml", f"[results.r]\n{table}")
    write("a.md", "Nothing.")
    done = symcheck("check", "a.md")
    assert done.exit_code == 2
    assert said in done.stdout + done.stderr


def test_a_result_that_cannot_be_judged_is_not_used(write, symcheck):
    write("symcheck.toml", "[results.r]\nstatement = 'A B = B A'")
    write("a.md", "Nothing.")
    done = symcheck("check", "a.md")
    assert done.exit_code == 0
    assert "is not used" in done.stdout + done.stderr
