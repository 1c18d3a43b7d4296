"""Powers, transposes, primes, and subscripts on what is not a name."""

from dataclasses import replace

from sympy import S

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, Expr, Role
from symcheck.core.scope import free_variables, fresh
from symcheck.core.shapes import SCALAR, lenient_shape
from symcheck.latex import tree as t
from symcheck.latex.drafts import Indexed, ToTheT
from symcheck.latex.naming import Mention, is_transpose, letters_in, lowered, mention, name_of
from symcheck.latex.printer import source
from symcheck.latex.reading import Doubt
from symcheck.latex.rules import calculus, derivatives, names
from symcheck.latex.rules.conditions import condition, is_condition
from symcheck.latex.rules.subscripts import line_of, split
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.shaping.solver import as_size
from symcheck.latex.tree import Tree

_NORMS = {"1": "1", "2": "2", "F": "F", r"\infty": "inf", "Fro": "F", "fro": "F"}
_LOGARITHMS = (r"\log", r"\ln")


def script(tree: t.Script, scope: Scope) -> Expr:
    base, found = t.unbraced(tree.base), mention(tree)
    is_conjugate = isinstance(base, t.Accent) or isinstance(tree.sup, t.Sign)
    if found is not None and not (is_conjugate and names.is_complex(tree.base, scope)):
        return _on_name(found, tree, scope)
    if tree.sub is not None and tree.sup is not None and calculus.is_evaluation(tree, scope):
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


def _inside_logarithm(base: t.Function, tree: t.Script, scope: Scope) -> Tree | None:
    r"""`\log (1-p)^n` is the logarithm of a power, and `\log(x)^2` a power of the logarithm."""
    argument = base.argument
    if base.name.text not in _LOGARITHMS or tree.sup is None or not isinstance(argument, t.Group):
        return None
    inside, outside = "the logarithm of a power", "a power of the logarithm"
    if isinstance(tree.sup, t.Number):
        is_inside = not scope.chooses(Doubt.REACH, tree, outside, inside)
    else:
        is_inside = scope.chooses(Doubt.REACH, tree, inside, outside)
    return replace(base, argument=replace(tree, base=argument)) if is_inside else None


def _on_name(found: Mention, tree: t.Script, scope: Scope) -> Expr:
    whole, letter = name_of(tree), found.letter.text
    if letter == "I" and found.sub is not None and is_condition(found.sub):
        holds = condition(found.sub, scope)
        return holds if found.sup is None else raised(holds, found.sup, scope)
    if (
        found.stem == "C"
        and found.sub
        and found.sup
        and _is_binomial(found.sub, found.sup, tree, scope)
    ):
        return n.Apply("binomial", scope.read(found.sub), scope.read(found.sup))
    if whole is not None and found.sup is not None and scope.is_taken(whole):
        return scope.variable(whole)
    if found.primes == 1 and primes_transpose(scope) and not scope.is_taken(found.name):
        body: Expr = n.Transpose(names.mentioned(replace(found, primes=0), tree, scope))
    elif found.primes and found.stem in scope.differentiable and not scope.is_taken(found.name):
        body = derivatives.primed(scope.variable(found.stem), found.primes, tree, scope)
    elif found.primes and found.stem in scope.arguments:
        arguments = [*map(scope.read, scope.arguments[found.stem])]
        body = derivatives.primed_call(found, arguments, tree, scope)
    else:
        body = names.mentioned(found, tree, scope)
    return body if found.sup is None else raised(body, found.sup, scope)


def _is_binomial(sub: Tree, sup: Tree, tree: Tree, scope: Scope) -> bool:
    """`C_n^k`."""
    counts = letters_in(sub) + letters_in(sup)
    is_taken = scope.is_taken("C", Role.SEQUENCE) or scope.is_taken(lowered("C", source(sub)))
    if is_taken or is_transpose(sup) or not letters_in(sup) or not set("nmN") & set(counts):
        return False
    return scope.chooses(Doubt.ROLE, tree, "a binomial coefficient", "a power")


