"""What a report says and in what order, before any format is chosen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from symcheck.core.results import FileResult, Prose, Step
from symcheck.core.verdict import Kind
from symcheck.report.documents import wording
from symcheck.report.documents.reasons import Reasons, word
from symcheck.report.excerpt import source_of, text_at
from symcheck.report.summary import CHECKED, is_caught, is_finding, summary, tally
from symcheck.report.typeset.reading import read
from symcheck.report.typeset.tree import width

_WIDEST_LEFT = 12  # em; a wider left side gets a line of its own above its chain
_MOST_SOURCE = 400


@dataclass(frozen=True)
class Entry:
    """A numbered step. `source` is what its author typed, if nothing could be made of that."""

    step: Step
    number: str
    reason: str
    source: str
    remarks: tuple[wording.Remark, ...]

    @property
    def word(self) -> str:
        """For its mark: the verdict, or what kind of given it is."""
        return word(self.step.verdict)

    @property
    def mistake(self) -> str:
        return wording.sentence(self.step.mistake or "")

    @property
    def kind(self) -> Kind:
        return self.step.verdict.kind

    @property
    def is_flagged(self) -> bool:
        return is_finding(self.step) or is_caught(self.step)

    @property
    def place(self) -> str:
        return wording.place(self.step.span)

    @property
    def line(self) -> str:
        span = self.step.span
        return f"{span.cell}:{span.line}" if span.cell else str(span.line)

    @property
    def complaint(self) -> str:
        return wording.complaint(self.step)

    @property
    def evidence(self) -> list[wording.Remark]:
        return list(wording.evidence(self.step))


@dataclass
class Chain:
    """Steps to align at their relation signs; all but the first leave out their left side."""

    entries: list[Entry]

    @property
    def stacked(self) -> bool:
        return len(self.entries) > 1 and width(read(self.entries[0].step.left)) > _WIDEST_LEFT


@dataclass
class Notation:
    """Declarations, which are run into one paragraph."""

    texts: list[str]

    @property
    def sentence(self) -> str:
        return wording.declarations(list(dict.fromkeys(self.texts)))


@dataclass(frozen=True)
class Caption:
    text: str


Block = Prose | Caption | Notation | Chain


@dataclass
class Chapter:
    """One file."""

    result: FileResult
    number: int
    blocks: list[Block] = field(default_factory=list)

    @property
    def is_derivation(self) -> bool:
        return self.result.path.endswith(".py")

    @property
    def entries(self) -> list[Entry]:
        return [e for block in self.blocks if isinstance(block, Chain) for e in block.entries]

    @property
    def findings(self) -> list[Entry]:
        """The errors, then the doubts, best first."""
        found = [entry for entry in self.entries if is_finding(entry.step)]
        return sorted(found, key=lambda x: (x.kind is Kind.DOUBTFUL, -x.step.verdict.rank))

    @property
    def caught(self) -> list[list[Entry]]:
        """For each recorded mistake, the steps at which it was caught."""
        groups: dict[str, list[Entry]] = {}
        for entry in self.entries:
            if is_caught(entry.step):
                groups.setdefault(entry.mistake, []).append(entry)
        return list(groups.values())

    @property
    def counts(self) -> dict[str, int]:
        count = tally([self.result])
        kinds = {str(kind): count.kinds[kind] for kind in (*CHECKED, Kind.UNCHECKED)}
        return kinds | {"caught": count.caught, "missed": count.missed}

    @property
    def troubles(self) -> list[wording.Remark]:
        return [
            wording.Remark(
                ("Error" if trouble.fatal else "Warning")
                + (f" at {wording.place(trouble.span)}" if trouble.span else ""),
                wording.sentence(trouble.message),
            )
            for trouble in self.result.troubles
        ]


@dataclass(frozen=True)
class Report:
    chapters: list[Chapter]
    outcome: str
    summary: str

    @property
    def columns(self) -> list[str]:
        """The counts that are not zero in every file."""
        totals: Counter[str] = Counter()
        for chapter in self.chapters:
            totals.update(chapter.counts)
        return [name for name, total in totals.items() if total]

    @property
    def digits(self) -> int:
        """The length of the longest step number."""
        return max((len(e.number) for chapter in self.chapters for e in chapter.entries), default=1)

    @property
    def legend(self) -> dict[Kind, str]:
        seen = {entry.kind for chapter in self.chapters for entry in chapter.entries}
        return {kind: meaning for kind, meaning in wording.MEANINGS.items() if kind in seen}


def outline(results: Sequence[FileResult], prefix: str = "") -> Report:
    """`prefix` goes before every step's number."""
    chapters = [Chapter(result, number) for number, result in enumerate(results, 1)]
    for chapter in chapters:
        within = f"{chapter.number}." if len(chapters) > 1 else ""
        result = _without_idle_steps(chapter.result) if chapter.is_derivation else chapter.result
        chapter.blocks = _blocks(result, prefix + within)
        if chapter.is_derivation:
            chapter.blocks = list(_captioned(chapter.blocks))
        else:
            chapter.blocks = _without_idle_headings(chapter.blocks, chapter.result.title)
    return Report(chapters, wording.outcome(tally(results)), wording.sentence(summary(results)))


