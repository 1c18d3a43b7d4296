"""The conventions for means, totals and sample moments."""

from dataclasses import dataclass, replace

from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, letter_of, letters_in, mention
from symcheck.latex.printer import source
from symcheck.notes.context.convention_context import Meanings, Surroundings, subscripts
from symcheck.notes.steps.symbols import family, spelling

_DOT = r"\cdot"
_DOTS = (_DOT, ".", "+")
_MEAN = "a bar is a mean"


@dataclass(frozen=True)
class _Total:
    sum: str
    count: str


def mean(found: Mention, around: Surroundings) -> Meanings:
    if not found.stem.startswith(r"\bar{") or found.upper is not None:
        return
    stem = found.stem.removeprefix(r"\bar{")[:-1]
    kept = [source(part) for part in subscripts(found)]
    if set(kept) & set(_DOTS):
        totals = [_total(stem, kept, around)]
    else:
        # In the mean of the first n, the subscript is their number and no index.
        kept = (
            [] if len(kept) == 1 and kept[0] == around.count_of(_index_of(stem, around)) else kept
        )
        widths = sorted((1, 2), key=lambda more: not _indexing(stem, len(kept) + more, around))
        totals = [_total(stem, [*kept, *[_DOT] * more], around) for more in widths]
        totals.insert(0, None if kept else _total_over_superscript(stem, around))
    if total := next(filter(None, totals), None):
        yield rf"{found.name} = \frac{{1}}{{{total.count}}} {total.sum}", _MEAN


def means_of_products(around: Surroundings) -> Meanings:
    r"""Such as `\overline{xy}` and `\overline{x^2}`, which are no names."""
    stated = {tree.sides[0] for tree in around.trees[1:] if isinstance(tree, t.Chain)}
    bars = (node for node in around.nodes if isinstance(node, t.Accent) and node.accent == r"\bar")
    for bar in dict.fromkeys(bar for bar in bars if not mention(bar) and bar not in stated):
        names = [mention(factor) for factor in t.factors(bar.body)]
        plain = [name for name in names if name and name.sub is None and name.upper is None]
        if len(plain) < len(names) or not all(around.is_indexed(x.stem) for x in plain):
            continue
        index = _index_of(plain[0].stem, around)
        if (count := around.count_of(index)) and not any(
            bar in x.sides for x in around.known.pertinent
        ):
            powers = (f"^{{{source(x.sup)}}}" if x.sup else "" for x in plain)
            term = " ".join(f"{x.stem}_{index}{p}" for x, p in zip(plain, powers, strict=True))
            yield rf"{source(bar)} = \frac{{1}}{{{count}}} {_sum(index, count)} {term}", _MEAN


def dotted(found: Mention, around: Surroundings) -> Meanings:
    kept = [source(part) for part in subscripts(found)]
    is_plain = found.stem == found.letter.text and found.stem.islower()
    if is_plain and set(kept) & set(_DOTS) and (total := _total(found.stem, kept, around)):
        yield f"{found.name} = {total.sum}", "a dot is a sum over that index"


def sample_moment(found: Mention, around: Surroundings) -> Meanings:
    """It is divided by n - 1, unless the step has n in it and no n - 1: both are usual."""
    letters = _sampled(found, around)
    if not letters or not all(map(around.is_indexed, letters)):
        return
    index = _index_of(letters[0], around)
    if (count := around.count_of(index)) is None:
        return
    x, y = letters[0], letters[-1]
    head = found.name if len(subscripts(found)) == 2 else f"{replace(found, sup=None).name}^2"
    is_whole = f"{count}-1" not in around.spelt and _is_a_factor(count, around)
    divisor = count if is_whole else f"{count} - 1"
    term = rf"({x}_{index} - \bar{{{x}}}) ({y}_{index} - \bar{{{y}}})"
    given = rf"{head} = \frac{{1}}{{{divisor}}} {_sum(index, count)} {term}"
    yield given, f"${head}$ is a sample (co)variance, with the divisor ${divisor}$"


def _sampled(found: Mention, around: Surroundings) -> list[str]:
    """The one or two names whose variance or covariance this is."""
    if found.sub is not None:
        letters = letters_in(found.sub)
        return letters if found.stem == "s" and len(letters) <= 2 else []
    squares = [
        x.sup is not None and spelling(x.sup) == "2" for x in around.names if x.name == found.name
    ]
    barred = {x.letter.text for x in around.names if x.name == rf"\bar{{{x.letter.text}}}"}
    return list(barred) if found.stem in ("s", "S") and all(squares) and len(barred) == 1 else []


def _is_a_factor(count: str, around: Surroundings) -> bool:
    products = (node for node in around.nodes if isinstance(node, t.Product | t.Fraction))
    return any(source(part) == count for node in products for part in t.children(node))


def _indexing(stem: str, width: int, around: Surroundings) -> list[str]:
    """The index letters with which a name is written here, if it is with so many."""
    for found in around.names:
        parts = subscripts(found) if found.primed == stem else ()
        if len(parts) == width and all(map(around.is_index, parts)):
            return [source(part) for part in parts]
    return []


def _index_of(stem: str, around: Surroundings) -> str:
    return next(iter(_indexing(stem, 1, around)), "i")


def _sum(index: str, count: str) -> str:
    return rf"\sum_{{{index}=1}}^{{{count}}}"


def _total_over_superscript(stem: str, around: Surroundings) -> _Total | None:
    member = next((x for x in around.names if x.primed == stem and x.upper and not x.sub), None)
    index = letter_of(member.upper) if member and member.upper else None
    count = around.count_of(index) if index else None
    if not (member and index and count):
        return None
    return _Total(f"{_sum(index, count)} {member.name}", count)


def _total(stem: str, kept: list[str], around: Surroundings) -> _Total | None:
    """A sum over the dotted places."""
    is_member = around.is_indexed(family(stem)) or len(kept) > 1
    letters = _indexing(stem, len(kept), around) or list("ijk"[: len(kept)] * is_member)
    if len(letters) != len(kept) or not all(x in _DOTS or around.is_index_letter(x) for x in kept):
        return None
    places = [letter if x in _DOTS else x for x, letter in zip(kept, letters, strict=True)]
    summed = [letter for x, letter in zip(kept, letters, strict=True) if x in _DOTS]
    counts = [count for count in map(around.count_of, summed) if count]
    if len(set(places)) < len(places) or len(counts) < len(summed):
        return None
    sums = list(map(_sum, summed, counts))
    count = " ".join([*sums[:-1], f"({counts[-1]})" if " " in counts[-1] else counts[-1]])
    return _Total(f"{' '.join(sums)} {stem}_{{{' '.join(places)}}}", count)
