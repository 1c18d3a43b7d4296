"""Powers, transposes, primes, and subscripts on what is not a name."""

import re
from dataclasses import replace

from sympy import S

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Expr, Role
from symcheck.core.scope import free_variables, fresh, in_order
from symcheck.core.shapes import SCALAR, lenient_shape
from symcheck.latex import tree as t
from symcheck.latex.complexes import (
    is_about_complex,
    is_complex,
    is_hermitian_mark,
    under_conjugate,
)
from symcheck.latex.drafts import Adjoint, Conjugate, Indexed, ToTheT, is_size, shown
from symcheck.latex.naming import (
    Mention,
    is_transpose,
    is_usual_index,
    letter_of,
    letters_in,
    lowered,
    mention,
    name_of,
)
from symcheck.latex.printer import source
from symcheck.latex.reading import POWER_OF_T, Choice, Doubt, Standing
from symcheck.latex.rules import calculus, derivatives, names
from symcheck.latex.rules.arithmetic import note_functions
from symcheck.latex.rules.conditions import condition, is_condition
from symcheck.latex.rules.differentials import held_fixed
from symcheck.latex.rules.subscripts import line_of, split
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.shaping.hints import is_capital
from symcheck.latex.shaping.solver import as_size
from symcheck.latex.tree import Tree

_NORMS = {"1": "1", "2": "2", "F": "F", r"\infty": "inf", "Fro": "F", "fro": "F"}
_ENTRYWISE = Choice(
    Standing.REMOTE, "of operator norms", "of norms of the entries", "write vec inside for that"
)
_ADJOINTS = ("H", r"\mathrm{H}", r"\dagger")
_COMPLEMENTS = ("c", "C", r"\mathrm{c}")
_DEGREES = re.compile(r"(\d+|[dkmnpr]|\\nu)( [+-] \w+)*")
_HALF_TRANSPOSE = re.compile(r"-?(T ?/ ?2|\\frac\{T\}\{2\})")
_BEFORE_POWERS = {r"\log": "logarithm", r"\ln": "logarithm", r"\tr": "trace"}


def script(tree: t.Script, scope: Scope) -> Expr:
    base, found = t.unbraced(tree.base), mention(tree)
    mark, *more = t.factors(tree.sup) if tree.sup is not None else [base]
    is_conjugate = isinstance(base, t.Accent) or isinstance(mark, t.Sign)
    if len(more) == 1 and source(mark) == "*" and is_complex(base, scope):
        return raised(Conjugate(scope.read(replace(tree, sup=None))), more[0], scope)
    if found is not None and _is_transposing_star(tree, scope):
        return n.Transpose(scope.read(base))
    if found is not None and not (
        is_conjugate and is_complex(under_conjugate(tree) or base, scope)
    ):
        return _on_name(found, tree, scope)
    if found is not None and isinstance(tree.sup, t.Sign) and (tree.sub or tree.primes):
        return raised(scope.read(replace(tree, sup=None)), tree.sup, scope)
    if (slope := _higher_derivative(tree, scope)) is not None:
        return slope
    if tree.sub is not None and tree.sup is not None and calculus.is_evaluation(tree, scope):
        if tree.primes:
            raise refuse(tree, "put the prime inside the square brackets")
        return calculus.evaluated(t.Evaluated(tree.span, base, tree.sub, tree.sup), scope)
    if isinstance(base, t.Function) and (inside := _inside_logarithm(base, tree, scope)):
        return scope.read(inside)
    if isinstance(base, t.Accent) and tree.sub is not None:
        lowered = replace(base, body=t.Script(tree.span, base.body, tree.sub))
        return scripted(scope.read(lowered), replace(tree, sub=None), scope)
    if source(base) in ("1", "11") and tree.sub is None and tree.sup and is_transpose(tree.sup):
        ones = n.Ones(scope.size(), ONE)
        row = n.Transpose(ones)
        return row if source(base) == "1" else n.Times(ones, row)
    special = None if tree.sub is None else _subscripted(base, tree.sub, scope)
    if special is not None:
        return scripted(special, replace(tree, sub=None), scope)
    return scripted(scope.read(base), tree, scope)


