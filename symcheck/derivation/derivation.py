"""A derivation: names, assumptions and claims in order, each claim judged as it is made."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any

from symcheck.core import nodes as n
from symcheck.core.adopt import adopt
from symcheck.core.errors import IllFormed
from symcheck.core.nodes import ONE, Domain, Expr, Relation, Role, Variable
from symcheck.core.prepare import prepare
from symcheck.core.results import FileResult, Prose, Span, Step
from symcheck.core.scope import in_order, is_random
from symcheck.core.shapes import SCALAR, shape
from symcheck.core.statements import Claim, Definition, Fact, Statement
from symcheck.core.verdict import Kind, Verdict
from symcheck.derivation.arguments import has, statement
from symcheck.derivation.context import Context
from symcheck.derivation.declaring import check_parameters, declaration, declared, length, spelling
from symcheck.derivation.lines import Line
from symcheck.derivation.places import Place, caller
from symcheck.derivation.record import Record, establish, running, step_of, whole

Citing = Line | Sequence[Line]


class Derivation:
    """Names, definitions, assumptions and claims, in the order that a reader meets them."""

    def __init__(self, title: str = "") -> None:
        self._record = running.get() or Record()
        self._context = Context()
        self._ended: set[Variable] = set()
        if title and not self._record.title and not self._record.items:
            self._record.title = title
        elif title:
            self.section(title)

    # Names

    def size(self, name: str) -> Expr:
        """A whole number from 1 up."""
        return self._introduce(Variable(spelling(name), domain=Domain.NATURAL))

    def index(self, name: str, last: object) -> Expr:
        """Where no sum binds it, it stands for every value from 1 to `last`."""
        end = length(last)
        if any(letter in self._context.last_values for letter in in_order([end])):
            raise ValueError("an index runs up to a size, not up to another index")
        index = self.size(name)
        if self._context.last_values.setdefault(index, end) != end:
            raise ValueError(f"${index.name}$ already has another range: use a new letter")
        return index

    def scalar(self, name: str, *properties: str) -> Expr:
        """A real number."""
        return self._declare(name, ONE, ONE, Role.VALUE, properties)

    def vector(self, name: str, rows: object, *properties: str) -> Expr:
        """A column."""
        return self._declare(name, rows, ONE, Role.VALUE, properties)

    def matrix(self, name: str, rows: object, columns: object, *properties: str) -> Expr:
        """Such as `matrix("X", m, n, "full column rank")`."""
        return self._declare(name, rows, columns, Role.VALUE, properties)

    def sequence(self, name: str, *properties: str, rows: object = 1, columns: object = 1) -> Expr:
        """`x[1]`, `x[2]`, ...: scalars, unless a shape is given."""
        return self._declare(name, rows, columns, Role.SEQUENCE, properties)

    def define(self, name: str, body: object, *parameters: object) -> Expr:
        """A name for `body`. Indices make it a sequence, `mu[k]`; others a function, `L(w)`."""
        meaning = self._read(body)
        takes = tuple(map(self._read, parameters))
        if not all(isinstance(p, Variable) for p in takes) or len(set(takes)) < len(takes):
            raise TypeError("the parameters of a definition are distinct declared names")
        indexed = all(parameter.domain.is_integer for parameter in takes)
        role = Role.VALUE if not takes else Role.SEQUENCE if indexed else Role.FUNCTION
        rows, columns = _shape_if_any(meaning)
        named = Variable(spelling(name), rows, columns, role=role, random=is_random(meaning))
        definition = Definition(named, takes, meaning)
        earlier = self._context.definitions.get(named)
        if earlier and earlier.statement == definition:  # a notebook's cell, run again
            return named
        if named in self._context.names or named in in_order([meaning]):
            raise ValueError(f"${named.name}$ already means something else: use a new name")
        self._introduce(named)
        span = self._place("define").whole
        fact = self._context.definitions[named] = Fact(definition, self._record.label(span))
        self._give(fact, span, "definition")
        return named

    # Statements

    def assume(self, *arguments: object) -> Line:
        """`assume(left, right)`, `assume(x > 0)` or `assume(A, "symmetric")`, from here on."""
        return self._assume(statement(arguments, self._read), self._place("assume").whole)

    def equal(self, *sides: object, by: Citing = ()) -> Line:
        """Each side equals the next, by the definitions, the assumptions and the lines cited."""
        if len(sides) < 2:
            raise TypeError("equal takes two sides or more")
        place = self._place("equal")
        links = [Claim(a, Relation.EQ, b) for a, b in pairwise(map(self._read, sides))]
        return self._claim(links, [place.argument(at + 1) for at in range(len(links))], by)

    def hence(self, *arguments: object, by: Citing | None = None) -> Line:
        """A statement, written as for `assume`, that follows from `by` or the line before."""
        goal = statement(arguments, self._read)
        cited = self._context.lines[-1:] if by is None else by
        return self._claim([goal], [self._place("hence").whole], cited)

    def computes(
        self, function: Callable[..., Any], arguments: Sequence[object], formula: object
    ) -> Line:
        """`function(*arguments)` equals the formula. Code can only be sampled: at best `tested`."""
        if not callable(function) or not isinstance(arguments, list | tuple):
            raise TypeError("write computes(function, [its arguments], formula)")
        value = self._read(formula)
        code = n.PythonFunction(function)
        call = n.Computed(code, *_shape_if_any(value), *map(self._read, arguments))
        return self._claim([Claim(call, Relation.EQ, value)], [self._place("computes").whole], ())

    # Structure

    def section(self, title: str) -> None:
        """A heading in reports."""
        self._record.items.append(Prose(_prose(title), heading=True))

    def remark(self, text: str) -> None:
        """Words for the reader, with `$maths$`. They are not checked."""
        self._record.items.append(Prose(_prose(text)))

    @contextmanager
    def case(self, title: str = "") -> Iterator[None]:
        """Whatever is declared, assumed or shown inside holds only there."""
        if title:
            self.section(title)
        outer = self._context
        self._context = outer.copy()
        try:
            yield
        finally:
            self._ended |= set(self._context.names) - set(outer.names)
            self._context = outer

    @contextmanager
    def mistake(self, reason: str) -> Iterator[None]:
        """A case whose every claim is known to be wrong. One that is not caught fails the run."""
        items, start = self._record.items, len(self._record.items)
        with self.case():
            self._context.mistake = _prose(reason)
            yield
        steps = {at: s for at, s in enumerate(items[start:], start) if isinstance(s, Step)}
        if not steps:
            raise ValueError("this mistake states nothing")
        if all(step.mistake is None for step in steps.values()):
            items[max(steps)] = replace(steps[max(steps)], mistake=_prose(reason))

    def _repr_html_(self) -> str:
        from symcheck.report.jupyter import result_html

        return result_html(FileResult("", tuple(self._record.items), title=self._record.title))

    def _place(self, method: str) -> Place:
        return caller(method, self._record.path)

    def _read(self, value: object) -> Expr:
        part = adopt(value)
        for name in in_order([part]):
            if name in self._ended:
                raise ValueError(f"${name.name}$ belongs to a case that has ended")
        return part

    def _introduce(self, variable: Variable) -> Variable:
        for known in self._context.names:
            namesake = (known.name, known.role) == (variable.name, variable.role)
            if namesake and (known != variable or known in self._context.definitions):
                raise ValueError(f"${known.name}$ already means something else: use a new name")
        if variable not in self._context.names:
            self._context.names.append(variable)
        self._ended.discard(variable)
        return variable

    def _declare(
        self, name: str, rows: object, columns: object, role: Role, properties: Sequence[str]
    ) -> Expr:
        variable, assumed = declared(name, rows, columns, role, properties)
        self._introduce(variable)
        span = self._place("").whole
        given = Verdict(Kind.GIVEN, "declared")
        self._record.items.append(Step(span, given, text=declaration(variable)))
        for words in assumed:
            self._assume(has(words, [variable]), span)
        return variable

    def _assume(self, stated: Statement, span: Span) -> Line:
        fact = self._context.assumption(stated, self._record.label(span))
        line = Line((self._give(fact, span, "assumption"),), fact)
        self._context.assumptions.append(fact)
        self._context.lines.append(line)
        return line

    def _give(self, fact: Fact, span: Span, kind: str) -> Step:
        """A given is not judged, but it must mean something."""
        context, verdict = self._context, Verdict(Kind.GIVEN, kind)
        facts = context.facts(fact.statement.parts)
        try:
            if not any(each in context.ill_formed for each in facts):
                prepare(Claim(ONE, Relation.EQ, ONE), dict.fromkeys([*facts, fact]))
            if isinstance(fact.statement, Definition):
                check_parameters(fact.statement, context.last_values)
        except IllFormed as error:
            context.ill_formed.append(fact)
            verdict = Verdict(Kind.ILL_FORMED, str(error), error.code)
        mistake = context.mistake if verdict.is_error else None
        step = replace(step_of(fact, span, verdict), mistake=mistake)
        self._record.items.append(step)
        return step

    def _claim(self, links: Sequence[Statement], spans: Sequence[Span], by: Citing) -> Line:
        context = self._context
        cited = list(by) if isinstance(by, Sequence) else [by]
        for line in cited:
            if not isinstance(line, Line):
                raise TypeError("by= cites what assume, equal and hence return")
            if line not in context.lines:
                raise ValueError(f"{line._fact.label} is in another case or another derivation")
        steps: list[Step] = []
        provisos: list[Fact] = []
        for link, span in zip(links, spans, strict=True):
            verdict, inherited = establish(link, cited, context)
            step = step_of(Fact(link, self._record.label(span)), span, verdict)
            steps.append(replace(step, continues=bool(steps), mistake=context.mistake))
            provisos += inherited
            if verdict.kind is Kind.PROVED and verdict.conditions:
                provisos += context.provisos(link.parts, step.label)
        self._record.items += steps
        fact = context.consequence(whole(links), steps[-1].label)
        context.lines.append(Line(tuple(steps), fact, tuple(dict.fromkeys(provisos))))
        return context.lines[-1]


def _shape_if_any(value: Expr) -> tuple[Expr, Expr]:
    """An ill-formed expression is reported by the step that holds it."""
    try:
        return shape(value)
    except IllFormed:
        return SCALAR


def _prose(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise TypeError(f"expected some words, not {text!r}")
    return inspect.cleandoc(text)
