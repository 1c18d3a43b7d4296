"""A verdict and its evidence in sentences: prose with `$maths$`, the same for every format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from symcheck.core.results import Span, Step
from symcheck.core.verdict import Edit, Kind, Point, Sampling, Value
from symcheck.report.summary import Tally, counted, is_missed, listing

MEANINGS = {
    Kind.PROVED: "true for all sizes and values, by a checked proof",
    Kind.TESTED: "no proof was found, but it held at every point tried",
    Kind.REFUTED: "false, as its counterexample shows",
    Kind.ILL_FORMED: "it has no meaning, as when shapes clash",
    Kind.DOUBTFUL: "it looks wrong, but may rest on something that was not read",
    Kind.UNCHECKED: "nothing is claimed about it, for the reason given",
}
_CONTEXT = 20  # characters on each side of an edit


@dataclass(frozen=True)
class Pointer:
    """The source around an edit: what a mend means by "here"."""

    before: str
    edited: str
    after: str


@dataclass(frozen=True)
class Remark:
    """A short paragraph under a step, such as "Counterexample. At ...", and its formula."""

    head: str
    text: str
    formula: str = ""
    pointer: Pointer | None = None


def sentence(text: str) -> str:
    """With a capital and a full stop. A name such as `x_i` or `symcheck` keeps its case."""
    text = text.strip()
    if re.match(r"(?!symcheck\b)(a |[a-z-]{2,}\b(?![_(.]))", text):
        text = text[0].upper() + text[1:]
    return text if not text or text.endswith((*".!?。！？", r"\ldots$")) else text + "."


def place(span: Span | None) -> str:
    if span is None:
        return ""
    return f"cell {span.cell}, line {span.line}" if span.cell else f"line {span.line}"


def outcome(count: Tally) -> str:
    """The one thing that a reader wants to know, claiming no more than was shown."""
    errors = count.kinds[Kind.REFUTED] + count.kinds[Kind.ILL_FORMED]
    problems = [
        f"{counted(number, noun)} {singular if number == 1 else plural}"
        for number, noun, singular, plural in (
            (errors, "step", "is wrong", "are wrong"),
            (count.kinds[Kind.DOUBTFUL], "step", "is doubtful", "are doubtful"),
            (count.missed, "recorded mistake", "was not caught", "were not caught"),
            (count.unread, "file", "could not be read", "could not be read"),
        )
        if number
    ]
    if problems:
        return sentence(listing(problems))
    proved, tested = count.kinds[Kind.PROVED], count.kinds[Kind.TESTED]
    if not proved + tested:
        return "Every recorded mistake is caught." if count.caught else "Nothing was checked."
    if unchecked := count.kinds[Kind.UNCHECKED]:
        none = "No unrecorded mistake" if count.caught else "No mistake"
        return f"{none} was found, but {counted(unchecked, 'step')} could not be checked."
    verdict = "Every step is proved or tested" if tested else "Every step is proved"
    return verdict + (", and every recorded mistake is caught." if count.caught else ".")


def left_out(steps: Sequence[Step]) -> str:
    lines = [*dict.fromkeys(str(step.span.line) for step in steps)]
    where = f"line{'s' if lines[1:] else ''} {listing(lines)}"
    return f"Not shown: {counted(len(steps), 'step')} whose two sides read the same ({where})."


def complaint(step: Step) -> str:
    """What is the matter with a step, in one sentence."""
    if is_missed(step):
        return f"It is recorded as a mistake, but it is {step.verdict.kind}."
    return sentence(step.verdict.message)


def remarks(step: Step, source: str) -> Iterator[Remark]:
    """What must be seen with a step that does not simply hold."""
    verdict = step.verdict
    if step.mistake:
        yield Remark("Recorded mistake", sentence(step.mistake))
    if is_missed(step):
        yield Remark("Not caught", complaint(step))
    if verdict.holds or verdict.kind is Kind.GIVEN:
        return
    said = " ".join(map(sentence, (verdict.message, *verdict.notes)))
    if verdict.kind is Kind.UNCHECKED:
        yield Remark("", said)
        return
    yield Remark("Finding", said)
    if verdict.point:
        yield Remark("Counterexample" if verdict.is_error else "Where", _point(verdict.point))
    if mend := verdict.mend:
        text = sentence(f"{mend.description}, the step is {mend.kind}")
        pointer = _pointer(mend.edits[0], source) if mend.edits and source else None
        yield Remark("Mend" if mend.unique else "One mend", text, mend.latex, pointer)


def _pointer(edit: Edit, source: str) -> Pointer:
    before = source[max(0, edit.start - _CONTEXT) : edit.start].rpartition("\n")[2]
    after = source[edit.end : edit.end + _CONTEXT].partition("\n")[0]
    edited = source[edit.start : edit.end]
    if len(edited) > _CONTEXT:
        edited = f"{edited[: _CONTEXT // 2]}…{edited[-_CONTEXT // 2 :]}"
    cut_before, cut_after = ("…" * (len(part) == _CONTEXT) for part in (before, after))
    return Pointer(cut_before + before.lstrip(), edited, after.rstrip() + cut_after)


def declarations(texts: Sequence[str]) -> str:
    """Such as "Let $w, b \\in R$ and $X \\in R$ (random).", with like names together."""
    parts = []
    split = [re.fullmatch(r"\$(.*?) \\in (.*?\$)(?:, (.*))?", text) or text for text in texts]
    for key, group in groupby(split, lambda s: s if isinstance(s, str) else (s[2], s[3])):
        if isinstance(key, str):
            parts.append(re.sub(r"(?<=\$): (.*)", lambda found: _being(found[1]), key))
        else:
            names = ", ".join(found[1] for found in group)
            parts.append(rf"${names} \in {key[0]}" + (f" ({key[1]})" if key[1] else ""))
    return f"Let {listing(parts)}."


def _being(quality: str) -> str:
    if quality.startswith("full "):
        return f" have {quality}"
    return f" be a {quality}" if quality in ("matrix", "vector", "scalar") else f" be {quality}"


def evidence(step: Step) -> Iterator[Remark]:
    """The rest, for a reader who asks."""
    verdict = step.verdict
    if verdict.holds or verdict.kind is Kind.GIVEN:
        yield Remark("Verdict", " ".join(map(sentence, (verdict.message, *verdict.notes))))
    if step.read_as:
        yield Remark("Read as", "", step.read_as)
    for fact in verdict.facts:
        yield Remark("Uses", fact.text + (f" ({fact.label.strip('()')})" if fact.label else ""))
    for condition in verdict.conditions:
        yield Remark("Provided", condition)
    for line in verdict.certificate:
        yield Remark("Proof", line)
    if verdict.sampling:
        yield Remark("Tried", sentence(sampling(verdict.sampling)))
    if verdict.point and verdict.holds:
        yield Remark("Spot check", _point(verdict.point))


def sampling(tried: Sampling) -> str:
    sizes = f", with {tried.sizes}" if tried.sizes else ""
    return f"at {counted(tried.points, 'point')} in {tried.arithmetic}{sizes}"


def _point(point: Point) -> str:
    values = listing([f"${each.name} = {_value(each.value)}$" for each in point.values])
    sides = f"the value is ${_value(point.left)}$"
    if point.right is not None:
        sides = (
            f"the left side is ${_value(point.left)}$ and the right side ${_value(point.right)}$"
        )
    return " ".join(map(sentence, (f"at {values}, {sides}" if values else sides, *point.notes)))


def _value(value: Value) -> str:
    rows = [[number.replace("...", r"\ldots") for number in row] for row in value]
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    # A column is shown lying down, so that a line of prose stays a line.
    if all(len(row) == 1 for row in rows):
        return f"({', '.join(row[0] for row in rows)})^T"
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
