"""`symcheck server`, as a process that a protocol client talks to."""

import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from benchmarks.editor import Editor
from symcheck.files import NOTE_SUFFIXES

WRONG = "(a + b)^2 = a^2 + 2ab - b^2"
RIGHT = "(a + b)^2 = a^2 + 2ab + b^2"
CHAIN = r"""Let $X \in \mathbb{R}^{m \times n}$. Then
$$
\begin{aligned}
\nabla_w \|y - Xw\|^2 &= \nabla_w (y^T y - 2 w^T X^T y + w^T X^T X w) \\
                      &= -2 X^T y + X^T X w
\end{aligned}
$$
"""
CUBE = "Expanding, $$(a + b)^3 = a^3 + 3a^2 b + 3ab^2 - b^3.$$\n"
PAPER = "\\documentclass{article}\n\\input{macros}\n\\begin{document}\n%s\n\\end{document}\n"


@pytest.fixture(scope="module")
def shared_editor():
    editor = Editor("--no-cache")
    yield editor
    status, log = editor.quit()
    assert (status, log) == (0, "")


@pytest.fixture
def editor(shared_editor):
    yield shared_editor
    for uri in list(shared_editor.texts):
        shared_editor.close(uri)


def underlined(editor, uri, until=lambda found: True):
    return [editor.text_in(uri, found.range) for found in editor.diagnostics(uri, until)]


def test_a_slip_is_underlined_where_its_mend_goes(editor, project):
    uri = editor.open(project / "note.md", f"Expanding,\n$${WRONG}.$$\n")
    (found,) = editor.diagnostics(uri)
    assert found.range == editor.range_of(uri, "-")
    assert (found.severity, found.code) == (lsp.DiagnosticSeverity.Error, "false-step")
    assert "at a = 0, b = 1: the left side is 1, the right side -1" in found.message.split("\n")[0]
    editor.replace(uri, "-", "+")
    assert editor.diagnostics(uri) == []
    assert not (project / "note.md").exists()


def test_closing_a_note_clears_its_diagnostics(editor, project):
    uri = editor.open(project / "note.md", f"$${WRONG}$$")
    assert underlined(editor, uri) == ["-"]
    editor.close(uri)
    assert editor.diagnostics(uri) == []


@pytest.mark.parametrize(
    ("name", "language", "text"),
    [
        ("a b/笔记.md", "", f"展开 😀𝑥 可得 ${WRONG}$ 😀"),
        ("note.md", "", f"\ufeffExpanding, ${WRONG}$"),
        ("note.qmd", "", f"One\r\n\r\ntwo\x0cthree\u2028four \ud83d\r\n$$\r\n{WRONG}\r\n$$\r\n"),
        ("note.Rmd", "", f"One\rtwo\r\r$${WRONG}$$"),
        ("note.txt", "", f"Expanding,\n\n    $${WRONG}$$"),
        ("note.tex", "", f"% $1 + 1 = 3$\n😀 \\[ {WRONG} \\]"),
        ("note.Rnw", "", f"<<>>=\n1\n@\n😀 \\[ {WRONG} \\]"),
        ("note.mdx", "", f"😀 ${WRONG}$"),
        ("note.rst", "", f"😀 :math:`{WRONG}`"),
        ("note.org", "", f"😀 \\({WRONG}\\)"),
        ("untitled:Untitled-1", "latex", f"😀 \\[ {WRONG} \\] % $1 + 1 = 3$"),
    ],
    ids=range(11),
)
def test_the_mend_lands_on_its_token(editor, project, name, language, text):
    uri = editor.open(name if ":" in name else project / name, text, language)
    (found,) = editor.diagnostics(uri)
    assert found.range == editor.range_of(uri, "-")
    editor.apply(editor.quick_fixes(uri, found.range)["Change - to +"])
    assert editor.texts[uri] == text.replace(WRONG, RIGHT)
    assert editor.diagnostics(uri) == []


def test_an_insertion_underlines_the_token_after_it(editor, project):
    uri = editor.open(project / "note.md", CHAIN)
    (found,) = editor.diagnostics(uri)
    assert found.range.start == editor.range_of(uri, "X^T X w\n").start
    assert editor.text_in(uri, found.range) == "X"
    editor.apply(editor.quick_fixes(uri, found.range)["Insert 2"])
    assert editor.diagnostics(uri) == []


