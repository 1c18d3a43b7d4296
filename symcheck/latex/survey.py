"""How the formulas use each name, which is all the evidence there is for an undeclared one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from symcheck.core.properties import Property
from symcheck.latex import tree as t
from symcheck.latex.naming import (
    Mention,
    is_transpose,
    is_usual_index,
    letter_of,
    letters_in,
    mention,
    name_of,
    varied_name,
)
from symcheck.latex.tree import Described, Tree

_LIKELIHOODS = ("p", "f", "L", "P", "q", "Z")
_ORDERS = ("<", ">", r"\le", r"\ge")
SUMS = (r"\sum", r"\prod")


@dataclass
class Survey:
    trees: tuple[Tree, ...] = ()
    bare: set[str] = field(default_factory=set)  # used with no bracket after it
    called: dict[str, tuple[Tree, ...]] = field(default_factory=dict)  # as only a function can be
    bracketed: set[str] = field(default_factory=set)  # as the x of x[n]
    in_moments: set[str] = field(default_factory=set)  # as the e of Var(e), but not of E[e^X]
    under_calculus: dict[str, Tree] = field(default_factory=dict)  # the letters, and what varies
    arities: dict[str, set[int]] = field(default_factory=dict)  # of stems that have indices
    subscripted: dict[str, set[Tree]] = field(default_factory=dict)
    transposed: set[str] = field(default_factory=set)
    primed_factors: set[str] = field(default_factory=set)  # the X of X'y
    primed: set[str] = field(default_factory=set)
    has_primed_brackets: bool = False
    has_prime_transposes: bool = False
    has_primed_gram: bool = False  # X'X
    described: set[str] = field(default_factory=set)  # given a property of matrices
    has_transposes: bool = False
    summed: set[str] = field(default_factory=set)
    from_zero: set[str] = field(default_factory=set)  # stems that are summed from index 0
    free_indices: set[str] = field(default_factory=set)
    counts: set[str] = field(default_factory=set)  # letters in the ends of sums and in sizes
    divisors: set[str] = field(default_factory=set)  # stems that stand under a fraction bar
    ordered: set[str] = field(default_factory=set)  # stems that an inequality compares
    ranges: dict[str, tuple[Tree, Tree]] = field(default_factory=dict)
    continuous: set[str] = field(default_factory=set)  # differentiated or integrated by
    varied: dict[str, Tree] = field(default_factory=dict)  # differentiated by, by stem
    dependent: dict[str, list[Tree]] = field(default_factory=dict)  # the y and the x of dy/dx
    in_totals: list[tuple[Tree, Tree]] = field(default_factory=list)  # the f and the x of d/dx f
    gradients: dict[str, Tree] = field(default_factory=dict)  # what a nabla is seen to vary
    in_exponentials: set[str] = field(default_factory=set)  # as factors: the i and t of e^{it}
    signs: dict[tuple[str, str], set[str]] = field(default_factory=dict)  # of each dy/dx
    letters: set[str] = field(default_factory=set)

    d_count: int = 0  # how often the letter d stands alone
    has_upright_d: bool = False
    d_before: list[str] = field(default_factory=list)  # and what it then stands just before

    @property
    def has_differentials(self) -> bool:
        r"""As in `dy = 2x \, dx`, and not in `ax + by = cx + dy`."""
        is_always = self.d_count == len(self.d_before) > 1
        is_usual = not set("xyztu").isdisjoint(self.d_before)
        is_usual |= any(self.d_before.count(x) > 1 for x in "XBW")
        is_coefficient = "c" in self.letters and "c" not in self.d_before
        return is_always and (self.has_upright_d or (is_usual and not is_coefficient))

    @property
    def tangled(self) -> set[str]:
        """The variables of a name that has both a total and a partial derivative by one of them."""
        names = {name for (name, _), signs in self.signs.items() if len(signs) > 1}
        return {by for name, by in self.signs if name in names}

    def brackets_after(self, name: str) -> list[t.Group]:
        products = (x for tree in self.trees for x in t.walk(tree) if isinstance(x, t.Product))
        pairs = (pair for x in products for pair in pairwise(x.factors))
        return [group for x, y in pairs if name_of(x) == name and (group := bracket_of(y))]

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> "Survey":
        survey = cls(tuple(trees))
        for tree in survey.trees:
            survey._visit(tree, frozenset())
        return survey

    def _visit(self, tree: Tree, bound: frozenset[str]) -> None:
        if found := mention(tree):
            self._mention(found, bound, bare=True)
        elif isinstance(tree, t.Product):
            self._product(tree, bound)
        elif isinstance(tree, t.BigOperator) and tree.name.text in SUMS:
            self._sum(tree, bound)
        elif isinstance(tree, Described):
            self._subjects(tree.subjects, bound)
            if tree.property not in (None, Property.INDEPENDENT, Property.IID):
                self.described.update(x.stem for x in map(mention, tree.subjects) if x)
        elif isinstance(tree, t.Chain) and tree.signs[0].text == r"\in":
            self._subjects(t.items(tree.sides[0]), bound)
            self._sizes(tree.sides[1])
        elif isinstance(tree, t.Script):
            self._script(tree, bound)
        else:
            self._special(tree, bound)
            for part in t.children(tree):
                self._visit(part, bound)

    def _special(self, tree: Tree, bound: frozenset[str]) -> None:
        if isinstance(tree, t.Terms | t.Listing | t.Matrix):
            self._ellipsis(t.children(tree))
        elif isinstance(tree, t.Fraction):
            self.divisors.update(x.stem for x in operands(tree.denominator))
        elif isinstance(tree, t.Chain) and any(sign.text in _ORDERS for sign in tree.signs):
            self.ordered.update(x.stem for side in tree.sides for x in operands(side))
        elif isinstance(tree, t.Function) and tree.name.text == r"\exp":
            self._exponential(tree.argument)
        elif isinstance(tree, t.Function) and tree.name.text in (r"\Var", r"\Cov"):
            self._moment(tree.argument)
        elif isinstance(tree, t.Integral) and tree.variable is not None:
            self.under_calculus |= dict.fromkeys(letters_in(tree.body), tree.variable)
            if tree.sub is None and letter_of(tree.body) and letter_of(tree.variable) == "t":
                self.in_totals.append((tree.body, tree.variable))  # the v of ∫ v dt may vary too
            letters = letters_in(tree.variable)
            self.continuous.update(letters[:1] if mention(tree.variable) or not letters[1:] else ())
        elif isinstance(tree, t.Derivative):
            self._gradient(tree)
            for variable in map(varied_name, tree.variables[:1]):
                self.under_calculus |= dict.fromkeys(letters_in(tree.body), variable)
            varied = [found for by in map(varied_name, tree.variables) if (found := mention(by))]
            self.continuous.update(by.name for by in varied)
            self.varied |= {found.stem: by for by in tree.variables if (found := mention(by))}
            self.in_totals += [(tree.body, by) for by in tree.variables if tree.sign == "d"]
            is_log = isinstance(tree.body, t.Function) and tree.body.name.text in (r"\log", r"\ln")
            body = mention(tree.body)
            if isinstance(tree.body, t.Function) and is_log:
                body = mention(tree.body.argument)
                body = body if body and body.letter.text in _LIKELIHOODS else None
            if (
                body
                and (body.sup is None or not varied)
                and all(body.stem != by.stem for by in varied)
            ):
                self.dependent.setdefault(body.name, []).extend(tree.variables)
                for by in varied:
                    self.signs.setdefault((body.name, by.name), set()).add(tree.sign)

    def _moment(self, body: Tree) -> None:
        found = mention(body)
        if found is None:
            for part in t.children(body):
                self._moment(part)
        elif found.sup is None or isinstance(found.sup, t.Number):
            self.in_moments.add(found.name)

    def _exponential(self, exponent: Tree) -> None:
        products = (part for part in t.walk(exponent) if isinstance(part, t.Product))
        self.in_exponentials.update(letter_of(x) or "" for part in products for x in part.factors)

    def _gradient(self, tree: t.Derivative) -> None:
        head, *rest = t.factors(tree.body)
        group = bracket_of(rest[0]) if rest and not tree.variables else None
        for by in (group.body,) if group else tree.variables:
            if tree.sign == r"\nabla" and (found := mention(by)):
                self.gradients[found.name] = by
                self.continuous.add(found.name)
        if not tree.variables and group is None and (found := mention(head)):
            self.dependent.setdefault(found.name, [])

    def _script(self, tree: t.Script, bound: frozenset[str]) -> None:
        self._visit(tree.base, bound)
        self.has_primed_brackets |= tree.primes > 0
        if tree.sub is not None:
            self.letters.update(letters_in(tree.sub))
            self.free_indices.update(set(letters_in(tree.sub)) - bound)
        if tree.sup is not None:
            self._exponent(tree.sup, bound)

    def _exponent(self, sup: Tree, bound: frozenset[str]) -> None:
        if is_transpose(sup.body if isinstance(sup, t.Signed) else sup):
            self.has_transposes = True
        else:
            self._visit(sup, bound)

    def _mention(self, found: Mention, bound: frozenset[str], bare: bool) -> None:
        self.letters.add(found.letter.text)
        self.d_count += found.letter.text == "d" and found.is_plain
        self.has_upright_d |= found.name == r"\mathrm{d}"
        if found.primes:
            self.primed.add(found.stem)
        if bare:
            self.bare.add(found.name)
        if found.sup is not None:
            self._exponent(found.sup, bound)
            if found.letter.text == "e":
                self._exponential(found.sup)
            if is_transpose(found.sup):
                self.transposed.add(found.name)
        for script in filter(None, (found.upper, found.sub)):
            self.letters.update(letters_in(script))
            self.free_indices.update(set(letters_in(script)) - bound)
        if found.sub is not None:
            self.subscripted.setdefault(found.primed, set()).add(found.sub)
            letters = letters_in(found.sub)
            is_shifted = letters and isinstance(found.sub, t.Terms)
            if is_shifted or any(x in bound or is_usual_index(x) for x in letters):
                self.arities.setdefault(found.primed, set()).add(_arity(found.sub))

    def _subjects(self, subjects: tuple[Tree, ...], bound: frozenset[str]) -> None:
        self._ellipsis(subjects)
        for subject in subjects:
            if found := mention(subject):
                self._mention(found, bound, bare=False)
            else:
                self._visit(subject, bound)

    def _sizes(self, space: Tree) -> None:
        self.letters.update(letters_in(space))
        if isinstance(space, t.Script) and space.sup is not None:
            self.counts.update(letters_in(space.sup))

    def _product(self, tree: t.Product, bound: frozenset[str]) -> None:
        self._ellipsis(tree.factors)
        for factor, sign, after in zip(
            tree.factors, (*tree.signs, None), (*tree.factors[1:], None), strict=True
        ):
            found = mention(factor)
            is_beside = sign is not None and not sign.text
            group = bracket_of(after) if is_beside and after else None
            if found is None:
                self._visit(factor, bound)
                self.has_prime_transposes |= _opens_quadratic_form(factor, tree)
                continue
            self._mention(found, bound, bare=group is None or group.opening != "(")
            if found.letter.text == "d" and found.is_plain and is_beside and after:
                self.d_before += letters_in(after)[:1]
            if group and found.letter.text == "E":
                self._moment(group.body)
            elif group and group.opening != "(" and _is_place(group.body):
                self.bracketed.add(found.name)
            if group and group.opening == "(" and is_argument_list(group.body):
                self.called.setdefault(found.name, arguments_of(group.body))
            elif found.primes == 1 and is_beside and after:
                self.primed_factors.add(found.stem)
                self.has_prime_transposes |= _follows_transpose(found, after)
                self.has_primed_gram |= found.stem.isupper() and after == found.letter

    def _ellipsis(self, parts: Iterable[Tree]) -> None:
        """What is numbered beside an ellipsis is a sequence."""
        parts = list(parts)
        if not any(isinstance(p.body if isinstance(p, t.Signed) else p, t.Dots) for p in parts):
            return
        names = [found for part in parts for found in map(mention, t.walk(part)) if found]
        paired = {x.primed for x in names if isinstance(x.sub, t.Number) and len(x.sub.text) == 2}
        numbered = {(x.primed, x.sub.text) for x in names if isinstance(x.sub, t.Number)}
        lettered = {x.primed for x in names if x.sub and not isinstance(x.sub, t.Number)}
        for stem, count in Counter(stem for stem, _ in numbered).items():
            if count > 1 and stem not in paired and stem not in lettered:
                self.arities.setdefault(stem, set()).add(1)
        for found in names:
            if found.sub is not None and not isinstance(found.sub, t.Number):
                arity = 2 if found.primed in paired else _arity(found.sub)
                self.arities.setdefault(found.primed, set()).add(arity)
                self.counts.update(x for x in letters_in(found.sub) if not is_usual_index(x))

    def _sum(self, tree: t.BigOperator, bound: frozenset[str]) -> None:
        indices = summed_letters(tree.sub) if tree.sub is not None else []
        if tree.sub is None or isinstance(tree.sub, t.Number):
            indices = [x for x in letters_in(tree.body) if is_usual_index(x)]
        self.summed.update(indices)
        self.letters.update(indices)
        if isinstance(tree.sub, t.Chain) and tree.sub.sides[1] == t.Number(tree.span, "0"):
            members = filter(None, map(mention, t.walk(tree.body)))
            self.from_zero.update(x.primed for x in members if x.sub == tree.sub.sides[0])
        if tree.sup is not None:
            self.counts.update(x for x in letters_in(tree.sup) if x not in bound)
            self._visit(tree.sup, bound)
            if isinstance(tree.sub, t.Chain) and tree.sub.signs[0].text == "=" and indices:
                ends = tree.sub.sides[1], tree.sup
                if not any(x in bound for end in ends for x in letters_in(end)):
                    self.ranges.setdefault(indices[0], ends)
        for part in filter(None, (tree.sub, tree.body)):
            self._visit(part, bound.union(indices, pair_of(tree.sub)))


def operands(tree: Tree) -> list[Mention]:
    """The names that a tree adds, multiplies or raises; not those between bars or in a function."""
    if found := mention(tree):
        return [found]
    if isinstance(tree, t.Script):
        return operands(tree.base)
    is_bracket = isinstance(tree, t.Group) and tree.opening in ("(", "[", "{")
    if is_bracket or isinstance(tree, t.Terms | t.Signed | t.Product | t.Fraction | t.Listing):
        return [x for part in t.children(tree) for x in operands(part)]
    return []


def _is_place(tree: Tree) -> bool:
    return bool(letter_of(tree)) or (isinstance(tree, t.Number) and tree.text.isdigit())


def _follows_transpose(primed: Mention, after: Tree) -> bool:
    r"""`X'y`, `x_i' \beta` and `e'e` are not products of new names."""
    other = mention(after)
    if other is None:
        return False
    is_residual = primed.letter.text in ("e", r"\epsilon", r"\varepsilon")
    is_square = is_residual and other.letter == primed.letter
    return (
        is_square
        or primed.letter.text in ("X", "Z")
        or other.letter.text == r"\beta"
        or (primed.letter.text.isupper() and other.letter == primed.letter)
    )


def _opens_quadratic_form(factor: Tree, product: t.Product) -> bool:
    r"""As in `(y - X\beta)'(y - X\beta)`, and not in `(x + 1)'(x + 1)`."""
    is_primed = isinstance(factor, t.Script) and factor.primes == 1
    is_repeated = is_primed and bracket_of(factor) in product.factors
    return is_repeated and not {"X", "Z", r"\Sigma"}.isdisjoint(letters_in(product))


def pair_of(sub: Tree | None) -> list[str]:
    r"""Both letters of `i < j` or `i \ne j`, which may both be summed over; not so in `j < i`."""
    if not isinstance(sub, t.Chain) or len(sub.sides) != 2 or sub.signs[0].text in ("=", r"\in"):
        return []
    first, second = (letter_of(side) or "" for side in sub.sides)
    return [first, second] if "" < first < second and is_usual_index(second) else []


def summed_letters(sub: Tree) -> list[str]:
    """The letters that a sum's subscript may bind."""
    if isinstance(sub, t.Listing):
        parts = sub.items if sub.signs[0].text == "," else sub.items[:1]
        return list(dict.fromkeys(x for part in parts for x in summed_letters(part)))
    if isinstance(sub, t.Chain):
        if len(sub.sides) > 2:
            return [x for side in sub.sides[1:-1] for x in letters_in(side)]
        first = mention(sub.sides[0])
        return letters_in(first.sub) if first and first.sub else letters_in(sub.sides[0])
    return letters_in(sub)


def _arity(sub: Tree) -> int:
    parts = t.items(sub) if isinstance(sub, t.Listing) else t.factors(sub)
    is_multiple = isinstance(parts[0], t.Number) and parts[0].text not in ("0", "1")
    return 1 if is_multiple and isinstance(sub, t.Product) else len(parts)


def bracket_of(tree: Tree) -> t.Group | None:
    """The brackets that a factor consists of, under any scripts."""
    while isinstance(tree, t.Script | t.Factorial):
        tree = tree.base if isinstance(tree, t.Script) else tree.body
    return tree if isinstance(tree, t.Group) and tree.opening in ("(", "[", r"\{") else None


def is_argument_list(body: Tree) -> bool:
    """Nobody brackets one name, one number or a list in order to multiply by it."""
    found = mention(body)
    return isinstance(body, t.Listing | t.Number | t.Chain) or bool(found and found.sup is None)


def arguments_of(body: Tree) -> tuple[Tree, ...]:
    """The items of a list, whatever parts them."""
    if isinstance(body, t.Listing):
        return tuple(argument for item in body.items for argument in arguments_of(item))
    return (body,)
