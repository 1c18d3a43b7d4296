"""Canonical tokens to a syntax tree. Every token is read, or the formula is refused."""

from collections.abc import Sequence

from symcheck.latex import operands
from symcheck.latex import vocabulary as v
from symcheck.latex.cursor import END, WORDS, unknown_command
from symcheck.latex.grammar import ENVIRONMENT, Parser, Primaries
from symcheck.latex.layout import without_layout
from symcheck.latex.tokens import ReadError, Token
from symcheck.latex.tree import Tree

MOST_TOKENS = 5000


def parse(tokens: Sequence[Token]) -> Tree:
    """An expression, a chain or a list. Tags, alignment and closing punctuation are passed over."""
    if len(tokens) > MOST_TOKENS:
        message = f"the formula has more than {MOST_TOKENS:,} symbols: name its parts"
        raise ReadError(message, tokens[MOST_TOKENS].start)
    for token in tokens:
        if token.fault or (not token.is_prose and v.is_unknown(token.text)):
            raise ReadError(token.fault or unknown_command(token.text), token.start, token.end)
    parser = Parser(without_layout(tokens), _PRIMARIES)
    if parser.peek() == END:
        raise ReadError("there is no formula here", tokens[0].start if tokens else 0)
    tree = parser.listing()
    if parser.peek() != END:
        raise parser.unexpected()
    return tree


_PRIMARIES: Primaries = {
    **dict.fromkeys(v.LETTERS | v.SYMBOLS, Parser.name),
    **dict.fromkeys([*v.OPENING, *v.BARS], Parser.bracketed),
    **dict.fromkeys(v.ACCENTS, operands.accent),
    **dict.fromkeys(v.FUNCTIONS, operands.function),
    **dict.fromkeys([*v.BIG_OPERATORS, r"\arg"], operands.big_operator),
    ENVIRONMENT: operands.environment,
    v.BULLET: lambda parser: parser.sign(r"\cdot"),
    WORDS: operands.words,
    r"\dots": operands.dots,
    r"\underbrace": operands.annotated,
    r"\frac": operands.fraction,
    r"\binom": operands.binomial,
    r"\sqrt": operands.root,
    r"\left.": operands.evaluated,
    r"\nabla": operands.nabla,
    r"\partial": operands.partial_sign,
    r"\int": operands.integral,
}
