"""An editor without a window: pygls's client, driven from plain functions.

It keeps its own texts and applies edits in UTF-16 units, as VS Code does.
"""

import asyncio
import re
import sys
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

PATIENCE = 120  # seconds, so that a fault fails instead of hanging
CAPABILITIES = lsp.ClientCapabilities(
    notebook_document=lsp.NotebookDocumentClientCapabilities(
        lsp.NotebookDocumentSyncClientCapabilities()
    )
)
EVERYWHERE = lsp.Range(lsp.Position(0, 0), lsp.Position(10**6, 0))


class Editor:
    def __init__(self, *flags, capabilities=CAPABILITIES, options=None):
        self.texts, self.versions, self.published = {}, {}, {}
        self.progress = []
        self.client = LanguageClient("editor", "1")
        self._loop = asyncio.new_event_loop()
        self._news = asyncio.Event()

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def on_diagnostics(params):
            self.published[params.uri] = params
            self._news.set()

        @self.client.feature(lsp.PROGRESS)
        def on_progress(params):
            self.progress.append(params.value)
            self._news.set()

        self.client.feature(lsp.WINDOW_WORK_DONE_PROGRESS_CREATE)(lambda params: None)
        line = [sys.executable, "-m", "symcheck", "server", *flags]
        self.run(self.client.start_io(*line))
        self.process = self.client._server
        params = lsp.InitializeParams(capabilities, initialization_options=options)
        self.capabilities = self.request(lsp.INITIALIZE, params).capabilities
        self.notify(lsp.INITIALIZED, lsp.InitializedParams())

    def run(self, awaitable):
        return self._loop.run_until_complete(asyncio.wait_for(awaitable, PATIENCE))

    def request(self, method, params):
        async def answer():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(answer())

    def notify(self, method, params):
        self.client.protocol.notify(method, params)
        self.run(self.process.stdin.drain())

    def quit(self):
        """Gives the server's exit status, and what it wrote to standard error."""
        try:
            self.request(lsp.SHUTDOWN, None)
            self.notify(lsp.EXIT, None)
            log = self.run(self.process.stderr.read())
            self.run(self.client.stop())
            return self.process.returncode, log.decode()
        finally:
            if self.process.returncode is None:
                self.process.kill()
            self._loop.close()

    def open(self, name, text, language=""):
        uri = Path(name).absolute().as_uri() if isinstance(name, Path) else name
        self.texts[uri], self.versions[uri] = text, self.versions.get(uri, 0) + 1
        item = lsp.TextDocumentItem(uri, language, self.versions[uri], text)
        self.notify(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))
        return uri

    def close(self, uri):
        del self.texts[uri]
        params = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri))
        self.notify(lsp.TEXT_DOCUMENT_DID_CLOSE, params)

    def replace(self, uri, old, new):
        self.replace_all(uri, [(old, new)])

    def replace_all(self, uri, pairs):
        """One after the other, in one message."""
        changes = []
        for old, new in pairs:
            version, made = self.edited(uri, [lsp.TextEdit(self.range_of(uri, old), new)])
            changes += made
        self.notify(lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.DidChangeTextDocumentParams(version, changes))

    def edit(self, uri, edits):
        params = lsp.DidChangeTextDocumentParams(*self.edited(uri, edits))
        self.notify(lsp.TEXT_DOCUMENT_DID_CHANGE, params)

    def edited(self, uri, edits):
        """Changes the editor's own text, and gives what the server is to be told."""
        edits = sorted(edits, key=lambda edit: edit.range.start, reverse=True)
        for edit in edits:
            text = self.texts[uri]
            start, end = offset(text, edit.range.start), offset(text, edit.range.end)
            self.texts[uri] = text[:start] + edit.new_text + text[end:]
        self.versions[uri] += 1
        changes = [lsp.TextDocumentContentChangePartial(x.range, x.new_text) for x in edits]
        return lsp.VersionedTextDocumentIdentifier(self.versions[uri], uri), changes

    def range_of(self, uri, part):
        text = self.texts[uri]
        start = text.index(part)
        return lsp.Range(position(text, start), position(text, start + len(part)))

    def text_in(self, uri, place):
        text = self.texts[uri]
        return text[offset(text, place.start) : offset(text, place.end)]

    def diagnostics(self, uri, until=lambda diagnostics: True):
        """Waits for those of the present text, which `until` must accept."""

        def have_arrived():
            last, version = self.published.get(uri), uri in self.texts and self.versions[uri]
            return last and last.version == (version or None) and until(last.diagnostics)

        self.wait_until(have_arrived)
        return list(self.published[uri].diagnostics)

    def wait_until(self, condition):
        async def waiting():
            while not condition():
                self._news.clear()
                await self._news.wait()

        self.run(waiting())

    def hover(self, uri, part):
        params = lsp.HoverParams(lsp.TextDocumentIdentifier(uri), self.range_of(uri, part).start)
        answer = self.request(lsp.TEXT_DOCUMENT_HOVER, params)
        return answer and answer.contents.value

    def hints(self, uri, within=EVERYWHERE):
        params = lsp.InlayHintParams(lsp.TextDocumentIdentifier(uri), within)
        return list(self.request(lsp.TEXT_DOCUMENT_INLAY_HINT, params))

    def quick_fixes(self, uri, place):
        document, context = lsp.TextDocumentIdentifier(uri), lsp.CodeActionContext([])
        params = lsp.CodeActionParams(document, place, context)
        return {fix.title: fix for fix in self.request(lsp.TEXT_DOCUMENT_CODE_ACTION, params)}

    def apply(self, fix):
        for change in fix.edit.document_changes:
            assert change.text_document.version == self.versions[change.text_document.uri]
            self.edit(change.text_document.uri, change.edits)


def position(text, at):
    *above, line = re.split(r"\r\n|\r|\n", text[:at])
    return lsp.Position(len(above), len(line.encode("utf-16-le", "surrogatepass")) // 2)


def offset(text, at):
    start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))][at.line]
    units = text[start : start + at.character].encode("utf-16-le", "surrogatepass")
    return start + len(units[: 2 * at.character].decode("utf-16-le", "surrogatepass"))