def _blocks(result: FileResult, prefix: str) -> list[Block]:
    steps = [step for step in result.steps if not _is_declaration(step)]
    reasons = Reasons(steps, prefix)
    blocks: list[Block] = []
    count = 0
    for item in result.items:
        last = blocks[-1] if blocks else None
        if isinstance(item, Prose):
            paragraphs = [item.text] if item.heading else item.text.split("\n\n")
            blocks += [Prose(text, item.heading) for text in paragraphs if text.strip()]
        elif _is_declaration(item):
            _notation(blocks).texts.append(item.text)
        else:
            remarks = tuple(wording.remarks(item, source_of(result, item.span)))
            count += 1
            entry = Entry(
                item, f"{prefix}{count}", reasons.of(item), _source(result, item), remarks
            )
            if isinstance(last, Chain) and _continues(last.entries[-1].step, item):
                last.entries.append(entry)
            else:
                blocks.append(Chain([entry]))
    return blocks


def _without_idle_steps(result: FileResult) -> FileResult:
    """SymPy simplifies as it builds, which can leave a step that reads `a = a`."""
    items: list[Step | Prose] = []
    idle: list[Step] = []
    is_cut = False  # whether all of the chain so far was left out
    for item in result.items:
        if isinstance(item, Prose):
            items.append(item)
        elif _is_idle(item):
            idle.append(item)
            is_cut = is_cut or not item.continues
        else:
            items.append(replace(item, continues=item.continues and not is_cut))
            is_cut = False
    if idle:
        items.append(Prose(wording.left_out(idle)))
    return replace(result, items=tuple(items))


def _is_idle(step: Step) -> bool:
    is_plain = step.verdict.holds and step.mistake is None
    return is_plain and step.relation == "=" and step.left == step.right


def _without_idle_headings(blocks: list[Block], title: str) -> list[Block]:
    """A note's sections that hold no formula are left out, and its title is not said twice."""
    if blocks[:1] == [Prose(title, heading=True)]:
        blocks = blocks[1:]
    pairs = pairwise([*blocks, Prose("", heading=True)])
    return [block for block, after in pairs if not (_is_heading(block) and _is_heading(after))]


def _is_heading(block: Block) -> bool:
    return isinstance(block, Prose) and block.heading


def _notation(blocks: list[Block]) -> Notation:
    """The paragraph that the latest run of givens opens with, made now if there is none."""
    for block in takewhile(_is_given, reversed(blocks)):
        if isinstance(block, Notation):
            return block
    blocks.append(notation := Notation([]))
    return notation


def _is_declaration(step: Step) -> bool:
    return (
        step.verdict.kind is Kind.GIVEN and bool(step.text) and step.verdict.message == "declared"
    )


def _continues(before: Step, step: Step) -> bool:
    return step.continues and bool(before.relation and step.relation)


def _captioned(blocks: list[Block]) -> Iterator[Block]:
    """With a caption over the givens that a derivation opens with, and over what follows them."""
    opened = closed = False
    for place, block in enumerate(blocks):
        if not opened and not closed and _is_given(block):
            opened = True
            yield Caption("Notation and assumptions")
        if opened and not closed and not _leads_to_given(blocks[place:]):
            closed = True
            if not _is_heading(block):
                yield Caption("Steps")
        closed = closed or (isinstance(block, Chain) and not _is_given(block))
        yield block


def _is_given(block: Block) -> bool:
    if isinstance(block, Chain):
        return all(entry.kind is Kind.GIVEN for entry in block.entries)
    return isinstance(block, Notation)


def _leads_to_given(blocks: list[Block]) -> bool:
    ahead = (block for block in blocks if not isinstance(block, Prose) or block.heading)
    return _is_given(next(ahead, Caption("")))


def _source(result: FileResult, step: Step) -> str:
    if step.left or step.right or step.text:
        return ""
    typed = " ".join(text_at(result, step.span).split())
    return typed[:_MOST_SOURCE] + "…" * (len(typed) > _MOST_SOURCE)