def _higher_derivative(tree: t.Script, scope: Scope) -> Expr | None:
    r"""`(\sin x)^{(4)}` may be a derivative, or a power whose brackets are needless."""
    sup = tree.sup
    if not isinstance(sup, t.Group) or tree.sub or tree.primes or "x" not in letters_in(tree.base):
        return None
    if source(sup) in ("(k)", "(m)", "(n)"):
        scope.guess(Doubt.PARTIAL, source(tree), f"${source(tree)}$ was read as a power")
    is_order = sup.opening == "(" and source(sup.body).isdigit()
    if not is_order or scope.chooses(Doubt.ROLE, tree, "a power", "a derivative"):
        return None
    return derivatives.primed(scope.read(tree.base), int(source(sup.body)), tree, scope)


def _is_transposing_star(tree: t.Script, scope: Scope) -> bool:
    """On a real vector or matrix, a star makes a new name, unless it is the adjoint."""
    name = name_of(tree.base) if tree.sub is None and under_conjugate(tree) is tree.base else None
    if name is None or is_complex(tree.base, scope):
        return False
    if not (scope.is_matrix(name) or (name.isupper() and name in scope.survey.bare)):
        return False
    if scope.survey.has_transposes or scope.is_taken(name_of(tree) or ""):
        return False
    usual, rival = "if $*$ is part of a name", "if it is the transpose"
    return not scope.keeps_usual(Choice(Standing.REMOTE, usual, rival, "write $A^T$ for that"))


def _inside_logarithm(base: t.Function, tree: t.Script, scope: Scope) -> Tree | None:
    r"""`\log (1-p)^n` is the logarithm of a power, and `\log(x)^2` a power of the logarithm."""
    argument = base.argument
    word = _BEFORE_POWERS.get(base.name.text)
    if word is None or tree.sup is None or not isinstance(argument, t.Group):
        return None
    inside, outside = f"the {word} of a power", f"a power of the {word}"
    if isinstance(tree.sup, t.Number) or word == "trace":
        is_inside = not scope.chooses(Doubt.REACH, tree, outside, inside)
    else:
        is_inside = scope.chooses(Doubt.REACH, tree, inside, outside)
    return replace(base, argument=replace(tree, base=argument)) if is_inside else None


def _on_name(found: Mention, tree: t.Script, scope: Scope) -> Expr:
    whole, letter = name_of(tree), found.letter.text
    if found.sub is not None and source(found.sub).startswith(("(", r"\pi (", r"\sigma (")):
        scope.guess(Doubt.PARTIAL, found.name, f"${found.name}$ was not read as a reordered term")
    if (
        letter == "I"
        and found.primed == source(found.letter)
        and found.sub is not None
        and is_condition(found.sub)
    ):
        holds = condition(found.sub, scope)
        return holds if found.sup is None else raised(holds, found.sup, scope)
    if (
        found.primed == "C"
        and found.sub
        and found.sup
        and _is_binomial(found.sub, found.sup, tree, scope)
    ):
        counts = [scope.read(found.sub), scope.read(found.sup)]
        choice = Choice(Standing.REMOTE, "with the total below", "above", r"write $\binom{n}{k}$")
        return n.Apply("binomial", *(counts if scope.keeps_usual(choice) else counts[::-1]))
    if whole is not None and found.sup is not None and scope.is_taken(whole):
        return scope.variable(whole)
    is_squared = found.stem == r"\chi" and found.sup is not None and source(found.sup) == "2"
    if is_squared and found.sub is not None and _DEGREES.fullmatch(source(found.sub)):
        raise refuse(tree, r"a law has no value: name a variable, as in $X \sim \chi^2_k$")
    if found.sub is not None and found.sup is not None and _is_entry_of_result(found, tree, scope):
        matrix = names.mentioned(replace(found, sub=None, sup=None), tree, scope)
        return _entry(raised(matrix, found.sup, scope), found.sub, scope)
    if found.primes == 1 and primes_transpose(scope) and not scope.is_taken(found.name):
        body: Expr = n.Transpose(names.mentioned(replace(found, primes=0), tree, scope))
    elif (primed := derivatives.order_as_primes(found, scope)) is not found:
        return _on_name(primed, replace(tree, sup=None), scope)
    elif found.primes and found.stem in scope.differentiable and not scope.is_taken(found.name):
        body = derivatives.primed(scope.variable(found.stem), found.primes, tree, scope)
    elif found.primes and found.stem in scope.arguments:
        arguments = [*map(scope.read, scope.arguments[found.stem])]
        body = derivatives.primed_call(found, arguments, tree, scope)
    else:
        body = names.mentioned(found, tree, scope)
    return body if found.sup is None else raised(body, found.sup, scope)