def primes_transpose(scope: Scope) -> bool:
    """Whether these formulas write `X'y`, and never `X^T y`."""
    survey = scope.survey
    if survey.has_transposes:
        return False
    is_matrix = (scope.is_matrix(x, role) for x in survey.primed_factors for role in Role)
    return survey.has_prime_transposes or any(is_matrix)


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
        return _norm(scope.read(base.body), sub, scope)
    if isinstance(base, t.Group) and base.opening == "|":
        raise refuse(sub, r"a subscript on $|x|$ is not read: write $\|x\|$ for a norm")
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
        return n.Norm(body, _NORMS[sub.text])
    weight = mention(sub)
    if weight is not None and scope.is_matrix(weight.name):
        return n.Apply("sqrt", n.Times(n.Transpose(body), scope.read(sub), body))
    if source(sub) in ("p", "q") or (source(sub).isdigit() and source(sub) != "0"):
        power, index = scope.read(sub), n.Variable("i", domain=n.Domain.INTEGER)
        return scope.later(lambda x: _p_norm(x, power, index), n.Transpose(body))
    raise refuse(sub, r"this norm is not known: use a number, $F$, $\infty$ or a matrix")


def _p_norm(flipped: Expr, power: Expr, index: n.Variable) -> Expr:
    index = fresh(index, free_variables(flipped))
    term = n.Power(n.Apply("abs", n.Entry(flipped.body, index)), power)
    return n.Power(n.Sum(term, index, ONE, lenient_shape(flipped).cols), n.Ratio(ONE, power))


def raised(body: Expr, sup: Tree, scope: Scope) -> Expr:
    if is_transpose(sup):
        is_letter = isinstance(sup, t.Name) and not sup.font
        is_used = "T" in scope.survey.bare | scope.survey.counts or scope.is_taken("T")
        if is_letter and (is_used or body in n.CONSTANTS or body.is_Rational):
            return ToTheT(body, scope.variable("T"))
        return n.Transpose(body)
    is_adjoint = isinstance(sup, t.Name | t.Sign) and sup.text in ("H", r"\dagger")
    if is_adjoint and any(map(_is_complex, _declarations(body, scope))):
        raise refuse(sup, "a conjugate transpose is not supported: write the entries")
    if isinstance(sup, t.Sign):
        if sup.text == "*" and any(map(_is_complex, _declarations(body, scope))):
            return n.Apply("conjugate", body)
        if sup.text == r"\circ" and (body.is_Integer or isinstance(body, n.Decimal)):
            return n.Ratio(n.Times(body, S.Pi), 180)
        if sup.text not in ("+", r"\dagger"):
            raise refuse(sup, f"the superscript ${sup.text}$ is read only as part of a name")
        inverse = n.Pseudoinverse(body)
        is_plain = sup.text != "+" or not scope.reading.open
        return inverse if is_plain else scope.later(_positive_part, inverse, like=inverse)
    if isinstance(sup, t.Signed) and sup.sign.text == "-" and body not in n.CONSTANTS:
        if is_transpose(sup.body) and "T" not in scope.survey.bare:
            return n.Transpose(n.Inverse(body))
        if source(sup) == "-1":
            return n.Inverse(body)
    return n.Power(body, scope.read(sup))


def _positive_part(inverse: Expr) -> Expr:
    return n.Apply("max", inverse.body, n.ZERO) if lenient_shape(inverse) == SCALAR else inverse


def _declarations(body: Expr, scope: Scope) -> list[n.Variable | None]:
    return [scope.known(x.name, x.role) for x in n.walk(body) if isinstance(x, n.Variable)]


def _is_complex(variable: n.Variable | None) -> bool:
    return variable is not None and variable.domain is n.Domain.COMPLEX
