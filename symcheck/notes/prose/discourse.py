"""What the words around each formula say that it is, and which equations they cite."""

import re
from collections.abc import Iterator

from symcheck.notes.prose.language import MOODS, Cue
from symcheck.notes.prose.languages import LANGUAGES
from symcheck.notes.prose.passage import (
    DISPLAY,
    DIVIDER,
    FORMULA,
    ITEM,
    LETTER,
    Passage,
    folded,
    normalised,
)
from symcheck.notes.prose.patterns import Phrases, compiled

_BEFORE = Phrases([(words, cue) for each in LANGUAGES for cue, words in each.before.items()])
_AFTER = Phrases([(words, cue) for each in LANGUAGES for cue, words in each.after.items()])
_FORMULA = re.compile(FORMULA)
_AFTER_A_CLAUSE = re.compile(rf"(?:{FORMULA}).*,\s*{DISPLAY}$")
_LONGEST_AFTERTHOUGHT = 80
# "And" is one letter in several languages.
_JOINER = rf"[ ,;]*(?:(?:{LETTER}|{'|'.join(each.conjunction for each in LANGUAGES)})[ ,]*)?"
_FINITE_RING = re.compile(
    r"\s*(?:(?:\\math(?:bb|bf)\s*(?:\{[ZF]\}|[ZF])|\\[ZF]{1,2})\s*(?:_\{?[\dnmpq]|/)|\W*\w*\W*GF\b)"
)
_REFERENCE = re.compile(
    r"""\\(?:eqref|ref|[cC]ref|autoref)\{([^{}]+)\} | \\@ref\(([^()]+)\) | @(eq-[\w-]+)
      | \{(?:eq|ref|numref)\}`([^`]+)` | (?<![A-Za-z\d])\((\d+(?:[.-]\d+)*[a-z]?|[a-h]|\*+)\)
      | (?:\b[Ee]q(?:uation|n?\.)|[式程])\s?(\d+(?:\.\d+)*)""",
    re.VERBOSE,
)
# What is said of a whole sentence is not cut off by a display in it.
_LASTING = frozenset({Cue.GOAL, Cue.EXAMPLE})
# What a sentence with formulas does not say of a display that stands alone after it.
_OF_OWN_FORMULAS = (MOODS | {Cue.TASK, Cue.LOOSELY}) - {Cue.HENCE}
# What a sentence with no formula says of the next formula.
_AWAITING = frozenset({Cue.LIFTED, Cue.NEW_CASE, Cue.LOOSELY})
# What a sentence says of all the items of a list after it.
_OF_ITEMS = frozenset({Cue.TASK, Cue.MENTIONED})
# What words after a formula say only if they are in its sentence.
_UNBROKEN = frozenset({Cue.LIMITED, Cue.PARTICULAR, Cue.EITHER})


def cues_of(words: str) -> frozenset[Cue]:
    """The cues that these words give to a formula after them."""
    return cues_in(folded(" ".join(normalised(words).split())) + " " + DISPLAY)


def cues_in(lead: str, phrases: Phrases[Cue] = _BEFORE) -> frozenset[Cue]:
    """As `cues_of`, for a stretch of a passage that ends with the formula."""
    lead = lead.lstrip()
    last: dict[Cue, tuple[int, int]] = {}
    for pattern, cue in phrases.candidates(lead):
        for found in pattern.finditer(lead):
            last[cue] = max(last.get(cue, (0, 0)), (found.end(), -found.start()))
    if not last:
        return frozenset()
    moods = sorted(MOODS & last.keys(), key=lambda mood: (last[mood], mood.value))
    cues = last.keys() - moods[:-1]
    if Cue.CONDITION in cues and _AFTER_A_CLAUSE.search(lead, -last[Cue.CONDITION][1]):
        cues.add(Cue.MAIN_CLAUSE)
    if Cue.SET_ZERO in cues:
        cues.discard(Cue.DEFINE)
    if Cue.LIFTED in cues:
        cues.discard(Cue.ASSUME)
    if Cue.TASK in cues:
        # In "solving $a$ gives $b$", a is the task and b the result.
        is_result = Cue.HENCE in last and last[Cue.HENCE] > last[Cue.TASK]
        cues.discard(Cue.TASK if is_result else Cue.SOLVE)
    # In "that was wrong, so ...", what follows is not denied.
    if {Cue.DENIED, Cue.HENCE} <= cues and "," in lead[last[Cue.DENIED][0] : last[Cue.HENCE][0]]:
        cues.remove(Cue.DENIED)
    return frozenset(cues)


