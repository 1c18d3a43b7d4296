r"""Statements with `\sim` and `\perp`."""

from collections.abc import Sequence
from dataclasses import replace

from symcheck.core import nodes as n
from symcheck.core.errors import Unsupported
from symcheck.core.nodes import Expr, Law, Relation, Role
from symcheck.core.printing import latex
from symcheck.core.probability import terms
from symcheck.core.probability.families import FAMILIES
from symcheck.core.probability.terms import random_parts
from symcheck.core.statements import Claim, Fact, Has, Property
from symcheck.latex import drafts as d
from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.latex.probability import outcomes
from symcheck.latex.probability.laws import Written, law, unbracketed
from symcheck.latex.probability.outcomes import Item
from symcheck.latex.probability.usage import is_capital, separator, usage
from symcheck.latex.reading import Doubt
from symcheck.latex.rules.memberships import subjects_of
from symcheck.latex.scope import Scope, refuse
from symcheck.latex.tree import Tree
from symcheck.latex.vocabulary import GREEK


def drawn(chain: t.Chain, scope: Scope, given: Sequence[Tree] = ()) -> list[Fact]:
    r"""`X \sim ...` says that X is random, and what its density is."""
    written = _drawn_law(chain.sides[1], scope)
    note = "".join(token.text for token in chain.signs[0].note).replace(".", "").lower()
    if note and not note.startswith(("iid", "ind")):
        raise refuse(chain.signs[0], r"only i.i.d. and independent are read above $\sim$")
    facts, subjects = [], unbracketed(chain.sides[0])
    if separator(subjects) == r"\mid" and isinstance(subjects, t.Listing):
        subjects, given = subjects.items[0], outcomes.sides(subjects)[1]
    for tree in subjects_of(subjects):
        subject = scope.read(tree)
        outcomes.declare_random(subject, scope)
        if not scope.reading.open and _is_read_in_part(subject, written, chain.sides[1]):
            text = f"${source(chain)}$ was read only in part"
            scope.guess(Doubt.PARTIAL, source(tree), text, chain.span)
        own = [Item(subject, subject)]
        left = Written("p", [], outcomes.items(given, scope)).at(own, scope)
        if written.name != "p" or written.parameters:
            facts.append(Fact(Claim(left, Relation.EQ, written.at(own, scope))))
        name = d.named(subject)
        if note and name is not None and name.role is Role.SEQUENCE:
            is_alike = note.startswith("iid") and not any(
                x.has(*subject.free_symbols) for x in written.parameters
            )
            facts.append(Fact(Has(Property.IID if is_alike else Property.INDEPENDENT, (name,))))
    return facts


def _is_read_in_part(subject: Expr, written: Written, law: Tree) -> bool:
    r"""The law of `\log X` is not carried to X, and `P(\lambda)` or `U\{-1, 1\}` may say more."""
    has_braces = any(isinstance(x, t.Group) and x.opening == r"\{" for x in t.walk(law))
    is_unknown = written.name not in FAMILIES and written.name not in ("p", "q")
    return d.named(subject) is None or has_braces or is_unknown or source(law).startswith("P (")


def _drawn_law(tree: Tree, scope: Scope) -> Written:
    """A law that is not in the table depends on the Greek letters that it is written with."""
    written = law(tree, scope)
    if written is not None and (written.name != "p" or written.parameters):
        return written
    greek = [x for x in t.walk(tree) if isinstance(x, t.Name) and x.text in GREEK]
    if written is not None:
        return Written("p", [x.value for x in written.given if greek and x.value is not None])
    parameters = {source(x): x for x in greek if x.span.start != tree.span.start}
    return Written(source(tree), [*map(scope.read, parameters.values())])


def follows(left: Expr, right: Expr, chain: t.Chain, scope: Scope) -> Claim:
    r"""The claim of a link with `\sim`."""
    return Claim(scope.later(_density_of, left), Relation.EQ, scope.later(_drawn_from, left, right))


