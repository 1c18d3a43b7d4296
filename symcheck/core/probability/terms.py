"""Small tools for taking probability terms apart and putting them together."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Chance, Expr, Law, Outcome, Variable
from symcheck.core.printing import latex
from symcheck.core.probability.families import FAMILIES
from symcheck.core.scope import free_variables, rebuild
from symcheck.core.statements import Claim, Fact, Range, Statement

Quantity = tuple[str, tuple[Expr, ...]]
USUAL_LAW = Law("p")
OWN_NODES = (Chance, Law, n.Total, n.Mean, n.Measure, n.UpTo)
MOMENTS = (n.Expectation, n.Variance, n.Covariance)
_CHANGEABLE = frozenset({*OWN_NODES, *MOMENTS, Outcome, n.Integral})
_SPELLINGS = {"P": "p", r"\Pr": "p", "Q": "q"}
_LETTER = re.compile(r"\\(?!math|bold|hat|bar|tilde|vec)[a-zA-Z]+|(?<![\\a-zA-Z])[a-zA-Z]+")


def outcome(subject: Expr, value: Expr | None = None) -> Outcome:
    """That the subject takes a value; by default the one that it spells, as in `p(x)`."""
    value = subject if value is None else value
    if isinstance(subject, n.Member | n.Entry) and isinstance(subject.args[0], Variable):
        return Outcome(subject.args[0].name, value, *subject.indices)
    name = latex(subject)
    if isinstance(subject, Variable) and subject.random and name[0].isupper():
        name = re.sub("'+$", _spelt_out, name)
    return Outcome(name, value)


def _spelt_out(primes: re.Match[str]) -> str:
    """`x'` is another value of `x`, but a random `X'` is another quantity."""
    return "^{" + r"\prime" * len(primes[0]) + "}"


def slice_name(name: str) -> str:
    """The sequence that `x_{a:b}` is a member of."""
    return f"{name}_{{{n.SLOT}:{n.SLOT}}}"


def chance(law: Law, asked: Sequence[Outcome], given: Sequence[Outcome] = ()) -> Chance:
    return Chance(law, len(asked), *asked, *given)


def quantity(part: Outcome) -> Quantity:
    return part.quantity, part.indices


def is_named(term: Expr) -> bool:
    return isinstance(term, Chance) and term.law.name in FAMILIES


def is_unknown(term: Expr) -> bool:
    return isinstance(term, Chance) and not is_named(term)


def usual(law: Law) -> Law:
    """`P`, `Pr` and `p` are one law."""
    return Law(_SPELLINGS.get(law.name, law.name), *law.parameters)


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """`x`, `X`, `x'` and a bold `x` may all name one quantity."""
    plain = re.sub(r"\\(?:mathbf|boldsymbol|mathrm)\{(\\?\w+)\}", r"\1", name)
    return plain.removesuffix(f"^{{({n.SLOT})}}").rstrip("'").lower()


def letter(name: str) -> str:
    r"""The `x` of `x_1` and of `\bar{x}`."""
    found = _LETTER.search(name)
    return found[0] if found else name


def ordered(parts: Iterable[Outcome]) -> list[Outcome]:
    return sorted(
        set(parts),
        key=lambda part: (part.quantity, [*map(latex, part.args[2:])], latex(part.value)),
    )


def marginal(law: Law, parts: Iterable[Outcome]) -> Expr:
    listed = ordered(parts)
    return chance(law, listed) if listed else ONE


def within(parts: Iterable[Expr]) -> Iterator[Expr]:
    return n.walk(n.Plus(*parts))


def chances(*parts: Expr) -> list[Chance]:
    return list(dict.fromkeys(term for part in parts for term in _chances_in(part)))


@lru_cache(maxsize=20_000)
def _chances_in(node: Expr) -> tuple[Chance, ...]:
    if Chance not in _kinds_in(node):
        return ()
    own = [node] if isinstance(node, Chance) else []
    return (*own, *chances(*n.children(node)))


def unknowns(*parts: Expr) -> list[Chance]:
    return [term for term in chances(*parts) if is_unknown(term)]


@lru_cache(maxsize=20_000)
def _kinds_in(node: Expr) -> frozenset[type]:
    return frozenset({type(node)}).union(*map(_kinds_in, n.children(node)))


def holds_any(parts: Iterable[Expr], *kinds: type) -> bool:
    return any(not _kinds_in(part).isdisjoint(kinds) for part in parts)


def upwards(change: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
    """Applies the change, children first, to every node that is or holds one of ours."""
    done: dict[Expr, Expr] = {}

    def visit(node: Expr) -> Expr:
        if _kinds_in(node).isdisjoint(_CHANGEABLE):
            return node
        if node not in done:
            done[node] = change(rebuild(node, visit))
        return done[node]

    return visit


def replaced(node: Expr, old: Expr, new: Expr, spared: tuple[type, ...] = ()) -> Expr:
    """With `new` for each `old`, such as a member of a sequence, whose letters are free there."""
    if not free_variables(old) <= free_variables(node) or isinstance(node, spared):
        return node
    if node == old:
        return new
    if isinstance(node, n.Binder) and node.variable in free_variables(old):
        return node
    return rebuild(node, lambda part: replaced(part, old, new, spared))


def factors(node: Expr) -> tuple[list[Expr], list[Expr]]:
    """What a product multiplies, in order, and what it divides by."""
    match node:
        case n.Times():
            split = [factors(factor) for factor in node.factors]
            return [f for top, _ in split for f in top], [f for _, low in split for f in low]
        case n.Ratio():
            above, below = factors(node.numerator)
            if not holds_any([node.denominator], Chance):
                return above, [*below, node.denominator]
            down, up = factors(node.denominator)
            if all(isinstance(factor, Chance) for factor in down):
                return [*above, *up], [*below, *down]
            return above, [*below, node.denominator]
        case n.Negative():
            above, below = factors(node.body)
            return [-ONE, *above], below
    return ([] if node == ONE else [node]), []


def product(above: Sequence[Expr], below: Sequence[Expr] = ()) -> Expr:
    kept = [factor for factor in above if factor != ONE] or [ONE]
    top = kept[0] if len(kept) == 1 else n.Times(*kept)
    return top if set(below) <= {ONE} else n.Ratio(top, product(below))


def mentions(node: Expr, variable: Variable) -> bool:
    return variable in free_variables(node)


def sign_for(discrete: bool) -> str:
    return r"\sum" if discrete else r"\int"


def is_own(part: Outcome) -> bool:
    """Whether the value is spelt like its quantity, as in `p(x)` and `P(X = x)`."""
    own = outcome(part.value)
    return folded(own.quantity) == folded(part.quantity) and own.indices == part.indices


def is_event(name: Variable) -> bool:
    """A capital that is not declared random may be a set, which happens or does not."""
    return letter(name.name)[0].isupper() and not name.random


def random_parts(node: Expr) -> list[Expr]:
    """The random names and members on which the value depends."""
    if isinstance(node, Variable):
        return [node] if node.random else []
    if isinstance(node, n.Member) and node.sequence.random:
        return [node]
    if isinstance(node, MOMENTS):
        return []
    found = dict.fromkeys(part for child in n.children(node) for part in random_parts(child))
    return [part for part in found if not (isinstance(node, n.Total) and part == node.variable)]


def without_chances(node: Expr) -> Expr:
    if Chance not in _kinds_in(node):
        return node
    return ONE if isinstance(node, Chance) else rebuild(node, without_chances)


def owner(part: Expr) -> Expr:
    """The sequence of a member; anything else is its own."""
    return part.sequence if isinstance(part, n.Member) else part


def listed_events(node: n.Sum) -> list[Expr]:
    """The `B_i` of a sum whose terms have the probability of `B_i` as a factor."""
    parts = (x for term in factors(node.body)[0] if is_unknown(term) for x in term.asked)
    return [x for x in parts if x.indices == (node.variable,) and is_own(x)]


def chance_within(subject: Expr, low: Expr, high: Expr) -> Expr:
    """That this is 1 says what the support is, where the text only implies it."""
    inside = n.Times(
        n.Indicator(low, n.Relation.LE, subject), n.Indicator(subject, n.Relation.LE, high)
    )
    return n.Measure(rf"\Pr({latex(low)} \le {latex(subject)} \le {latex(high)})", inside)


def chance_of_any(event: Expr) -> Expr:
    """That this is 1 says that the members of a sequence are a partition."""
    return n.Measure(rf"\Pr(\text{{exactly one }} {latex(event)})", outcome(event))


def stated_range(head: Chance, over: Sequence[Range]) -> list[Expr]:
    """Indicators of the values for which a fact gives a density."""
    spans = [x for x in over if any(part.value == x.variable for part in head.asked)]
    ends = [(x.low, x.variable) for x in spans] + [(x.variable, x.high) for x in spans]
    return [n.Indicator(a, n.Relation.LE, b) for a, b in ends if a is not None and b is not None]


def recurrence(fact: Fact, goal: Statement) -> tuple[n.Member, Expr] | None:
    """What a fact says a random member is, in terms of others, beside a conditional mean."""
    match fact.statement:
        case Claim(n.Member() as member, n.Relation.EQ, body) if member.sequence.random:
            is_general = all(x.low is None and x.high is None for x in fact.over)
            is_averaged = holds_any(goal.parts, n.Mean)
            is_shown = any(term.has(member.sequence) for term in chances(*goal.parts))
            if is_general and is_averaged and not is_shown and not body.has(member):
                return member, body
    return None


def is_slice(part: Outcome) -> bool:
    return part.quantity.endswith(slice_name(""))


def runs_over_values(node: Expr) -> bool:
    """Whether this sums or integrates a density between stated ends."""
    if not isinstance(node, n.Sum | n.Integral):
        return False
    parts = (part for term in unknowns(node.body) for part in term.outcomes)
    moving = [part for part in parts if mentions(part.value, node.variable)]
    return any(part.value == node.variable or not is_own(part) for part in moving)
