"""What a name stands for: a variable, a constant, a member of a sequence or an entry."""

import re
from dataclasses import replace
from itertools import pairwise

from sympy import S

from symcheck.core import nodes as n
from symcheck.core.nodes import ONE, SLOT, Expr, Relation, Role
from symcheck.latex import tree as t
from symcheck.latex import vocabulary as v
from symcheck.latex.complexes import is_complex
from symcheck.latex.drafts import Conjugate, Indexed, MaybeIdentity
from symcheck.latex.naming import (
    Mention,
    letter_of,
    letters_in,
    lowered,
    mention,
    name_of,
    raised,
    slotted,
)
from symcheck.latex.printer import source
from symcheck.latex.reading import WIDE, Doubt, Standing
from symcheck.latex.rules.differentials import ALONE
from symcheck.latex.rules.subscripts import index_letters, indices_of, line_of, split
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.shaping.solver import as_size
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Tree

_LABELLED_BY_VARIABLES = (r"\mu", r"\sigma", r"\Sigma")
_FIELDS = (*"fghuvwzFG", r"\phi", r"\psi", r"\varphi")
_OF_CHANCES = re.compile("Ber|Bin|Cat|Geo|Mult")  # laws whose π is a probability
_IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{Id}")


def name(tree: t.Name, scope: Scope) -> Expr:
    if tree.text == r"\infty":
        return n.INFINITY
    if tree.text == r"\%":
        return n.Ratio(ONE, 100)
    found = mention(tree)
    if found is None:
        raise refuse(tree, f"${tree.text}$ has no value here")
    return mentioned(found, tree, scope)


def accent(tree: t.Accent, scope: Scope) -> Expr:
    if tree.accent == r"\bar" and is_complex(tree.body, scope):
        return Conjugate(scope.read(tree.body))
    found = mention(tree)
    if found is not None and found.sup is not None:
        is_whole = not scope.reading.open and scope.bound.keys().isdisjoint(letters_in(tree))
        if is_whole and not scope.chooses(Doubt.ROLE, tree, "a power", "a name", Standing.WIDER):
            return scope.variable(source(tree))
        return n.Power(mentioned(replace(found, sup=None), tree, scope), scope.read(found.sup))
    if found is not None:
        return mentioned(found, tree, scope)
    if any(letter in scope.bound for letter in letters_in(tree)):
        raise refuse(tree, f"${tree.accent}$ over an expression is not read: give it a name")
    return scope.variable(source(tree))


def mentioned(found: Mention, tree: Tree, scope: Scope) -> Expr:
    """The value of a name with its indices; any exponent is left to the caller."""
    if found.letter.font == r"\mathbb" and found.letter.text in "RNZCQ":
        raise refuse(tree, f"${found.stem}$ is a set, and has no value")
    if found.name in scope.arguments and found.name not in scope.bound:
        # A function's name alone, or the y of dy/dx, stands for its value at the usual place.
        return call(found, [*map(scope.read, scope.arguments[found.name])], scope)
    if scope.is_taken(found.name) and not _has_bound_index(found, scope):
        return scope.variable(found.name)
    if found.letter.text == "d" and found.is_plain and scope.survey.has_differentials:
        raise refuse(tree, ALONE)
    _refuse_hidden_parameter(found, scope)
    _note_partial_derivative(found, scope)
    usual = _usual(found, tree, scope)
    if usual is not None:
        return usual
    if found.sub is None and found.upper is None:
        return scope.variable(found.name)
    return _indexed(found, tree, scope)


def _refuse_hidden_parameter(found: Mention, scope: Scope) -> None:
    r"""As a mere label, the θ of `h_\theta` would make it a constant under d/dθ."""
    if found.sub is None or any((found.name, role) in scope.defined for role in Role):
        return
    name, survey = name_of(found.sub) or "", scope.survey
    spellings = {name, getattr(found.sub, "text", name)}  # a bold θ has the entries θ_i
    is_varied = not spellings.isdisjoint([*survey.varied, *survey.continuous])
    is_parameter = name == "t" or name.endswith((r"\theta", r"\theta}", r"\lambda", r"\phi"))
    if is_varied and is_parameter and found.letter.text not in _LABELLED_BY_VARIABLES:
        advice = f"define it, or write ${name}$ as an argument"
        raise refuse(found.sub, f"${found.name}$ varies with ${name}$: {advice}")


