"""What a chain or a given leaves behind for the steps after it."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letter_of, letters_in, mention
from symcheck.latex.reading import Described, Given
from symcheck.latex.survey import Survey
from symcheck.latex.tree import Tree
from symcheck.notes.chains import Chain
from symcheck.notes.cues import Role
from symcheck.notes.differences import bare
from symcheck.notes.documents import Division
from symcheck.notes.links import EQUALS, Link, is_update
from symcheck.notes.page import Entry
from symcheck.notes.premises import Head, Ledger, Premise, Sort, head_of
from symcheck.notes.symbols import family, is_derivative, mentions, spelling
from symcheck.notes.trials import equation
from symcheck.notes.usage import Usage

_LAWS = ("p", "P", "q", "Pr")
_VARIABLES = ("x", "y", "z", "t", "u", "w", r"\theta", r"\beta", r"\lambda", r"\mathbf{x}")
_SETTING_UP = {Role.DEFINE, Role.WHERE, Role.ASSUME}


class Keeper:
    def __init__(self, ledger: Ledger, usage: Usage, trees: Sequence[Tree]) -> None:
        self.ledger = ledger
        self.usage = usage
        self._laws = _letters_for_laws(trees)

    def definable(self, tree: Tree) -> Head | None:
        """`p(x)` is no function of x if `p(y)` is another one."""
        head = head_of(tree)
        is_law = head and head.arguments is not None and head.name.name in self._laws
        is_constant = not self.ledger.alphabet.symbols(tree)
        return None if is_law or is_constant or (head and r"\mid" in spelling(tree)) else head

    def premise(self, given: Given, entry: Entry | None, solved: bool = False) -> Premise:
        tree, alphabet = given.tree, self.ledger.alphabet
        premise = Premise(given, Sort.DECLARATION, self.ledger.now, alphabet.symbols(tree))
        if isinstance(tree, t.Chain) and all(sign.text in EQUALS for sign in tree.signs):
            head = self.definable(tree.sides[0])
            key = self.ledger.key(head) if head else ""
            roles = entry.roles if entry else {Role.DEFINE}
            is_particular = given.particular or _is_particular(tree, roles)
            is_equation = (
                head is None or is_particular or _is_at_a_point(head, tree.sides[1], roles)
            )
            if is_equation or (head and self._is_circular(head, tree.sides[1])):
                premise.sort = Sort.EQUATION
                premise.given = replace(given, defines=False, particular=is_particular)
            else:
                premise.sort, premise.defines = Sort.SOLUTION if solved else Sort.DEFINITION, key
        if entry is not None:
            premise.source, premise.local = entry, _is_local(tree, entry)
            premise.labels = tuple(entry.chain.labels) if entry.chain else ()
        return premise

    def keep(self, premise: Premise) -> None:
        tree = premise.given.tree
        if isinstance(tree, Described) and premise.is_of_chance:
            for subject in tree.subjects:
                self.usage.note_random(subject)
        elif isinstance(tree, t.Chain) and tree.signs[0].text == r"\sim":
            for subject in t.items(tree.sides[0]):
                self.usage.note_random(subject)
        elif premise.defines and not premise.defines.endswith("("):
            self.usage.note_definition(family(premise.defines), premise.sides[1])
            premise.is_array = self.usage.is_array(premise.defines)
        if premise.gives_shape:
            self.ledger.declare_anew(self.ledger.alphabet.symbols(premise.sides[0]))
        if _opens_a_case(premise):
            self.ledger.suppose(premise)
        self.ledger.add(premise)
        if premise.sort is Sort.EQUATION and (subject := self.logged(premise.sides[0])):
            span = premise.sides[1].span
            value = t.Function(
                span, t.Name(span, r"\exp"), t.Group(span, "(", premise.sides[1], ")")
            )
            solved = self.premise(
                replace(premise.given, tree=equation(subject, value), defines=True), None
            )
            premise.sort = Sort.IDENTITY
            self.keep(
                replace(premise, given=solved.given, sort=solved.sort, defines=solved.defines)
            )

    def logged(self, tree: Tree) -> Tree | None:
        r"""The `L(a)` of `\log L(a)`, if it has no definition: an equation for its log is one."""
        if not isinstance(tree, t.Function) or tree.name.text not in (r"\log", r"\ln"):
            return None
        subject = bare(tree.argument)
        head = self.definable(subject) if tree.sub is None and tree.sup is None else None
        is_likelihood = head is not None and (head.arguments or head.name.letter.text == "L")
        return subject if head and is_likelihood and not self.ledger.meanings(head.name) else None

    def set_to_zero(self, entry: Entry) -> None:
        """Words such as "setting this to zero" impose it on the derivative just worked out."""
        families = frozenset().union(*map(self.ledger.alphabet.families, entry.trees))
        known = [x for x in self.ledger.about(families) if x.sort is not Sort.DECLARATION]
        last = next(filter(self.ledger.is_near, known), None)
        if last and is_derivative(last.sides[0]) and self.ledger.alphabet.symbols(last.sides[1]):
            tree = equation(last.sides[1], t.Number(last.sides[1].span, "0"))
            premise = self.premise(Given(tree, f"{last.given.label}, set to zero"), None)
            self.keep(replace(premise, checked=last.checked, imposed=True))

    def _is_circular(self, head: Head, body: Tree) -> bool:
        symbol = self.ledger.alphabet.symbol
        return any(symbol(found) == symbol(head.name) for found in mentions(body))

    def keep_chain(self, links: Sequence[Link], labels: Sequence[str]) -> None:
        first = links[0]
        if is_update(first) or _is_one_possibility(first):
            return
        head = self.definable(first.left.tree) if first.left.tree else None
        is_redefined = first.is_given and first.restated is None and first.sign.text in EQUALS
        premises = list(self._of_chain(links, labels))
        if head and is_redefined and self.ledger.definitions(self.ledger.key(head)):
            self.ledger.withdraw(self.ledger.alphabet.symbol(head.name))
        if head and is_redefined and self._is_objective(head, first):
            for argument in head.arguments or ():
                self.ledger.withdraw(self.ledger.alphabet.symbol(argument), solved_only=True)
        for premise in premises:
            self.keep(premise)

    def _is_objective(self, head: Head, link: Link) -> bool:
        """A new function of some unknowns poses a new problem for them."""
        return head.arguments is not None and link.entry.is_display

    def _of_chain(self, links: Sequence[Link], labels: Sequence[str]) -> Iterator[Premise]:
        """For each run of equal signs: what its first side is at the start, and at the end."""
        for run in _runs(links):
            first, entry = run[0], run[0].entry
            assert first.left.tree is not None
            over = quantifiers(entry)
            pairs = [(first.left.tree, link) for link in dict.fromkeys([first, run[-1]])]
            for subject, link in pairs:
                assert link.right.tree is not None
                so_far = run[: run.index(link) + 1]
                given = Given(equation(subject, link.right.tree), labels[link.at], over)
                yield self._of_links(given, so_far)
            for link in run:
                if link.is_given and link.right.tree and self._introduces(link.right.tree, link):
                    assert link.left.tree is not None
                    turned = equation(link.right.tree, link.left.tree)
                    yield self._of_links(Given(turned, labels[link.at], over), [link])
                elif link.at and self._is_new_function(link.left.tree) and run[-1].right.tree:
                    given = Given(
                        equation(link.tree.sides[0], run[-1].right.tree), labels[link.at], over
                    )
                    yield replace(
                        self.premise(given, entry), checked=link.is_given, stated=link.is_given
                    )
                elif link.at and link.is_given and link is not first:
                    yield self._of_links(Given(link.tree, labels[link.at], over), [link])

    def _is_new_function(self, tree: Tree | None) -> bool:
        head = self.definable(tree) if tree else None
        return bool(head and head.arguments and not self.ledger.definitions(self.ledger.key(head)))

    def _introduces(self, tree: Tree, link: Link) -> bool:
        head = self.definable(tree)
        symbol = self.ledger.alphabet.symbol(head.name) if head else ""
        is_new = head is not None and not any(
            symbol in x.symbols for x in self.ledger.about([family(symbol)])
        )
        if not is_new or link.left.tree is None or self.definable(link.left.tree):
            return False
        # `E[x_i] = m` is about every i, and makes m no function of one.
        loose = Survey.of([link.left.tree]).free_indices - set(letters_in(tree))
        return not any(map(is_usual_index, loose))

    def _of_links(self, given: Given, links: Sequence[Link]) -> Premise:
        first = links[0]
        used = [x for link in links if link.holds and link.outcome for x in link.outcome.used]
        used += [first.restated] if first.restated and first.holds else []
        is_solved = not first.is_given and (
            first.restated is None or first.restated.sort is not Sort.DEFINITION
        )
        given = replace(given, particular=any(x.given.particular for x in used))
        premise = self.premise(given, first.entry, is_solved)
        premise.stated = all(link.is_given for link in links)
        premise.checked = all(x.holds or x.is_given for x in links) and all(x.checked for x in used)
        premise.imposed = first.imposed
        premise.wrong = any(link.verdict and link.verdict.code for link in links)
        premise.local |= any(x.local for x in used)
        premise.local |= not first.entry.is_display and not (first.holds or first.is_given)
        sources = [x for x in used if x.sort is Sort.EQUATION]
        if len(sources) == 1 and first.follows:
            sources[0].superseded = True
        is_general = not any(x.sort in (Sort.EQUATION, Sort.SOLUTION) for x in used)
        if premise.sort is Sort.EQUATION and is_general and all(link.holds for link in links):
            premise.sort = Sort.IDENTITY
        return premise


def _is_at_a_point(head: Head, body: Tree, roles: Set[Role]) -> bool:
    """`f(x) = 0` is about some x, and `f(a) = c` or `f(x_0) = y_0` about one: none defines f."""
    if head.arguments is None:
        return False
    if spelling(body) == "0" and Role.DEFINE not in roles and Role.LIMITED not in roles:
        return True
    used = {found.name for found in mentions(body)}
    is_value = not used or mention(body) is not None
    are_fixed = all(x.name not in used and x.name not in _VARIABLES for x in head.arguments)
    return is_value and are_fixed


def _is_particular(tree: t.Chain, roles: Set[Role]) -> bool:
    """The words "if y_i = 0" speak of one i, where "let y_i = 0" speaks of all."""
    found = mention(tree.sides[0])
    is_member = found is not None and any(map(is_usual_index, letters_in(tree.sides[0])[1:]))
    is_case = is_member and Role.CONDITION in roles and isinstance(tree.sides[1], t.Number)
    return Role.PARTICULAR in roles or (is_case and Role.LIMITED not in roles)


def _is_one_possibility(link: Link) -> bool:
    """In "x = 1 or x = 2", unlike "2x = 4 or x = 2", neither is known."""
    left, right, entry = link.left.tree, link.right.tree, link.entry
    is_value = left and right and mention(left) and not any(mentions(right)) and not entry.over
    is_open = Role.MENTIONED in entry.roles or (Role.EITHER in entry.roles and bool(is_value))
    return is_open and not link.holds


def _opens_a_case(premise: Premise) -> bool:
    """A value or a bound that is supposed, as in "if x > 0" or "suppose that a = b"."""
    entry, tree = premise.source, premise.given.tree
    if not isinstance(entry, Entry) or not isinstance(tree, t.Chain) or premise.lasting:
        return False
    is_simple = all(mention(side) or not any(mentions(side)) for side in tree.sides)
    is_compared = tree.signs[0].text not in (r"\in", r"\sim")
    return bool(entry.roles & {Role.ASSUME, Role.CONDITION}) and is_simple and is_compared


def _runs(links: Sequence[Link]) -> Iterator[list[Link]]:
    run: list[Link] = []
    for link in links:
        is_equation = link.sign.text in EQUALS
        if run and (not is_equation or link.imposed):
            yield from _readable(run)
            run = []
        run += [link] * is_equation
    yield from _readable(run)


def _readable(run: list[Link]) -> Iterator[list[Link]]:
    """From the first side that was read to the last."""
    while run and run[0].left.tree is None:
        run = run[1:]
    while run and not _is_value(run[-1].right.tree):
        run = run[:-1]
    if run and _is_value(run[0].left.tree) and _is_value(run[0].right.tree):
        yield run


def _is_value(tree: Tree | None) -> bool:
    inside = tree.body if isinstance(tree, t.Group) and tree.opening in ("(", "[", r"\{") else tree
    if isinstance(tree, t.Group) and tree.opening == "[" and isinstance(inside, t.Listing):
        return not any(isinstance(item, t.Dots) for item in inside.items)
    return tree is not None and not isinstance(inside, t.Listing | t.Dots | t.Words)


def quantifiers(entry: Entry) -> tuple[Tree, ...]:
    r"""What an entry is said to hold for. `x \in \mathcal{X}` restricts nothing."""
    trees = filter(None, map(tree_of, entry.over))
    return tuple(
        tree
        for tree in trees
        if not (
            isinstance(tree, t.Chain) and tree.signs[0].text == r"\in" and mention(tree.sides[1])
        )
    )


def tree_of(chain: Chain) -> Tree | None:
    sides = [side.tree for side in chain.sides if side.tree]
    if chain.is_open or len(sides) < len(chain.sides):
        return None
    signs = tuple(t.Sign(t.Span(x.start, x.end), x.text, x.note) for x in chain.signs)
    return t.Chain(t.spanning(sides[0], sides[-1]), tuple(sides), signs) if signs else sides[0]


def _is_local(tree: Tree, entry: Entry) -> bool:
    """Said under an "if", or a number that is put in for a name in passing."""
    if not isinstance(tree, t.Chain) or tree.signs[0].text in (r"\in", r"\sim"):
        return False
    if Role.CONDITION in entry.roles or Role.EXAMPLE in entry.roles:
        return entry.setting.division is not Division.THEOREM
    is_value = mention(tree.sides[0]) and not any(mentions(tree.sides[-1]))
    is_passing = not entry.is_display and not entry.roles & _SETTING_UP and entry.chain is not None
    return tree.signs[0].text == "=" and bool(is_value) and is_passing


def _letters_for_laws(trees: Sequence[Tree]) -> set[str]:
    arguments: dict[str, set[str]] = {}
    for product in (x for tree in trees for x in t.walk(tree) if isinstance(x, t.Product)):
        for first, after in zip(product.factors, product.factors[1:], strict=False):
            found = mention(first)
            if found and found.letter.text in _LAWS and isinstance(after, t.Group):
                inside = spelling(after.body)
                if letter_of(after.body) or isinstance(after.body, t.Listing | t.Chain):
                    arguments.setdefault(found.name, set()).update(
                        [inside, *["|"] * (r"\mid" in inside or "=" in inside)]
                    )
    return {name for name, seen in arguments.items() if len(seen) > 1}
