"""What every reader takes a name to mean if the page does not say. A new one is an entry here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from symcheck.claims.givens import read_given
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, letter_of, letters_in, mention
from symcheck.latex.printer import source
from symcheck.latex.survey import bracket_of
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree
from symcheck.notes.premises import Ledger, Premise, Sort, head_of
from symcheck.notes.symbols import INDEX, family, mentions, without_hat
from symcheck.notes.usage import Usage

_SCALES = (r"\sigma", r"\tau", "s")
_COVARIANCES = (r"\Sigma",)
_SIGMOIDS = (r"\sigma", "sigmoid", "sigm", "expit")
_DOTS = (r"\cdot", ".", "+")


@dataclass(frozen=True)
class Scene:
    """The formulas of one trial, and what is known around them."""

    trees: Sequence[Tree]
    ledger: Ledger
    usage: Usage

    @property
    def names(self) -> list[Mention]:
        return [found for tree in self.trees for found in mentions(tree)]

    def is_called(self, found: Mention) -> bool:
        products = (x for tree in self.trees for x in t.walk(tree) if isinstance(x, t.Product))
        return any(
            (name := mention(head))
            and name.stem == found.stem
            and name.sup is None
            and bracket_of(after)
            for product in products
            for head, after in zip(product.factors, product.factors[1:], strict=False)
        )

    def members(self, stem: str, width: int) -> list[str] | None:
        """The index letters with which a name is summed over, here or else on the page."""
        for found in self.names:
            parts = _parts(found.sub) if found.primed == stem and found.sub is not None else []
            letters = [letter_of(part) or "" for part in parts]
            if len(letters) == width and all(x in self.ledger.alphabet.indices for x in letters):
                return letters
        return list("ijk"[:width]) if self.usage.is_indexed(family(stem)) or width > 1 else None

    def range_of(self, letter: str) -> tuple[str, str] | None:
        for part in (part for tree in self.trees for part in t.walk(tree)):
            match part:
                case t.BigOperator(sub=t.Chain(sides=(index, low)), sup=t.Tree() as high):
                    if letter_of(index) == letter:
                        return source(low), source(high)
        ends = self.usage.ranges.get(letter)
        return (source(ends[0]), source(ends[1])) if ends else None


Meanings = Iterator[tuple[str, str]]  # a given, and what the convention is called


def _mean(found: Mention, scene: Scene) -> Meanings:
    if not found.stem.startswith(r"\bar{") or found.upper is not None:
        return
    stem = found.stem.removeprefix(r"\bar{")[:-1]
    kept = [source(part) for part in _parts(found.sub)] if found.sub is not None else []
    widths = [len(kept)] if set(kept) & set(_DOTS) else [len(kept) + 1, len(kept) + 2]
    for width in sorted(widths, key=lambda width: not _is_indexed(stem, width, scene)):
        if total := _total(stem, [*kept, *[_DOTS[0]] * (width - len(kept))], scene):
            name, whole, count = total
            head = found.name if not name else found.primed + name
            yield (
                rf"{found.name if set(kept) <= set(_DOTS) else head} = \frac{{1}}{{{count}}} {whole}",
                "a bar is a mean",
            )
            return


def _is_indexed(stem: str, width: int, scene: Scene) -> bool:
    return any(x.primed == stem and x.sub and len(_parts(x.sub)) == width for x in scene.names)


def _dotted(found: Mention, scene: Scene) -> Meanings:
    kept = [source(part) for part in _parts(found.sub)] if found.sub is not None else []
    is_plain = found.stem == found.letter.text and found.stem.islower()
    if is_plain and set(kept) & set(_DOTS) and (total := _total(found.stem, kept, scene)):
        yield f"{found.name} = {total[1]}", "a dot is a sum over that index"


def _total(stem: str, kept: list[str], scene: Scene) -> tuple[str, str, str] | None:
    """A sum over the dotted places, and how many terms it has."""
    letters = scene.members(stem, len(kept))
    if letters is None or not all(x in _DOTS or x in scene.ledger.alphabet.indices for x in kept):
        return None
    places = [letter if x in _DOTS else x for x, letter in zip(kept, letters, strict=True)]
    summed = [letter for x, letter in zip(kept, letters, strict=True) if x in _DOTS]
    ranges = [scene.range_of(letter) for letter in summed]
    if len(set(places)) < len(places) or not all(ends and ends[0] == "1" for ends in ranges):
        return None
    highs = [ends[1] for ends in ranges if ends]
    sums = [rf"\sum_{{{x}=1}}^{{{high}}}" for x, high in zip(summed, highs, strict=True)]
    count = " ".join([*sums[:-1], f"({highs[-1]})" if " " in highs[-1] else highs[-1]])
    return "", f"{' '.join(sums)} {stem}_{{{' '.join(places)}}}", count


def _sample_moment(found: Mention, scene: Scene) -> Meanings:
    letters = letters_in(found.sub) if found.sub is not None else []
    if found.stem != "s" or not 0 < len(letters) <= 2:
        return
    ends = scene.range_of("i")
    if ends and all(scene.usage.is_indexed(letter) for letter in letters):
        x, y = letters[0], letters[-1]
        head = f"s_{x}^2" if len(_parts(found.sub)) == 1 else found.name
        total = rf"\sum_{{i=1}}^{{{ends[1]}}} ({x}_i - \bar{{{x}}}) ({y}_i - \bar{{{y}}})"
        yield rf"{head} = \frac{{1}}{{{ends[1]} - 1}} {total}", "$s$ is a sample (co)variance"


def _sigmoid(found: Mention, scene: Scene) -> Meanings:
    is_named = found.letter.text in _SIGMOIDS and found.sub is None and found.sup is None
    if is_named and scene.is_called(found) and not _is_also_a_value(found, scene):
        yield rf"{found.stem}(u) = \frac{{1}}{{1 + \exp(-u)}}", "the logistic function"


def _is_also_a_value(found: Mention, scene: Scene) -> bool:
    return any(x.stem == found.stem and x.sup is not None for x in scene.names)


def _entries(found: Mention, scene: Scene) -> Meanings:
    """`x_{ij}` is an entry of `X`, and `x_i` a row or a column of it."""
    capital = found.letter.text.upper()
    if found.sub is None or not found.letter.text.islower() or len(capital) > 1:
        return
    matrix = next((x.stem for x in scene.names if x.letter.text == capital and x.sub is None), None)
    if matrix is None or family(found.stem) != found.letter.text or family(matrix) != capital:
        return
    indices = scene.ledger.alphabet.symbol(found).count(INDEX)
    if indices == 2:
        yield f"{found.stem}_{{i j}} = {matrix}_{{i j}}", f"the entries of ${matrix}$"
    elif indices == 1 and scene.usage.is_transposed(capital):
        yield f"{found.stem}_i = ({matrix}_{{i, :}})^T", f"the rows of ${matrix}$"


def _covariance(found: Mention, scene: Scene) -> Meanings:
    is_block = found.sub is not None and len(set(source(found.sub)) - set(" ,")) > 1
    if found.letter.text in _COVARIANCES and not is_block:
        yield f"{found.name}: symmetric", "a covariance is symmetric"


def _scale(found: Mention, scene: Scene) -> Meanings:
    is_pair = found.sub is not None and len(_parts(found.sub)) > 1
    if found.letter.text in _SCALES and not (
        is_pair or found.letter.font or scene.is_called(found)
    ):
        is_squared = any(x.name == found.name and x.sup for x in scene.names)
        if is_squared or found.letter.text != "s":
            yield f"{found.name} > 0", "a scale is positive"


CONVENTIONS: Sequence[Callable[[Mention, Scene], Meanings]] = (
    _mean,
    _dotted,
    _sample_moment,
    _sigmoid,
    _entries,
    _covariance,
    _scale,
)


def conventions(trees: Sequence[Tree], ledger: Ledger, usage: Usage) -> list[Premise]:
    """For the names that the page leaves undefined, and for those that these bring in."""
    found: dict[str, Premise] = {}
    for _ in range(2):
        scene = Scene([*trees, *(premise.given.tree for premise in found.values())], ledger, usage)
        names = {ledger.alphabet.symbol(x): x for x in scene.names if not ledger.meanings(x)}
        for name, convention in ((x, each) for x in names.values() for each in CONVENTIONS):
            for text, called in convention(name, scene):
                premise = conventional(text, called, ledger)
                if premise:
                    found.setdefault(premise.defines or text, premise)
    return list(found.values())


def hats(link: Tree, others: Sequence[Tree], ledger: Ledger) -> list[Premise]:
    """An unknown may gain a hat or a star as it is solved for."""
    here = {found.name for found in mentions(link)}
    varied = {
        x.name
        for d in t.walk(link)
        if isinstance(d, t.Derivative)
        for v in d.variables
        for x in mentions(v)
    }
    there = {found.name for tree in others for found in mentions(tree)}
    premises: dict[str, Premise | None] = {}
    for found in (found for tree in (link, *others) for found in mentions(tree)):
        stem = without_hat(found.stem)
        plain = replace(found, stem=stem).name
        is_renamed = plain in varied or (
            plain in there and plain not in here and found.name in here
        )
        if stem != found.stem and is_renamed and not ledger.meanings(found):
            called = f"${found.name}$ is the ${plain}$ that is solved for"
            premises[found.name] = conventional(f"{found.name} = {plain}", called, ledger)
    return list(filter(None, premises.values()))


def conventional(text: str, called: str, ledger: Ledger) -> Premise | None:
    try:
        (given,) = read_given(text, f"convention: {called}")
    except ReadError:
        return None
    tree = given.tree
    is_equation = isinstance(tree, t.Chain) and tree.signs[0].text == "="
    head = head_of(tree.sides[0]) if isinstance(tree, t.Chain) and is_equation else None
    return Premise(
        given,
        Sort.DEFINITION if head else Sort.DECLARATION,
        ledger.now,
        ledger.alphabet.symbols(tree),
        ledger.key(head) if head else "",
        convention=True,
    )


def _parts(sub: Tree | None) -> tuple[Tree, ...]:
    if sub is None:
        return ()
    return t.items(sub) if isinstance(sub, t.Listing) else t.factors(sub)