def _note_partial_derivative(found: Mention, scope: Scope) -> None:
    """`f_x` and `u_{xt}` may be derivatives of an f and a u that are known."""
    letters = [letter_of(x) for x in t.factors(found.sub)] if found.sub is not None else []
    if (
        found.stem not in _FIELDS
        or not letters
        or not set(letters) <= set("xyzt") - set(scope.bound)
    ):
        return
    is_known = any((found.stem, role) in scope.defined for role in (Role.VALUE, Role.FUNCTION))
    is_own = any((found.name, role) in scope.defined for role in Role)
    if not is_own and (is_known or found.stem in scope.survey.called or len(letters) > 1):
        text = f"${found.name}$ was read as a name, and not as a derivative"
        scope.guess(Doubt.PARTIAL, found.name, text)


def _has_bound_index(found: Mention, scope: Scope) -> bool:
    scripts = filter(None, (found.sub, found.upper))
    letters = (letter for script in scripts for letter in letters_in(script))
    return any(x in scope.bound and scope.bound[x].domain.is_integer for x in letters)


def _usual(found: Mention, tree: Tree, scope: Scope) -> Expr | None:
    """The constants, unless the author uses the letter for something else."""
    stem, survey = found.stem, scope.survey
    if found.upper is not None or found.primes:
        return None
    is_alone = found.sup is None or isinstance(found.sup, t.Number)
    has_matrices = survey.has_transposes or (stem == "I" and survey.has_prime_transposes)
    if stem in survey.in_moments & {"e", "I"} and is_alone and not has_matrices:
        return None  # a residual or an indicator
    if stem in _IDENTITIES and not scope.is_taken(stem):
        return _identity(found, tree, scope)
    if stem == r"\delta" and found.sub is not None and not scope.is_taken(stem, Role.SEQUENCE):
        parts = split(found.sub, pair=True)
        return n.Indicator(*_equal(parts, scope)) if len(parts) == 2 else None
    if found.letter.text == "e" and found.sub is not None:
        return _unit_vector(found, found.sub, scope)
    is_transposed = stem in survey.transposed and not (stem == "e" and _has_power_t(scope))
    if found.sub is not None or is_transposed or stem in survey.continuous:
        return None
    if stem in scope.imaginary:
        return S.ImaginaryUnit
    if stem == r"\pi":
        laws = (arguments for law, arguments in survey.called.items() if _OF_CHANCES.search(law))
        if any(stem in map(source, arguments) for arguments in laws):
            return None
        is_weight = scope.reading.open and (stem in survey.subscripted or stem in survey.called)
        return None if is_weight and not _chooses_constant(tree, scope) else S.Pi
    if stem in ("e", r"\mathrm{e}"):
        is_vector = stem in survey.arities and found.sup is None
        return None if is_vector and scope.reading.open else S.Exp1
    return None


def _has_power_t(scope: Scope) -> bool:
    """`e^T` is a power if T varies; in a claim, also if T is a number and no factor follows."""
    survey = scope.survey
    if scope.reading.open or "T" not in survey.bare:
        return "T" in survey.continuous and "e" not in survey.subscripted
    products = (x for tree in survey.trees for x in t.walk(tree) if isinstance(x, t.Product))
    is_row = any(source(x) == "e^T" for product in products for x in product.factors[:-1])
    return "T" in survey.continuous or not is_row


def _unit_vector(found: Mention, sub: Tree, scope: Scope) -> Expr | None:
    """In a claim, an `e_i` that is transposed and has no other meaning."""
    stem = source(found.letter)
    is_vector = any(name.startswith(f"{stem}_") for name in scope.survey.transposed)
    is_taken = any(scope.is_taken(stem, role) for role in Role)
    if scope.reading.open or found.stem != stem or is_taken or not is_vector:
        return None
    scope.guess(Doubt.ROLE, stem, f"${stem}_i$ was taken to be the $i$-th column of the identity")
    return n.Column(n.Identity(scope.size()), scope.read(sub))


