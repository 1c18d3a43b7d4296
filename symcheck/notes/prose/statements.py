"""Facts that a note gives in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symcheck.latex import tree as t
from symcheck.latex.printer import source
from symcheck.notes.prose import givens as g
from symcheck.notes.prose.clauses import Clause, Said, clauses_in
from symcheck.notes.prose.languages import GRAMMARS
from symcheck.notes.prose.laws import laws_in
from symcheck.notes.prose.passage import DIVIDER, Passage
from symcheck.notes.prose.patterns import compiled
from symcheck.notes.prose.sentence import Sentence, Stated
from symcheck.notes.prose.subjects import Subject, names_in
from symcheck.notes.prose.values import values_in

_NOISE = ("epsilon", "varepsilon")
_REALS = r"\mathbb{R}"
_FARTHEST_EQUATION = 200


def statements(passage: Passage) -> Iterator[Stated]:
    for start, end in passage.sentences:
        for grammar in GRAMMARS:
            if compiled(grammar.letters).search(passage.text, start, end):
                yield from _facts(Sentence(passage, start, end, grammar))


def _facts(sentence: Sentence) -> list[Stated]:
    if not compiled("<M>|<F>").search(sentence.text):
        return list(_of_next_equation(sentence, ()))
    clauses = [clause for clause in clauses_in(sentence) if not clause.is_empty]
    valued = [*values_in(sentence), *laws_in(sentence)]
    # "The constant $Z$ depends on $t$" is constant in something else.
    varying = {clause.subjects[1] for clause in clauses if clause.has(g.VARYING)}
    facts: list[Stated] = []
    for clause in clauses:
        if clause.subjects[1] in varying:
            clause = replace(clause, said=[x for x in clause.said if x[0] is not g.CONSTANT])
        facts += _described(sentence, clause)
    # "$a$ is the first column of $A$" is not unclear, since it is read as a value.
    read = {fact.part for fact in valued}
    facts = [x for x in facts if not (x.part in read and x.given.endswith(": unclear"))]
    facts.sort(key=lambda fact: not fact.given.endswith(": withdrawn"))
    first: dict[str, Stated] = {}
    for fact in (*facts, *valued, *_of_next_equation(sentence, clauses)):
        first.setdefault(fact.given, fact)
    return list(first.values())


def _described(sentence: Sentence, clause: Clause) -> Iterator[Stated]:
    start, end = clause.subjects
    subjects = sentence.subjects(start, end)
    if not subjects:
        return
    if clause.has(g.WITHDRAWN):
        for subject in subjects:
            names = _heads(subject)  # that $AB$ is not symmetric says nothing of A
            latex = names[0].latex if len(names) == 1 else subject.latex
            yield from sentence.stated(f"{latex}: withdrawn", start, *clause.span)
    if not sentence.asserts(start):
        return
    said = _trusted(sentence, clause)
    is_oblong = any(x is g.SHAPED and values[0] != values[1] for x, values in said)
    is_random = clause.may_be_random or any(subject.letter in _NOISE for subject in subjects)
    scene = g.Scene(subjects, frozenset(x for x, _ in said), is_oblong, is_random)
    for subject in subjects:
        is_unclear = clause.has(g.UNCLEAR, g.RELATED) or any(
            x[0].is_property and x not in said for x in clause.said
        )
        for saying, values in said:
            if saying is g.INTEGER and subject.space:
                continue
            givens = saying.of(subject, scene, values)
            is_unclear |= saying.is_property and not givens and saying is not g.IDENTITY
            for given in givens if saying not in (g.WITHDRAWN, g.UNCLEAR) else ():
                yield from sentence.stated(given, start, *clause.span)
        for given in _implied(subject, scene, said):
            # After the subject's own formula, whose shape it overrules.
            at = min(end, len(sentence.text) - 1) if subject.space else start
            for stated in sentence.stated(given, at, *clause.span):
                yield replace(stated, macros=sentence.macros(start))
        if is_unclear and not subject.is_defined and (subject.letter or subject.called):
            for name in _heads(subject):
                yield from sentence.stated(f"{name.latex}: unclear", start, *clause.span)


def _trusted(sentence: Sentence, clause: Clause) -> list[Said]:
    if clause.has(g.FUNCTION):
        return [x for x in clause.said if x[0] in (g.FUNCTION, g.VARYING, *g.CAUTIONS)]
    # The properties that can be given are those of real numbers and matrices.
    if not clause.is_understood or clause.has(g.COMPLEX):
        return [x for x in clause.said if not x[0].is_property]
    is_probabilistic = clause.has(*g.PROBABILISTIC)
    if is_probabilistic and compiled(sentence.grammar.conditioning).search(sentence.text):
        return [x for x in clause.said if x[0] not in g.PROBABILISTIC]
    return list(clause.said)


def _implied(subject: Subject, scene: g.Scene, said: Sequence[Said]) -> Iterator[str]:
    """What sayings give together: a length and "row vector", or "complex" and "matrix"."""
    if scene.has(g.COMPLEX):
        yield from (given for saying in g.COMPLEX_ARRAYS for given in saying.of(subject, scene, ()))
    if scene.has(g.ROW_VECTOR):
        lengths = [values[0] for saying, values in said if saying is g.OF_LENGTH]
        if len(subject.sizes) == 1 and source(subject.space or subject.tree).startswith(_REALS):
            lengths.append(source(subject.sizes[0]))
        yield from (given for n in lengths[:1] for given in g.AS_ROW.of(subject, scene, [n]))


def _heads(subject: Subject) -> list[Subject]:
    return names_in(subject.called or subject.tree)


def _of_next_equation(sentence: Sentence, clauses: Sequence[Clause]) -> Iterator[Stated]:
    """As in "for square matrices we have", where no subject is named."""
    for pattern, sayings in sentence.grammar.unnamed.candidates(sentence.text):
        found = pattern.search(sentence.text)
        if not found or any(x.span[0] <= found.end() <= x.span[1] for x in clauses):
            continue
        at, names = _next_equation(sentence, found.end())
        for name in names if sentence.asserts(found.start()) else ():
            for saying in sayings:
                is_for_capitals = g.MATRIX in sayings or g.SQUARE in sayings
                is_capital = len(name.letter) == 1 and name.letter.isupper()
                if name.letter != "I" and (is_capital or not is_for_capitals):
                    for given in saying.of(name, g.Scene([name], frozenset(sayings)), ()):
                        yield from sentence.stated(given, at, *found.span())


def _next_equation(sentence: Sentence, start: int) -> tuple[int, list[Subject]]:
    """Where it is, which may be beyond the sentence, and its names."""
    since = sentence.start + start
    ahead = sentence.passage.text[since : since + _FARTHEST_EQUATION]
    for formula in compiled("<F>").finditer(ahead.partition(DIVIDER)[0]):
        at = start + formula.start()
        tree = sentence.tree(at, at + 1)
        if isinstance(tree, t.Chain):
            return at, names_in(tree)
    return start, []
