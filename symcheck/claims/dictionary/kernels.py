"""A law that is read off the density just worked out, as at the end of a conjugate update."""

from dataclasses import replace

from symcheck.claims.dictionary.heads import formula_in
from symcheck.claims.dictionary.judging import meaning_of, tree_of
from symcheck.claims.dictionary.outlines import outline
from symcheck.claims.dictionary.wording import finding
from symcheck.core.probability.families import FAMILIES
from symcheck.core.verdict import Kind, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree
from symcheck.mend import Size, Written, find_mend
from symcheck.mend.building import NOWHERE

_MOST_EDITS = 60


def judge_law(link: t.Chain, written: Written, worked_out: str) -> Verdict | None:
    """`refuted` if one edit makes it the law of the kernel, with the same names.

    `worked_out` is LaTeX: an equation between a density and what it is proportional to.
    """
    try:
        density = tree_of(worked_out)
    except ReadError:
        return None
    formula, (subject, law) = formula_in(density), link.sides
    brackets = t.factors(density.sides[0])[-1]
    if not (formula and formula.value and isinstance(brackets, t.Group)):
        return None
    value, kernel, family = formula.value, formula.tree, _family(law)
    if family is None or source(brackets.body) != source(subject):
        return None
    if not outline(law).names <= outline(kernel).names:
        return None  # words or definitions say what the others are

    def judged(edited: t.Chain) -> Verdict:
        other = edited.sides[1]
        if _family(other) != family or outline(other).names != outline(law).names:
            return Verdict(Kind.UNCHECKED, "")
        return _proportional(other, value, kernel)

    verdict = judged(link)
    if verdict.kind is not Kind.REFUTED:
        return None
    mend = find_mend(
        link,
        written,
        lambda edited: judged(edited).holds,
        judged,
        editable=(1,),
        largest=Size.SMALL,
        budget=_MOST_EDITS,
    )
    return finding(verdict, f"the {family} law of the density before it", mend) if mend else None


def _family(law: Tree) -> str | None:
    head, *rest = t.factors(law)
    name = mention(head)
    if name is None or len(rest) != 1 or not isinstance(rest[0], t.Group):
        return None
    return FAMILIES[name.letter.text][0].title if name.letter.text in FAMILIES else None


def _proportional(law: Tree, value: Tree, kernel: Tree) -> Verdict:
    head, brackets = t.factors(law)
    assert isinstance(brackets, t.Group)
    arguments = t.Listing(NOWHERE, (value, brackets.body), (t.Sign(NOWHERE, ";"),))
    density = t.product((head, replace(brackets, body=arguments)))
    link = t.Chain(NOWHERE, (density, kernel), (t.Sign(NOWHERE, r"\propto"),))
    try:
        meaning = meaning_of(link, ())
        return judge(meaning.link(0, 0), meaning.all_facts)
    except ReadError as error:
        return Verdict(Kind.UNCHECKED, str(error))
