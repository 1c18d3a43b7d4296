"""Which kinds of point to try, and in what order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, cycle, permutations, product, repeat
from random import Random

from flint import fmpq

from symcheck.core import nodes as n
from symcheck.core.nodes import Variable
from symcheck.numeric.sample import styles
from symcheck.numeric.sample.chance import Noise
from symcheck.numeric.sample.model import Model
from symcheck.numeric.sample.plan import SamplePlan
from symcheck.numeric.sample.styles import Style

Sizes = dict[Variable, int]
LARGEST_IN_ORDERS, LARGEST_AMPLE = 5, 8
MOST_SIZES_IN_EVERY_ORDER = 3
NEAREST_FAR, FURTHEST = 3, 2000  # of the numbers in a claim that far values are to pass
_ORDINARY = (styles.PLAIN, styles.POSITIVE, styles.UNIT, styles.FRACTIONS, styles.SIGNED_UNIT)
_GENTLE = (styles.MILD_POSITIVE, styles.MILD, styles.UNIT)
_RARITIES = (1, 1, 1, 2, 1, 1000, 1, 30, 1, 10**6, 1)
_NOISES = (Noise.ALL, Noise.ENTRIES, Noise.NONE, Noise.ALL, Noise.MEMBERS)


def ordinary(model: Model, random: Random) -> Iterator[SamplePlan]:
    """Small distinct sizes, and values with nothing special about them."""
    kinds = cycle(_GENTLE if model.is_inexact else _ORDINARY)
    orders = _distinct(model.sizes, random)
    for number in count():
        # Sizes that suit the facts are rarer than styles that do, so they change faster.
        style = next(kinds) if number != 1 or len(model.sizes) < 2 else _first(model)
        yield _plan(model, style, next(orders), number)


def _first(model: Model) -> Style:
    return (_GENTLE if model.is_inexact else _ORDINARY)[0]


def searching(model: Model, random: Random) -> Iterator[SamplePlan]:
    """Every style, among sizes in every order, equal sizes, ones and larger sizes."""
    kinds = [styles.TIES, styles.FRACTIONS, styles.NEGATIVE, styles.SIGNED_UNIT, styles.POSITIVE]
    kinds += [styles.SPARSE if model.lengths else styles.TIES, styles.UNIT, styles.PLAIN]
    if model.is_inexact:
        kinds[1:1] = [styles.MILD]
        kinds.append(styles.MILD_POSITIVE)
    else:
        kinds += [styles.WIDE, styles.LARGE, styles.TIES, styles.TINY, styles.VAST]
        kinds += [styles.around(_numbers(model))]
    orders = _distinct(model.sizes, random)
    if model.lengths and model.equations:
        yield _plan(model, styles.CORNER, dict.fromkeys(model.sizes, 2), 0)
    for number, style in enumerate(cycle(kinds)):
        sizes = _unusual(model, random, number // 3) if number % 3 == 2 else next(orders)
        low_rank = model.ranks_matter and number % 3 != 2 and number % 4 in (1, 2)
        on_boundary = model.boundary is not None and number % 4 == 3
        yield _plan(model, style, sizes, number + 1, low_rank, on_boundary)


def pinning(model: Model, like: SamplePlan) -> Iterator[SamplePlan]:
    """One variable at a special or a far value, and the others ordinary.

    That reaches the branches of a fact, such as b = 0 in ab = 0, and the whole of a range.
    First come the points where the goal has a break.
    """
    yield from (replace(like, on_break=at) for at in range(len(model.breaks)))
    branching = [r for r in model.equations if not r.assignments and not r.drawn]
    factors = [name for name in model.values if any(name in r.names for r in branching)]
    scalars = [x for x in model.values if x.rows == x.cols == n.ONE]
    numbers = [x for x in scalars if model.is_inexact and not x.random]
    pins = [(name, style) for name in numbers for style in _range_styles(model, name)]
    pins += [(name, styles.ZEROS) for name in dict.fromkeys([*factors, *numbers])]
    pins += [(name, styles.MINUS_ONE if name in scalars else styles.CORNER) for name in factors]
    pins += [(name, styles.IDENTITY) for name in factors]
    pins += [(name, styles.TIES) for name in factors if model.traits[name].structures] * 3
    for name, style in pins:
        yield replace(like, pinned={name: style})
    if any(len(r.linear_in) < len(r.names) for r in branching):
        far = (styles.beyond(_largest_number(model), sign) for sign in (1, -1))
        yield from (replace(like, style=style) for style in (*far, styles.LARGE, styles.WIDE))
    counts = [name for name in model.sizes if model.has_cases and name not in model.lengths]
    for name in counts:
        yield replace(like, sizes={**like.sizes, name: _largest_number(model) + 2})


def _range_styles(model: Model, name: Variable) -> Iterator[Style]:
    """Each end of the range, or a far value on a side that has no end."""
    has_end = {bound.is_lower for bound in model.traits[name].bounds}
    yield styles.HIGH_END if False in has_end else styles.beyond(_largest_number(model), 1)
    yield styles.LOW_END if True in has_end else styles.beyond(_largest_number(model), -1)


def _largest_number(model: Model) -> int:
    sizes = (int(abs(number).ceil()) for number in _numbers(model))
    return max([NEAREST_FAR, *(size for size in sizes if size <= FURTHEST)])


def smaller(model: Model, found: SamplePlan, sizes: Sizes) -> Iterator[SamplePlan]:
    """Simple values at sizes no larger than those of a counterexample, the smallest first."""
    ranges = [_up_to(size) for size in sizes.values()]
    if len(ranges) > MOST_SIZES_IN_EVERY_ORDER + 1:
        choices = [tuple(min(size, cap) for size in sizes.values()) for cap in (1, 2, 3)]
    else:
        choices = sorted(product(*ranges), key=sum)
    for choice in chain(choices, repeat(choices[-1])):
        for style in (styles.SIMPLEST, styles.SIMPLE, styles.SIMPLEST):
            wishes = dict(zip(sizes, choice, strict=True))
            fewer = min(found.outcomes, 2 if style is styles.SIMPLE else 3)
            outcomes = (
                fewer if found.noise is Noise.NONE else _square_above(model, wishes, found.noise)
            )
            rarity = found.rarity if style is styles.SIMPLE else 1
            yield replace(found, style=style, sizes=wishes, outcomes=outcomes, rarity=rarity)


def _up_to(size: int) -> list[int]:
    return sorted({*range(1, min(size, 6) + 1), size})


def _plan(
    model: Model,
    style: Style,
    sizes: Sizes,
    number: int,
    low_rank: bool = False,
    edge: bool = False,
) -> SamplePlan:
    if not model.needs_outcomes:
        return SamplePlan(style, sizes, 1, Noise.NONE, low_rank, edge)
    noise = _NOISES[number % len(_NOISES)] if model.chance.scaled else Noise.NONE
    outcomes = _square_above(model, sizes, noise) if noise is not Noise.NONE else 3
    if noise is Noise.NONE and model.chance.variables and not model.chance.split:
        outcomes = max(3, min(max(sizes.values(), default=0) + 1, 6)) + number % 3
    rarity = _RARITIES[number % len(_RARITIES)] if noise is Noise.NONE else 1
    return SamplePlan(style, sizes, outcomes, noise, low_rank, edge, rarity)


def _square_above(model: Model, sizes: Sizes, noise: Noise) -> int:
    """Enough outcomes for the variables that must be uncorrelated."""
    largest, needed = max(sizes.values(), default=2), 0
    for variable in model.chance.scaled:
        is_whole = variable not in model.chance.split
        is_vector = variable.rows != n.ONE and not model.chance.is_split_by_entry(variable)
        members = largest + 1 if is_whole and variable.role is n.Role.SEQUENCE else 1
        entries = int(variable.rows) if variable.rows.is_Integer else largest
        needed += (members if noise is not Noise.ENTRIES else 1) * (entries if is_vector else 1)
    return next(root * root for root in count(2) if root * root > needed)


def _distinct(names: Sequence[Variable], random: Random) -> Iterator[Sizes]:
    """Every order of a few sizes; random orders of more."""
    values = [2 + at % (LARGEST_IN_ORDERS - 1) for at in range(len(names))]
    if len(names) == 1:
        yield from ({names[0]: size} for size in cycle((3, 2, 4)))
    if len(names) <= MOST_SIZES_IN_EVERY_ORDER:
        for order in permutations(values[::-1]):
            yield dict(zip(names, order, strict=True))
    while True:
        pool = values if random.random() < 0.5 else [*values, LARGEST_IN_ORDERS]
        sizes = random.sample(pool, len(names))
        if (
            names and random.random() < 0.3
        ):  # as the rows of data may have to exceed the rest together
            sizes[sizes.index(max(sizes))] = min(sum(sizes) - max(sizes) + 1, LARGEST_AMPLE)
        yield dict(zip(names, sizes, strict=True))


def _unusual(model: Model, random: Random, number: int) -> Sizes:
    names = model.sizes
    if number % 4 == 0:
        return {name: 1 if number == 0 else random.randint(1, 3) for name in names}
    if number % 4 == 2:
        return dict.fromkeys(names, 2 + number // 4 % 3)
    sizes = {name: random.randint(1, 3) for name in names}
    if names:
        name = names[number // 2 % len(names)]
        steps = [6, 7, 9, 12] if name in model.lengths else [7, 12, 31, 8, 101, 300]
        if model.chance.split or (model.is_inexact and model.lengths):
            steps = [4, 5]  # the cost grows steeply
        sizes[name] = steps[number // 2 // len(names) % len(steps)]
    return sizes


def _numbers(model: Model) -> list[fmpq]:
    found = [fmpq(node.p, node.q) for node in model.nodes if node.is_Rational]
    powers = (node for node in model.nodes if isinstance(node, n.Power) and node.base == 10)
    exponents = (node.exponent for node in powers if node.exponent.is_Integer)
    return [fmpq(1), *found, *(fmpq(10) ** int(x) for x in exponents if abs(x) < 2000)]