def _is_entry_of_result(found: Mention, tree: t.Script, scope: Scope) -> bool:
    """`A^T_{ij}` is an entry of the transpose, and `A^{-1}_{ij}` may be one of the inverse."""
    assert found.sub is not None and found.sup is not None
    indices = [letter_of(x) for x in split(found.sub, pair=False)]
    if len(indices) != 2 or not all(x and is_usual_index(x) for x in indices) or found.upper:
        return False
    is_free = not (scope.reading.open or scope.is_taken(found.primed, Role.SEQUENCE))
    is_matrix = scope.is_matrix(found.primed) or (is_free and found.letter.text.isupper())
    if not is_matrix or not _is_of_whole(found.sup):
        return False
    if is_transpose(found.sup):
        return scope.chooses(Doubt.REACH, tree, "an entry of the transpose", "a transposed block")
    return not scope.chooses(Doubt.REACH, tree, "a reciprocal", "an entry of the inverse")


def _is_binomial(sub: Tree, sup: Tree, tree: Tree, scope: Scope) -> bool:
    """`C_n^k`."""
    counts = letters_in(sub) + letters_in(sup)
    is_taken = scope.is_taken("C", Role.SEQUENCE) or scope.is_taken(lowered("C", source(sub)))
    if is_taken or is_transpose(sup) or not letters_in(sup):
        return False
    parts = (x for each in scope.survey.trees for x in t.walk(each))
    if set("nmN") & set(counts) or any(isinstance(x, t.Factorial | t.Binomial) for x in parts):
        return scope.chooses(Doubt.ROLE, tree, "a binomial coefficient", "a power")
    return not scope.chooses(Doubt.ROLE, tree, "a power", "a binomial coefficient")


def primes_transpose(scope: Scope) -> bool:
    """Whether these formulas write `X'y`, and never `X^T y`."""
    survey = scope.survey
    if survey.has_transposes:  # a page may write both
        return survey.has_primed_gram and scope.reading.open
    is_matrix = (scope.is_matrix(x, role) for x in survey.primed_factors for role in Role)
    if survey.has_prime_transposes or survey.primed & survey.described or any(is_matrix):
        return True
    if not any(x.isupper() for x in survey.primed_factors):
        return False
    usual, rival = "if a prime is no transpose", "if it is one"
    return not scope.keeps_usual(Choice(Standing.REMOTE, usual, rival, "write $A^T$ for that"))


def scripted(body: Expr, tree: t.Script, scope: Scope) -> Expr:
    """The body under the tree's scripts, in place of its base."""
    if tree.sub is not None and tree.sup is not None and calculus.is_evaluation(tree, scope):
        raise refuse(tree, "put the whole of what is evaluated between the square brackets")
    if tree.primes:
        body = _primed(body, tree, scope)
    if tree.sub is not None and tree.sup is not None and _is_of_whole(tree.sup):
        # Both (A)^{-1}_{ij} and (A)^T_{ij} are entries of the result.
        return _entry(raised(body, tree.sup, scope), tree.sub, scope)
    if tree.sub is not None:
        body = _entry(body, tree.sub, scope)
    return body if tree.sup is None else raised(body, tree.sup, scope)


def _is_of_whole(sup: Tree) -> bool:
    return is_transpose(sup) or source(sup) == "-1"


def _primed(body: Expr, tree: t.Script, scope: Scope) -> Expr:
    found = (mention(part) for part in t.walk(tree.base))
    has_matrix = any(x is not None and scope.is_matrix(x.stem) for x in found)
    if tree.primes == 1 and (has_matrix or primes_transpose(scope)):
        return n.Transpose(body)
    return derivatives.primed(body, tree.primes, tree, scope)


