"""Cross-check the prover against the evaluator: no claim may be both proved and refuted.

python -m benchmarks.crosscheck FIRST_SEED COUNT [probability|results]
"""

import gc
import sys
from collections import Counter
from collections.abc import Iterator

from benchmarks.generated import ORDERS, SIZES, Generator
from benchmarks.probability_claims import generated
from benchmarks.readback import read_back
from benchmarks.result_claims import near_a_result
from symcheck.claims.dictionary.using import usable_in
from symcheck.claims.givens import read_given
from symcheck.cli import COLLECTOR_THRESHOLD
from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import Relation
from symcheck.core.prepare import adopted, prepare, prepared
from symcheck.core.printing import describe
from symcheck.core.statements import Claim, Has, Problem, Property
from symcheck.judge import as_sampled
from symcheck.latex.meaning import interpret
from symcheck.latex.parser import parse
from symcheck.latex.tidy import tokenize
from symcheck.numeric import Agreement, Counterexample, spot_check
from symcheck.prove import Effort, prove
from symcheck.prove.probability import translated
from symcheck.prove.theory import Theory

CONFLICT = "proved and refuted"
BUDGET = 20_000
DEEP_EVERY = 10  # these get the full search and the thorough hunt; the rest the quick ones
RANKS = (Property.INVERTIBLE, Property.POSITIVE_DEFINITE, Property.POSITIVE_SEMIDEFINITE)


def normal_form_claim(seed: int) -> Problem:
    """That a random expression equals its own normal form."""
    generator = Generator(seed)
    node = generator.scalar(generator.random.choice([2, 3, 3]))
    problem = prepare(Claim(node, Relation.EQ, n.ZERO), generator.facts([node]))
    written = problem.goal.parts[0]
    ((_, poly),) = Theory(problem, BUDGET).cells(written)
    return prepare(Claim(written, Relation.EQ, read_back(poly)), problem.facts)


def near_claim(seed: int) -> Problem:
    generator = Generator(seed)
    choice = generator.random.choice
    rows, cols = choice([(n.ONE, n.ONE), (choice(SIZES), choice(SIZES))])
    left = generator.matrix(rows, cols, choice([2, 2, 3]))
    right = generator.near_miss(left)
    goal: Claim | Has = Claim(left, Relation.EQ, right)
    if rows == cols == n.ONE and generator.random.random() < 0.4:
        goal = Claim(left, choice(ORDERS), choice([right, n.ZERO]))
    elif rows == cols != n.ONE and generator.random.random() < 0.3:
        goal = Has(choice(RANKS), (choice([left, n.Times(left.T, right)]),))
    return prepare(goal, generator.facts(list(goal.parts)))


def compared(problem: Problem, is_deep: bool, is_proved: bool = False) -> str:
    try:
        if not is_proved and prove(problem, Effort.FULL if is_deep else Effort.QUICK) is None:
            return "not proved"
        sample = spot_check(problem, thorough=is_deep)
    except (IllFormed, Unsupported):
        return "not supported"
    names = {Agreement: "proved and confirmed", Counterexample: CONFLICT}
    return names.get(type(sample), "proved, with no point")


def outcomes(seeds: range) -> Iterator[tuple[str, int, Problem | None]]:
    """Even seeds test the normal form, and odd ones the whole prover."""
    for seed in seeds:
        is_deep = seed // 2 % DEEP_EVERY == 0
        try:
            problem = near_claim(seed) if seed % 2 else normal_form_claim(seed)
        except (IllFormed, Unsupported):
            yield "not supported", seed, None
        else:
            yield compared(problem, is_deep, is_proved=not seed % 2), seed, problem


def probability_outcomes(seeds: range) -> Iterator[tuple[str, int, Problem | None]]:
    """Each engine gets the claim as it was read. One that is not proved cannot be a conflict."""
    seen = set(map(generated, range(seeds.start)))
    for seed in seeds:
        claim, givens = written = generated(seed)
        if written in seen:
            yield "repeated", seed, None
            continue
        seen.add(written)
        stated = [given for text in givens for given in read_given(text, "given")]
        meaning = interpret([parse(tokenize(claim))], givens=stated)
        problem = adopted(meaning.link(0, 0), meaning.all_facts)
        is_deep = seed // 16 % DEEP_EVERY == 0
        try:
            if prove(prepared(translated(problem)), Effort.QUICK if is_deep else Effort.PLAIN):
                outcome = compared(as_sampled(problem.goal, problem.facts), False, is_proved=True)
            else:
                outcome = "not proved"
        except (IllFormed, Unsupported):
            outcome = "not supported"
        yield outcome, seed, problem


def result_outcomes(seeds: range) -> Iterator[tuple[str, int, Problem | None]]:
    """Each instance of a standard result that a step may use is hunted, and then the step."""
    for seed in seeds:
        claim, givens = near_a_result(seed)
        stated = [given for text in givens for given in read_given(text, "given")]
        meaning = interpret([parse(tokenize(claim))], givens=stated)
        try:
            problem = prepare(meaning.link(0, 0), meaning.all_facts)
            instances = tuple(usable_in(problem))
            problems = [as_sampled(x.statement, problem.facts) for x in instances]
            wrong = next((x for x in problems if compared(x, False, True) == CONFLICT), None)
            helped = translated(adopted(problem.goal, (*problem.facts, *instances)))
            if wrong:
                yield CONFLICT, seed, wrong
            elif instances and prove(prepared(helped), Effort.QUICK):
                yield compared(as_sampled(problem.goal, problem.facts), True, True), seed, problem
            else:
                yield "not proved", seed, problem
        except (IllFormed, Unsupported):
            yield "not supported", seed, None


KINDS = {"algebra": outcomes, "results": result_outcomes, "probability": probability_outcomes}


def main(first: int, count: int, kind: str = "algebra") -> int:
    tally: Counter[str] = Counter()
    for outcome, seed, problem in KINDS[kind](range(first, first + count)):
        tally[outcome] += 1
        if outcome == CONFLICT and problem is not None:
            print(seed, *map(describe, (problem.goal, *problem.facts)), sep="\n  ", flush=True)
    print(dict(tally))
    return int(tally[CONFLICT] > 0)


if __name__ == "__main__":
    gc.set_threshold(COLLECTOR_THRESHOLD)
    sys.exit(main(*map(int, sys.argv[1:3]), *sys.argv[3:]))
