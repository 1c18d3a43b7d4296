"""What every reader takes a name to mean if the page does not say. A new one is an entry here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from symcheck.claims.givens import read_given
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, is_transpose, mention
from symcheck.latex.printer import source
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree
from symcheck.notes.context import averages
from symcheck.notes.context.candidates import Candidates
from symcheck.notes.context.convention_context import Meanings, Surroundings, subscripts
from symcheck.notes.context.premises import Premise, Remark, Sort
from symcheck.notes.steps.symbols import (
    family,
    head_of,
    mentions,
    spelling,
    symbol,
    varied,
    without_hat,
)

_SCALES = (r"\sigma", r"\tau", "s")
_BASES = ("u", "v", "q")
_COVARIANCES = (r"\Sigma",)
_LOGISTIC = (r"\frac{1}{1 + \exp(-u)}", "the logistic function")
_FUNCTIONS = {
    **dict.fromkeys([r"\sigma", "sigmoid", "sigm", "expit", "logistic"], _LOGISTIC),
    "logit": (r"\log \frac{u}{1 - u}", "the logit function"),
    "softplus": (r"\log(1 + \exp(u))", "the softplus function"),
    "relu": (r"\max(0, u)", "the ReLU function"),
}


def _function(found: Mention, around: Surroundings) -> Meanings:
    word = found.letter.text
    known = _FUNCTIONS.get(word if word.startswith("\\") else word.lower())
    is_also_a_value = any(x.stem == found.stem and x.sup is not None for x in around.names)
    if known and found.sub is None and around.arguments(found) and not is_also_a_value:
        yield f"{found.stem}(u) = {known[0]}", known[1]


def _softmax(found: Mention, around: Surroundings) -> Meanings:
    if found.letter.text.lower() != "softmax" or found.sub is not None:
        return
    for scores in filter(None, map(mention, around.arguments(found))):
        members = (x.sub for x in around.names if x.stem == scores.stem and x.sub is not None)
        count = next(filter(None, (around.count_of(source(index)) for index in members)), None)
        if scores.is_plain and count:
            z = scores.stem
            share = rf"\frac{{\exp({z}_i)}}{{\sum_{{j=1}}^{{{count}}} \exp({z}_j)}}"
            yield f"{found.stem}({z})_i = {share}", "the softmax function"


def _entries(found: Mention, around: Surroundings) -> Meanings:
    """`x_{ij}` is an entry of `X`, and `x_i` a row or a column of it."""
    capital = found.letter.text.upper()
    if found.sub is None or not found.letter.text.islower() or len(capital) > 1:
        return
    matrix = next(
        (x.stem for x in around.names if x.letter.text == capital and x.sub is None), None
    )
    if matrix is None or family(found.stem) != found.letter.text or family(matrix) != capital:
        return
    indices = sum(map(around.is_index, subscripts(found)))
    if indices == 2:
        yield f"{found.stem}_{{i j}} = {matrix}_{{i j}}", f"the entries of ${matrix}$"
    elif indices == 1 and _counts_columns(found, matrix, around):
        yield f"{found.stem}_j = {matrix}_{{:, j}}", f"the columns of ${matrix}$"
        if around.sizes_of(matrix) is None:
            yield f"{matrix}: matrix", f"${matrix}$ has columns"
    elif indices == 1 and (
        around.known.has_remark(capital, Remark.TRANSPOSED) or _is_a_vector(found, around)
    ):
        yield f"{found.stem}_i = ({matrix}_{{i, :}})^T", f"the rows of ${matrix}$"


def _counts_columns(found: Mention, matrix: str, around: Surroundings) -> bool:
    """By where its index stops or, if that does not tell, by which way round the Gram matrix is."""
    sizes, count = around.sizes_of(matrix), around.count_of(source(subscripts(found)[0]))
    if sizes and sizes[0] != sizes[1] and count in sizes:
        return count == sizes[1]
    if found.letter.text in _BASES and _is_a_vector(found, around):
        return True
    name = spelling(t.Name(found.letter.span, matrix))
    return f"{name}{name}^T" in around.spelt and f"{name}^T{name}" not in around.spelt


def _is_a_vector(found: Mention, around: Surroundings) -> bool:
    stems = _BASES if found.stem in _BASES else (found.stem,)  # as in u_j v_j^T
    same = (x for x in around.names if x.stem in stems and x.sub is not None)
    return any(x.sup is not None and is_transpose(x.sup) for x in same)


def _covariance(found: Mention, around: Surroundings) -> Meanings:
    is_block = found.sub is not None and len(set(source(found.sub)) - set(" ,")) > 1
    if found.letter.text in _COVARIANCES and not is_block:
        yield f"{found.name}: symmetric", "a covariance is symmetric"


def _scale(found: Mention, around: Surroundings) -> Meanings:
    if found.letter.text not in _SCALES or found.letter.font or len(subscripts(found)) > 1:
        return
    is_squared = any(x.name == found.name and x.sup for x in around.names)
    if (is_squared or found.letter.text != "s") and not around.arguments(found):
        yield f"{found.name} > 0", "a scale is positive"


CONVENTIONS: Sequence[Callable[[Mention, Surroundings], Meanings]] = (
    averages.mean,
    averages.dotted,
    averages.sample_moment,
    _function,
    _softmax,
    _entries,
    _covariance,
    _scale,
)


def conventions(trees: Sequence[Tree], known: Candidates) -> list[Premise]:
    """For the names that the page leaves undefined, and for those that these bring in."""
    found: dict[str, Premise] = {}
    for _ in range(2):
        around = Surroundings([*trees, *(premise.tree for premise in found.values())], known)
        names = {symbol(x): x for x in around.names if _is_free(x, known)}
        meanings = [
            x for name in names.values() for each in CONVENTIONS for x in each(name, around)
        ]
        for text, called in (*meanings, *averages.means_of_products(around)):
            if premise := conventional(text, called):
                found.setdefault(premise.defines or text, premise)
        if not found:
            break
    return list(found.values())


def _is_free(found: Mention, known: Candidates) -> bool:
    """Whether the note has said nothing that a convention could go against."""
    is_bounded = any(
        x.subjects == {symbol(found)} and x.sign and not x.gives_shape for x in known.declarations
    )
    is_unusual = known.has_remark(found.stem, Remark.UNUSUAL, Remark.WITHDRAWN)
    return not (known.meanings(found) or is_unusual or (is_bounded and found.stem in _SCALES))


def hats(link: Tree, others: Sequence[Tree], known: Candidates) -> list[Premise]:
    """An unknown may gain a hat or a star as it is solved for."""
    here = {found.name for found in mentions(link)}
    there = {found.name for tree in others for found in mentions(tree)}
    premises: dict[str, Premise | None] = {}
    for found in mentions(link):
        plain = replace(found, stem=without_hat(found.stem)).name
        is_renamed = plain in there - here and plain not in varied(link)
        if plain != found.name and is_renamed and not known.meanings(found):
            called = f"${found.name}$ is the ${plain}$ that is solved for"
            premises[found.name] = conventional(f"{found.name} = {plain}", called)
    return list(filter(None, premises.values()))


@lru_cache(maxsize=1000)
def conventional(text: str, called: str) -> Premise | None:
    try:
        (given,) = read_given(text)
    except ReadError:
        return None
    tree = given.tree
    is_equation = isinstance(tree, t.Chain) and tree.signs[0].text == "="
    head = head_of(tree.sides[0]) if isinstance(tree, t.Chain) and is_equation else None
    sort = Sort.DEFINITION if is_equation else Sort.DECLARATION
    return Premise(tree, sort, given.over, head.key if head else "", convention=called)