def _entry(body: Expr, sub: Tree, scope: Scope) -> Expr:
    if isinstance(sub, t.Chain):
        return calculus.at(body, sub, scope)
    line = line_of(body, sub, scope)
    if line is not None:
        return line
    indices = [scope.read(part) for part in split(sub, pair=True)]
    if len(indices) > 2 or not all(map(_may_index, indices)):
        raise refuse(sub, "a subscript on brackets is read only as one or two indices")
    return n.Entry(body, *indices)


def _may_index(draft: Expr) -> bool:
    return as_size(draft) is not None or isinstance(draft, Indexed | n.Member)


def _subscripted(base: Tree, sub: Tree, scope: Scope) -> Expr | None:
    """Where the subscript is part of the notation: a norm's kind, a size or a condition."""
    if isinstance(base, t.Group) and base.opening == r"\|":
        note_functions(base, scope)
        return _norm(scope.read(base.body), sub, scope)
    if isinstance(base, t.Group) and base.opening == r"\langle" and isinstance(sub, t.Name):
        is_usual = _NORMS.get(sub.text) == "F" and len(t.items(base.body)) == 2
        return scope.read(base) if is_usual and not scope.is_taken(source(sub)) else None
    if isinstance(base, t.Group) and base.opening == "|":
        raise refuse(sub, r"a subscript on $|x|$ is not read: write $\|x\|$ for a norm")
    if isinstance(base, t.Group) and (slope := held_fixed(base, sub, scope)) is not None:
        return slope
    if isinstance(base, t.Group) and sub == t.Sign(sub.span, "+"):
        return n.Apply("max", scope.read(base), n.ZERO)
    if not isinstance(base, t.Number) or base.text not in ("0", "1"):
        return None
    if is_condition(sub):
        return condition(sub, scope)
    sizes = names.sizes_of(sub, scope)
    if len(sizes) == 1 and isinstance(sizes[0], n.Times) and len(sizes[0].factors) == 2:
        sizes = list(sizes[0].factors)
    return (n.Ones if base.text == "1" else n.Zeros)(*[*sizes, ONE][:2])


def _norm(body: Expr, sub: Tree, scope: Scope) -> Expr:
    if isinstance(sub, t.Name | t.Number) and sub.text in _NORMS:
        is_open = _NORMS[sub.text] != "F" and any(map(is_capital, free_variables(body)))
        norm = n.Norm(body, _NORMS[sub.text])
        is_usual = not is_open or scope.keeps_usual(_ENTRYWISE)
        return norm if is_usual else scope.later(_of_entries, norm)
    weight = mention(sub)
    if weight is not None and scope.is_matrix(weight.name):
        return n.Apply("sqrt", n.Times(n.Transpose(body), scope.read(sub), body))
    if source(sub) in ("p", "q") or (source(sub).isdigit() and source(sub) != "0"):
        power, index = scope.read(sub), n.Variable("i", domain=n.Domain.INTEGER)
        return scope.later(lambda x: _p_norm(x, power, index), n.Transpose(body))
    raise refuse(sub, r"this norm is not known: use a number, $F$, $\infty$ or a matrix")


def _of_entries(norm: Expr) -> Expr:
    return norm if ONE in lenient_shape(norm.body) else n.Norm(n.Vec(norm.body), norm.kind)


def _p_norm(flipped: Expr, power: Expr, index: n.Variable) -> Expr:
    index = fresh(index, free_variables(flipped))
    term = n.Power(n.Apply("abs", n.Entry(flipped.body, index)), power)
    return n.Power(n.Sum(term, index, ONE, lenient_shape(flipped).cols), n.Ratio(ONE, power))


