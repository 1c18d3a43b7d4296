"""What a chain or a given leaves behind for the steps after it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.naming import is_usual_index, letter_of, letters_in, mention
from symcheck.latex.reading import Described, Given
from symcheck.latex.survey import Survey
from symcheck.latex.tree import Tree
from symcheck.notes.differences import bare
from symcheck.notes.extents import (
    is_at_a_point,
    is_fleeting,
    is_local,
    is_one_possibility,
    is_particular,
    opens_a_case,
    quantifiers,
)
from symcheck.notes.links import EQUALS, Link, is_update
from symcheck.notes.page import Entry
from symcheck.notes.premises import Head, Ledger, Premise, Sort, head_of
from symcheck.notes.prose import Cue
from symcheck.notes.symbols import family, is_derivative, mentions, spelling
from symcheck.notes.trials import equation
from symcheck.notes.usage import Usage

_LAWS = ("p", "P", "q", "Pr")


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
            roles = entry.roles if entry else {Cue.DEFINE}
            is_of_one = given.particular or is_particular(tree, roles)
            is_equation = head is None or is_of_one or is_at_a_point(head, tree.sides[1], roles)
            body = tree.sides[1]
            if is_equation or (head and (self._is_circular(head, body) or _is_unit(head, body))):
                premise.sort = Sort.EQUATION
                premise.given = replace(given, defines=False, particular=is_of_one)
            else:
                premise.sort, premise.defines = Sort.SOLUTION if solved else Sort.DEFINITION, key
        if entry is not None:
            premise.source, premise.local = entry, is_local(tree, entry)
            premise.fleeting = is_fleeting(tree, entry)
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
        if premise.gives_shape or (isinstance(tree, Described) and tree.property is None):
            subjects = tree.subjects if isinstance(tree, Described) else premise.sides[:1]
            self.ledger.reintroduce(x for y in subjects for x in self.ledger.alphabet.symbols(y))
        if opens_a_case(premise):
            self.ledger.suppose(premise)
        self.ledger.add(premise)
        if premise.sort is Sort.EQUATION and (likelihood := self.logged(premise.sides[0])):
            span = premise.sides[1].span
            value = t.Function(
                span, t.Name(span, r"\exp"), t.Group(span, "(", premise.sides[1], ")")
            )
            solved = self.premise(
                replace(premise.given, tree=equation(likelihood, value), defines=True), None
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
            self.keep(replace(premise, checked=last.checked, wrong=last.wrong, imposed=True))

    def _is_circular(self, head: Head, body: Tree) -> bool:
        symbol = self.ledger.alphabet.symbol
        return any(symbol(found) == symbol(head.name) for found in mentions(body))

    def keep_chain(self, links: Sequence[Link], labels: Sequence[str]) -> None:
        first = links[0]
        if is_update(first) or is_one_possibility(first):
            return
        head = self.definable(first.left.tree) if first.left.tree else None
        if head and Cue.DEFINE in first.entry.roles and (first.is_given or not first.is_read):
            self._define_anew(head, first)
        is_redefined = first.is_given and first.restated is None and first.sign.text in EQUALS
        premises = list(self._of_chain(links, labels))
        if head and is_redefined and self.ledger.definitions(self.ledger.key(head)):
            self.ledger.withdraw(self.ledger.alphabet.symbol(head.name))
        if head and is_redefined and first.entry.is_display:
            # A new function of some unknowns poses a new problem for them.
            for argument in head.arguments or ():
                self.ledger.withdraw(self.ledger.alphabet.symbol(argument), solved_only=True)
        for premise in premises:
            self.keep(premise)

    def _define_anew(self, head: Head, link: Link) -> None:
        """The name no longer means what it did, even if the new meaning cannot be read."""
        if link.sign.text not in EQUALS or link.entry.over or Cue.EXAMPLE in link.entry.roles:
            return
        self.usage.unusual.update([head.name.stem] * (not link.is_read))
        for premise in self.ledger.definitions(self.ledger.key(head)):
            premise.withdrawn = not premise.lasting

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
            yield from self._of_middle_sides(run, labels)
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

    def _of_middle_sides(self, run: Sequence[Link], labels: Sequence[str]) -> Iterator[Premise]:
        """In one row, `a = b = 1` gives a value to b as well."""
        value, entry = run[-1].right.tree, run[0].entry
        is_one_row = len({labels[link.at] for link in run}) == 1
        if value is None or any(mentions(value)) or not is_one_row or len(run) < 2:
            return
        for link in run[1:]:
            if link.is_read and not link.holds and any(mentions(link.tree.sides[0])):
                tree = equation(link.tree.sides[0], value)
                yield self._of_links(Given(tree, labels[link.at], quantifiers(entry)), run[:1])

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
        premise.checked &= not (first.entry.is_goal and first.is_given)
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


def _is_unit(head: Head, body: Tree) -> bool:
    """`I = U U^T` says something of U, and `const = 1` nothing of other constants."""
    letter = head.name.letter.text
    are_matrices = all(x.letter.text.lstrip("\\")[0].isupper() for x in mentions(body))
    is_identity = letter == "I" and isinstance(body, t.Product) and are_matrices
    return head.arguments is None and (is_identity or letter == "const")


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
