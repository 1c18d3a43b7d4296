"""The modules in derivations/: all is proved, and no false variant of a step is."""

import random
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest

from symcheck import numeric
from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.prepare import prepare
from symcheck.core.scope import in_order, subscripts
from symcheck.core.shapes import is_scalar
from symcheck.core.statements import Claim, Definition
from symcheck.derivation import run_module
from symcheck.judge import judge
from symcheck.prove import Effort, prove
from symcheck.report.summary import is_caught

MODULES = sorted((Path(__file__).parents[2] / "derivations").glob("*.py"))
SEED = 0
# For each kind of mutation. A full search spends its whole budget on a false step, so few get one.
EFFORTS = [Effort.FULL] + [Effort.QUICK] * 11


@pytest.fixture(scope="module")
def worked():
    """Every step, and the goal and facts of each that was proved."""
    proved = []

    def recording(goal, facts):
        verdict = judge(goal, facts)
        if verdict.kind == "proved":
            proved.append((goal, facts))
        return verdict

    with patch("symcheck.derivation.judging.judge", recording):
        results = [run_module(str(path)) for path in MODULES]
    assert [trouble for result in results for trouble in result.troubles] == []
    return [step for result in results for step in result.steps], proved


def test_every_formula_is_proved(worked):
    steps, _ = worked
    rest = [s for s in steps if s.mistake is None and s.verdict.kind not in ("proved", "given")]
    assert [(step.left, step.verdict.kind) for step in rest] == [(r"\mathtt{cov}(x, y)", "tested")]


def test_all_thirteen_mistakes_are_caught(worked):
    mistakes = [step for step in worked[0] if step.mistake]
    assert all(map(is_caught, mistakes))
    assert len({step.mistake for step in mistakes}) == 13


def edited(node, edit):
    """The expression with `edit` made at one place, for each place."""
    yield from edit(node)
    # Only the body of these is a value; the rest are variables, ends and indices.
    only_body = isinstance(node, n.Binder | n.Derivative | n.Power | n.Entry | n.Row | n.Column)
    if isinstance(node, n.Member | n.Call | n.Ones | n.Zeros | n.Identity):
        return
    for at, part in enumerate(node.args[:1] if only_body else node.args):
        if isinstance(part, n.Expr) and not (isinstance(node, n.Block) and at == 0):
            for changed in edited(part, edit):
                yield type(node)(*node.args[:at], changed, *node.args[at + 1 :])


def in_goal(edit):
    def mutants(goal, facts):
        if isinstance(goal, Claim):
            yield from ((replace(goal, left=side), facts) for side in edited(goal.left, edit))
            yield from ((replace(goal, right=side), facts) for side in edited(goal.right, edit))

    return mutants


def sign(node):
    return [node.body if isinstance(node, n.Negative) else n.Negative(node)]


def factor(node):
    if isinstance(node, n.Ratio):
        return [node.numerator]
    return [n.Times(2, node)] if isinstance(node, n.Times | n.Sum) else []


def transpose(node):
    if isinstance(node, n.Transpose):
        return [node.body]
    return [] if is_scalar(node) else [n.Transpose(node)]


def index(node):
    used = subscripts(node)
    if not used:
        return []
    others = [used[::-1], *((other, *used[1:]) for other in (n.ONE, *in_order(used)))]
    return [type(node)(node.args[0], *new) for new in dict.fromkeys(others) if new != used]


def dropped_assumption(goal, facts):
    """The lines that were derived go too, since they may have rested on it."""
    kept = [fact for fact in facts if not fact.derived]
    for dropped in (fact for fact in kept if not isinstance(fact.statement, Definition)):
        yield goal, [fact for fact in kept if fact is not dropped]


def refuted(mutants):
    for goal, facts in mutants:
        try:
            problem = prepare(goal, facts)
            if isinstance(numeric.spot_check(problem, False), numeric.Counterexample):
                yield problem
        except (IllFormed, Unsupported):
            continue


MUTATIONS = {edit.__name__: in_goal(edit) for edit in (sign, factor, transpose, index)}
MUTATIONS["dropped assumption"] = dropped_assumption


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_no_refuted_mutant_is_proved(worked, mutation):
    mutants = [mutant for step in worked[1] for mutant in MUTATIONS[mutation](*step)]
    random.Random(SEED).shuffle(mutants)
    false = refuted(mutants)
    for effort in EFFORTS:
        problem = next(false)
        assert prove(problem, effort) is None, problem.goal
