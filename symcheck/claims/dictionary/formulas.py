"""A formula for a density or a divergence, which nothing else judges, against the usual ones."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import TypeGuard

from symcheck.claims.dictionary.entries import (
    Quantity,
    Result,
    marks_of,
    results_with,
    standard_results,
)
from symcheck.claims.dictionary.heads import Formula, formula_in
from symcheck.claims.dictionary.judging import tree_of
from symcheck.claims.dictionary.likeness import LARGE, Likeness
from symcheck.claims.dictionary.outlines import SPARE, matches, outline, renamed
from symcheck.claims.dictionary.wording import finding
from symcheck.core.probability.families import FAMILIES
from symcheck.core.verdict import Kind, Mend, Verdict
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.tree import Tree
from symcheck.mend import Size, Written, find_mend
from symcheck.mend.building import ONE, bracketed, terms_of

_VALUE = "x"  # the letter that every density of the dictionary is of
_MOST_LIKENESSES = 40
_DIVERGES = re.compile("does not converge|is infinite")
_IN_SEVERAL_PLACES = re.compile(r"in \d+ places$")


def judge_formula(
    link: t.Chain,
    written: Written,
    own: tuple[Result, ...],
    named: Collection[str],
    bounds: Sequence[Tree] = (),
) -> Verdict | None:
    """`given` if it is a usual formula, and `refuted` if it is pinned down as a slip in one.

    `named` are the results that the text names, and `bounds` what it says of the line's names.
    """
    formula = formula_in(link)
    if formula is None or (formula.law and formula.law not in FAMILIES):
        return None
    laws = [outline(x.sides[1]).head for x in bounds if _is_law_of(x, formula.value)]
    laws += [FAMILIES[formula.law][0].title] if formula.law else []
    words = " ".join(f"{law} distribution" for law in laws) + f" {formula.of}"
    named = {*named, *(x.name for x in standard_results() if x.is_named_in(words))}
    alike = [*_likenesses(formula, own, False)] or [*_likenesses(formula, own, True)]
    if len(alike) > _MOST_LIKENESSES:
        return None
    for likeness in alike:
        if likeness.agrees(_usual(likeness), formula.tree):
            return Verdict(Kind.GIVEN, f"it has the form of the {likeness.result.name}")
    suspects = [x for x in alike if _is_meant(x, formula, named, (*bounds, *formula.cases))]
    if not suspects or any(_is_another_parameterisation(x, formula) for x in alike):
        return None
    for largest in (Size.TINY, Size.SMALL):
        for likeness in suspects:
            if mend := _mend(link, written, likeness, largest):
                verdict = likeness.compared(_usual(likeness), formula.tree)
                note = "the left side is taken to have its usual value"
                verdict = replace(verdict, notes=(note,))
                is_wrong = verdict.kind is Kind.REFUTED and not _may_add_up(likeness, formula)
                meant = f"the usual {likeness.result.name}"
                return finding(verdict, meant, mend) if is_wrong else None
    return None


def _is_law_of(stated: Tree, value: Tree | None) -> TypeGuard[t.Chain]:
    is_law = isinstance(stated, t.Chain) and stated.signs[0].text == r"\sim"
    return is_law and value is not None and source(stated).lower().startswith(source(value).lower())


def _likenesses(formula: Formula, own: tuple[Result, ...], loosely: bool) -> Iterator[Likeness]:
    """`loosely`, those of large entries from which it differs in one name, and adds none."""
    marks, written = marks_of(source(formula.tree)), outline(formula.tree)
    for result in results_with(marks, formula.of, own):
        for form in map(tree_of, result.forms):
            blank = Likeness(result, form, {}, _support(form))
            usual = outline(_usual(blank))
            for letters in matches(usual, written, {SPARE: form} if loosely else {}):
                names = frozenset().union(*(outline(x).names for x in letters.values()))
                if letters.keys() != usual.names or names != written.names:
                    continue
                likeness = replace(blank, letters=letters)
                is_large = usual.size >= LARGE or not loosely
                if is_large and likeness.is_general and _is_of_the_value(likeness, formula):
                    yield likeness


def _total(form: t.Chain) -> t.Integral | t.BigOperator | None:
    return form.sides[0] if isinstance(form.sides[0], t.Integral | t.BigOperator) else None


def _usual(likeness: Likeness) -> Tree:
    total = _total(likeness.form)
    return total.body if total else likeness.form.sides[1]


def _ends(form: t.Chain) -> list[str]:
    total = _total(form)
    ends = filter(None, (total.sub, total.sup) if total else ())
    return [source(x.sides[1] if isinstance(x, t.Chain) else x) for x in ends]


def _support(form: t.Chain) -> list[str]:
    is_sum = isinstance(_total(form), t.BigOperator)
    signs = (r"\ge", r"\le") if is_sum else (">", "<")
    ends = zip(signs, _ends(form), strict=False)
    bounds = [f"{_VALUE} {sign} {end}" for sign, end in ends if r"\infty" not in end]
    return [rf"{_VALUE} \in \mathbb{{Z}}"] * is_sum + bounds


def _is_of_the_value(likeness: Likeness, formula: Formula) -> bool:
    """The value may be shifted, as in a residual, but not scaled."""
    if formula.value is None:
        return True
    found = likeness.letters.get(_VALUE)
    if found is None:
        name = mention(likeness.letters.get(f"{_VALUE}_i", formula.tree))
        return name is not None and name.letter.text == getattr(formula.value, "text", None)
    terms = (x.body if isinstance(x, t.Signed) else x for x in terms_of(found))
    return source(formula.value) in map(source, terms)


def _is_meant(
    likeness: Likeness, formula: Formula, named: Collection[str], bounds: Sequence[Tree]
) -> bool:
    """Other numbers are values of its parameters, and other ends make it another law."""
    usual, value = _usual(likeness), likeness.letters.get(_VALUE)
    is_likelihood = formula.of is Quantity.DENSITY and formula.value is None
    is_named = likeness.result.name in named and not is_likelihood
    if not (is_named or outline(usual).size >= LARGE):
        return False
    if not _numbers(formula.tree) <= _numbers(usual) | {"1"}:
        return False
    if value and _total(likeness.form) and r"\mathbf" in source(value):
        return False
    stated = (end for x in bounds for end in _stated_ends(likeness.lettered(x)))
    own = dict(zip("><", _ends(likeness.form), strict=False))
    return all(r"\infty" in end or own.get(sign) == end for sign, end in stated)


def _numbers(tree: Tree) -> set[str]:
    return {x.text for x in t.walk(tree) if isinstance(x, t.Number)}


def _stated_ends(bound: Tree) -> Iterator[tuple[str, str]]:
    """Each end that is put on the value, after `>` if it is a lower one and else `<`."""
    match bound:
        case t.Chain(sides=(t.Name(text="x"), t.Group(body=t.Listing(items=(low, high))))):
            yield from ((">", source(low)), ("<", source(high)))
        case t.Chain():
            sides = [*map(source, bound.sides)]
            for left, sign, right in zip(sides, bound.signs, sides[1:], strict=False):
                if sign.text in ("<", r"\le", ">", r"\ge") and _VALUE in (left, right):
                    is_upper = (sign.text in ("<", r"\le")) == (left == _VALUE)
                    yield "<" if is_upper else ">", right if left == _VALUE else left


def _total_as_written(likeness: Likeness, formula: Formula) -> Tree | None:
    total = _total(likeness.form)
    return total and replace(total, body=bracketed(likeness.lettered(formula.tree)))


def _may_add_up(likeness: Likeness, formula: Formula) -> bool:
    """Unless its total is shown to be another number, or none."""
    whole = _total_as_written(likeness, formula)
    if whole is None:
        return False
    verdict = Likeness(likeness.result, likeness.form, {}).compared(ONE, whole)
    return not (verdict.kind is Kind.REFUTED or _DIVERGES.search(verdict.message))


def _is_another_parameterisation(likeness: Likeness, formula: Formula) -> bool:
    """Whether it adds up to 1 as it is, or has a multiple or a shift in place of a parameter."""
    if whole := _total_as_written(likeness, formula):
        return Likeness(likeness.result, likeness.form, {}).agrees(ONE, whole)
    for part in t.walk(formula.tree):
        if isinstance(part, t.Terms | t.Product | t.Fraction):
            inner = source(outline(part).tree)
            letters = {x: part if source(y) == inner else y for x, y in likeness.letters.items()}
            wider = replace(likeness, letters=letters)
            if letters != likeness.letters and wider.agrees(_usual(likeness), formula.tree):
                return True
    return False


def _mend(link: t.Chain, written: Written, likeness: Likeness, largest: Size) -> Mend | None:
    def passes(edited: t.Chain) -> bool:
        formula = formula_in(edited)
        if formula is None or not [*matches(usual, outline(formula.tree), likeness.letters)]:
            return False
        return likeness.agrees(_usual(likeness), formula.tree)

    def confirm(edited: t.Chain) -> Verdict:
        formula = formula_in(edited)
        assert formula is not None
        return likeness.compared(_usual(likeness), formula.tree)

    usual = outline(_usual(likeness))
    # Under a root, so that a missing one is sought.
    hints = [t.Root(link.span, renamed(_usual(likeness), likeness.letters))]
    mend = find_mend(link, written, passes, confirm, editable=(1,), hints=hints, largest=largest)
    return None if mend is None or _IN_SEVERAL_PLACES.search(mend.description) else mend
