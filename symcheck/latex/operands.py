"""The factors that a command starts: fractions, functions, sums, integrals and tables."""

from dataclasses import replace
from functools import partial

from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.cursor import closes
from symcheck.latex.fractions import PENDING, derivative, differential_above
from symcheck.latex.grammar import OPERATORS, RELATIONS, Parser
from symcheck.latex.layout import cases
from symcheck.latex.tokens import Gap, ReadError
from symcheck.latex.tree import Span, Tree


def words(parser: Parser) -> Tree:
    token = parser.take()
    return t.Words(Span(token.start, token.end), token.text)


def dots(parser: Parser) -> Tree:
    first = parser.at
    while parser.accept(r"\dots"):
        pass
    return t.Dots(parser.since(first))


def accent(parser: Parser) -> Tree:
    first, accent, body = parser.at, parser.take().text, parser.argument()
    return t.Accent(parser.since(first), accent, body)


def annotated(parser: Parser) -> Tree:
    first, note, body = parser.at, parser.take().note, parser.argument()
    return t.Annotated(parser.since(first), body, note)


def fraction(parser: Parser) -> Tree:
    first, _, top, bottom = parser.at, parser.take(), parser.argument(), parser.argument()
    found = derivative(parser.since(first), top, bottom)
    return parser.applied(found) if found else t.Fraction(parser.since(first), top, bottom)


def binomial(parser: Parser) -> Tree:
    first, _, top, bottom = parser.at, parser.take(), parser.argument(), parser.argument()
    return t.Binomial(parser.since(first), top, bottom)


def root(parser: Parser) -> Tree:
    first, _ = parser.at, parser.take()
    degree = parser.bracketed().body if parser.peek() == "[" else None
    body = parser.bracketed().body if parser.peek() == "(" else parser.argument()
    return t.Root(parser.since(first), body, degree)


def evaluated(parser: Parser) -> Tree:
    first, _, body = parser.at, parser.take(), parser.inside(parser.terms)
    if not parser.accept(r"\rvert"):
        raise parser.unexpected()
    sub, sup = parser.operator_scripts()
    return t.Evaluated(parser.since(first), body, sub, sup)


def function(parser: Parser) -> Tree:
    first, name = parser.at, parser.name()
    sub, sup = parser.operator_scripts()
    if name.text in v.EXTREMES and sub is not None:
        return _over_the_term(parser, first, name, sub, sup)
    if parser.at_mark() or not (parser.rule() or parser.peek() in v.TERM_SIGNS):
        return _label(parser, first, name, sub or sup)
    is_bracketed = parser.peek() in ("(", "[", r"\{", "{")
    argument = (
        parser.bracketed() if is_bracketed else parser.signed(partial(_bare_argument, parser))
    )
    return t.Function(parser.since(first), name, argument, sub, sup)


def _label(parser: Parser, first: int, name: t.Name, script: Tree | None) -> Tree:
    r"""A function's name with nothing after it labels something, as in `x_{\max}`."""
    if script is not None or not closes(parser.peek()):
        raise ReadError(f"{name.text} needs an argument", *parser.since(first))
    return t.Name(name.span, name.text[1:], v.UPRIGHT)


def _bare_argument(parser: Parser) -> Tree:
    r"""`\log 2\pi` takes both factors, `\sin x \cos y` and `\ln x \, y` one."""
    factors = [parser.factor()]
    while parser.at_factor() and (parser.peek() not in OPERATORS or _is_mean(factors, parser)):
        if parser.token().gap is Gap.SHOWN or parser.peek() == r"\dots":
            break
        factors.append(parser.factor())
    return t.product(tuple(factors))


def _is_mean(factors: list[Tree], parser: Parser) -> bool:
    r"""The argument goes on in `\log \frac{1}{n} \sum_i x_i` and `\log \frac{1}{Z} \exp x`."""
    (first, *rest), is_summed = factors, parser.peek() in (r"\sum", r"\prod", r"\exp")
    is_reciprocal = isinstance(first, t.Fraction) and first.numerator == t.Number(first.span, "1")
    return is_summed and is_reciprocal and not rest


def big_operator(parser: Parser) -> Tree:
    first, name = parser.at, parser.name()
    if name.text == r"\arg":
        below, above = parser.operator_scripts()
        if parser.peek() not in (r"\max", r"\min"):
            raise ReadError(r"\arg is read only before \max or \min", *name.span)
        word = parser.take().text[1:]
        name = t.Name(parser.since(first), name.text + word)
        sub, sup = parser.operator_scripts()
        if above or (below and sub):
            raise ReadError(r"\arg takes no script of its own", *name.span)
        return _over_the_term(parser, first, name, sub or below, sup)
    sub, sup = parser.operator_scripts()
    if sub is None and name.text == r"\lim" and parser.peek(1) == r"\to":
        raise ReadError("write where a limit is taken as a subscript: lim_{x -> 0}", *name.span)
    if sub is None and _has_arguments(parser):
        advice = f"write {name.text}_{{k=1}}^n before the term"
        raise ReadError(f"the range is not read in this form: {advice}", *name.span)
    return _over_the_term(parser, first, name, sub, sup)