def test_only_a_mend_that_the_note_pins_down_is_preferred(editor, project):
    def is_preferred():
        (found,) = editor.diagnostics(uri)
        return editor.quick_fixes(uri, found.range)["Change - to +"].is_preferred

    uri = editor.open(project / "note.md", f"Expanding, $$ {WRONG} $$")
    assert not is_preferred()
    editor.replace(uri, "- b^2", "- b^2 = a(a + 2b) + b^2")
    assert is_preferred()


def test_adding_the_proposed_given_settles_a_step(editor, project):
    text = "Let $A \\in \\mathbb{R}^{n \\times n}$. Then\n$$ \\nabla_x (x^T A x) = 2 A x $$\n"
    uri = editor.open(project / "note.md", text)
    editor.diagnostics(uri)
    title, fix = next(iter(editor.quick_fixes(uri, editor.range_of(uri, "2 A x")).items()))
    assert title == "Add the given A: symmetric"
    editor.apply(fix)
    assert editor.diagnostics(uri) == []
    assert editor.hover(uri, "= 2 A x").startswith("proved")


@pytest.mark.parametrize("name", ["note.md", "note.tex"])
def test_dismissing_a_finding_leaves_the_others(editor, project, name):
    uri = editor.open(project / name, f"{CHAIN}\n{CUBE}")
    first, _ = editor.diagnostics(uri)
    fix = editor.quick_fixes(uri, first.range)["Dismiss this false-step"]
    assert not fix.is_preferred
    editor.apply(fix)
    assert underlined(editor, uri) == ["-"]
    editor.replace(uri, "+ X^T X w", "+ 2 X^T X w")
    assert underlined(editor, uri) == ["symcheck: ignore[false-step]", "-"]


def test_a_hover_tells_the_verdict_the_reading_and_the_facts(editor, project):
    text = "Let $u = a + b$. 😀 Then $u^2 - a^2 = 2ab + b^2$, and $a = \\mystery b$."
    uri = editor.open(project / "note.md", text)
    verdict, reading, *rest = editor.hover(uri, "= 2ab").split("\n")
    assert verdict.startswith("proved")
    assert reading == "read as u^2 - a^2 = 2 a b + b^2"
    assert "using u = a + b (line 1)" in rest
    assert editor.hover(uri, "= \\mystery").startswith("unchecked: ")
    assert editor.hover(uri, "Then") is None


def test_hints_mark_the_steps_that_hold_until_they_are_turned_off(editor, project):
    def configure(wanted):
        params = lsp.DidChangeConfigurationParams({"symcheck": {"inlayHints": wanted}})
        editor.notify(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION, params)

    uri = editor.open(project / "note.md", CHAIN)
    editor.diagnostics(uri)
    (hint,) = editor.hints(uri)
    assert (hint.label, hint.position) == ("✓", editor.range_of(uri, "X w)").end)
    assert editor.hints(uri, editor.range_of(uri, "Let")) == []
    configure(False)
    assert editor.hints(uri) == []
    configure(True)
    assert editor.hints(uri) == [hint]


def test_settings_are_followed(editor, project, write):
    uri = editor.open(project / "note.md", r"Expanding, $$\sq{a + b} = a^2 + 2ab - b^2$$")
    assert editor.diagnostics(uri) == []
    macros = "macros.sq = '(#1)^2'\n"
    write("symcheck.toml", macros)
    assert underlined(editor, uri, until=bool) == ["-"]
    write("symcheck.toml", "macro = 1")
    editor.diagnostics(uri, lambda found: any("did you mean 'macros'" in x.message for x in found))
    for setting in ("ignore = ['false-step']", "exclude = ['note.md']"):
        write("symcheck.toml", macros + setting)
        editor.diagnostics(uri, until=lambda found: not found)
        write("symcheck.toml", macros)
        editor.diagnostics(uri, until=lambda found: [x.code for x in found] == ["false-step"])


def test_included_macros_are_followed_saved_or_not(editor, project, write):
    uri = editor.open(project / "paper.tex", PAPER % r"\[ \sq{a + b} = a^2 + 2ab - b^2 \]")
    assert "was not found" in editor.diagnostics(uri)[0].message
    macro = r"\newcommand{\sq}[1]{(#1)^2}"
    write("macros.tex", macro)
    editor.diagnostics(uri, until=lambda found: [x.code for x in found] == ["false-step"])
    macros = editor.open(project / "macros.tex", macro)
    editor.replace(macros, "^2", "^2 - 2b^2")
    editor.diagnostics(uri, until=lambda found: not found)
    assert editor.hover(uri, "= a^2").startswith("proved")
    editor.close(macros)
    assert underlined(editor, uri, until=bool) == ["-"]


