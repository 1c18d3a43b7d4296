"""What the methods of a derivation do: read their arguments, judge, and record steps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import sympy

from symcheck.core.adopt import adopt, stock_names
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Relation, Variable
from symcheck.core.results import Step
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Definition, Fact, Range, Statement
from symcheck.core.verdict import Kind, Verdict
from symcheck.derivation.arguments import statement
from symcheck.derivation.context import Context
from symcheck.derivation.declaring import check_exact, check_positions, declaration
from symcheck.derivation.judging import conclusions, judge_claim, judge_given, settles_a_condition
from symcheck.derivation.lines import Line
from symcheck.derivation.places import Place, caller
from symcheck.derivation.record import Record, step_of
from symcheck.derivation.stock import Stock
from symcheck.derivation.typed import Reader

Citing = Line | Sequence[Line]


class Writer:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.context = Context()
        self._ended: set[Variable] = set()
        self.stock = Stock()  # symbols that were used without being declared
        self._origins: dict[Variable, object] = {}  # the SymPy object behind each stock name

    @contextmanager
    def case(self) -> Iterator[None]:
        outer = self.context
        self.context = outer.copy()
        try:
            yield
        finally:
            self._ended |= set(self.context.names) - set(outer.names)
            self.context = outer

    def place(self, method: str = "") -> Place:
        return caller(method, self.record.path)

    # Reading

    def read(self, *sides: object) -> list[Expr]:
        parts = [side if isinstance(side, str) else self._adopt(side) for side in sides]
        if not any(isinstance(part, str) for part in parts):
            return parts
        with self._reader() as reader:
            return reader.sides(parts)

    def claims(self, arguments: Sequence[object]) -> list[Statement]:
        match arguments:
            case [str(text)]:
                with self._reader() as reader:
                    return reader.claims(text)
        return [statement(arguments, self.read)]

    def meet(self, arguments: Sequence[object]) -> None:
        """Learn the symbols of a statement ahead of LaTeX that speaks of them."""
        for argument in arguments:
            for part in argument.args if isinstance(argument, sympy.Rel) else [argument]:
                if isinstance(part, sympy.Expr):
                    self._adopt(part)

    def _adopt(self, value: object) -> Expr:
        part = adopt(value)
        for name, symbol in stock_names(value):
            if (first := self._origins.setdefault(name, symbol)) != symbol:
                both = f"two different symbols, {first} and {symbol}, are both written"
                raise Unsupported(f"{both} ${name.name}$: rename one")
        check_positions(part)
        check_exact(part)
        for name in in_order([part]):
            if name in self._ended:
                raise ValueError(f"${name.name}$ belongs to a case that has ended")
            if not self.knows(name):
                self.stock.names[name] = self.place().whole
        self.stock.uses.append(part)
        return part

    @contextmanager
    def _reader(self) -> Iterator[Reader]:
        reader = Reader([*self.stock.names, *self.context.names])
        yield reader
        for name in reader.new:
            self.declare(name)
        for fact in reader.implied:
            self.give(fact)

    # Givens

    def knows(self, name: Variable) -> bool:
        return name in self.context.names or name in self.stock.names

    def introduce(self, variable: Variable) -> Variable:
        names = self.context.names
        for known in (*names, *self.stock.names):
            namesake = (known.name, known.role) == (variable.name, variable.role)
            if namesake and (known != variable or known in self.context.definitions):
                raise ValueError(f"${known.name}$ already means something else: use a new name")
        if variable not in names:
            names.append(variable)
        self._ended.discard(variable)
        return variable

    def declare(self, variable: Variable) -> Step:
        self.introduce(variable)
        step = Step(self.place().whole, Verdict(Kind.GIVEN, "declared"), text=declaration(variable))
        self.record.items.append(step)
        return step

    def assume(self, arguments: Sequence[object]) -> Line:
        match arguments:
            case [str(text)]:
                return self._cite(self._assume_latex(text))
        return self._cite([self.give(Fact(statement(arguments, self.read)))])

    def _assume_latex(self, text: str) -> list[Step]:
        reader = Reader([*self.stock.names, *self.context.names])
        facts = [_defining_only(reader.new, fact) for fact in reader.givens(text)]
        defined = [f.statement.name for f in facts if isinstance(f.statement, Definition)]
        steps = [self.declare(name) for name in reader.new if name not in defined]
        steps += map(self.give, (*facts, *reader.implied))
        return steps or [Step(self.place().whole, Verdict(Kind.GIVEN, "declared"))]

    def give(self, fact: Fact) -> Step:
        """Put a definition or an assumption in force."""
        context, span, stated = self.context, self.place().whole, fact.statement
        fact = replace(fact, label=self.record.label(span))
        if isinstance(stated, Definition):
            self.introduce(stated.name)
            verdict = judge_given(fact, context)
            context.definitions[stated.name] = fact
        else:
            fact = context.assumption(fact)
            verdict = judge_given(fact, context)
            context.assumptions.append(fact)
        shown = stated if isinstance(stated, Definition) else context.as_shown([stated])[0]
        step = step_of(stated if verdict.is_error else shown, span, fact.label, verdict)
        if verdict.is_error:
            context.ill_formed.append(fact)
            step = replace(step, mistake=context.mistake)
        self.record.items.append(step)
        return step

    # Claims

    def claim(self, read: Callable[[], Sequence[Statement]], place: Place, by: Citing) -> Line:
        """`place` has an argument for each side, if the sides were given apart."""
        cited = self._cited(by)
        try:
            links = read()
        except Unsupported as error:
            verdict, label = Verdict(Kind.UNCHECKED, str(error)), self.record.label(place.whole)
            step = Step(place.whole, verdict, label=label, mistake=self.context.mistake)
            self.record.items.append(step)
            return self._cite([step])
        steps: list[Step] = []
        provisos: list[Fact] = []
        for at, link in enumerate(links):
            span = place.argument(at + 1)
            label = self.record.label(span)
            verdict, needed = judge_claim(link, label, cited, self.context)
            continues = at > 0 and link.parts[0] == links[at - 1].parts[-1]
            step = step_of(link, span, label, verdict)
            steps.append(replace(step, continues=continues, mistake=self.context.mistake))
            provisos += needed
        # Other indices would not fit a counterexample or a side condition.
        if all(step.verdict.holds and not step.verdict.conditions for step in steps):
            for at, link in enumerate(self.context.as_shown(links)):
                shown = step_of(link, place.whole, "", steps[at].verdict)
                steps[at] = replace(steps[at], left=shown.left, right=shown.right, text=shown.text)
        self.record.items += steps
        if any(step.verdict.kind is not Kind.PROVED for step in steps):
            return self._cite(steps)
        facts = conclusions(links, [step.label for step in steps], self.context)
        return self._cite(steps, facts, [*dict.fromkeys(provisos)])

    def _cited(self, by: Citing) -> list[Line]:
        cited = list(by) if isinstance(by, Sequence) else [by]
        for line in cited:
            if not isinstance(line, Line):
                raise TypeError("by= cites what assume, equal and hence return")
            if line not in self.context.lines:
                raise ValueError(f"{line._label} is in another case or another derivation")
        return [*dict.fromkeys([*cited, *filter(settles_a_condition, self.context.lines)])]

    def _cite(
        self, steps: Sequence[Step], facts: Sequence[Fact] = (), provisos: Sequence[Fact] = ()
    ) -> Line:
        line = Line(tuple(steps), tuple(facts), tuple(provisos))
        self.context.lines.append(line)
        return line


def _defining_only(new: Sequence[Variable], fact: Fact) -> Fact:
    """An equation for a name that is already in use is an assumption about it."""
    stated = fact.statement
    if not isinstance(stated, Definition) or stated.name in new:
        return fact
    equation = Claim(stated.head, Relation.EQ, stated.body)
    return Fact(equation, over=tuple(map(Range, stated.parameters)))
