"""What the formulas of a section show about their names by using them."""

from collections.abc import Iterable, Iterator

from symcheck.latex import tree as t
from symcheck.latex.naming import is_transpose, is_usual_index, letter_of, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.survey import SUMS, bracket_of, is_argument_list, summed_letters
from symcheck.latex.tree import Tree
from symcheck.notes.context.premises import Premise, Remark, Sort
from symcheck.notes.steps.differences import bare
from symcheck.notes.steps.symbols import moment_bodies, spelling, variables

_OF_MATRICES = (r"\tr", r"\det")
_LAWS = ("p", "P", "q", "Pr")


def remark(subject: Tree, kind: Remark) -> Premise:
    return Premise(subject, Sort.REMARK, remark=kind)


def uses_in(trees: Iterable[Tree]) -> list[Premise]:
    """The first use of each kind of each name."""
    found: dict[tuple[str, Remark], Premise] = {}
    arguments: dict[str, set[str]] = {}
    for tree in trees:
        for name, kind, subject in _uses(tree):
            if kind is Remark.LAW:
                inside = spelling(t.factors(subject)[1])
                seen = arguments.setdefault(name, set())
                seen.update([inside, *["|"] * (r"\mid" in inside or "=" in inside)])
                if len(seen) < 2:
                    continue
                subject = t.factors(subject)[0]
            if (name, kind) not in found:
                found[name, kind] = remark(subject, kind)
    return list(found.values())


def ranges_in(trees: Iterable[Tree]) -> list[Premise]:
    """A sum with no ends has those that its index last had."""
    uses = (use for tree in trees for use in _uses(tree))
    return [remark(subject, kind) for _, kind, subject in uses if kind is Remark.RANGE]


@t.remembered
def _uses(tree: Tree) -> list[tuple[str, Remark, Tree]]:
    uses: list[tuple[str, Remark, Tree]] = []
    summed = {x for part in t.walk(tree) for x in _summed(part)}
    for part in t.walk(tree):
        if isinstance(part, t.Product):
            uses += _calls(part)
        elif isinstance(part, t.BigOperator):
            uses += _ends(part, summed)
        elif isinstance(part, t.Fraction) and (found := mention(part.denominator)):
            uses += [(found.name, Remark.NUMBER, part.denominator)] * found.is_plain
        elif isinstance(part, t.Function) and part.name.text in _OF_MATRICES:
            uses += _matrices(bare(part.argument))
        elif isinstance(part, t.Script) and (found := mention(part)):
            index = letter_of(found.sub) if found.sub else None
            if index and (is_usual_index(index) or index in summed):
                uses.append((found.primed, Remark.INDEXED, part))
            if found.sup is not None and is_transpose(found.sup):
                uses.append((found.primed, Remark.TRANSPOSED, part))
    for body in moment_bodies(tree):
        if (found := mention(body)) and found.sup is None:
            uses.append((found.primed, Remark.AVERAGED, body))
    return uses


def _matrices(argument: Tree) -> Iterator[tuple[str, Remark, Tree]]:
    for found in filter(None, map(mention, t.factors(argument))):
        if found.letter.text.lstrip("\\")[0].isupper() and found.name == source(found.letter):
            yield from [(found.name, Remark.MATRIX, found.letter)] * bool(variables(found.letter))


def _summed(tree: Tree) -> list[str]:
    is_sum = isinstance(tree, t.BigOperator) and tree.name.text in SUMS
    match tree:
        case t.BigOperator(sub=t.Chain(signs=(t.Sign(text="="),)) as sub) if is_sum:
            return summed_letters(sub)
    return []


def _ends(total: t.BigOperator, summed: set[str]) -> Iterator[tuple[str, Remark, Tree]]:
    if not _summed(total) or total.sup is None or not isinstance(total.sub, t.Chain):
        return
    (index, low), high = total.sub.sides, total.sup
    if (letter := letter_of(index)) and summed.isdisjoint([*letters_in(low), *letters_in(high)]):
        commas = (t.Sign(index.span, ","),) * 2
        yield letter, Remark.RANGE, t.Listing(index.span, (index, low, high), commas)
    if letter := letter_of(high):
        yield letter, Remark.NUMBER, high


def _calls(product: t.Product) -> Iterator[tuple[str, Remark, Tree]]:
    for head, sign, after in zip(product.factors, product.signs, product.factors[1:], strict=False):
        found, group = mention(head), bracket_of(after)
        if not (found and group) or sign.text or not letters_in(group.body):
            continue
        if found.letter.text in _LAWS:
            if letter_of(group.body) or isinstance(group.body, t.Listing | t.Chain):
                yield found.name, Remark.LAW, t.product((head, group))
        elif group.opening == "(" and is_argument_list(group.body) and found.letter.text != "E":
            yield found.name, Remark.CALLED, t.product((head, group))