def _has_arguments(parser: Parser) -> bool:
    """As a program would write `sum(k, 1, n)`."""
    if parser.peek() != "(":
        return False
    parser.at += 1
    inside = [parser.peek(ahead) for ahead in parser.level()]
    parser.at -= 1
    return "," in inside


def _over_the_term(
    parser: Parser, first: int, name: t.Name, sub: Tree | None, sup: Tree | None
) -> Tree:
    body = parser.signed(parser.infix)
    return t.BigOperator(parser.since(first), name, body, sub, sup)


def nabla(parser: Parser) -> Tree:
    first, sign = parser.at, parser.take().text
    variable, order = parser.operator_scripts()
    variables = () if variable is None else (variable,)
    return parser.applied(t.Derivative(parser.since(first), sign, PENDING, variables, order, True))


def partial_sign(parser: Parser) -> Tree:
    return nabla(parser) if parser.peek(1) == "_" else parser.name()


def integral(parser: Parser) -> Tree:
    first, _ = parser.at, parser.take()
    sub, sup = parser.operator_scripts()
    if sub is None and _has_arguments(parser):
        raise ReadError("write an integral as int_a^b f(x) dx", *parser.since(first))
    outside = parser.integrating
    variable: Tree | None
    parser.integrating = True
    if parser.at_differential():
        variable = _variable_of_integration(parser)
        body = parser.infix() if parser.at_factor() else t.Number(variable.span, "1")
    elif _differential_follows(parser):
        body = parser.terms()
        variable = _variable_of_integration(parser) if parser.at_differential() else None
    else:
        body, variable = differential_above(parser.signed(parser.infix))
        if variable is None and sup is None and _names_variable(sub, body):
            variable = sub
    parser.integrating = outside
    integral = t.Integral(parser.since(first), body, variable, sub, sup)
    # One sign may serve several differentials, unless an outer sign is waiting for the next.
    while variable and not outside and sub is None and parser.at_differential():
        variable = _variable_of_integration(parser)
        integral = t.Integral(parser.since(first), integral, variable)
    return integral


def _names_variable(sub: Tree | None, body: Tree) -> bool:
    r"""As in `\int_\theta p(\theta)`, where a capital would be a region."""
    return isinstance(sub, t.Name) and sub.text.islower() and sub in t.walk(body)


def _differential_follows(parser: Parser) -> bool:
    for ahead in parser.level():
        if parser.peek(ahead) in RELATIONS or (
            parser.peek(ahead) in v.TERM_SIGNS and parser.peek(ahead + 1) == r"\int"
        ):
            return False
        if parser.at_differential(ahead):
            return True
    return False


def _variable_of_integration(parser: Parser) -> Tree:
    r"""`dx_1 \dots dx_n` is `dx_{1:n}`."""
    parser.take()
    first = parser.factor()
    gap = next((at for at in (1, 2, 3) if parser.at_differential(at)), 0)
    between = [parser.peek(at) for at in range(gap)]
    is_run = r"\dots" in between and {*between} <= {r"\dots", ","}
    if not is_run or not isinstance(first, t.Script) or first.sub is None:
        return first
    parser.at += gap + 1
    last = parser.factor()
    if not isinstance(last, t.Script) or last.sub is None or replace(last, sub=first.sub) != first:
        raise ReadError("these differentials are not of one sequence", *t.spanning(first, last))
    span = t.spanning(first, last)
    ends = t.Listing(span, (first.sub, last.sub), (t.Sign(span, ":"),))
    return replace(first, span=span, sub=ends)


def environment(parser: Parser) -> Tree:
    first, opening = parser.at, parser.take()
    name = opening.text.removeprefix(r"\begin{").removesuffix("}")
    if name not in v.MATRICES and name not in v.CASES:
        raise ReadError(f"the environment {name} is not read here", opening.start, opening.end)
    rows = _rows(parser, rf"\end{{{name}}}")
    if name in v.CASES:
        return cases(parser.since(first), rows)
    if not rows:
        raise ReadError("the matrix is empty", *parser.since(first))
    matrix, bar = t.Matrix(parser.since(first), rows), v.MATRICES[name]
    return t.Group(matrix.span, bar, matrix, bar) if bar else matrix


def _rows(parser: Parser, end: str) -> tuple[tuple[Tree, ...], ...]:
    rows: list[list[Tree]] = [[]]
    while not parser.accept(end):
        if parser.accept("\\\\"):
            rows.append([])
            continue
        if rows[-1] and not parser.accept("&"):
            raise parser.unexpected()
        is_blank = parser.peek() in ("&", "\\\\", end)
        blank = t.Words(Span(parser.token().start, parser.token().start), "")
        rows[-1].append(blank if is_blank else parser.inside(parser.listing))
    return tuple(tuple(row) for row in rows if row)