def _chooses_constant(tree: Tree, scope: Scope) -> bool:
    return scope.chooses(Doubt.ROLE, tree, "the constant", "a variable")


def _equal(parts: list[Tree], scope: Scope) -> tuple[Expr, Relation, Expr]:
    left, right = map(scope.read, parts)
    return left, Relation.EQ, right


def _identity(found: Mention, tree: Tree, scope: Scope) -> Expr | None:
    if found.sub is None:
        size, own = scope.size(), scope.variable(found.name)
        return MaybeIdentity(size, own) if scope.reading.open else n.Identity(size)
    if scope.is_taken(found.stem, Role.SEQUENCE):
        return None
    parts, indices = split(found.sub, pair=False), index_letters(found.sub, scope)
    if len(parts) == 2 and [*map(letter_of, parts)] == indices:
        meanings = ["an entry of the identity", "a name of its own"]
        is_likely = found.stem in scope.survey.bare or found.letter.font == v.BOLD
        likely, other = meanings if is_likely else meanings[::-1]
        is_usual = scope.chooses(Doubt.ROLE, tree, likely, other)
        return n.Indicator(*_equal(parts, scope)) if is_usual == is_likely else None
    if _has_bound_index(found, scope):
        return None
    try:
        rows, *cols = sizes_of(found.sub, scope)
    except ReadError:
        return None
    if cols not in ([], [rows]):
        return None
    own = scope.variable(found.name)
    return MaybeIdentity(rows, own) if scope.reading.open else n.Identity(rows)


def sizes_of(script: Tree, scope: Scope) -> list[Expr]:
    r"""The one or two sizes in a script such as `n`, `n \times p` or `n, p`."""
    parts = _between_crosses(script) if isinstance(script, t.Product) else t.items(script)
    drafts = [WIDE if source(part) in (v.ANY_SIZE, "*") else scope.read(part) for part in parts]
    sizes = [size for size in map(as_size, drafts) if size is not None]
    if len(sizes) < len(parts) or any(x == 0 or isinstance(x, n.Negative) for x in sizes):
        raise refuse(script, "a size is made of letters and whole numbers above 0")
    if len(sizes) > 2:
        raise refuse(script, "arrays with more than two sizes are not supported")
    return drafts


def _between_crosses(tree: t.Product) -> list[Tree]:
    """On a keyboard the cross is the letter x."""
    if len(tree.factors) == 3 and letter_of(tree.factors[1]) == "x":
        return [tree.factors[0], tree.factors[2]]
    cuts = [at + 1 for at, sign in enumerate(tree.signs) if sign.text == r"\times"]
    ends = pairwise([0, *cuts, len(tree.factors)])
    return [t.product(tree.factors[start:end], tree.signs[start : end - 1]) for start, end in ends]


def call(found: Mention, arguments: list[Expr], scope: Scope) -> Expr:
    """An unknown function. The indices of a family, as in `f_i(x)`, are its first arguments."""
    _refuse_hidden_parameter(found, scope)
    _note_partial_derivative(found, scope)
    is_law = found.name in ("N", r"\mathcal{N}") and len(arguments) == 2 and arguments[1].is_Integer
    if is_law and not (scope.reading.open or scope.is_taken(found.name, Role.FUNCTION)):
        raise refuse(found.letter, r"a law has no value: name a variable, as in $X \sim N(0, 1)$")
    indices: list[Tree] = []
    label = found.primed
    if found.upper is not None:
        text, indices = slotted(found.upper, index_letters(found.upper, scope))
        label = raised(label, found.bracketed(text))
    if found.sub is not None and _numbers_a_function(found, found.sub, scope):
        label, indices = lowered(label, SLOT), [*indices, found.sub]
    elif found.sub is not None:
        text, below = slotted(found.sub, index_letters(found.sub, scope))
        label, indices = lowered(label, text), indices + below
    function = scope.variable(label, Role.FUNCTION)
    return n.Call(function, *map(scope.read, indices), *arguments)


