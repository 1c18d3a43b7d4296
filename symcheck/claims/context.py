"""LaTeX among variables that are already declared, as the Python API takes it.

Each function raises `ReadError`, whose offsets count in the text.
"""

from collections.abc import Iterable

from symcheck.claims.givens import read_given, read_tokens
from symcheck.core.nodes import Expr, Variable
from symcheck.core.scope import in_order
from symcheck.core.statements import Claim, Definition, Fact, Has
from symcheck.latex import tree as t
from symcheck.latex.meaning import interpret
from symcheck.latex.parser import parse
from symcheck.latex.reading import Reading
from symcheck.latex.tokens import ReadError


def read_expression(text: str, variables: Iterable[Variable] = ()) -> Expr:
    tree = parse(read_tokens(text))
    if isinstance(tree, t.Chain):
        raise ReadError("an expression has no relation sign", *tree.signs[0].span)
    (side,) = interpret([tree], Reading(tuple(variables))).sides[0]
    if isinstance(side, ReadError):
        raise side
    return side


def read_claims(text: str, variables: Iterable[Variable] = ()) -> list[Claim]:
    """One claim for each link of a chain."""
    tree = parse(read_tokens(text))
    if not isinstance(tree, t.Chain):
        raise ReadError("a claim needs two sides, with = or an inequality between", *tree.span)
    meaning = interpret([tree], Reading(tuple(variables)))
    return [meaning.link(0, at) for at in range(len(tree.signs))]


def read_facts(text: str, variables: Iterable[Variable] = (), label: str = "") -> list[Fact]:
    return read_declarations(text, variables, label)[1]


def read_declarations(
    text: str, variables: Iterable[Variable] = (), label: str = ""
) -> tuple[list[Variable], list[Fact]]:
    """The variables of a given, as it declares them, and its facts."""
    meaning = interpret([], Reading(tuple(variables)), read_given(text, label))
    for facts in meaning.facts:
        if isinstance(facts, ReadError):
            raise facts
    return list(meaning.variables), list(meaning.all_facts)


def variables_in(things: Iterable[Expr | Claim | Has | Definition | Fact]) -> list[Variable]:
    """The free variables, but not those that a fact is for all values of."""
    found: dict[Variable, None] = {}
    for thing in things:
        bound = [span.variable for span in thing.over] if isinstance(thing, Fact) else []
        stated = thing.statement if isinstance(thing, Fact) else thing
        bound += stated.parameters if isinstance(stated, Definition) else ()
        parts = stated.parts if isinstance(stated, Claim | Has | Definition) else [stated]
        found |= dict.fromkeys(x for x in in_order(parts) if x not in bound)
    return list(found)
