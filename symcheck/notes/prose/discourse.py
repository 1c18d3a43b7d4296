"""What the words around each formula say that it is, and which equations they cite."""

import re
from collections.abc import Iterator

from symcheck.notes.prose.language import MOODS, Cue, compiled
from symcheck.notes.prose.languages import LANGUAGES, languages_of
from symcheck.notes.prose.passage import DISPLAY, DIVIDER, FORMULA, ITEM, Passage, normalised

_FORMULA = re.compile(FORMULA)
_LONGEST_AFTERTHOUGHT = 80
_JOINER = re.compile(rf"[\s,;]*(?:(?:{'|'.join(each.conjunction for each in LANGUAGES)})[\s,]*)?")
_REFERENCE = re.compile(
    r"""\\(?:eqref|ref|[cC]ref|autoref)\{([^{}]+)\} | \\@ref\(([^()]+)\) | @(eq-[\w-]+)
      | \{(?:eq|ref|numref)\}`([^`]+)` | (?<![A-Za-z\d])\((\d+(?:[.-]\d+)*[a-z]?|[a-h]|\*+)\)
      | (?:\b[Ee]q(?:uation|n?\.)|[式程])\s?(\d+(?:\.\d+)*)""",
    re.VERBOSE,
)
# What is said of a whole sentence is not cut off by a display in it.
_LASTING = frozenset({Cue.GOAL, Cue.EXAMPLE})


def cues_of(words: str) -> frozenset[Cue]:
    """The cues that these words give to a formula after them."""
    return cues_in(" ".join(normalised(words).split()) + " " + DISPLAY)


def cues_in(lead: str) -> frozenset[Cue]:
    """As `cues_of`, for a stretch of a passage that ends with the formula."""
    lead = lead.lstrip()
    last: dict[Cue, tuple[int, int]] = {}
    for language in languages_of(lead):
        for cue, pattern in language.before.items():
            for found in compiled(pattern).finditer(lead):
                last[cue] = max(last.get(cue, (0, 0)), (found.end(), -found.start()))
    moods = sorted(MOODS & last.keys(), key=lambda mood: (last[mood], mood.value))
    cues = last.keys() - moods[:-1]
    if Cue.SET_ZERO in cues:
        cues.discard(Cue.DEFINE)
    if Cue.LIFTED in cues:
        cues.discard(Cue.ASSUME)
    # In "that was wrong, so ...", what follows is not denied.
    if {Cue.DENIED, Cue.HENCE} <= cues and "," in lead[last[Cue.DENIED][0] : last[Cue.HENCE][0]]:
        cues.remove(Cue.DENIED)
    return frozenset(cues)


def discourse(passage: Passage) -> Iterator[tuple[int, frozenset[Cue], tuple[str, ...]]]:
    """For each formula: the number of its part, its cues, and the labels cited before it."""
    text = passage.text
    listing: frozenset[Cue] = frozenset()  # the cues that a colon hands to the items after it
    lifted: frozenset[Cue] = frozenset()  # by a sentence, and so for the next formula
    before = (0, 0)
    for start, end in passage.sentences:
        is_item = text[max(0, start - 2) : start].strip().endswith(ITEM)
        is_bare = text[start:end].lstrip().startswith(DISPLAY)
        if is_bare and not {DISPLAY, DIVIDER} & set(text[slice(*before)]):
            start = before[0]
        carried = listing if is_item else frozenset()
        since = start
        for formula in _FORMULA.finditer(text, start, end):
            lead = text[since : formula.end()]
            cues = cues_in(lead)
            if since < before[1] <= formula.start() and _FORMULA.search(text, *before):
                cues -= MOODS - {Cue.HENCE}  # they were about that sentence's own formulas
            if is_item and since == start and not cues & MOODS:
                cues |= carried
            elif since > start:
                is_joined = lead[:-1].strip() and _JOINER.fullmatch(lead[:-1])
                cues |= carried if is_joined else carried & _LASTING
            if formula.start() >= before[1]:
                yield (
                    passage.part_at(formula.start()),
                    cues | lifted | _after(text, formula.end()),
                    _cited(lead),
                )
            lifted = frozenset()
            if formula.group() == DISPLAY:
                since, carried = formula.end(), cues
        if not is_item and text[start:end].strip(f" \n{ITEM}"):
            ends_in_colon = text[start:end].rstrip(f" \n{ITEM}").endswith(":")
            listing = cues_in(text[since:end]) & MOODS if ends_in_colon else frozenset()
        if not _FORMULA.search(text, start, end):
            lifted |= cues_in(text[start:end]) & {Cue.LIFTED}
        before = (start, end)


def _after(text: str, at: int) -> set[Cue]:
    following = text[at : at + _LONGEST_AFTERTHOUGHT]
    cues = (cue for language in LANGUAGES for cue in language.after.items())
    return {cue for cue, pattern in cues if compiled(pattern).match(following)}


def _cited(lead: str) -> tuple[str, ...]:
    found = (reference[reference.lastindex or 0] for reference in _REFERENCE.finditer(lead))
    return tuple(dict.fromkeys(label.strip() for labels in found for label in labels.split(",")))
