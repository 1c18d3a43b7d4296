"""Where the quick fix that adds a given puts its comment, in each format."""

from dataclasses import replace

import pytest
from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from benchmarks.editor import EVERYWHERE, offset
from symcheck.cli.server.buffers import of_file
from symcheck.cli.server.places import Places
from symcheck.cli.server.quick_fixes import QuickFixes
from symcheck.notes import NoteOptions, check_note

# The comment is to stand at the @.
NOTES = [
    ("a.md", "Then\n@$$\nSTEP\n$$\n", "<!-- GIVEN -->\n"),
    ("a.md", "# Roots\r\n\r\n@We have\r\nthat $STEP$.", "<!-- GIVEN -->\r\n"),
    ("a.md", "> Then\n@> $$\n> STEP\n> $$\n", "> <!-- GIVEN -->\n"),
    ("a.md", "Then\n\n@```math\nSTEP\n```\n", "<!-- GIVEN -->\n"),
    ("a.md", "---\ntitle: Roots\n---\n@Then $STEP$.", "<!-- GIVEN -->\n"),
    ("a.mdx", "Then\n\n@$$STEP$$", "{/* GIVEN */}\n"),
    ("a.tex", "Then\n@  \\begin{equation}\n  STEP\n  \\end{equation}\n", "  % GIVEN\n"),
    ("a.rst", "Then\n\n@.. math::\n\n   STEP\n", ".. GIVEN\n\n"),
    ("a.org", "Then\n@\\[ STEP \\]\n", "# GIVEN\n"),
]


@pytest.mark.parametrize(("name", "note", "comment"), NOTES, ids=range(len(NOTES)))
def test_the_given_settles_the_step(project, name, note, comment):
    note = note.replace("STEP", r"\sqrt{a^2 b^4} = a b^2")
    text, uri = note.replace("@", ""), (project / name).as_uri()
    buffer = of_file(lsp.TextDocumentItem(uri, "", 1, text))
    result = check_note(name, buffer.content, NoteOptions())
    step = result.steps[-1]
    assert not step.verdict.holds
    step = replace(step, verdict=replace(step.verdict, givens=("a > 0",)))
    places = Places(buffer, replace(result, items=(step,)), PositionCodec())
    fixes = {fix.title: fix for fix in QuickFixes(places, "").within(uri, EVERYWHERE)}
    (edit,) = fixes["Add the given a > 0"].edit.document_changes[0].edits
    at = offset(text, edit.range.start)
    stated = text[:at] + edit.new_text + text[at:]
    assert stated == note.replace("@", comment.replace("GIVEN", "symcheck: given a > 0"))
    assert check_note(name, stated, NoteOptions()).steps[-1].verdict.holds