def test_a_chapter_has_the_facts_of_its_document(editor, project, write):
    write("macros.tex", "")
    write("paper.tex", PAPER % "\\input{parts/one}\n\\input{parts/two}")
    one = write("parts/one.tex", "Define $u = a + b$.\n")
    two = write("parts/two.tex", "")
    uri = editor.open(two, "Then\n\\[ u^2 = a^2 + 2ab - b^2. \\]\n")
    assert underlined(editor, uri) == ["-"]
    editor.open(one, "Define $u = \\sqrt{a^2 + 2ab - b^2}$.\n")
    editor.diagnostics(uri, until=lambda found: not found)
    assert "(one.tex, line 1)" in editor.hover(uri, "= a^2")


def test_what_check_does_not_read_gets_no_diagnostics(editor, project):
    for name, text in [("a.py", ""), ("b.sty", ""), ("c.tex", "% Written by symcheck.\n")]:
        assert editor.diagnostics(editor.open(project / name, f"{text}$${WRONG}$$", "tex")) == []


def test_a_notebook_that_is_open_as_json(editor, project):
    source = ['😀 "Expanding",\n', "$$(a + b)^2\n", "= a^2 + 2ab - b^2$$"]
    cells = [{"cell_type": "code", "source": "1"}, {"cell_type": "markdown", "source": source}]
    text = json.dumps({"cells": cells}, indent=1)
    uri = editor.open(project / "note.ipynb", text)
    (found,) = editor.diagnostics(uri)
    assert found.range == editor.range_of(uri, "-")
    fixes = editor.quick_fixes(uri, found.range)
    editor.apply(fixes["Dismiss this false-step"])
    assert editor.diagnostics(uri) == []
    assert "ignore[false-step]" in "".join(json.loads(editor.texts[uri])["cells"][1]["source"])
    editor.replace(uri, "]\n}", "")
    assert "this is not a notebook" in editor.diagnostics(uri)[0].message


def test_a_notebook_that_is_open_cell_by_cell(editor, project):
    def cell(name, text, kind=lsp.NotebookCellKind.Markup):
        uri = f"cell:{name}"
        editor.texts[uri], editor.versions[uri] = text, 1
        return lsp.NotebookCell(kind, uri), lsp.TextDocumentItem(uri, "markdown", 1, text)

    def change(**parts):
        event = lsp.NotebookDocumentChangeEvent(cells=lsp.NotebookDocumentCellChanges(**parts))
        params = lsp.DidChangeNotebookDocumentParams(
            lsp.VersionedNotebookDocumentIdentifier(2, uri), event
        )
        editor.notify(lsp.NOTEBOOK_DOCUMENT_DID_CHANGE, params)

    uri = (project / "note.ipynb").as_uri()
    code = cell("code", f"$${WRONG}$$", lsp.NotebookCellKind.Code)
    cells, texts = zip(code, cell("step", "😀 Then $$u^2 = a^2 + 2ab - b^2.$$"), strict=True)
    notebook = lsp.NotebookDocument(uri, "jupyter-notebook", 1, cells)
    editor.notify(
        lsp.NOTEBOOK_DOCUMENT_DID_OPEN, lsp.DidOpenNotebookDocumentParams(notebook, texts)
    )
    assert editor.diagnostics("cell:step") == editor.diagnostics("cell:code") == []

    new, text = cell("definition", "Define $u = a + b$.")
    array = lsp.NotebookCellArrayChange(0, 1, [new])
    change(structure=lsp.NotebookDocumentCellChangeStructure(array, [text]))
    assert underlined(editor, "cell:step", until=bool) == ["-"]

    fix = editor.quick_fixes("cell:step", editor.range_of("cell:step", "-"))["Change - to +"]
    edited = editor.edited("cell:step", fix.edit.document_changes[0].edits)
    change(text_content=[lsp.NotebookDocumentCellContentChanges(*edited)])
    assert editor.diagnostics("cell:step") == []
    assert "(cell 1, line 1)" in editor.hover("cell:step", "= a^2")


