from textwrap import dedent

import pytest

from symcheck.core.results import Prose, Span
from symcheck.derivation import run_module
from symcheck.report.summary import is_caught, is_missed

OPENING = 'from symcheck import *\nd = Derivation("Title")\na = d.scalar("a")\n'


@pytest.fixture
def run(tmp_path):
    def write_and_run(body):
        (tmp_path / "module.py").write_text(OPENING + dedent(body).lstrip("\n"), encoding="utf-8")
        return run_module(str(tmp_path / "module.py"))

    return write_and_run


def claims(result):
    return [step for step in result.steps if step.verdict.kind != "given"]


def test_each_link_spans_its_right_side_in_characters(run):
    result = run("""
        α = a
        d.equal(α + α, 2 * α,
                3 * α - α)
        d.hence(a, a)
    """)
    first, second, third = claims(result)
    assert (first.span, second.span) == (Span(5, 16, 5, 21), Span(6, 9, 6, 18))
    assert third.span == Span(7, 1, 7, 14)
    assert (second.left, second.right, second.continues) == ("2 a", "3 a - a", True)
    assert (result.title, result.troubles) == ("Title", ())


def test_labels_are_unique_and_citations_use_them(run):
    result = run("""
        d.assume(a, 1)
        for power in (2, 3):
            d.equal(a**power, 1)
    """)
    assert [step.label for step in result.steps] == ["", "line 4", "line 6", "line 6, step 2"]
    assert [fact.label for fact in result.steps[-1].verdict.facts] == ["line 4"]


def test_prose_keeps_its_place(run):
    result = run("""
        d.remark("Words.")
        with d.case("A case"):
            d.equal(a, a)
        Derivation("Another")
    """)
    assert result.items[1:3] == (Prose("Words."), Prose("A case", heading=True))
    assert result.items[4:] == (Prose("Another", heading=True),)


def test_every_claim_of_a_mistake_must_be_caught(run):
    result = run("""
        with d.mistake("Why."):
            d.equal(a + a, a**2)
            d.equal(a + a, 2 * a)
        d.equal(a, a)
    """)
    wrong, right, after = claims(result)
    assert (is_caught(wrong), is_missed(right), after.mistake) == (True, True, None)


@pytest.mark.parametrize(
    ("definition", "code"),
    [
        ('d.define("f", a**2, d.scalar("b"))', "unused-parameter"),
        ('d.define("c", d.sequence("x")[d.index("i", 3)])', "unbound-index"),
        ('d.define("c", a + ones(2))', "shape-mismatch"),
        ('d.define("f", a**2, a)', None),
    ],
)
def test_a_definition_can_be_a_mistake(run, definition, code):
    step = run(f'with d.mistake("Why."):\n    {definition}\n').steps[-1]
    assert (step.verdict.code, step.mistake, is_missed(step)) == (code, "Why.", code is None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("raise SystemExit(0)", "SystemExit: 0"),
        ("d.equal(a^2, a * a)", "TypeError: ^ is no power in Python"),
        ("d.equal(a + a == 2 * a)", "TypeError: this was evaluated to False"),
        (r"d.equal('\frac{a}{2}', a / 2)", r"ValueError: Python reads \frac as a control"),
        (r"d.assume('\alpha > 0')", r"ValueError: Python reads \alpha as a control"),
        ("d.define('b', 1 / 3 * a)", "Python rounded the number 0.333333"),
        ("d.assume(a, 'positiv')", "ValueError: 'positiv' is not a property"),
        ("import sympy; d.assume(sympy.zeta(a), 1)", "symcheck does not know SymPy's zeta"),
    ],
)
def test_a_module_that_raises_keeps_its_steps(run, line, message):
    result = run(f"d.equal(a, a)\n{line}\nd.equal(a, 1)\n")
    (trouble,) = result.troubles
    assert (trouble.fatal, trouble.span.line) == (True, 5)
    assert trouble.message.startswith(message)
    assert [step.verdict.kind for step in claims(result)] == ["proved"]


def test_a_rounded_fraction_refutes_nothing(run):
    result = run("d.equal(1 / 3 * a, a / 3)\nd.equal(0.25 * a, a / 4)\nd.equal(0.33 * a, a / 3)\n")
    assert [step.verdict.kind for step in claims(result)] == ["unchecked", "proved", "refuted"]


def test_a_syntax_error_has_its_line(run):
    (trouble,) = run("d.equal(a, a\n").troubles
    assert (trouble.span.line, trouble.message) == (4, "SyntaxError: '(' was never closed")


def test_files_as_editors_save_them(run, tmp_path):
    clean = run("d.equal(a, 2 * a)\n")
    file = tmp_path / "module.py"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert run_module(str(file)) == clean
    file.write_text(OPENING, encoding="utf-16")
    assert "save it as UTF-8" in run_module(str(file)).troubles[0].message
    assert "cannot be read" in run_module(str(tmp_path / "absent.py")).troubles[0].message


def test_an_edited_module_is_read_afresh(run):
    assert claims(run("d.equal(a, a)\n"))[0].span == Span(4, 12, 4, 13)
    assert claims(run("d.equal(2 * a, a + a)\n"))[0].span == Span(4, 16, 4, 21)


def test_steps_made_by_a_neighbour_count_each_time(run, tmp_path):
    (tmp_path / "neighbour.py").write_text(OPENING + "d.equal(a, 1)\n")
    for _ in range(2):
        (step,) = claims(run("import neighbour\n"))
        assert (step.verdict.kind, step.span.line) == ("refuted", 4)


def test_printing_leaves_standard_output_to_the_results(run, capsys):
    result = run("print(verify(a, 1).kind)\n")
    assert capsys.readouterr() == ("", "refuted\n")
    assert claims(result) == []


def test_a_module_without_steps_is_a_warning(tmp_path):
    (tmp_path / "empty.py").write_text('"""Words."""\n')
    (trouble,) = run_module(str(tmp_path / "empty.py")).troubles
    assert not trouble.fatal