def _numbers_a_function(found: Mention, sub: Tree, scope: Scope) -> bool:
    r"""The 1 and the n of `f_1(x) + \dots + f_n(x)` are values of the i of `f_i(x)`."""
    survey = scope.survey
    if survey.arities.get(found.primed) != {1} or len(split(sub, pair=False)) != 1:
        return False
    if any(
        (name, Role.FUNCTION) in scope.defined
        for name in survey.called
        if name.startswith(f"{found.primed}_")
    ):
        return False
    counts = {*survey.counts, *index_letters(sub, scope)}
    return all(
        isinstance(x, t.Number | t.Terms | t.Signed | t.Sign) or letter_of(x) in counts
        for x in t.walk(sub)
    )


def entry_of_call(found: Mention, arguments: list[Expr], scope: Scope) -> Expr | None:
    r"""Beside `\mathbf{f}(x)`, `f_i(x)` is one of its entries; and so is `A_{ij}(x)`."""
    bold = replace(found.letter, font=v.BOLD)
    whole, survey = source(bold), scope.survey
    is_plain = found.stem == found.letter.text and found.upper is None and not found.primes
    if found.sub is None or not is_plain or whole not in survey.called or whole in survey.bare:
        return None
    keys = (found.name, lowered(found.stem, SLOT))
    if any(scope.is_taken(key, Role.FUNCTION) for key in keys) or whole in survey.subscripted:
        return None
    parts = split(found.sub, pair=True) if found.stem.isupper() else [found.sub]
    are_indices = len(parts) <= 2 and all(_may_number_entries(x, scope) for x in parts)
    if _counts_from_zero(found.stem, scope) or not are_indices:
        return None
    indices = [*map(scope.read, parts)]
    for index in indices:
        scope.count(index)
    return n.Entry(call(Mention(whole, bold), arguments, scope), *indices)


def _indexed(found: Mention, tree: Tree, scope: Scope) -> Expr:
    stem, above = found.primed, []
    if found.upper is not None and _is_label(found.upper, scope):
        stem = raised(stem, found.bracketed(source(found.upper)))
    elif found.upper is not None:
        above = [scope.read(item) for item in t.items(found.upper)]
        stem = raised(stem, found.bracketed(", ".join([SLOT] * len(above))))
    whole = n.Member(scope.variable(stem, Role.SEQUENCE), *above) if above else scope.variable(stem)
    if found.sub is None:
        return whole
    if not above and (entry := _entry_of_bold(found, scope)) is not None:
        return entry
    is_matrix = scope.is_matrix(stem, Role.SEQUENCE if above else Role.VALUE)
    if is_matrix and (line := line_of(whole, found.sub, scope)) is not None:
        return line
    parts = indices_of(found, scope, is_matrix)
    if parts is None:
        text, slots = slotted(found.sub, index_letters(found.sub, scope))
        return _member(lowered(stem, text), [*above, *map(scope.read, slots)], scope)
    indices = [scope.read(part) for part in parts]
    for index in indices:
        scope.count(index)
    own = _own(found, stem, above, indices, scope)
    if any(index == 0 for index in indices) or _has_own_meaning(own, scope):
        return own
    if is_matrix and not scope.reading.open and any(map(letters_in, parts)):
        known = scope.known(stem, Role.SEQUENCE if above else Role.VALUE)
        if known is not None and len(parts) == 1 and ONE not in (known.rows, known.cols):
            advice = rf"write ${stem}_{{i,:}}$ for a row or ${stem}_{{:,j}}$ for a column"
            raise refuse(tree, f"${stem}$ is a matrix, so it needs two indices: {advice}")
        return n.Entry(whole, *indices)
    entries = [n.Entry(whole, *indices)] if len(indices) <= 2 else []
    capital = stem.title() if stem in v.GREEK else stem.upper()
    is_beside = capital != stem and (capital in scope.survey.bare or scope.is_matrix(capital))
    if len(indices) == 2 and is_beside and not scope.reading.open:
        text = f"${stem}_{{ij}}$ was taken to be an entry of ${capital}$, if that is a matrix"
        scope.guess(Doubt.ROLE, stem, text, tree.span)
        entries.append(n.Entry(scope.variable(capital), *indices))
    if len(indices) > 1 and not above:
        entries.append(n.Entry(_member(stem, indices[:1], scope), *indices[1:]))
    return Indexed(own, *entries)