def discourse(passage: Passage) -> Iterator[tuple[int, frozenset[Cue], tuple[str, ...]]]:
    """For each formula: the number of its part, its cues, and the labels cited before it."""
    text = passage.text
    phrases, afterthoughts = _BEFORE.within(text), _AFTER.within(text)
    handed_on = phrases.meaning({*_AWAITING, *_OF_ITEMS})
    listing: frozenset[Cue] = frozenset()  # the cues that a sentence hands to the items after it
    awaiting: frozenset[Cue] = frozenset()
    before = (0, 0)
    for start, end in passage.sentences:
        is_item = text[max(0, start - 2) : start].strip().endswith(ITEM)
        is_bare = text[start:end].lstrip().startswith(DISPLAY)
        if is_bare and not {DISPLAY, DIVIDER} & set(text[slice(*before)]):
            start = before[0]
        carried = listing if is_item else frozenset()
        since = start
        formulas = list(_FORMULA.finditer(text, start, end))
        in_ring = {Cue.LOOSELY for x in formulas if _is_finite_ring(passage, x.start())}
        opened: frozenset[Cue] = frozenset()  # a case has only one first formula
        own_phrases = phrases.within(text[start:end]) if len(formulas) > 1 else phrases
        # As in "With $a = 1$, $$...$$", which explains what follows and not what came before.
        leads_on = bool(
            formulas and _AFTER_A_CLAUSE.search(text, start, text.find(DISPLAY, start, end) + 1)
        )
        leads_on = leads_on and Cue.WHERE in cues_in(text[start : formulas[0].end()], own_phrases)
        for formula in formulas:
            cues = cues_in(text[since : formula.end()], own_phrases)
            if since < before[1] <= formula.start() and _FORMULA.search(text, *before):
                cues -= _OF_OWN_FORMULAS
            if Cue.WHERE in cues and since == start and leads_on:
                cues = cues - {Cue.WHERE} | ({Cue.DEFINE} if formula.group() != DISPLAY else set())
            if is_item and since == start and not cues & MOODS:
                cues |= carried
            elif since > start:
                between = text[since : formula.start()]
                is_joined = between.strip() and compiled(_JOINER).fullmatch(between)
                cues |= carried if is_joined else carried & _LASTING
            cues = (cues | awaiting) - opened
            if formula.start() >= before[1]:
                yield (
                    passage.part_at(formula.start()),
                    cues | in_ring | _after(passage, formula.end(), afterthoughts),
                    _cited(passage.typed[since : formula.start()]),
                )
            opened |= cues & {Cue.NEW_CASE}
            if formula.group() == DISPLAY:
                since, carried = formula.end(), cues - awaiting
            awaiting = frozenset()
        words = text[since:end].rstrip(f" {ITEM}")
        if words.endswith(":"):
            own = cues_in(words, own_phrases)
        else:
            own = frozenset() if formulas else cues_in(words, handed_on)
        if not is_item and text[start:end].strip(f" {ITEM}"):
            listing = own & ({*MOODS, *_OF_ITEMS} if words.endswith(":") else _OF_ITEMS)
        if not formulas:
            awaiting = awaiting - {Cue.LOOSELY} | own & _AWAITING
        before = (start, end)


def _is_finite_ring(passage: Passage, at: int) -> bool:
    formula = passage.formula_at(at)
    return bool(formula and _FINITE_RING.match(formula.text))


def _after(passage: Passage, at: int, phrases: Phrases[Cue]) -> set[Cue]:
    following = passage.text[at : at + _LONGEST_AFTERTHOUGHT]
    cues = {cue for pattern, cue in phrases.candidates(following) if pattern.match(following)}
    is_next_sentence = passage.typed[at : at + 4].lstrip(" \n,")[:1].isupper()
    return cues - _UNBROKEN if is_next_sentence else cues


def _cited(lead: str) -> tuple[str, ...]:
    found = (reference[reference.lastindex or 0] for reference in _REFERENCE.finditer(lead))
    return tuple(dict.fromkeys(label.strip() for labels in found for label in labels.split(",")))
