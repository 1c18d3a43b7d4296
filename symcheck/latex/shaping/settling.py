"""From drafts to core expressions, once every placeholder has its declaration."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import chain, combinations, count
from typing import Any

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, ZERO, Expr, Variable
from symcheck.core.printing import latex
from symcheck.core.roles import COLUMNS, DIM, ROWS, SIZE
from symcheck.core.scope import rebuild
from symcheck.core.shapes import SCALAR, lenient_shape, shape
from symcheck.core.statements import Definition
from symcheck.latex import drafts as d
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope
from symcheck.latex.shaping.constraints import Constraints
from symcheck.latex.shaping.entrywise import conjugated, operands, spread
from symcheck.latex.shaping.search import Search, equal, if_possible
from symcheck.latex.shaping.solver import Dims, Rule, Size

_COMBINING = (
    *(n.Plus, n.Negative, n.Times, n.Ratio, n.Power, n.Apply, n.Decimal, n.Member, n.Derivative),
    *(n.Transpose, n.Inverse, n.Pseudoinverse, n.Trace, n.Determinant, n.Norm, n.Kronecker, n.Vec),
    *(n.Ranged, n.Limit, n.Expectation, n.Variance, n.Covariance, d.Bars, d.ToTheT, d.Dotted),
)


class Settled:
    """Call it on a draft."""

    def __init__(
        self,
        constraints: Constraints,
        drafts: Sequence[Expr],
        random: set[Variable],
        definitions: Sequence[Definition] = (),
        earlier: "Settled | None" = None,
    ) -> None:
        self.of = constraints
        self.scope = constraints.scope
        self.random = random
        self.invented: list[Variable] = earlier.invented[:] if earlier else []
        self._done: dict[Expr, Expr] = dict(earlier._done) if earlier else {}
        self._places: dict[tuple[Variable, int], int] = dict(earlier._places) if earlier else {}
        self.sizes = Search(constraints).solved()
        self.sizes = if_possible(self.sizes, self._aligned_blocks())
        links = [link for draft in drafts for link in self._links(draft, {})]
        for definition in definitions:
            highs: dict[Expr, Size] = {x: self.of.unknown() for x in definition.parameters}
            links += [x for part in definition.parts if highs for x in self._links(part, highs)]
        links = sorted(dict.fromkeys(links), key=lambda link: isinstance(link[1], int))
        self.sizes = if_possible(self.sizes, (partial(equal, *link) for link in links))
        self._size_lone_constants(earlier)
        self._name_sizes()

    def extended(self, scope: Scope, sides: Sequence[Expr]) -> "Settled":
        """For the sides of one more formula, which change nothing that is settled."""
        twin = copy(self)
        twin.scope, twin._done = scope, dict(self._done)
        if not self.of.entrywise and all(map(twin._needs_no_sizes, sides)):
            return twin
        constraints = self.of.fork(scope, self.sizes)
        for parts in (sides, *scope.pairs):
            constraints.alike(parts)
        return Settled(constraints, sides, self.random, earlier=self)

    def _needs_no_sizes(self, draft: Expr) -> bool:
        """Whether it only combines settled parts, as most of the edits in a mend search do."""
        if draft in self._done or not isinstance(draft, n.AsWritten):
            return True
        return (
            isinstance(draft, _COMBINING)
            and all(map(self._needs_no_sizes, n.children(draft)))
            and all(_is_scalar(self(part)) for part in operands(draft, ()))
        )

    def _aligned_blocks(self) -> Iterator[Rule]:
        """Two partitions of one size are the same partition."""
        for (first, these), (second, those) in combinations(self.of.partitions, 2):
            if len(these) == len(those) > 1 and self.sizes.find(first) == self.sizes.find(second):
                yield from map(partial(partial, equal), these, those)

    def _links(self, node: Expr, highs: dict[Expr, Size]) -> Iterator[tuple[Size, Size]]:
        """An index that runs from 1 to n is likely to cover what it indexes."""
        if isinstance(node, d.Indexed):
            node = self._resolved(node)
        if isinstance(node, n.Sum | n.Product):
            is_whole = node.low is ONE and (node.high.is_Integer or isinstance(node.high, Variable))
            highs = {index: high for index, high in highs.items() if index != node.variable}
            if d.is_size(node.high) or (is_whole and node.high not in self.scope.scalars):
                highs[node.variable] = self.of.length(node.high)
        elif highs and isinstance(node, n.Member | n.Entry | n.Call):
            for at, index in enumerate(node.args[1:]):
                if index in highs:
                    yield self._place(node, at), highs[index]
        for part in n.children(node):
            yield from self._links(part, highs)

    def _place(self, node: n.Member | n.Entry | n.Call, at: int) -> Size:
        if not isinstance(node, n.Entry):
            return self._places.setdefault((node.args[0], at), self.of.unknown())
        rows, cols = dims = self.of.dims(node.body)
        if len(node.indices) == 2:
            return dims[at]
        return cols if self.sizes.is_one(rows) else rows

    def _size_lone_constants(self, earlier: "Settled | None") -> None:
        """Nothing sizes the ones of `1^T 1`, or the I of `tr(I)`, but the others like them."""
        sources = [self.of, *([earlier.of] if earlier else [])]
        ones = [length for source in sources for length in source.ones]
        identities = [length for source in sources for length, _ in source.identities]
        every = [*(length for source in sources for length in source.spacious), *identities]
        named = {self.sizes.find(length) for dims in self.of.names.values() for length in dims}

        def is_lone(length: Size) -> bool:
            found = self.sizes.find(length)
            return isinstance(found, int) and found not in named

        for group in (ones, [x for x in every if x not in ones], every):
            anchors = [x for x in group if not is_lone(x) and self.sizes.is_wide(x)]
            anchors += group if group is every else []
            lone = [x for x in group if is_lone(x) and anchors]
            self.sizes = if_possible(self.sizes, (partial(equal, x, anchors[0]) for x in lone))

    def _name_sizes(self) -> None:
        """Each size that is still free gets a letter, so that the claim is about all of them."""
        scope = self.scope
        taken = scope.survey.letters | {name for name, _ in (*scope.declared, *scope.reading.soft)}
        taken |= {size.name for size in self.invented}
        letters = "" if scope.reading.open else "nmpqrsd"
        counts = [unknown for name, unknown in self.of.unknowns.items() if name in scope.counts]
        lengths = [*chain(*self.of.names.values(), self.of.spacious, *self.of.identities, counts)]
        self._use_loose_count([x for x in lengths if self.sizes.is_wide(x) or x in counts], counts)
        for length in lengths:
            if isinstance(self.sizes.find(length), int):
                is_free = self.sizes.is_wide(length) or length in counts
                if is_free:
                    names = chain(letters, self._descriptions(length))
                    self.invented.append(Variable(next(x for x in names if x not in taken)))
                    taken.add(self.invented[-1].name)
                self.sizes.unify(length, self.invented[-1] if is_free else ONE)
                self.sizes.propagate(lenient=True)

    def _descriptions(self, length: Size) -> Iterator[str]:
        """Names for a size by what has it, since any letter may mean something else in a note."""
        for name, (rows, cols) in self.of.names.items():
            shown = d.shown(name).replace(n.SLOT, r"\cdot")
            if length in (rows, cols):
                is_matrix = not any(map(self._is_one, (rows, cols)))
                yield f"{DIM if not is_matrix else ROWS if length == rows else COLUMNS}{shown})"
        yield SIZE
        yield from (f"{SIZE}_{{{k}}}" for k in count(2))

    def _is_one(self, length: Size) -> bool:
        found = self.sizes.find(length)
        return not self.sizes.is_wide(length) if isinstance(found, int) else bool(found == ONE)

    def _use_loose_count(self, lengths: list[Size], counts: list[int]) -> None:
        r"""In `\det(cA) = c^n \det A`, the n that nothing explains is the one size that is free."""
        scope = self.scope
        letters = {"n", "N"} & scope.survey.bare - scope.survey.counts - scope.survey.summed
        loose = [Variable(x) for x in sorted(letters) if not scope.is_taken(x)]
        free = {x for x in map(self.sizes.find, lengths) if isinstance(x, int)}
        free = free if len(free) == 1 else free & set(map(self.sizes.find, counts))
        if len(loose) == len(free) == 1 and self.sizes.is_scalar(self._dims(loose[0])):
            self.sizes = if_possible(self.sizes, iter([partial(equal, free.pop(), loose[0])]))
            name = loose[0].name
            scope.guess(Doubt.RANGE, name, f"${name}$ was taken to be the size that is not stated")

    def _length(self, length: Size) -> Expr:
        found = self.sizes.find(length)
        return ONE if isinstance(found, int) else self(found)

    def __call__(self, draft: Expr) -> Expr:
        if not isinstance(draft, n.AsWritten):
            return draft
        if draft not in self._done:
            rule = Settled._spread if draft in self.of.entrywise else _RULES.get(type(draft))
            self._done[draft] = rule(self, draft) if rule else rebuild(draft, self)
        return self._done[draft]

    def _spread(self, draft: Expr) -> Expr:
        text = "a scalar function of a vector was applied to each entry"
        self.scope.guess(Doubt.SHAPE, "", text)
        return spread(draft, self._length(self.of.dims(draft).rows), self.of.entrywise, self)

    def _variable(self, node: Variable) -> Expr:
        if d.is_size(node):
            return self._length(self.of.length(node))
        dims = self._dims(node)
        is_scalar = self.sizes.is_scalar(dims)
        self._done[node] = Variable(node.name)  # in case a size is declared in terms of itself
        rows, cols = (ONE, ONE) if is_scalar else map(self._length, dims)
        plain = Variable(d.shown(node), rows, cols, node.domain, node.role)
        known = self.scope.known(plain.name, node.role)
        if known is None or node.domain.is_integer:
            return plain.but(random=True) if node in self.random else plain
        if d.LOCAL not in node.name:
            return plain.but(domain=known.domain, random=node in self.random)
        # A bound variable captures its namesake, as in the definitions that are used under it.
        return plain if known.domain.is_integer else plain.but(domain=known.domain)

    def _dims(self, name: Variable) -> Dims:
        if name in self.of.names:
            return self.of.names[name]
        known = self.scope.known(name.name, name.role)
        return Dims(ONE, ONE) if known is None else self.of.declared(known)

    def _resolved(self, node: d.Indexed) -> Expr:
        own = d.named(node)
        assert own is not None
        is_label = isinstance(node.own, Variable) and self.scope.is_taken(own.name)
        if is_label or self.sizes.is_matrix(self._dims(own)):
            return node.own
        for entry in node.entries:
            holder = d.named(entry.body)
            assert holder is not None
            if sum(map(self.sizes.is_wide, self._dims(holder))) == len(entry.indices):
                self.of.dims(entry.body)
                return entry
        return node.own

    def _bars(self, node: d.Bars) -> Expr:
        body = self(node.body)
        rows, cols = lenient_shape(body)
        if (rows, cols) == SCALAR:
            return n.Apply("abs", body)
        return n.Norm(body, "") if ONE in (rows, cols) else n.Determinant(body)

    def _to_the_t(self, node: d.ToTheT) -> Expr:
        body = self(node.body)
        is_name = isinstance(body, Variable) or not isinstance(body, n.AsWritten)
        is_power = lenient_shape(body) == SCALAR and (is_name or not has_matrices(body))
        return n.Power(body, self(node.exponent)) if is_power else n.Transpose(body)

    def _adjoint(self, node: d.Adjoint) -> Expr:
        body = self(node.body)
        return conjugated(body) if lenient_shape(body) == SCALAR else n.Transpose(conjugated(body))

    def _dotted(self, node: d.Dotted | d.Crossed) -> Expr:
        left, right = map(self, node.args)
        if all(rows != ONE and cols == ONE for rows, cols in map(lenient_shape, (left, right))):
            is_inner = isinstance(node, d.Dotted)
            return n.Times(n.Transpose(left), right) if is_inner else _cross(left, right)
        return n.Times(*_factors(left), *_factors(right))

    def _filled(self, node: n.Identity | n.Ones | n.Zeros) -> Expr:
        lengths = [self._length(self.of.length(part)) for part in node.args]
        if any(length is not ONE for length in lengths):
            return type(node)(*lengths)
        return ZERO if isinstance(node, n.Zeros) else ONE

    def _maybe_identity(self, node: d.MaybeIdentity) -> Expr:
        length = self._length(self.of.dims(node).rows)
        if length is ONE:
            return self(node.own)
        return n.Identity(length if d.is_size(node.size) else self(node.size))

    def _entry(self, node: n.Entry) -> Expr:
        entry = rebuild(node, self)
        if _is_scalar(entry.body):
            raise Unsupported(f"${latex(entry.body)}$ is a scalar, so its subscript is not read")
        return entry

    def _antiderivative(self, node: d.Antiderivative) -> Expr:
        raise Unsupported(r"this integral needs both its limits, as in $\int_a^b$")

    def _later(self, node: d.Later) -> Expr:
        return self.scope.builders[int(node.number)](*map(self, node.parts))


def _cross(left: Expr, right: Expr) -> Expr:
    if any(shape(column).rows != 3 for column in (left, right)):
        raise Unsupported(r"a cross product is of two vectors in $\mathbb{R}^3$: declare them so")

    def term(first: int, second: int) -> Expr:
        return n.Times(n.Entry(left, first), n.Entry(right, second))

    pairs = ((2, 3), (3, 1), (1, 2))
    return n.Block(1, *(n.difference(term(a, b), term(b, a)) for a, b in pairs))


def _factors(node: Expr) -> tuple[Expr, ...]:
    return node.factors if isinstance(node, n.Times) else (node,)


def _is_scalar(node: Expr) -> bool:
    with suppress(IllFormed, Unsupported):
        return shape(node) == SCALAR
    return False


def has_matrices(node: Expr) -> bool:
    return any(isinstance(x, Variable) and not x.rows == x.cols == ONE for x in n.walk(node))


_RULES: dict[type, Callable[[Settled, Any], Expr]] = {
    Variable: Settled._variable,
    d.Conjugate: lambda self, node: conjugated(self(node.body)),
    d.Adjoint: Settled._adjoint,
    d.Bars: Settled._bars,
    d.ToTheT: Settled._to_the_t,
    **dict.fromkeys([d.Dotted, d.Crossed], Settled._dotted),
    d.Antiderivative: Settled._antiderivative,
    d.MaybeIdentity: Settled._maybe_identity,
    n.Entry: Settled._entry,
    d.Later: Settled._later,
    d.Indexed: lambda self, node: self(self._resolved(node)),
    **dict.fromkeys([n.Identity, n.Ones, n.Zeros], Settled._filled),
}
