"""Expectations, variances and covariances."""

from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.nodes import Expr, Role
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.naming import Mention, letters_in, mention, name_of
from symcheck.latex.reading import Doubt
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.survey import bracket_of
from symcheck.latex.tree import Tree


def is_expectation(head: Tree, scope: Scope) -> bool:
    found = mention(head)
    if found is None or found.letter.text != "E" or found.primed != _spelt(found.letter):
        return False
    if found.upper is not None:
        return False
    if found.letter.font in (r"\mathbb", v.UPRIGHT):
        return True
    is_named = scope.is_taken(found.name) or scope.is_taken(found.name, Role.FUNCTION)
    return not (
        is_named or found.name in scope.survey.transposed or is_differentiated(found, scope)
    )


def is_differentiated(found: Mention, scope: Scope) -> bool:
    """An `E(w)` under a derivative by w is an error or an energy."""
    survey = scope.survey
    arguments = {*map(name_of, survey.called.get(found.name, ()))} & survey.continuous
    if found.letter.font or not arguments:
        return False
    return any(
        found.name in map(name_of, t.walk(slope.body))
        and not arguments.isdisjoint([*map(name_of, slope.variables)] or survey.gradients)
        for tree in survey.trees
        for slope in t.walk(tree)
        if isinstance(slope, t.Derivative)
    )


def _spelt(letter: t.Name) -> str:
    return f"{letter.font}{{{letter.text}}}" if letter.font else letter.text


def expectation(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    found = mention(head)
    if found is None or not is_expectation(head, scope):
        return None
    if found.sub is not None:
        raise refuse(found.sub, "an expectation under a named law is not read: drop the subscript")
    mean = n.Expectation(scope.read(unconditional(group.body)))
    return mean if found.sup is None else n.Power(mean, scope.read(found.sup))


def variance(head: Tree, group: t.Group, scope: Scope) -> Expr | None:
    """A plain V or D is a variance only beside an E, and of something with X, Y or Z in it."""
    if not isinstance(head, t.Name):
        return None
    is_taken = head.text in scope.survey.bare or any(scope.is_taken(head.text, x) for x in Role)
    is_likely = "E" in scope.survey.letters and not set("XYZ").isdisjoint(letters_in(group.body))
    is_marked = head.text == "V" and head.font in (r"\mathbb", v.UPRIGHT)
    is_plain = not (is_taken or head.font or isinstance(group.body, t.Listing))
    if not is_marked and not (is_plain and is_likely):
        return None
    return n.Variance(scope.read(unconditional(group.body)))


def unconditional(body: Tree) -> Tree:
    if isinstance(body, t.Listing) and body.signs[0].text != ",":
        raise refuse(body.signs[0], "a conditional moment is not read here")
    return body


def with_brackets(tree: t.Product, scope: Scope) -> t.Product:
    r"""Put in the brackets that `\mathbb{E} XY` and `E(X - m)^2` leave out."""
    factors, signs = list(tree.factors), list(tree.signs)
    # From the right, so that the operand of each is complete.
    for at in reversed(range(len(signs))):
        is_operator = not signs[at].text and is_expectation(factors[at], scope)
        count = _reach(factors[at:], signs[at:], scope) if is_operator else 0
        if count:
            body = t.product(tuple(factors[at + 1 :][:count]), tuple(signs[at + 1 :][: count - 1]))
            factors[at + 1 : at + 1 + count] = [t.Group(body.span, "[", body, "]")]
            del signs[at + 1 : at + count]
    return replace(tree, factors=tuple(factors), signs=tuple(signs))


def _is_a_law(sub: Tree) -> bool:
    r"""As `x \sim p` and `q(z)` are. No quantity is labelled so."""
    is_drawn = any(isinstance(x, t.Sign) and x.text == r"\sim" for x in t.walk(sub))
    return is_drawn or (letters_in(sub)[:1] in (["p"], ["q"]) and any(map(bracket_of, t.walk(sub))))


def _reach(factors: list[Tree], signs: list[t.Sign], scope: Scope) -> int:
    """How many factors the expectation before them takes in; 0 for just its brackets."""
    head, first = factors[:2]
    count = 1
    while count < len(signs) and not signs[count].text:
        if is_expectation(factors[count + 1], scope) and not is_expectation(factors[count], scope):
            break
        count += 1
    group = bracket_of(first)
    if group is None:
        found, operand = mention(head), mention(first)
        known = scope.known(operand.stem) if operand else None
        is_operator = found is not None and found.letter.font in (r"\mathbb", v.UPRIGHT)
        is_operator |= found is not None and found.sub is not None and _is_a_law(found.sub)
        is_nested = is_expectation(first, scope)
        # Beside E(X + Y), the EX that people type is a mean.
        is_operator |= operand is not None and operand.name in scope.survey.in_moments & {*"XYZ"}
        return count if is_operator or is_nested or (known is not None and known.random) else 0
    is_paired = count > 1 and bracket_of(factors[2]) is not None
    is_centred = not {"E", r"\mu"}.isdisjoint(
        x.text for x in t.walk(group) if isinstance(x, t.Name)
    )
    if group.opening == "[" and first is not group and is_centred:
        outside, inside = "a power of the mean", "the mean of a power"
        return int(not scope.chooses(Doubt.REACH, t.product((head, first)), outside, inside))
    if group.opening != "(" or not isinstance(group.body, t.Terms):
        return 0
    if first is group and not is_paired:
        return 0
    whole = t.product(tuple(factors[: 2 + is_paired]))
    inside, outside = "the expectation of all that follows", "ending at the first bracket"
    return 1 + is_paired if scope.chooses(Doubt.REACH, whole, inside, outside) else 0
