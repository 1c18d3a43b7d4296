"""Which undeclared names are complex, and whether `i` or `j` is the imaginary unit."""

from collections.abc import Iterable, Iterator

from symcheck.core.nodes import Domain, Role, Variable
from symcheck.latex import tree as t
from symcheck.latex.naming import Mention, key_of, letter_of, letters_in, mention
from symcheck.latex.reading import Choice, Doubt, Standing
from symcheck.latex.scope import Scope
from symcheck.latex.shaping import hints
from symcheck.latex.survey import operands
from symcheck.latex.tree import Tree

_USUALLY_COMPLEX = ("z", "w", r"\zeta")
_CONSTANTS = {"i", "j", "e", r"\pi"}
_UNITS = (r"\mathrm{i}", r"\mathrm{j}", r"\imath", r"\jmath")
_PHASES = {r"\omega", r"\Omega", r"\theta", r"\phi", r"\varphi", r"\pi"}
_VECTORS = frozenset("abhuvwxyz")


def declare_complex(scope: Scope) -> None:
    """Declare what only a complex name would be used for, and leave rivals for the rest."""
    parts = [part for tree in scope.survey.trees for part in t.walk(tree)]
    in_parts = [x.argument for x in parts if _is_part(x) and isinstance(x, t.Function)]
    conjugated = [body for body in map(under_conjugate, parts) if body is not None]
    adjoints = [x.base for x in parts if isinstance(x, t.Script) and _is_adjoint(x, scope)]
    wholes = [x for x in conjugated if mention(x) is None]
    in_bars = [x.body for x in parts if isinstance(x, t.Group) and x.opening == "|"]
    scope.imaginary = _imaginary(parts, [*in_parts, *wholes], scope)
    if not (in_parts or conjugated or adjoints or in_bars or scope.imaginary):
        return
    starred = [x for x in wholes if isinstance(x, t.Group) and x.opening == "("]
    split = [x for x in (*in_parts, *starred) if scope.imaginary.isdisjoint(letters_in(x))]
    lone = [x for x in map(_unbracketed, split) if mention(x) or _is_call(x, scope)]
    _declare([*_names([*lone, *adjoints]), *_usual(_names([*in_parts, *wholes]))], scope)
    used = scope.survey.bare | scope.survey.called.keys()
    paired = [x for x in map(mention, conjugated) if x is not None and x.name in used]
    measured = {x.name for x in _usual(_names(in_bars))}
    _declare([x for x in paired if is_about_complex(scope) or x.name in measured], scope)
    _unless_real(paired, Standing.REMOTE, scope)
    _unless_real(_names(split), Standing.WIDER, scope)
    is_coordinate = not {"x", "y"}.isdisjoint(scope.survey.letters) or scope.survey.has_transposes
    if "z" in scope.survey.letters and (scope.imaginary or not is_coordinate):
        exposed = scope.survey.trees if scope.imaginary else in_bars
        _unless_real(_usual(_names(exposed)), Standing.WIDER, scope)


def is_about_complex(scope: Scope) -> bool:
    known = (*scope.declared.values(), *scope.reading.soft.values())
    return bool(scope.imaginary) or any(x.domain is Domain.COMPLEX for x in known)


def is_complex(tree: Tree, scope: Scope) -> bool:
    """Whether a name in the tree is complex, or is the imaginary unit."""
    if not is_about_complex(scope):
        return False
    names = [x.name for x in map(mention, t.walk(tree)) if x is not None]
    known = (scope.known(name, role) for name in names for role in Role)
    has_unit = not scope.imaginary.isdisjoint(names)
    return has_unit or any(x is not None and x.domain is Domain.COMPLEX for x in known)


def is_hermitian_mark(sup: Tree, names: list[Variable], scope: Scope) -> bool:
    r"""The H of `A^H`, and not that of `\gamma^H`, where it is a number."""
    if not isinstance(sup, t.Name) or sup.text != "H":
        return False
    survey = scope.survey
    is_number = scope.is_taken("H") and not scope.is_matrix("H")
    if sup.font or is_number or "H" in survey.counts | survey.ordered | survey.divisors:
        return bool(sup.font)
    if any(hints.is_capital(x) or hints.is_bold(x) or scope.is_matrix(x.name) for x in names):
        return True
    uses = [x for tree in survey.trees for x in t.walk(tree)]
    marks = sum(isinstance(x, t.Script) and x.sup == sup for x in uses)
    return marks == uses.count(sup) and any(hints.letter(x) in _VECTORS for x in names)


def _is_adjoint(tree: t.Script, scope: Scope) -> bool:
    sup = tree.sup.body if isinstance(tree.sup, t.Signed) else tree.sup
    if isinstance(sup, t.Sign) and sup.text == r"\dagger":
        return _dagger_is_adjoint(tree.base, scope)
    if not isinstance(sup, t.Name) or sup.text != "H":
        return False
    return is_hermitian_mark(sup, [Variable(x.name) for x in _names([tree.base])], scope)


def _dagger_is_adjoint(base: Tree, scope: Scope) -> bool:
    """Beside transposes, or on real matrices, it is the pseudoinverse."""
    if is_complex(base, scope):
        return True
    is_real = all(any(_is_declared(x, role, scope) for role in Role) for x in _names([base]))
    if is_real or scope.survey.has_transposes:
        return False
    advice = "write $A^+$ for the one, or $A^H$ for the other"
    usual, rival = r"if $\dagger$ is the pseudoinverse", "if it is the conjugate transpose"
    return not scope.keeps_usual(Choice(Standing.EVEN, usual, rival, advice))


def _is_part(tree: Tree) -> bool:
    return isinstance(tree, t.Function) and tree.name.text in (r"\Re", r"\Im")


