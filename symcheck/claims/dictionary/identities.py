"""A refuted line whose mend makes it a standard result: it was meant as that result."""

from collections.abc import Collection, Iterator, Sequence

from symcheck.claims.dictionary.entries import Result, marks_of, results_with
from symcheck.claims.dictionary.judging import conditions_of, tree_of
from symcheck.claims.dictionary.likeness import LARGE, Likeness
from symcheck.claims.dictionary.outlines import Letters, matches, outline
from symcheck.claims.dictionary.wording import finding
from symcheck.core.verdict import Mend, Verdict
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_NAMED = 5  # the size that is enough if the text names the result, or the law that it is of
_TURNED = {"<": r"\ge", r"\le": r"\ge", ">": r"\le", r"\ge": r"\le"}


def misstated(
    link: t.Chain,
    refuted: Verdict,
    mend: Mend,
    own: tuple[Result, ...],
    named: Collection[str],
    laws: Sequence[Tree] = (),
) -> Verdict | None:
    r"""`named` are the results that the text names, and `laws` the `\sim` facts in force."""
    try:
        mended = tree_of(mend.latex)
    except ReadError:
        return None
    if outline(mended).names != outline(link).names:
        return None  # words may have said that the two names are one
    for likeness in _stated(mended, own, laws):
        is_named = likeness.result.name in named or bool(_laws_of(likeness.result))
        size = sum(outline(side).size for side in likeness.form.sides)
        # An inequality that fails is as likely to be a condition.
        is_enough = is_named if link.signs[0].text != "=" else size >= (LARGE, _NAMED)[is_named]
        if is_enough and not any(_stated(link, own, laws)):
            return finding(refuted, f"the usual {likeness.result.name}", mend)
    return None


def _stated(link: t.Chain, own: tuple[Result, ...], laws: Sequence[Tree]) -> Iterator[Likeness]:
    """The entries that it is, in other letters or the other way round."""
    marks, sign = marks_of(source(link)), link.signs[0].text
    for result in results_with(marks, None, own):
        for form in map(tree_of, result.forms):
            for sides, turned in ((link.sides, sign), (link.sides[::-1], _TURNED.get(sign, sign))):
                if turned != form.signs[0].text:
                    continue
                pairs = [*zip(form.sides, sides, strict=True)]
                for letters in _all_matched(pairs, {}):
                    for likeness in _under_laws(Likeness(result, form, letters), laws):
                        if likeness.is_general and all(likeness.agrees(*x) for x in pairs):
                            yield likeness


def _all_matched(pairs: Sequence[tuple[Tree, Tree]], known: Letters) -> Iterator[Letters]:
    if not pairs:
        yield known
        return
    usual, written = map(outline, pairs[0])
    for letters in matches(usual, written, known):
        yield from _all_matched(pairs[1:], letters)


def _laws_of(result: Result) -> list[t.Chain]:
    trees = (given.tree for given in conditions_of(result))
    return [x for x in trees if isinstance(x, t.Chain) and x.signs[0].text == r"\sim"]


def _under_laws(likeness: Likeness, laws: Sequence[Tree]) -> Iterator[Likeness]:
    """An entry about a law is stated only where that law is in force, with those parameters."""
    needed = _laws_of(likeness.result)
    if not needed:
        yield likeness
    for law in laws if len(needed) == 1 else ():
        for letters in matches(outline(needed[0]), outline(law), likeness.letters):
            wider = Likeness(likeness.result, likeness.form, letters)
            if _parameters(wider.lettered(law)) == _parameters(needed[0]):
                yield wider


def _parameters(law: Tree) -> str:
    return source(law).partition("(")[2]