def raised(body: Expr, sup: Tree, scope: Scope) -> Expr:
    if is_transpose(sup):
        is_letter = isinstance(sup, t.Name) and not sup.font
        is_used = "T" in scope.survey.bare | scope.survey.counts or scope.is_taken("T")
        is_used |= POWER_OF_T in scope.reading.otherwise
        terms = body.args if isinstance(body, n.Plus) else (body,)
        if is_letter and (is_used or any(x in n.CONSTANTS or x.is_Rational for x in terms)):
            return ToTheT(body, scope.variable("T"))
        return n.Transpose(body)
    if (adjoint := _adjoint(body, sup, scope)) is not None:
        return adjoint
    is_matrix = isinstance(body, n.Variable) and (is_capital(body) or scope.is_matrix(body.name))
    is_time = "T" in scope.survey.counts or scope.is_taken("T")
    if is_matrix and not is_time and _HALF_TRANSPOSE.fullmatch(source(sup)):
        raise refuse(sup, "this may be a transposed root: write $(A^{1/2})^T$, or declare $T$")
    is_set = isinstance(body, n.Variable) and is_capital(body) and not scope.is_taken(body.name)
    if is_set and source(sup) in _COMPLEMENTS and not _is_used_apart(sup, scope):
        raise refuse(sup, "a complement is read only inside a probability")
    if isinstance(sup, t.Sign):
        if sup.text == r"\circ" and (body.is_Integer or isinstance(body, n.Decimal)):
            return n.Ratio(n.Times(body, S.Pi), 180)
        if sup.text not in ("+", r"\dagger"):
            raise refuse(sup, f"the superscript ${sup.text}$ is read only as part of a name")
        inverse = n.Pseudoinverse(body)
        is_plain = sup.text != "+" or not scope.reading.open
        return inverse if is_plain else scope.later(_positive_part, inverse, like=inverse)
    if isinstance(sup, t.Signed) and sup.sign.text == "-" and body not in n.CONSTANTS:
        is_power = "T" in scope.survey.bare or POWER_OF_T in scope.reading.otherwise
        if is_transpose(sup.body) and not is_power:
            return n.Transpose(n.Inverse(body))
        if (adjoint := _adjoint(n.Inverse(body), sup.body, scope)) is not None:
            return adjoint
        if source(sup) == "-1":
            return n.Inverse(body)
    return n.Power(body, scope.read(sup))


def _positive_part(inverse: Expr) -> Expr:
    return n.Apply("max", inverse.body, n.ZERO) if lenient_shape(inverse) == SCALAR else inverse


def _is_used_apart(sup: Tree, scope: Scope) -> bool:
    """Whether a letter is anything else than a whole superscript."""
    parts = [part for tree in scope.survey.trees for part in t.walk(tree)]
    return parts.count(sup) > sum(isinstance(x, t.Script) and x.sup == sup for x in parts)


def _adjoint(body: Expr, sup: Tree, scope: Scope) -> Expr | None:
    r"""What `^*`, `^H` or `^\dagger` makes of something complex."""
    mark = sup.text if isinstance(sup, t.Name | t.Sign) else ""
    if mark not in ("*", "H", r"\dagger"):
        return None
    variables = [x for x in in_order([body]) if not is_size(x)]
    known = (scope.known(shown(x), x.role) for x in variables)
    is_real = not any(x and x.domain is n.Domain.COMPLEX for x in known)
    is_real = is_real and S.ImaginaryUnit not in n.walk(body)
    if mark == "*":
        return None if is_real else (Adjoint if _star_transposes(scope) else Conjugate)(body)
    if mark == "H" and not is_hermitian_mark(sup, variables, scope):
        return None
    usual, rival = r"if $\dagger$ is the pseudoinverse", "if it is the transpose"
    choice = Choice(Standing.REMOTE, usual, rival, "write $A^+$ or $A^T$")
    if is_real and mark != "H" and scope.keeps_usual(choice):
        return None
    scope.mentioned.append(n.Transpose(body))  # it is no scalar, if that can be helped
    return n.Transpose(body) if is_real and not is_about_complex(scope) else Adjoint(body)


def _star_transposes(scope: Scope) -> bool:
    """Whoever has another sign for the conjugate transpose keeps the star for the conjugate."""
    parts = (part for tree in scope.survey.trees for part in t.walk(tree))
    if any(isinstance(x, t.Script) and x.sup and source(x.sup) in _ADJOINTS for x in parts):
        return False
    usual, rival = "if $*$ is the conjugate transpose", "if it is only the conjugate"
    return scope.keeps_usual(Choice(Standing.REMOTE, usual, rival, r"write $A^H$ or $\bar{A}$"))
