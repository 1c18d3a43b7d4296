import pytest

from symcheck import verify


@pytest.mark.parametrize(
    ("claim", "given", "conditions"),
    [
        (r"\frac{2 x^2 y}{2 x^2 y} = 1", [], [r"x \ne 0", r"y \ne 0"]),
        (r"\frac{x y}{x y} = 1", ["x > 0"], [r"y \ne 0"]),
        (r"\frac{1}{\sqrt{2 \pi v}} = \frac{1}{\sqrt{2 \pi} \sqrt{v}}", [], ["v > 0"]),
        (r"\frac{(a - b)(a + b)}{a - b} = a + b", [], [r"a \ne b"]),
        (r"\exp(\log(1 - p)) = 1 - p", [], ["p < 1"]),
        (r"\frac{u^T v}{u^T v} = 1", [r"u, v \in \mathbb{R}^n"], [r"u^T v \ne 0"]),
        (r"\exp(\log(x y)) = x y", [], ["x y > 0"]),
    ],
)
def test_side_conditions(claim, given, conditions):
    assert verify(claim, given=given).conditions == tuple(f"${x}$" for x in conditions)


def test_no_condition_speaks_of_a_table_or_a_copy():
    optimum = verify(r"\arg\min_x (x - c)^2 = \arg\min_x 2 (x - c)^2")
    assert optimum.conditions == ("both sides are defined",)
    ratio = verify(r"\frac{2 E[X \mid Z = 1]}{E[X \mid Z = 1]} = 2")
    (condition,) = ratio.conditions
    assert r"\tilde" not in condition
