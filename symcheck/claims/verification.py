"""One claim or chain in LaTeX, with its givens, to a verdict for each link."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from symcheck.claims.constants import unless_constant
from symcheck.claims.dictionary.using import with_results
from symcheck.claims.givens import quantified, read_described, read_given, read_tokens
from symcheck.claims.hints import undefined_names, usual_definitions
from symcheck.claims.independence import rescues
from symcheck.claims.named_functions import unless_defined
from symcheck.claims.redefinitions import unless_redefined
from symcheck.claims.rivals import judge_rivals
from symcheck.core.errors import Unsupported
from symcheck.core.printing import describe, latex
from symcheck.core.results import FileResult, Prose, Span, Step, Trouble
from symcheck.core.statements import Claim, Definition, Fact, Statement
from symcheck.core.verdict import Kind, Mend, Verdict
from symcheck.judge import judge
from symcheck.latex import tree as t
from symcheck.latex.clauses import statements
from symcheck.latex.lexer import LONGEST_FORMULA
from symcheck.latex.macros import Macros, definitions
from symcheck.latex.meaning import Meaning, interpret
from symcheck.latex.parser import parse
from symcheck.latex.printer import source
from symcheck.latex.reading import Described, Given
from symcheck.latex.scope import TOO_DEEP
from symcheck.latex.survey import Survey
from symcheck.latex.tidy import tokenize
from symcheck.latex.tokens import ReadError, Token
from symcheck.mend import Written
from symcheck.mend.claim import mend_claim
from symcheck.supervision import checkpoint, guarded

PATH = "claim"
MOST_GIVENS = 200
MOST_LINKS = 200
LONGEST_TEXT = 2 * LONGEST_FORMULA


def verify(claim: str, givens: Sequence[str]) -> FileResult:
    text = "\n".join([claim, *givens])
    try:
        checkpoint()
        verification = _Verification(claim, givens, text)
        items: tuple[Prose | Step, ...] = (*verification.preface(), *verification.steps())
    except ReadError as error:
        trouble = Trouble(error.message, _span(text, error.offset, error.end))
        return FileResult(PATH, troubles=(trouble,), sources=(text,))
    except (Unsupported, RecursionError) as error:
        message = str(error) if isinstance(error, Unsupported) else TOO_DEEP
        trouble = Trouble(message, _span(text, 0, max(len(claim), 1)))
        return FileResult(PATH, troubles=(trouble,), sources=(text,))
    return FileResult(PATH, items, sources=(text,), title="The claim")


def _span(text: str, start: int, end: int) -> Span:
    def place(offset: int) -> tuple[int, int]:
        return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)

    line, column = place(end - 1)
    return Span(*place(start), line, column + 1)


@dataclass(frozen=True)
class _Parts:
    """A claim may bring givens of its own, after "for" or before an arrow."""

    chains: list[t.Chain]
    properties: list[t.Tree]
    premises: list[Given]


def _read_claim(claim: str, macros: Macros) -> _Parts:
    described = read_described(claim, macros)
    if described:
        chains = [tree for tree in described if isinstance(tree, t.Chain)]
        return _Parts(chains, [tree for tree in described if isinstance(tree, Described)], [])
    tokens, over = quantified(read_tokens(claim, macros))
    arrows = [at for at, token in enumerate(tokens) if token.text == r"\Rightarrow"]
    if len(arrows) > 1:
        advice = "give one implication at a time"
        raise ReadError(advice, tokens[arrows[1]].start, tokens[arrows[1]].end)
    if arrows:
        over, tokens = [*over, _side(tokens, 0, arrows[0])], _side(tokens, arrows[0] + 1, None)
    premises = [Given(x, "the premise") for x in map(parse, over) if _states_something(x)]
    found = statements(parse(tokens))
    for tree in found:
        if not isinstance(tree, t.Chain):
            raise ReadError("a claim needs two sides, with = or an inequality between", *tree.span)
    properties = [x for x in found if _is_property(x)]
    chains = [x for x in found if isinstance(x, t.Chain) and not _is_property(x)]
    return _Parts(chains, properties, premises)


def _side(tokens: list[Token], start: int, end: int | None) -> list[Token]:
    if not tokens[start:end]:
        arrow = tokens[start - 1 if end is None else end]
        raise ReadError("an arrow needs a statement on each side", arrow.start, arrow.end)
    return tokens[start:end]


def _states_something(tree: t.Tree) -> bool:
    return any(isinstance(part, t.Chain) for part in t.walk(tree))


def _is_property(tree: t.Tree) -> bool:
    """Definiteness, or lying in an interval."""
    match tree:
        case t.Chain(signs=(t.Sign(text=r"\in"),), sides=(_, t.Group(opening="(" | "["))):
            return True
    return isinstance(tree, t.Chain) and tree.signs[0].text in (r"\succ", r"\succeq")


class _Verification:
    def __init__(self, claim: str, givens: Sequence[str], text: str) -> None:
        if len(text) > LONGEST_TEXT:
            length = f"longer than {LONGEST_TEXT:,} characters"
            raise Unsupported(f"the claim and its givens are {length}: split it")
        if len(givens) > MOST_GIVENS:
            raise Unsupported(f"a claim takes at most {MOST_GIVENS} givens")
        self.claim, self.text = claim, text
        self.macros = definitions(text)
        self.parts = parts = _read_claim(claim, self.macros)
        if sum(len(chain.signs) for chain in parts.chains) > MOST_LINKS:
            raise Unsupported(f"a chain has at most {MOST_LINKS} links: split it")
        offsets = accumulate(len(line) + 1 for line in (claim, *givens))
        assumed = [
            given
            for number, (line, offset) in enumerate(zip(givens, offsets, strict=False), start=1)
            if not _only_defines_macros(line)
            for given in read_given(line, f"given {number}", self.macros, offset)
        ]
        assumed += parts.premises
        self.assumed = assumed
        self.hints = [given.tree for given in assumed if not isinstance(given.tree, Described)]
        self.meaning: Meaning = interpret(
            parts.chains, givens=[*assumed, *map(Given, parts.properties)]
        )
        found = [_readable(facts) for facts in self.meaning.facts]
        self.facts = (*(x for facts in found[: len(assumed)] for x in facts), *self.meaning.implied)
        self.goals = found[len(assumed) :]
        self.notes = tuple(guess.text for guess in self.meaning.guesses)

    def preface(self) -> Iterator[Prose]:
        if self.assumed:
            yield Prose(f"Given {'; '.join(map(_in_words, self.assumed))}.")

    def steps(self) -> Iterator[Step]:
        # All is read before anything is judged, so that a refusal comes at once.
        claims = [
            [self.meaning.link(number, at) for at in range(len(chain.signs))]
            for number, chain in enumerate(self.parts.chains)
        ]
        for number, links in enumerate(claims):
            yield from self._chain(number, links)
        properties = zip(self.parts.properties, self.goals, strict=True)
        for number, (tree, goals) in enumerate(properties, start=len(self.assumed)):
            if not goals:
                raise ReadError("that is a declaration: make it a given", *tree.span)
            for at, goal in enumerate(goals):
                verdict = self._judged(partial(_property, given=number, at=at))
                yield Step(_span(self.text, *tree.span), verdict, text=describe(goal))

    def _chain(self, number: int, claims: list[Claim]) -> Iterator[Step]:
        chain, is_vouched_for = self.parts.chains[number], False
        for at, (claim, sign) in enumerate(zip(claims, chain.signs, strict=True)):
            verdict = self._judged(partial(Meaning.link, tree=number, at=at))
            sides = chain.sides[at : at + 2]
            link = t.Chain(t.spanning(*sides), sides, (sign,))
            if verdict.holds or verdict.kind is Kind.REFUTED:
                misread = guarded(partial(self._if_misread, link, claim))
                verdict = misread or verdict
            if verdict.is_error:
                verdict = self._if_defined_as_usual(link, claim) or verdict
            if verdict.is_error:
                verdict = unless_defined(claim, self.facts) or verdict
            if verdict.is_error:
                hints = (*self._rescue(claim), *undefined_names(claim, self.facts))
                verdict = replace(verdict, notes=(*hints, *verdict.notes))
                verdict = replace(verdict, mend=self._mend(link, is_vouched_for))
            is_vouched_for = verdict.holds
            yield Step(
                _span(self.text, sign.span.start, sides[1].span.end),
                verdict,
                source(sides[0]),
                sign.text,
                source(sides[1]),
                continues=sign is not chain.signs[0],
                read_as=f"{latex(claim.left)} {claim.relation} {latex(claim.right)}",
            )

    def _judged(self, goal: Callable[[Meaning], Statement]) -> Verdict:
        def in_every_reading() -> Verdict:
            stated = goal(self.meaning)
            usual = with_results(judge(stated, self.facts), stated, self.facts)
            return judge_rivals(usual, self.meaning, range(len(self.assumed)), goal=goal)

        verdict = guarded(in_every_reading)
        return replace(verdict, notes=(*verdict.notes, *self.notes))

    def _if_misread(self, link: t.Chain, claim: Claim) -> Verdict | None:
        """A given may tie a name to what varies, or change what a notation means."""
        for given, stated in zip(self.assumed, self.meaning.facts, strict=False):
            if verdict := unless_redefined(link, given.tree, _readable(stated), self.facts):
                return verdict
        totals = {source(by) for _, by in Survey.of([link]).in_totals}
        return unless_constant(claim, self.facts, totals)

    def _if_defined_as_usual(self, link: t.Chain, claim: Claim) -> Verdict | None:
        """Only givens hold, so it is not proved. But nobody would call it wrong."""
        usual = usual_definitions(claim, self.facts)
        if not usual:
            return None
        with suppress(ReadError):
            added = [given for text in usual for given in read_given(text, "", self.macros, 0)]
            meaning = interpret([link], givens=[*self.assumed, *added])
            if guarded(partial(judge, meaning.link(0, 0), meaning.all_facts)).holds:
                needed = " and ".join(f"${text}$" for text in usual)
                return Verdict(Kind.UNCHECKED, f"it holds if {needed}: add that to the givens")
        return None

    def _rescue(self, claim: Claim) -> list[str]:
        """The independence, if any, that would make a false claim about probabilities true."""
        for fact in rescues(claim):
            if judge(claim, (*self.facts, fact)).holds:
                return [f"it holds if {fact.label}"]
        return []

    def _mend(self, link: t.Chain, keep_left: bool) -> Mend | None:
        """A search that has to be given up costs the mend, and not the verdict."""
        written, editable = Written(self.claim, self.macros), (1,) if keep_left else (0, 1)
        mend = guarded(lambda: mend_claim(link, written, self.meaning, editable, self.hints))
        return None if isinstance(mend, Verdict) else mend


def _property(meaning: Meaning, given: int, at: int) -> Statement:
    statement = _readable(meaning.facts[given])[at].statement
    assert not isinstance(statement, Definition)
    return statement


def _in_words(given: Given) -> str:
    return " for ".join(f"${source(tree)}$" for tree in (given.tree, *given.over))


def _only_defines_macros(line: str) -> bool:
    return bool(definitions(line)) and not tokenize(line)


def _readable(facts: tuple[Fact, ...] | ReadError) -> tuple[Fact, ...]:
    if isinstance(facts, ReadError):
        raise facts
    return facts