@pytest.fixture(scope="module")
def lone_worker():
    """An editor that shows progress and counts in UTF-8, whose server has one worker."""
    capabilities = lsp.ClientCapabilities(
        window=lsp.WindowClientCapabilities(work_done_progress=True),
        general=lsp.GeneralClientCapabilities(position_encodings=["utf-8"]),
    )
    editor = Editor(
        "--no-cache", "--jobs=1", capabilities=capabilities, options={"inlayHints": False}
    )
    yield editor
    worker = worker_of(editor)
    assert editor.quit()[0] == 0
    assert not worker.is_running()


def worker_of(editor):
    """The youngest of the server's processes."""
    family = psutil.Process(editor.process.pid).children(recursive=True)
    return max(family, key=lambda each: (each.create_time(), each.pid))


def stuck_on_an_edit(editor, project):
    """A note, and the worker that is halted with its only question."""
    uri = editor.open(project / "note.md", f"Expanding, $${RIGHT}$$")
    assert editor.diagnostics(uri) == []
    worker = worker_of(editor)
    worker.suspend()
    editor.progress.clear()
    editor.replace(uri, "+ b^2", "- b^2")
    editor.wait_until(
        lambda: {"kind": "begin", "title": "symcheck", "message": "1 step left"} in editor.progress
    )
    return uri, worker


def test_work_that_an_edit_made_stale_is_stopped(lone_worker, project):
    uri, worker = stuck_on_an_edit(lone_worker, project)
    lone_worker.replace(uri, "2ab - b^2", "3ab + b^2")
    assert underlined(lone_worker, uri) == ["3"]
    assert not worker.is_running()
    lone_worker.wait_until(lambda: lone_worker.progress[-1] == {"kind": "end"})


def test_a_worker_that_dies_costs_no_verdict(lone_worker, project):
    uri, worker = stuck_on_an_edit(lone_worker, project)
    worker.kill()
    assert underlined(lone_worker, uri) == ["-"]
    worker_of(lone_worker).kill()  # which is idle
    lone_worker.replace(uri, "2ab - b^2", "3ab + b^2")
    assert underlined(lone_worker, uri) == ["3"]


def test_an_edit_to_prose_asks_no_question_again(lone_worker, project):
    uri = lone_worker.open(project / "note.md", CHAIN)
    (before,) = lone_worker.diagnostics(uri)
    worker = worker_of(lone_worker)
    worker.suspend()
    lone_worker.replace(uri, "Let", "# Least squares\n\nLet")
    (after,) = lone_worker.diagnostics(uri)
    worker.resume()
    assert after.range.start.line == before.range.start.line + 2


def test_what_the_client_asks_for_at_the_start_holds(lone_worker, project):
    uri = lone_worker.open(project / "note.md", f"展开 😀 ${WRONG}$\n\n$${RIGHT}$$")
    (found,) = lone_worker.diagnostics(uri)
    assert found.range.start.character == lone_worker.texts[uri].encode().index(b"-")
    assert lone_worker.hints(uri) == []


def framed(body, length=None):
    return b"Content-Length: %d\r\n\r\n%s" % (length or len(body), body)


def test_malformed_messages_cost_only_themselves(lone_worker, project):
    opening = b'{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": 1}}'
    for message in [
        *map(framed, [b"{not json", b"\xff\xfe", b"[]", b"{}", b"[" * 100_000, opening]),
        framed(opening, length=10),
        framed(b"{}", length=10**20),
        b"no header at all",
    ]:
        lone_worker.process.stdin.write(message)
    nowhere = lsp.HoverParams(
        lsp.TextDocumentIdentifier("a"), SimpleNamespace(line=-1, character=0)
    )
    with pytest.raises(JsonRpcInvalidParams):
        lone_worker.request(lsp.TEXT_DOCUMENT_HOVER, nowhere)
    lone_worker.texts["file:///unopened.md"] = "a"
    assert lone_worker.hover("file:///unopened.md", "a") is None
    uri = lone_worker.open(project / "note.md", f"$${WRONG}$$")
    assert underlined(lone_worker, uri) == ["-"]


def test_the_extension_sends_every_format():
    source = (Path(__file__).parents[2] / "editors/vscode/extension.js").read_text("utf-8")
    sent = {f".{name.lower()}" for name in re.search(r"\*\.\{(.*?)\}", source)[1].split(",")}
    assert set(NOTE_SUFFIXES) - sent == {".ipynb"}  # which it sends cell by cell


def test_the_server_ends_when_its_client_goes_away(start):
    process = start("server", "--stdio", stdin=subprocess.PIPE)
    assert (*process.communicate(""), process.returncode) == ("", "", 0)