def _density_of(subject: Expr) -> Expr:
    if isinstance(subject, Law):
        return subject
    return terms.chance(terms.USUAL_LAW, [terms.outcome(subject)])


def _drawn_from(subject: Expr, family: Expr) -> Expr:
    if not isinstance(family, Law):
        raise Unsupported(r"only a named distribution is read after $\sim$")
    if not isinstance(subject, Law) and not random_parts(subject):
        raise Unsupported(f"nothing in ${latex(subject)}$ is known to be random: declare what is")
    return family if isinstance(subject, Law) else terms.chance(family, [terms.outcome(subject)])


def independent(chain: t.Chain, scope: Scope, given: Sequence[Tree] = ()) -> list[Fact] | None:
    r"""`X \perp Y`, perhaps given more. Vectors at right angles are declined."""
    if len(chain.sides) != 2:
        raise refuse(chain.signs[1], r"state one independence at a time")
    first, (second, more) = [*t.items(unbracketed(chain.sides[0]))], outcomes.sides(chain.sides[1])
    second, given = [part for x in second for part in t.items(unbracketed(x))], [*more, *given]
    is_pair = len(first) == len(second) == 1 and not given
    if is_pair and not usage(scope).is_probability and not all(map(is_capital, first + second)):
        return None
    sides = [outcomes.items(trees, scope) for trees in (first, second)]
    if is_pair and all(isinstance(side[0].subject, n.Variable) for side in sides):
        for side in sides:
            outcomes.declare_random(side[0].subject, scope)
        return [Fact(Has(Property.INDEPENDENT, tuple(side[0].subject for side in sides)))]
    conditional = Written("p", [], outcomes.items(given, scope))
    for part in (*sides[0], *sides[1], *conditional.given):
        if (name := d.named(part.subject)) is not None and terms.is_event(name):
            outcomes.declare_random(part.subject, scope)
    apart = n.Times(*(conditional.at(side, scope) for side in sides))
    return [Fact(Claim(conditional.at([*sides[0], *sides[1]], scope), Relation.EQ, apart))]


def event(chain: t.Chain, scope: Scope) -> list[Fact] | None:
    """`B = A^c` is no fact about numbers: it is put in wherever `B` stands as an event."""
    is_given = usage(scope).events.get(source(chain.sides[0])) == chain.sides[-1]
    return [] if is_given and names_an_event(chain.sides[0], scope) else None


def names_an_event(name: Tree, scope: Scope) -> bool:
    known, meaning = usage(scope), usage(scope).events.get(source(name))
    is_combined = isinstance(meaning, t.Infix | t.Script) and outcomes.is_an_event(meaning)
    return is_combined and source(name) in known.letters_in_events


def conditional(tree: t.Listing, scope: Scope) -> list[Fact] | None:
    r"""`X \perp Y \mid Z`, or `y \mid x \sim ...`."""
    if len(tree.items) != 2:
        return None
    before, after = ([*t.items(item)] for item in tree.items)
    at, chain = next(((at, x) for at, x in enumerate(before) if isinstance(x, t.Chain)), (0, None))
    if chain is not None and chain.signs[0].text == r"\perp":
        sides = (
            _listed([*before[:at], chain.sides[0]]),
            _listed([chain.sides[1], *before[at + 1 :]]),
        )
        return independent(replace(chain, sides=sides), scope, after)
    last = after[-1]
    if chain is None and isinstance(last, t.Chain) and last.signs[-1].text == r"\sim":
        condition = (
            last.sides[0]
            if len(last.signs) == 1
            else t.Chain(last.span, last.sides[:-1], last.signs[:-1])
        )
        chain = t.Chain(tree.span, (tree.items[0], last.sides[-1]), last.signs[-1:])
        return drawn(chain, scope, [*after[:-1], condition])
    return None


def _listed(trees: list[Tree]) -> Tree:
    commas = tuple(t.Sign(tree.span, ",") for tree in trees[1:])
    return t.Listing(t.spanning(trees[0], trees[-1]), tuple(trees), commas) if commas else trees[0]
