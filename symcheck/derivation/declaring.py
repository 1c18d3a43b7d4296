"""Names, and the checks that a declaration or a definition must pass."""

import re
from collections.abc import Collection, Sequence

from symcheck.core.adopt import latex_name
from symcheck.core.counting import from_zero
from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, Decimal, Domain, Expr, Role, Variable, walk
from symcheck.core.printing import first_members, latex
from symcheck.core.scope import free_variables, fresh, in_order
from symcheck.core.sizes import size
from symcheck.core.statements import Definition, Property
from symcheck.derivation.arguments import PROPERTIES, check_known

_DOMAINS = {
    str(domain): domain
    for domain in (Domain.POSITIVE, Domain.NONNEGATIVE, Domain.INTEGER, Domain.COMPLEX)
}
_SETS = {Domain.INTEGER: "Z", Domain.NATURAL: "Z", Domain.WHOLE: "Z", Domain.COMPLEX: "C"}
_SIGNS = {
    **dict.fromkeys((Domain.POSITIVE, Domain.NATURAL), "positive"),
    **dict.fromkeys((Domain.NONNEGATIVE, Domain.WHOLE), "non-negative"),
}
_MOST_DIGITS = 12  # of a decimal that someone typed
_RANDOM = "random"
_OF_THE_WHOLE = (Property.INDEPENDENT, Property.IID)


def spelling(name: object) -> str:
    """LaTeX stays as it is, and a plain name is spelt as SymPy spells it: `beta`, `xbar`."""
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f'a name is text, such as "x" or r"\\hat\\beta", not {name!r}')
    if not name.isprintable():
        raise ValueError(f'{name!r} has a control character: write LaTeX as a raw string, r"..."')
    if re.fullmatch(r"\w+([ ,]+\w+)+", name):
        raise ValueError(f"declare one name at a time, not {name!r}")
    return latex_name(name) if name.isalnum() else name.strip()


def length(value: Expr, names: Collection[Variable]) -> Expr:
    written = size(value)
    for name in in_order([written]):
        if name in names and name.domain is not Domain.NATURAL:
            raise ValueError(f"${name.name}$ is not a size: declare it with size()")
    if written.is_Integer and written < 1:
        raise ValueError(f"a size is at least 1, not {value}")
    return written


def declared(
    name: str, rows: Expr, columns: Expr, role: Role, properties: Sequence[str]
) -> tuple[Variable, list[str]]:
    """The variable, and those of its properties that are left to assume."""
    for words in properties:
        if not isinstance(words, str):
            raise TypeError(f"expected a property, not ${words}$: is that one size too many?")
        check_known(words, dict.fromkeys([*PROPERTIES, *_DOMAINS, _RANDOM]))
    domains = [_DOMAINS[words] for words in properties if words in _DOMAINS]
    if len(domains) > 1:
        raise ValueError(f"declare only one of {', '.join(domains)}, and assume the other")
    random = not {_RANDOM, *_OF_THE_WHOLE}.isdisjoint(properties)
    domain = domains[0] if domains else Domain.REAL
    variable = Variable(spelling(name), rows, columns, domain, role, random)
    return variable, [words for words in properties if words not in (*_DOMAINS, _RANDOM)]


def subject(variable: Variable, words: str, names: Collection[Variable]) -> Expr:
    """Most properties of a sequence are those of each member."""
    if variable.role is Role.SEQUENCE and words not in _OF_THE_WHOLE:
        return variable[fresh(Variable("j", domain=Domain.NATURAL), names)]
    return variable


def declaration(variable: Variable, shown: str = "") -> str:
    """As prose, such as "$X \\in \\mathbb{R}^{m \\times n}$, random"."""
    lengths = [variable.rows, variable.cols] if variable.cols != ONE else [variable.rows]
    power = r" \times ".join(f"({latex(x)})" if x.args else latex(x) for x in lengths)
    space = rf"\mathbb{{{_SETS.get(variable.domain, 'R')}}}" + f"^{{{power}}}" * (power != "1")
    name = shown or (first_members(variable) if variable.role is Role.SEQUENCE else variable.name)
    remarks = [_RANDOM] * variable.random + ["smooth"] * (variable.role is Role.FUNCTION)
    sign = _SIGNS.get(variable.domain)
    if sign and space == r"\mathbb{R}" and not remarks:
        return f"${name} > 0$" if sign == "positive" else rf"${name} \ge 0$"
    return ", ".join([rf"${name} \in {space}$", *filter(None, [sign]), *remarks])


def check_positions(part: Expr) -> None:
    """A letter that is not declared an integer would start at 1, and miss SymPy's first entry."""
    for name in in_order([part]):
        if not name.domain.is_integer and from_zero(name, [part]):
            raise Unsupported(f"declare the index ${name.name}$ with integer=True")


def check_exact(part: Expr) -> None:
    """A decimal that fills a float was computed, and its last digit would refute a true step."""
    for number in (node for node in walk(part) if isinstance(node, Decimal)):
        if number.places > 0 and abs(number.value) * 10**number.places >= 10**_MOST_DIGITS:
            raise Unsupported(
                f"Python rounded the number {float(number.value):.6g}: "
                "write `w / 3` or `sympy.Rational(1, 3)`, not `1 / 3`"
            )


def check_parameters(definition: Definition, indices: Collection[Variable]) -> None:
    """Both ways round: a name takes every index that it depends on, and uses all it takes."""
    free = free_variables(definition.body)
    head = latex(definition.head)
    for parameter in definition.parameters:
        if parameter not in free:
            message = f"${head}$ ignores its parameter: the right side has no ${parameter.name}$"
            raise IllFormed("unused-parameter", message)
    for name in in_order([definition.body]):
        if name in indices and name not in definition.parameters:
            message = f"the index ${name.name}$ is neither summed over nor a parameter of ${head}$"
            raise IllFormed("unbound-index", message)
