"""Words that give a distribution: "the $X_i$ are i.i.d. Poisson with mean $m$"."""

import re
from collections.abc import Iterator

from symcheck.latex import tree as t
from symcheck.latex.naming import mention
from symcheck.latex.printer import source
from symcheck.notes.prose import givens as g
from symcheck.notes.prose.patterns import compiled
from symcheck.notes.prose.sentence import Sentence, Stated

_NAMED = re.compile(r"[NU]|(Norm|Gauss|Ber|Bin|Poi|Unif|Exp|Gam|Bet|Lap|Dir|Cat|Mult)[a-z]*")
_DEVIATIONS = (r"\sigma", "s")  # as the second parameter of a normal law, they are no variance


def laws_in(sentence: Sentence) -> Iterator[Stated]:
    grammar, text = sentence.grammar, sentence.text
    for pattern, saying in grammar.laws.candidates(text):
        for found in pattern.finditer(text):
            start, values = found.start(), _values(sentence, found, saying)
            is_limited = any(sentence.follows(x, start) for x in (grammar.denial, grammar.limit))
            is_limited |= bool(compiled(grammar.conditioning).search(text))
            is_limited |= sentence.follows(grammar.of_something, start)
            is_over = compiled(grammar.ending).match(text, found.end())
            if values is None or is_limited or not is_over or not sentence.asserts(start):
                continue
            subjects = sentence.subjects(*found.span("subject"))
            sayings = [saying, *[g.IID, g.INDEPENDENT] * bool(found.groupdict().get("apart"))]
            sayings = [x for x in sayings if x is not g.IID or len(subjects) == 1]
            scene = g.Scene(subjects, frozenset(sayings))
            for given in (y for x in subjects for one in sayings for y in one.of(x, scene, values)):
                yield from sentence.stated(given, start, *found.span())


def _values(sentence: Sentence, found: re.Match[str], saying: g.Saying) -> list[str] | None:
    names = [name for name in ("a", "b") if found.groupdict().get(name)]
    trees = [sentence.tree(*found.span(name)) for name in names]
    trees = [x.sides[0] if isinstance(x, t.Chain) and x.signs[0].text != "=" else x for x in trees]
    if any(x is None or isinstance(x, t.Chain) for x in trees):
        return None
    values = [source(x) for x in trees if x]
    if saying is g.LAW:
        head, *rest = t.factors(trees[0]) if trees[0] else ()
        name = mention(head)
        is_named = name and name.is_plain and _NAMED.fullmatch(name.letter.text)
        return values if is_named and [*map(type, rest)] == [t.Group] else None
    if saying is g.UNIFORM:
        ends = t.items(trees[0].body) if isinstance(trees[0], t.Group) else ()
        is_interval = len(ends) == 2 and values[0][0] in "(["
        return [*map(source, ends)] if is_interval else None
    return None if saying is g.NORMAL and values[1] in _DEVIATIONS else values
