"""Two ways to run the table of operations: code made by `lambdify`, and linked closures."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

import sympy

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr
from symcheck.core.scope import free_variables, is_random
from symcheck.numeric.evaluate.operations import lowered
from symcheck.numeric.evaluate.scalars import Value
from symcheck.numeric.evaluate.scope import Code, Scope, kept, reader
from symcheck.numeric.evaluate.steps import MOMENTS, SCOPE, Later, Quoted, Step

_COSTLY = (n.Binder, n.Derivative, n.Inverse, n.Pseudoinverse, n.Determinant, n.Computed, *MOMENTS)
WORK_OF_A_NODE = 4
_DEEPEST = 30  # Python's parser limits how deeply brackets nest


@lru_cache(maxsize=5000)
def compiled(node: Expr) -> Code:
    """The expression as a function of a scope."""
    if not node.args:
        return _linked(node)
    printer = _Printer(node)
    # `Later` hides the expression, or lambdify would put the author's names among the globals.
    make = sympy.lambdify(
        [],
        Later(node),
        modules=[printer.names],
        printer=printer,
        use_imps=False,
        cse=lambda whole: (printer.shared, whole),
        docstring_limit=0,
    )
    code: Code = make()
    return code


def evaluate(node: Expr, scope: Scope) -> Value:
    return compiled(node)(scope)


class _Printer:
    """Prints calls and generated names, and nothing else."""

    def __init__(self, root: Expr) -> None:
        self.names: dict[str, object] = {}
        self.shared: list[tuple[str, str]] = []
        self._worth_keeping = set(_worth_keeping(root))
        self._printed: dict[Expr, str] = {}
        self._calls = 0
        self._source = self._function(root, 0)

    def doprint(self, part: object) -> str:
        return part if isinstance(part, str) else self._source

    def _name(self, value: object) -> str:
        name = f"c{len(self.names)}"
        self.names[name] = value
        return name

    def _function(self, body: Expr, depth: int) -> str:
        return self._counted(lambda: self._print(body, depth + 1))

    def _counted(self, print_body: Callable[[], str]) -> str:
        outside, self._calls = self._calls, 2
        source = print_body()
        work, self._calls = self._calls, outside
        return f"lambda s: s.spend({work}) or {source}"

    def _print(self, part: object, depth: int) -> str:
        if isinstance(part, Step):
            self._calls += 1
            arguments = [self._print(argument, depth + 1) for argument in part.arguments]
            return f"{self._name(part.operation)}({', '.join(arguments)})"
        if isinstance(part, Later):
            return self._function(part.body, depth)
        if not isinstance(part, sympy.Expr):
            return "s" if part is SCOPE else self._name(_constant(part))
        if part not in self._worth_keeping and depth < _DEEPEST:
            return self._print(lowered(part), depth)
        if part not in self._printed:
            source = self._counted(lambda: self._print(lowered(part), 0))
            self.shared.append((name := f"f{len(self.shared)}", source))
            self._printed[part] = f"{self._name(kept(part))}(s, {name})"
        self._calls += 1
        return self._printed[part]


def _constant(part: object) -> object:
    return part.value if isinstance(part, Quoted) else part


def _worth_keeping(root: Expr) -> Iterator[Expr]:
    """What is costly, what occurs twice, and what does not change in the loop around it."""
    uses: Counter[Expr] = Counter()
    for node in n.walk(root):
        if isinstance(node, _COSTLY):
            yield node
        if isinstance(node, (n.Ranged, n.Limit, *MOMENTS)):
            yield from _unchanging(node)
        uses.update(part for part in n.children(node) if _is_compound(part))
    yield from (node for node, count in uses.items() if count > 1)


def _is_compound(node: Expr) -> bool:
    return bool(node.args) and not isinstance(node, n.Member | n.Decimal)


def _unchanging(loop: Expr) -> Iterator[Expr]:
    pending, seen = [loop], set()
    while pending:
        for part in filter(_is_compound, n.children(pending.pop())):
            is_loop = isinstance(loop, n.Binder)
            if not (loop.variable in free_variables(part) if is_loop else is_random(part)):
                yield part
            elif part not in seen:
                seen.add(part)
                pending.append(part)


def walked(node: Expr, scope: Scope) -> Value:
    """The same value with no source made: quicker for many near-copies evaluated once each."""
    return _linked(node)(scope)


@lru_cache(maxsize=20_000)
def _linked(node: Expr) -> Code:
    """Near-copies share the closures of their common parts, and the values that those keep."""
    if not node.args:
        return reader(node) if isinstance(node, n.Variable) else _closure(lowered(node))
    keep, code = kept(node), _closure(lowered(node))

    def counted(scope: Scope) -> Value:
        scope.spend(WORK_OF_A_NODE)
        return code(scope)

    return counted if isinstance(node, n.Member) else lambda scope: keep(scope, counted)


def _closure(part: object) -> Code:
    if isinstance(part, sympy.Expr):
        return _linked(part)
    if type(part) is not Step:
        constant = _linked(part.body) if type(part) is Later else _constant(part)
        return (lambda scope: scope) if part is SCOPE else lambda _: constant
    operation, codes = part.operation, [*map(_closure, part.arguments)]
    if len(codes) == 2:
        first, second = codes
        return lambda scope: operation(first(scope), second(scope))
    return lambda scope: operation(*[code(scope) for code in codes])