def _entry_of_bold(found: Mention, scope: Scope) -> Expr | None:
    r"""The entries of `\mathbf{M}` are `M_{ij}` or `m_{ij}`; those of `\mathbf{x}` are `x_i`."""
    assert found.sub is not None
    survey, stem, plain = scope.survey, found.stem, found.letter.text
    if found.letter.font or found.primes or stem in survey.bare or _counts_from_zero(stem, scope):
        return None
    if any(scope.is_taken(name, role) for name in (stem, found.name) for role in Role):
        return None
    capital = re.sub("[a-z]", lambda first: first[0].upper(), plain, count=1)
    is_small = plain.lstrip("\\")[0].islower()
    bold, big = (source(replace(found.letter, text=x, font=v.BOLD)) for x in (plain, capital))
    spellings = [(bold, 1), (rf"\vec{{{plain}}}", 1), (big, 2)] if is_small else [(bold, 2)]
    before, _, after = stem.rpartition(plain)
    for spelling, count in spellings:
        whole, parts = before + spelling + after, split(found.sub, pair=count == 2)
        are_indices = len(parts) == count and all(_may_number_entries(x, scope) for x in parts)
        if are_indices and whole in survey.bare and whole not in survey.subscripted:
            indices = [scope.read(part) for part in parts]
            for index in indices:
                scope.count(index)
            return n.Entry(scope.variable(whole), *indices)
    return None


def _counts_from_zero(stem: str, scope: Scope) -> bool:
    subscripts = scope.survey.subscripted.get(stem, ())
    return stem in scope.survey.from_zero or "0" in map(source, subscripts)


def _may_number_entries(tree: Tree, scope: Scope) -> bool:
    survey, letter = scope.survey, letter_of(tree)
    if isinstance(tree, t.Terms):
        terms = (x.body if isinstance(x, t.Signed) else x for x in tree.terms)
        return all(_may_number_entries(x, scope) for x in terms)
    if letter is None:
        return source(tree).isdigit()
    is_count = letter in survey.counts | survey.summed | {"i", "j", "k"}
    return is_count or (letter[0].islower() and letter not in survey.bare)


def _is_label(upper: Tree, scope: Scope) -> bool:
    r"""The X of `\Sigma^{(X)}` is a matrix or a random variable, and no index."""
    letters = (x for x in letters_in(upper) if x not in scope.bound)
    used = scope.survey.bare - scope.survey.counts
    return any(scope.is_matrix(x) or (x in used and not x.islower()) for x in letters)


def _own(found: Mention, stem: str, above: list[Expr], indices: list[Expr], scope: Scope) -> Expr:
    """The subscripted name as a thing by itself, and not as an entry."""
    assert found.sub is not None
    arities = scope.survey.arities.get(found.primed, set())
    is_sequence = len(indices) in arities or scope.is_taken(stem, Role.SEQUENCE)
    if not is_sequence and not index_letters(found.sub, scope):
        return _member(lowered(stem, source(found.sub)), above, scope)
    if above or len(indices) > min(arities, default=len(indices)):
        stem = lowered(stem, ", ".join([SLOT] * len(indices)))
    return _member(stem, above + indices, scope)


def _member(label: str, indices: list[Expr], scope: Scope) -> Expr:
    if not indices:
        return scope.variable(label)
    return n.Member(scope.variable(label, Role.SEQUENCE), *indices)


def _has_own_meaning(own: Expr, scope: Scope) -> bool:
    if not isinstance(own, n.Member):
        return False
    key = own.sequence.name, Role.SEQUENCE
    return key in scope.defined or scope.is_matrix(*key)


def is_word(found: Mention) -> bool:
    return found.letter.font == v.UPRIGHT and len(found.letter.text) > 1
