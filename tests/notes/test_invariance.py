"""A verdict depends only on what bears on its step. Seeded notes of right and wrong sections."""

import json
import os
import subprocess
import sys
from random import Random
from string import Template

import pytest

from symcheck.notes import NoteOptions, check_note, plan
from symcheck.notes.steps.parsed import ParsedFormulas


class Section(Template):
    delimiter = "@"


# `@a`, `@b` and `@c` are small letters, and `@A` and `@B` capitals.
SECTIONS = [
    r"Expanding, $$ (@a + @b)^2 = (@a + @b)(@a + @b) = @a^2 + 2 @a @b + @b^2 $$",
    r"Expanding, $$ (@a - @b)^2 = (@a - @b)(@a - @b) = @a^2 + 2 @a @b + @b^2 $$",
    r"Let $@c = 2 @a + 1$. Then $$ @c^2 - 1 = 4 @a^2 + 4 @a = 4 @a (@a + 1) $$",
    r"Let $@c = 3 @a + @b$. Then $$ \frac{\partial}{\partial @a} (@c - 3 @a)^2 = 0 $$",
    r"Suppose that $@a > 0$ and $@b > 0$. Then $$ \log(@a @b) = \log @a - \log @b $$",
    r"We have $$ 2 @a + 2 @b = @c^3 $$ and so $$ @a + @b = @c^3 / 2 $$",
    r"Let $@A$ be a symmetric matrix. Then $$ @a^T @A @b = @b^T @A @a $$",
    r"Let $@A, @B \in \mathbb{R}^{n \times n}$. Then $$ (@A @B)^T = @A^T @B^T $$",
    r"By a known result, $$ \sin @a + @b = @c^2 \cos @b = @a @c $$",
]
SMALL = [*"abcuvwyz", r"\alpha", r"\beta", r"\eta", r"\kappa", r"\xi", r"\epsilon", r"\zeta"]
CAPITALS = [*"ABCDGMSUW"]


def sections(seed, chosen):
    """No two of them have a letter in common."""
    random = Random(seed)
    small, capitals = (iter(random.sample(x, len(x))) for x in (SMALL, CAPITALS))
    for text in chosen:
        names = {key: next(small) for key in "abc"} | {key: next(capitals) for key in "AB"}
        yield f"# Part\n\n{Section(text).substitute(names)}\n\n"


def steps(*parts):
    return check_note("note.md", "".join(parts), NoteOptions()).steps


def outline(found):
    return [(x.verdict.kind, x.verdict.code, x.verdict.mend is not None) for x in found]


def evidence(found):
    """All but the lines that it names."""
    points = [(x.verdict.point, x.verdict.conditions, x.read_as) for x in found]
    return outline(found), points, [[fact.text for fact in x.verdict.facts] for x in found]


def test_the_sections_get_verdicts_of_every_sort():
    kinds = {x.verdict.kind for text in SECTIONS for x in steps(*sections(0, [text]))}
    assert kinds >= {"proved", "refuted", "given", "unchecked"}


@pytest.mark.parametrize("seed", range(len(SECTIONS)))
def test_unrelated_sections_change_nothing(seed):
    own, *others = sections(seed, [SECTIONS[seed], *Random(seed).sample(SECTIONS, 3)])
    before = "".join(others[:2])
    line = before.count("\n") + 3
    among = [step for step in steps(before, own, others[2]) if step.span.line == line]
    assert among
    assert evidence(among) == evidence(steps(own))


@pytest.mark.parametrize("text", SECTIONS, ids=range(len(SECTIONS)))
def test_a_consistent_renaming_changes_no_verdict(text):
    first, *renamed = (outline(steps(*sections(seed, [text]))) for seed in range(5))
    assert first
    assert renamed == [first] * 4


def test_workers_the_hash_seed_and_the_cache_change_nothing(tmp_path):
    note = tmp_path / "note.md"
    parts = [part for seed in range(3) for part in sections(seed, SECTIONS[seed::3])]

    def check(hash_seed, *flags):
        line = [sys.executable, "-m", "symcheck", "check", note, "--format", "json", *flags]
        wishes = {"XDG_CACHE_HOME": str(tmp_path), "SYMCHECK_NO_CACHE": ""}
        environment = os.environ | wishes | {"PYTHONHASHSEED": hash_seed}
        return json.loads(subprocess.run(line, env=environment, capture_output=True).stdout)

    note.write_text("".join(parts[:0:-1]))
    check("1", "--jobs", "3")  # fills the cache with answers found in another order and place
    note.write_text("".join(parts))
    assert check("2", "--jobs", "2") == check("3", "--jobs", "1", "--no-cache")


@pytest.mark.parametrize("seed", range(3))
def test_a_plan_does_not_depend_on_earlier_versions(seed):
    def content(planned):
        return [
            (x.step, x.offset, x.origins, x.question and x.question.digest) for x in planned.steps
        ]

    random, parsed = Random(seed), ParsedFormulas()
    pool = [Section(x).substitute(a="a", b=r"\two", c="c", A="A", B="B") for x in SECTIONS]
    pool += [r"$\def\two{b}$", r"$\def\two{2}$", r"$$ = \two + a $$", "## Another"]
    paragraphs = random.choices(pool, k=10)
    for _ in range(12):
        at = random.randrange(len(paragraphs))
        paragraphs[at : at + random.randrange(2)] = [random.choice(pool)]
        note = "note.md", "\n\n".join(paragraphs), NoteOptions()
        assert content(plan(*note, parsed=parsed)) == content(plan(*note))
