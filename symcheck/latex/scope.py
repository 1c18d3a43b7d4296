"""What the rules share while they turn trees into drafts.

A draft is an expression whose variables are placeholders, with no shape, domain or randomness.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeVar

from symcheck.core.errors import IllFormed, Unsupported
from symcheck.core.nodes import ONE, Domain, Expr, Negative, Plus, Role, Times, Variable
from symcheck.core.scope import in_order
from symcheck.core.statements import Fact
from symcheck.latex import tree as t
from symcheck.latex.drafts import LOCAL, Later, is_size, named, shown
from symcheck.latex.naming import mention
from symcheck.latex.notation import Notation
from symcheck.latex.printer import source
from symcheck.latex.reading import UNKNOWN, WIDE, Choice, Doubt, Guess, Key, Reading, Standing
from symcheck.latex.survey import Survey
from symcheck.latex.tokens import ReadError
from symcheck.latex.tree import Span, Tree

TOO_DEEP = "the formula is nested too deeply: name its parts"
_CONTAINERS = frozenset({dict, set, list})
_T = TypeVar("_T")


def refuse(tree: Tree, message: str) -> ReadError:
    return ReadError(message, *tree.span)


def attempt(work: Callable[..., _T], argument: object, where: Tree) -> _T | ReadError:
    """The result, or why there is none."""
    try:
        return work(argument)
    except ReadError as error:
        return error
    except (Unsupported, IllFormed) as error:
        return refuse(where, str(error))
    except RecursionError:
        return refuse(where, TOO_DEEP)


class Scope:
    def __init__(
        self, reading: Reading, survey: Survey, notations: Sequence[Notation["Scope"]]
    ) -> None:
        self.reading = reading
        self.survey = survey
        self.notations = notations
        self.declared: dict[Key, Variable] = dict(reading.hard)
        self.defined: set[Key] = set()
        self.bodies: dict[Variable, Expr] = {}  # of the definitions read so far
        self.differentiable: set[str] = set()  # defined names whose primes are derivatives
        self.inverses: dict[Variable, Variable] = {}  # of the functions that have one
        self.imaginary: set[str] = set()  # the spellings of the imaginary unit
        self.arguments = dict(reading.arguments)
        self.claimed: Sequence[Tree] = ()  # the formulas that are no givens
        self.fixed: set[str] = set()  # the names in the givens that are equations
        self.bound: dict[str, Variable] = {}
        self.scalars: set[Variable] = set()  # every variable that was ever bound
        self.pairs: list[tuple[Expr, Expr]] = []  # of drafts with one shape
        self.mentioned: list[Expr] = []  # drafts that are in no fact, but have a shape
        self.counts: set[Variable] = set()  # shared sizes
        self.builders: list[Callable[..., Expr]] = []
        self.implied: dict[Fact, None] = {}
        self.guesses: dict[Guess, None] = {}
        self.rivals: dict[Choice, Reading] = {}
        self.spans: list[tuple[Expr, Span]] = []
        self.state: dict[Any, Any] = {}  # for a notation's own use
        self._sizes: dict[Hashable, Variable] = {}
        self._locals = 0
        # An edited formula shares most subtrees with the original, so a fork reuses their drafts.
        self._drafts: dict[Hashable, tuple[Tree, Expr]] = {}
        self._inherited: dict[Hashable, tuple[Tree, Expr]] = {}

    def fork(self) -> "Scope":
        """A scope that knows all this one does, and whose reading leaves this one as it is."""
        other = object.__new__(Scope)
        fresh: dict[str, Any] = {"spans": [], "pairs": [], "mentioned": [], "_drafts": {}}
        for field, value in (vars(self) | fresh).items():
            setattr(other, field, value.copy() if type(value) in _CONTAINERS else value)
        other._inherited = self._drafts
        return other

    def read(self, tree: Tree) -> Expr:
        key, sizes = (id(tree), *self.bound.values()), len(self._sizes)
        if key in self._inherited:
            return self._inherited[key][1]
        for notation in self.notations:
            rule = notation.trees.get(type(tree))
            draft = rule(tree, self) if rule else None
            if draft is not None:
                self.spans.append((draft, tree.span))
                if len(self._sizes) == sizes:  # else it may fit differently after an edit
                    self._drafts[key] = tree, draft
                return draft
        raise refuse(tree, f"${source(tree)}$ has no value: write an expression here")

    def apply(self, head: Tree, group: t.Group) -> Expr | None:
        """What a notation makes of a name that stands before brackets."""
        base = head.base if isinstance(head, t.Script) else head
        found = mention(head)
        key = found.letter.text if found else base.text if isinstance(base, t.Number) else ""
        for notation in self.notations:
            rule = notation.applications.get(key)
            draft = rule(head, group, self) if rule else None
            if draft is not None:
                return draft
        return None

    def variable(self, name: str, role: Role = Role.VALUE) -> Variable:
        if role is Role.VALUE and name in self.bound:
            return self.bound[name]
        return Variable(name, role=role)

    def known(self, name: str, role: Role = Role.VALUE) -> Variable | None:
        """The name's declaration, or else what the reading prefers it to be."""
        key = name, role
        return self.declared[key] if key in self.declared else self.reading.soft.get(key)

    def is_taken(self, name: str, role: Role = Role.VALUE) -> bool:
        """Whether the author has given the name a meaning, which overrides its usual one."""
        is_bound = role is Role.VALUE and name in self.bound
        return is_bound or (name, role) in self.defined or self.known(name, role) is not None

    def is_matrix(self, name: str, role: Role = Role.VALUE) -> bool:
        """Whether the name is known to be no scalar."""
        known = self.known(name, role)
        return known is not None and not {known.rows, known.cols} <= {ONE, UNKNOWN}

    def unfolded(self, drafts: Sequence[Expr]) -> list[Variable]:
        """The names in the drafts, with those of its body in place of each defined one."""
        names = [x for x in in_order(drafts) if not is_size(x)]
        for name in names:  # the list grows
            names += [x for x in in_order([self.bodies.get(name, name)]) if x not in names]
        return [x for x in names if x not in self.bodies and not is_size(x)]

    def declare(self, placeholder: Variable, **changes: Any) -> None:
        """Set `rows`, `cols`, `domain` or `random`."""
        key = shown(placeholder), placeholder.role
        blank = Variable(key[0], UNKNOWN, UNKNOWN, role=key[1])
        soft = self.reading.soft.get(key, blank).but(rows=UNKNOWN, cols=UNKNOWN)
        self.declared[key] = self.declared.get(key, soft).but(**changes)

    def count(self, draft: Expr) -> None:
        """The draft ends a sum or is an index, so any member of a sequence in it is a count."""
        if isinstance(draft, Plus | Negative | Times):
            for part in draft.args:
                self.count(part)
        elif (name := named(draft)) is not None and name.role is not Role.VALUE:
            known = self.known(name.name, name.role)
            if known is None or not known.domain.is_integer:
                self.declare(name, domain=Domain.NATURAL)

    @contextmanager
    def binding(self, name: str, domain: Domain = Domain.INTEGER) -> Iterator[Variable]:
        """A scalar that hides any other use of its name."""
        variable = Variable(f"{name}{LOCAL}{domain}", domain=domain)
        self.scalars.add(variable)
        with self._bound(name, variable):
            yield variable

    @contextmanager
    def parameter(self, name: str) -> Iterator[Variable]:
        """An argument of a definition: like its namesake in shape, unless that cannot be."""
        self._locals += 1
        with self._bound(name, Variable(f"{name}{LOCAL}{self._locals}")):
            yield self.bound[name]

    @contextmanager
    def _bound(self, name: str, variable: Variable) -> Iterator[None]:
        outer = self.bound
        self.bound = outer | {name: variable}
        try:
            yield
        finally:
            self.bound = outer

    def spare_index(self) -> str:
        """A letter that the formulas do not use."""
        letters = (letter + "'" * primes for primes in count() for letter in "ijklrs")
        return next(x for x in letters if x not in self.survey.letters and x not in self.bound)

    def size(self, key: Hashable = None) -> Variable:
        """A count to be inferred: the same one for the same key, and a new one for none."""
        key = len(self._sizes) if key is None else ("shared", key)
        size = self._sizes.setdefault(key, Variable(f"{WIDE.name}{len(self._sizes)}"))
        if isinstance(key, tuple):
            self.counts.add(size)
        return size

    def alike(self, first: Expr, second: Expr) -> None:
        self.pairs.append((first, second))

    def later(self, build: Callable[..., Expr], *parts: Expr, like: Expr | None = None) -> Expr:
        """A draft of what `build` makes of the settled parts: a scalar, or shaped like `like`."""
        self.builders.append(build)
        return Later(len(self.builders) - 1, ONE if like is None else like, *parts)

    def imply(self, fact: Fact) -> None:
        self.implied[fact] = None

    def guess(self, doubt: Doubt, name: str, text: str, span: Span | None = None) -> None:
        self.guesses[Guess(doubt, name, text, span)] = None

    def keeps_usual(self, choice: Choice) -> bool:
        """Whether to take the usual reading. The step is then judged in the rival one too."""
        if choice in self.reading.otherwise:
            return False
        self.rivals[choice] = self.reading.reversing(choice)
        return True

    def chooses(
        self,
        doubt: Doubt,
        tree: Tree,
        likely: str,
        other: str,
        standing: Standing = Standing.REMOTE,
    ) -> bool:
        """As `keeps_usual`, for two meanings of a tree that are told as "was read as ..."."""
        name = source(tree)
        advice = "add brackets" if doubt is Doubt.REACH else "say which in a given"
        choice = Choice(standing, f"with ${name}$ read as {likely}", f"as {other}", advice)
        is_usual = self.keeps_usual(choice)
        self.guess(doubt, name, f"${name}$ was read as {likely if is_usual else other}", tree.span)
        return is_usual
