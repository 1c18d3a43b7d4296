"""A derivation: names, assumptions and claims in order, each claim judged as it is made."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any

from symcheck.core import nodes as n
from symcheck.core.errors import IllFormed
from symcheck.core.nodes import ONE, Domain, Expr, Relation, Role, Variable
from symcheck.core.results import FileResult, Prose, Step
from symcheck.core.scope import in_order, is_random
from symcheck.core.shapes import SCALAR, shape
from symcheck.core.statements import Claim, Definition, Fact, Statement
from symcheck.derivation.arguments import has, is_words
from symcheck.derivation.declaring import declared, length, spelling, subject
from symcheck.derivation.lines import Line
from symcheck.derivation.record import Record, running
from symcheck.derivation.writer import Citing, Writer


class Derivation:
    """Names, definitions, assumptions and claims, in the order that a reader meets them."""

    def __init__(self, title: str = "") -> None:
        record = running.get() or Record()
        self._writer = Writer(record)
        if title and not record.title and not record.items:
            record.title = _prose(title)
        elif title:
            self.section(title)
        record.stocks.append((len(record.items), self._writer.stock))

    # Names

    def size(self, name: str) -> Expr:
        """A whole number from 1 up."""
        return self._writer.introduce(Variable(spelling(name), domain=Domain.NATURAL))

    def index(self, name: str, last: object) -> Expr:
        """Where no sum binds it, it stands for every value from 1 to `last`."""
        end, last_values = self._length(last), self._writer.context.last_values
        if any(letter in last_values for letter in in_order([end])):
            raise ValueError("an index runs up to a size, not up to another index")
        index = self.size(name)
        if last_values.setdefault(index, end) != end:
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
        writer = self._writer
        meaning, *takes = (writer.read(part)[0] for part in (body, *parameters))
        if not all(isinstance(p, Variable) for p in takes) or len(set(takes)) < len(takes):
            raise TypeError("the parameters of a definition are distinct declared names")
        indexed = all(parameter.domain.is_integer for parameter in takes)
        role = Role.VALUE if not takes else Role.SEQUENCE if indexed else Role.FUNCTION
        rows, columns = _shape_if_any(meaning)
        named = Variable(spelling(name), rows, columns, role=role, random=is_random(meaning))
        definition = Definition(named, tuple(takes), meaning)
        earlier = writer.context.definitions.get(named)
        if earlier and earlier.statement == definition:  # a notebook's cell, run again
            return named
        if writer.knows(named):
            raise ValueError(f"${named.name}$ already means something else: use a new name")
        writer.give(Fact(definition))
        return named

    # Statements

    def assume(self, *statement: object) -> Line:
        """`assume(left, right)`, `assume(x > 0)` or `assume(A, "symmetric")`, from here on."""
        return self._writer.assume(statement)

    def equal(self, *sides: object, by: Citing = ()) -> Line:
        """Each side equals the next, by the definitions, the assumptions and the lines cited."""
        writer = self._writer

        def links() -> list[Statement]:
            if len(sides) == 1 and isinstance(sides[0], str | bool):
                return writer.claims(sides)
            if len(sides) < 2:
                raise TypeError("equal takes two sides or more")
            return [Claim(a, Relation.EQ, b) for a, b in pairwise(writer.read(*sides))]

        return writer.claim(links, writer.place("equal"), by)

    def hence(self, *statement: object, by: Citing | None = None) -> Line:
        """A statement, written as for `assume`, that follows from `by` or the line before."""
        writer = self._writer
        cited = writer.context.lines[-1:] if by is None else by
        return writer.claim(lambda: writer.claims(statement), writer.place(), cited)

    def computes(
        self, function: Callable[..., Any], arguments: Sequence[object], formula: object
    ) -> Line:
        """`function(*arguments)` equals the formula. Code can only be sampled: at best `tested`."""
        if not callable(function) or not isinstance(arguments, list | tuple):
            raise TypeError("write computes(function, [its arguments], formula)")
        writer = self._writer

        def links() -> list[Statement]:
            value, *inputs = (writer.read(part)[0] for part in (formula, *arguments))
            call = n.Computed(n.PythonFunction(function), *_shape_if_any(value), *inputs)
            return [Claim(call, Relation.EQ, value)]

        return writer.claim(links, writer.place(), ())

    # Structure

    def section(self, title: str) -> None:
        """A heading in reports."""
        self._writer.record.items.append(Prose(_prose(title), heading=True))

    def remark(self, text: str) -> None:
        """Words for the reader, with `$maths$`. They are not checked."""
        self._writer.record.items.append(Prose(_prose(text)))

    @contextmanager
    def case(self, title: str = "") -> Iterator[None]:
        """Whatever is declared, assumed or shown inside holds only there."""
        if title:
            self.section(title)
        with self._writer.case():
            yield

    @contextmanager
    def mistake(self, reason: str) -> Iterator[None]:
        """A case whose every claim is known to be wrong. One that is not caught fails the run."""
        items = self._writer.record.items
        start = len(items)
        with self.case():
            self._writer.context.mistake = _prose(reason)
            yield
        steps = {at: s for at, s in enumerate(items[start:], start) if isinstance(s, Step)}
        if not steps:
            raise ValueError("this mistake states nothing")
        if all(step.mistake is None for step in steps.values()):
            items[max(steps)] = replace(steps[max(steps)], mistake=_prose(reason))

    def _repr_html_(self) -> str:
        from symcheck.report.jupyter import result_html

        record = self._writer.record
        return result_html(FileResult("", record.listed(), title=record.title))

    def _length(self, value: object) -> Expr:
        if is_words(value):
            raise TypeError(f"a size is missing before {value!r}")
        return length(self._writer.read(value)[0], self._writer.context.names)

    def _declare(
        self, name: str, rows: object, columns: object, role: Role, properties: Sequence[str]
    ) -> Expr:
        lengths = self._length(rows), self._length(columns)
        variable, assumed = declared(name, *lengths, role, properties)
        self._writer.declare(variable)
        names = self._writer.context.names
        for words in assumed:
            self._writer.give(Fact(has(words, [subject(variable, words, names)])))
        return variable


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
