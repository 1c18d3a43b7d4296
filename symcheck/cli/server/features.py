"""What the server does on each message of the Language Server Protocol."""

import gc
import multiprocessing
from dataclasses import replace
from importlib.metadata import version

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from symcheck.cli.runner import Runner
from symcheck.cli.server import buffers, findings
from symcheck.cli.server.session import Session
from symcheck.cli.server.transport import Protocol, listen

_NOTEBOOKS = lsp.NotebookDocumentSyncOptions(
    [lsp.NotebookDocumentFilterWithNotebook(lsp.NotebookDocumentFilterPattern("**/*.ipynb"))]
)
_QUICK_FIXES = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix])


def serve(runner: Runner, encoding: str) -> None:
    if multiprocessing.get_start_method() == "fork":  # which is not safe with threads
        multiprocessing.set_start_method("forkserver", force=True)
    server = LanguageServer(
        "symcheck", version("symcheck"), notebook_document_sync=_NOTEBOOKS, protocol_cls=Protocol
    )
    session = Session(server, runner, encoding)
    _follow_texts(server, session)
    _answer_requests(server, session)
    gc.freeze()  # what was imported stays, so no collection need look at it
    try:
        listen(server)
    finally:
        session.stop()


def _follow_texts(server: LanguageServer, session: Session) -> None:
    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        session.put(buffers.of_file(params.text_document))

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        if buffer := session.buffers.get(params.text_document.uri):
            number, codec = params.text_document.version, server.workspace.position_codec
            text = buffer.texts[0].changed(number, params.content_changes, codec)
            session.put(replace(buffer, texts=(text,)))

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        session.remove(params.text_document.uri)

    @server.feature(lsp.NOTEBOOK_DOCUMENT_DID_OPEN)
    def notebook_opened(params: lsp.DidOpenNotebookDocumentParams) -> None:
        session.put(buffers.of_notebook(params))

    @server.feature(lsp.NOTEBOOK_DOCUMENT_DID_CHANGE)
    def notebook_changed(params: lsp.DidChangeNotebookDocumentParams) -> None:
        buffer, cells = session.buffers.get(params.notebook_document.uri), params.change.cells
        if buffer and cells:
            session.put(buffers.with_cells_changed(buffer, cells, server.workspace.position_codec))

    @server.feature(lsp.NOTEBOOK_DOCUMENT_DID_CLOSE)
    def notebook_closed(params: lsp.DidCloseNotebookDocumentParams) -> None:
        session.remove(params.notebook_document.uri)

    for method in server.protocol.fm.features:  # pygls need not keep its own copy of the texts
        del server.protocol.fm.builtin_features[method]


def _answer_requests(server: LanguageServer, session: Session) -> None:
    has_hints = True

    def configure(settings: object) -> None:
        nonlocal has_hints
        match settings:
            case {"symcheck": {"inlayHints": bool(wanted)}} | {"inlayHints": bool(wanted)}:
                has_hints = wanted

    @server.feature(lsp.INITIALIZE)
    def initialize(params: lsp.InitializeParams) -> None:
        configure(params.initialization_options)
        session.start()

    @server.feature(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configuration_changed(params: lsp.DidChangeConfigurationParams) -> None:
        configure(params.settings)
        session.refresh_hints()

    @server.feature(lsp.SHUTDOWN)
    def shut_down(params: None) -> None:
        session.stop()

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    @server.thread()
    def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        shown = session.shown(uri := params.text_document.uri)
        return findings.hover(shown.places, uri, params.position) if shown else None

    @server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
    @server.thread()
    def hints(params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
        shown = session.shown(params.text_document.uri) if has_hints else None
        return findings.hints(shown.places, params.text_document.uri, params.range) if shown else []

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, _QUICK_FIXES)
    @server.thread()
    def quick_fixes(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        if params.context.only and lsp.CodeActionKind.QuickFix not in params.context.only:
            return []  # as on saving, which must not wait for a check
        shown = session.shown(uri := params.text_document.uri)
        return shown.fixes.within(uri, params.range) if shown else []