def under_conjugate(tree: Tree) -> Tree | None:
    """What stands under a bar or a star."""
    if isinstance(tree, t.Accent) and tree.accent == r"\bar":
        return tree.body
    if not isinstance(tree, t.Script):
        return None
    is_starred = isinstance(tree.sup, t.Sign) and tree.sup.text == "*"
    body = tree.base if is_starred else under_conjugate(tree.base)
    return body if body is None or tree.sub is None else t.Script(tree.span, body, tree.sub)


def _unbracketed(tree: Tree) -> Tree:
    return _unbracketed(tree.body) if isinstance(tree, t.Group) and tree.opening in "([{" else tree


def _is_call(tree: Tree, scope: Scope) -> bool:
    found = mention(t.factors(tree)[0])
    return len(t.factors(tree)) == 2 and found is not None and found.name in scope.survey.called


def _names(trees: Iterable[Tree]) -> Iterator[Mention]:
    """Those that are not the arguments of a function that is called."""
    for tree in trees:
        head, *rest = t.factors(tree)
        is_call = len(rest) == 1 and isinstance(rest[0], t.Group) and mention(rest[0].body)
        if found := mention(head if is_call else tree):
            is_exponential = found.name == "e" and found.sup is not None
            yield from _names([found.sup]) if found.sup and is_exponential else [found]
        else:
            yield from _names(t.children(tree)[:1] if type(tree) is t.Script else t.children(tree))


def _usual(names: Iterable[Mention]) -> list[Mention]:
    return [x for x in names if x.letter.text in _USUALLY_COMPLEX]


def _is_declared(found: Mention, role: Role, scope: Scope) -> bool:
    return any((name, role) in scope.declared for name in (found.name, found.primed))


def _open(names: Iterable[Mention], scope: Scope) -> list[Variable]:
    """The placeholders of those names that nothing shows to be real."""
    survey, found = scope.survey, []
    real = survey.ordered | survey.counts | survey.continuous | survey.summed | _CONSTANTS
    for name in names:
        if name.stem in real or any(_is_declared(name, role, scope) for role in Role):
            continue
        written = t.Script(name.letter.span, name.letter, name.sub) if name.sub else name.letter
        key = key_of(written) if name.stem == name.letter.text else None
        text, role = key if key and key[1] is Role.SEQUENCE else (name.name, Role.VALUE)
        found.append(Variable(text, role=Role.FUNCTION if text in survey.called else role))
    return list(dict.fromkeys(found))


def _declare(names: Iterable[Mention], scope: Scope) -> None:
    for name in _open(names, scope):
        scope.declare(name, domain=Domain.COMPLEX)
        scope.guess(Doubt.DOMAIN, name.name, f"${name.name}$ was taken to be complex")


def _unless_real(names: Iterable[Mention], standing: Standing, scope: Scope) -> None:
    names = list(names)
    if listed := ", ".join(x.name for x in _open(names, scope)):
        advice = rf"give ${listed} \in \mathbb{{R}}$, or ${listed} \in \mathbb{{C}}$"
        if not scope.keeps_usual(Choice(standing, "of real numbers", "of complex ones", advice)):
            _declare(names, scope)


def _imaginary(parts: list[Tree], complex_trees: list[Tree], scope: Scope) -> set[str]:
    """The spellings of the imaginary unit that these formulas use."""
    survey = scope.survey
    found: set[str] = {x for x in _UNITS if x in survey.bare}
    counted = survey.summed | survey.free_indices | survey.counts | survey.ordered
    counted |= survey.continuous | survey.transposed
    letters = [x for x in "ij" if x in survey.bare - counted and not scope.is_taken(x)]
    if not letters or (len(letters) > 1 and "i" not in survey.in_exponentials):
        return found
    letter = letters[0]
    is_in_complex = any(letter in letters_in(tree) for tree in complex_trees)
    is_phase = letter in survey.in_exponentials and (
        letter == "i" or not _PHASES.isdisjoint(survey.in_exponentials)
    )
    if is_in_complex or is_phase or (letter == "i" and is_about_complex(scope)):
        return found | {letter}
    is_index = letter in scope.reading.ranges or any(_counts(letter, part) for part in parts)
    is_alone = not scope.reading.open and survey.letters <= _CONSTANTS
    if not is_index and (is_alone or any(_is_cartesian(letter, part) for part in parts)):
        return found | {letter}
    advice = rf"write $\mathrm{{{letter}}}$ for that, or give ${letter} \in \mathbb{{R}}$"
    standing = Standing.REMOTE if is_index or letter == "j" else Standing.EVEN
    choice = Choice(standing, f"if ${letter}$ is real", "if it is the imaginary unit", advice)
    return found if scope.keeps_usual(choice) else found | {letter}


def _counts(letter: str, tree: Tree) -> bool:
    """Whether the tree needs the letter to be a whole number, or at least real."""
    if isinstance(tree, t.Script):
        return tree.sup is not None and letter in letters_in(tree.sup)
    is_rounded = isinstance(tree, t.Group) and tree.opening in (r"\lfloor", r"\lceil")
    return (is_rounded or isinstance(tree, t.Factorial | t.Binomial)) and letter in letters_in(tree)


def _is_cartesian(letter: str, tree: Tree) -> bool:
    """`a + bi` or `3 - 4j`; but not `1 + i`, as i may be a rate."""
    if not isinstance(tree, t.Terms) or len(tree.terms) != 2:
        return False
    real, other = tree.terms
    factors = t.factors(other.body) if isinstance(other, t.Signed) else ()
    is_multiple = len(factors) > 1 and letter in map(letter_of, factors)
    is_usual = letter == "i" or not any(x.name != letter for x in operands(tree))
    return is_multiple and is_usual and letter not in letters_in(real)
