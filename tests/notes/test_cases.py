"""Small notes, with the verdicts of the steps that start on a line written after its `%%`.

A verdict may name a code, as in `refuted:false-step`, and end in `~words` that its evidence must
contain. A line with no `%%` may hold anything but a finding. `%%%` parts the notes of one file.
"""

from pathlib import Path

import pytest

from symcheck.notes import NoteOptions, check_note

FINDINGS = {"refuted", "ill-formed", "doubtful"}


def notes():
    for path in sorted((Path(__file__).parent / "cases").iterdir()):
        for block in path.read_text("utf-8").split("%%% ")[1:]:
            title, _, text = block.partition("\n")
            yield pytest.param(path.name, text, id=f"{path.stem}: {title}")


def evidence(verdict):
    cited = [f"{fact.text} ({fact.label})" for fact in verdict.facts]
    mend = [verdict.mend.description] if verdict.mend else []
    return " | ".join([verdict.message, *cited, *verdict.conditions, *verdict.notes, *mend])


@pytest.mark.parametrize(("name", "annotated"), list(notes()))
def test_note(name, annotated):
    lines = [line.partition("%%") for line in annotated.split("\n")]
    result = check_note(name, "\n".join(line for line, _, _ in lines), NoteOptions())
    assert not result.troubles
    for number, (_, marked, expectation) in enumerate(lines, 1):
        verdicts = [step.verdict for step in result.steps if step.span.line == number]
        verdicts = [verdict for verdict in verdicts if verdict.message != "declared"]
        shown = " || ".join(map(evidence, verdicts))
        assert "bug in symcheck" not in shown
        if not marked:
            assert not FINDINGS & {verdict.kind for verdict in verdicts}, (number, shown)
            continue
        wanted, _, words = expectation.partition("~")
        found = [
            ":".join(filter(None, ["holds" if x.holds else x.kind.value, x.code])) for x in verdicts
        ]
        assert found == wanted.split(), (number, shown)
        assert words.strip() in shown, number
