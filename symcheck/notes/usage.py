"""What the rest of a note shows about the names in one step."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from symcheck.core.nodes import ONE, Role, Variable
from symcheck.latex import tree as t
from symcheck.latex.naming import is_transpose, key_of, letter_of, letters_in, mention
from symcheck.latex.reading import UNKNOWN, WIDE, Key, Reading
from symcheck.latex.shaping.hints import is_capital
from symcheck.latex.survey import Survey, bracket_of, is_argument_list
from symcheck.latex.tree import Tree
from symcheck.notes.symbols import INDEX, Alphabet, family, mentions, moment_bodies

# What words can say of a shape without giving its sizes.
FORMS = {
    "vector": (WIDE, ONE),
    "row vector": (ONE, WIDE),
    "matrix": (WIDE, WIDE),
    "square": (WIDE, WIDE),
}


class Usage:
    def __init__(self, alphabet: Alphabet, trees: Sequence[Tree]) -> None:
        self.alphabet = alphabet
        self.ranges = dict(Survey.of(trees).ranges)
        self._examples: defaultdict[str, dict[str, Tree]] = defaultdict(dict)
        self._known: defaultdict[str, dict[Key, Variable]] = defaultdict(dict)
        self._fixed: dict[str, Variable] = {}
        self._varying: dict[Tree, None] = {}  # du/dx, if u is said to be a function of x
        self._random: set[str] = set()
        self._made_random: set[str] = set()  # by their definitions
        self.general: set[str] = set()  # matrices that are said to be any at all
        self.unusual: set[str] = set()  # names to which no convention applies
        for tree in trees:
            self._take_examples(tree)
            for body in moment_bodies(tree):
                if (found := mention(body)) and found.sup is None:
                    self._random.add(family(found.primed))

    def reading(self, trees: Sequence[Tree], context: Sequence[Tree] = ()) -> Reading:
        families = sorted(frozenset().union(*map(self.alphabet.families, trees)))
        preferred = {key: x for name in families for key, x in self._known[name].items()}
        if any(body for tree in trees for body in moment_bodies(tree)):
            for key in self._random_keys(trees):
                blank = Variable(key[0], UNKNOWN, UNKNOWN, role=key[1])
                preferred[key] = preferred.get(key, blank).but(random=True)
        examples = [tree for name in families for tree in self._examples[name].values()]
        if any(isinstance(part, t.Derivative) for tree in trees for part in t.walk(tree)):
            examples += [x for x in self._varying if self.alphabet.families(x) <= set(families)]
        return Reading(
            declared=tuple(self._fixed[name] for name in families if name in self._fixed),
            preferred=tuple(preferred.values()),
            open=True,
            ranges=self.ranges,
            context=(*context, *examples),
        )

    def is_random(self, name: str) -> bool:
        return name in self._random or name in self._made_random

    def is_array(self, symbol: str) -> bool:
        return (symbol, Role.VALUE) in self._known[family(symbol)]

    def is_indexed(self, name: str) -> bool:
        return "indexed" in self._examples[name]

    def is_transposed(self, name: str) -> bool:
        return "transposed" in self._examples[name]

    def note_ranges(self, trees: Iterable[Tree]) -> None:
        """A sum with no ends has those that its index last had."""
        self.ranges = self.ranges | Survey.of(trees).ranges

    def note_shapes(self, variables: Iterable[Variable]) -> None:
        for variable in variables:
            form = [ONE if length == ONE else WIDE for length in (variable.rows, variable.cols)]
            known, key = self._known[_family_of(variable)], (variable.name, variable.role)
            if WIDE in form:
                known[key] = Variable(variable.name, form[0], form[1], role=variable.role)
            else:
                known.pop(key, None)

    def note_kind(self, subject: Tree, kind: str) -> None:
        key, found = key_of(subject), mention(subject)
        if isinstance(subject, t.Derivative) and all(map(letter_of, t.children(subject))):
            self._varying[subject] = None
        if key is None or found is None:
            return
        if kind == "general":
            self.general.add(key[0])
        elif kind == "unusual":
            self.unusual.add(found.stem)
        elif kind in FORMS:
            self.note_shapes([Variable(key[0], *FORMS[kind], role=key[1])])
        elif found.is_plain and not self.is_random(family(found.primed)):
            self._fixed[family(found.primed)] = Variable(key[0], UNKNOWN, UNKNOWN)

    def note_random(self, subject: Tree) -> None:
        self._random.update(family(found.primed) for found in list(mentions(subject))[:1])

    def note_definition(self, name: str, body: Tree) -> None:
        """What is made of something random is random, unless a moment encloses it."""
        enclosed = {x for part in moment_bodies(body) for x in self.alphabet.families(part)}
        if any(map(self.is_random, self.alphabet.families(body) - enclosed)):
            self._made_random.add(name)
        else:
            self._made_random.discard(name)

    def forget(self, symbol: str) -> None:
        self._known[family(symbol)].clear()
        self._examples[family(symbol)].clear()

    def start_section(self) -> None:
        """Small letters are soon put to other uses."""
        self._fixed.clear()
        self._varying.clear()
        self.general.clear()
        for known in self._known.values():
            for key in [key for key, x in known.items() if not is_capital(x)]:
                del known[key]

    def _random_keys(self, trees: Sequence[Tree]) -> list[Key]:
        keys: list[Key | None] = []
        bodies = (body for tree in trees for body in moment_bodies(tree))
        averaged = frozenset().union(*map(self.alphabet.families, bodies))
        for found in (found for tree in trees for found in mentions(tree)):
            name = family(found.primed)
            if name in self._random or (name in self._made_random and name in averaged):
                is_member = INDEX in self.alphabet.symbol(found) and found.upper is None
                keys.append(
                    (found.primed, Role.SEQUENCE) if is_member else (found.name, Role.VALUE)
                )
        return list(dict.fromkeys(filter(None, keys)))

    def _take_examples(self, tree: Tree) -> None:
        for part in t.walk(tree):
            found = mention(part)
            if found and found.sub is not None and letter_of(found.sub) in self.alphabet.indices:
                self._examples[family(found.primed)].setdefault("indexed", part)
            if found and found.sup is not None and is_transpose(found.sup):
                self._examples[family(found.primed)].setdefault("transposed", part)
            if isinstance(part, t.Product):
                self._take_calls(part)

    def _take_calls(self, product: t.Product) -> None:
        for head, sign, after in zip(
            product.factors, product.signs, product.factors[1:], strict=False
        ):
            found, group = mention(head), bracket_of(after)
            if found and group and not sign.text and group.opening == "(":
                is_plain = is_argument_list(group.body) and letters_in(group.body)
                if is_plain and found.letter.text not in "pPqE":
                    self._examples[family(found.primed)].setdefault(
                        found.name, t.product((head, group))
                    )


def _family_of(variable: Variable) -> str:
    return family(variable.name.replace("^{(", "^(").replace("^{[", "^[").replace("_", "_{"))
