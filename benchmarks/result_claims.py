"""Seeded steps that a standard result would prove, and near misses of them.

A near miss has its sign turned, another factor, a term that is random or may be negative where
the result needs the opposite, or a given too few.
"""

import re
from random import Random

VECTORS = r"u, v, w \in \mathbb{R}^n"
# Each `#name` takes one of its options, the same all through a step.
OPTIONS = {
    "#u": ["u", "(u - w)", "(c u)", "(u + v)"],
    "#v": ["v", "(w - v)", "(b v)", "w"],
    "#a": ["a", "(a - b)", "(a^2 + 1)", "(a b)", "z"],
    "#b": ["b", "(b + c)", "c^2", "(-b)"],
    "#X": ["X", "(X - b)", "X^2", "(X^2 + 1)", "(X Y)", "(c X)"],
    "#Y": ["Y", "(X + Y)", "b"],
    "#t": ["c", "b", "c^2", "Y", "Z", "(c - 1)"],
    "#p": ["p_k", "(p_k - b)", "p_k^2", "(p_k q_k)"],
    "#q": ["q_k", "(c q_k)", "(q_k + b)"],
    "#S": [r"\sum_{k=1}^m", r"\sum_{k=1}^m", r"\sum_{k=0}^m", r"\sum_{k=2}^m"],
}
STEPS = [
    (r"#u^T #v", r"\|#u\| \|#v\|", [VECTORS]),
    (r"\|#u + #v\|", r"\|#u\| + \|#v\|", [VECTORS, "c > 0"]),
    (r"\|#u - #v\|^2", r"2 \|#u\|^2 + 2 \|#v\|^2", [VECTORS]),
    (r"\log #a", r"#a - 1", ["a > 0", "b > 0", "z = a - c"]),
    (r"\sqrt{#a #b}", r"\frac{#a + #b}{2}", ["a > 0", "b > 0", "c > 0"]),
    (r"(1 + m #a)", r"(1 + #a)^m", ["a > 0", "b > 0", r"m \in \mathbb{N}"]),
    (r"#S |#p + #q|", r"#S (|#p| + |#q|)", []),
    (r"(#S #p #q)^2", r"(#S (#p)^2) (#S (#q)^2)", []),
    (r"#S q_k \log #p", r"\log(#S q_k #p)", ["p_k > 0", "q_k > 0", "#S q_k = 1"]),
    (r"#S p_k \log #q", r"#S p_k \log p_k", ["p_k, q_k > 0", "#S p_k = 1", "#S q_k = 1"]),
    (r"E[\log #X]", r"\log E[#X]", ["X > 0", "Y > 0", "c > 0"]),
    (r"(E[#X #Y])^2", r"E[(#X)^2] E[(#Y)^2]", []),
    (r"P(#X \ge #t)", r"\frac{E[#X]}{#t}", [r"X \ge 0", "Y > 0", "c > 0", "Z = Y + 1"]),
    (r"P(|#X - E[#X]| \ge #t)", r"\frac{\mathrm{Var}(#X)}{(#t)^2}", ["Y > 0", "c > 0"]),
]


def near_a_result(seed: int) -> tuple[str, list[str]]:
    random = Random(seed)
    smaller, larger, givens = STEPS[seed % len(STEPS)]
    sign = random.choice([r"\le"] * 5 + [r"\ge", "<"])
    factor = random.choice([""] * 5 + [r"\frac{1}{2}", "2", "b"])
    claim = f"{smaller} {sign} {f'{factor} ({larger})' if factor else larger}"
    kept = [x for x in givens if x == VECTORS or random.random() < 0.85]
    kept += ["X, Y: random"] * ("#X" in claim)
    chosen = {name: random.choice(options) for name, options in OPTIONS.items()}
    claim, *kept = (re.sub(r"#\w", lambda name: chosen[name[0]], x) for x in (claim, *kept))
    return claim, kept
