"""Runs the checks in a thread of their own, so that the editor is answered meanwhile."""

import logging
import threading
import time
import uuid
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from symcheck.cli.runner import Runner
from symcheck.cli.server import findings
from symcheck.cli.server.buffers import Buffer
from symcheck.cli.server.checking import LOOK_SECONDS, Checked, Checking
from symcheck.cli.server.places import Places
from symcheck.cli.server.quick_fixes import QuickFixes
from symcheck.report.summary import counted

_PATIENCE_SECONDS = 3  # of a request, for the results of the text that it is about
_PROGRESS_SECONDS = 1  # between reports, and before the first


@dataclass(frozen=True)
class Shown:
    places: Places
    fixes: QuickFixes


class Session:
    def __init__(self, server: LanguageServer, runner: Runner, encoding: str) -> None:
        self._server = server
        self._checking = Checking(runner, encoding)
        self._progress = _Progress(server)
        self._news = threading.Condition()  # guards all below
        self.buffers: Mapping[str, Buffer] = {}  # by URI; replaced whole at each change
        self._shown: dict[str, Shown] = {}
        self._is_over = False
        self._thread = threading.Thread(target=self._run)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._news:
            self._is_over = True
            self._news.notify_all()
        if self._thread.is_alive():
            self._thread.join()

    def put(self, buffer: Buffer) -> None:
        with self._news:
            self.buffers = {**self.buffers, buffer.uri: buffer}
            self._news.notify_all()

    def remove(self, uri: str) -> None:
        with self._news:
            self.buffers = {key: buffer for key, buffer in self.buffers.items() if key != uri}
            self._publish(uri, None)

    def shown(self, uri: str) -> Shown | None:
        """The results for the present text of a file or a cell, unless they take too long."""
        with self._news:
            owners = (x for x in self.buffers.values() if any(y.uri == uri for y in x.texts))
            if (buffer := next(owners, None)) is None:
                return None

            def current() -> Shown | None:
                shown = self._shown.get(buffer.uri)
                return shown if shown and shown.places.buffer is buffer else None

            self._news.wait_for(
                lambda: current() or self.buffers.get(buffer.uri) is not buffer or self._is_over,
                _PATIENCE_SECONDS,
            )
            return current()

    def refresh_hints(self) -> None:
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self._server.workspace_inlay_hint_refresh(None)

    def _run(self) -> None:
        with closing(self._checking.solver):
            while not self._is_over:
                try:
                    self._take_turn()
                except Exception:  # as when no worker can be started
                    logging.exception("a check failed, and starts again")
                    self._checking.solver.restart()
                    time.sleep(LOOK_SECONDS)

    def _take_turn(self) -> None:
        buffers = self.buffers
        self._checking.follow(buffers)
        for checked in self._checking.advance():
            self._show(checked)
        self._progress.report(self._checking.missing)
        if not self._checking.missing:
            self._checking.free_memory()
            with self._news:
                self._news.wait_for(
                    lambda: self.buffers is not buffers or self._is_over, LOOK_SECONDS
                )

    def _show(self, checked: Checked) -> None:
        buffer = checked.buffer
        places = Places(buffer, checked.result, self._server.workspace.position_codec)
        with self._news:
            if self.buffers.get(buffer.uri) is buffer:
                self._publish(buffer.uri, Shown(places, QuickFixes(places, checked.macros)))
                self.refresh_hints()

    def _publish(self, uri: str, shown: Shown | None) -> None:
        """A file that was closed, or a cell that was deleted, loses its diagnostics."""
        before = self._shown.pop(uri, None)
        found: dict[str, list[lsp.Diagnostic]] = {}
        versions = {}
        if before:
            found = {text.uri: [] for text in before.places.buffer.texts}
        if shown:
            self._shown[uri] = shown
            found |= findings.diagnostics(shown.places)
            versions = {text.uri: text.version for text in shown.places.buffer.texts}
        for each, diagnostics in found.items():
            params = lsp.PublishDiagnosticsParams(each, diagnostics, versions.get(each))
            self._server.text_document_publish_diagnostics(params)
        self._news.notify_all()


class _Progress:
    """Shows that a long check, such as the first of a book, is under way."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._last: float | None = None
        self._token = ""
        self._created: Future[None] | None = None
        self._has_begun = False

    def report(self, missing: int) -> None:
        window, now = self._server.client_capabilities.window, time.monotonic()
        if not missing:
            if self._has_begun:
                self._send(lsp.WorkDoneProgressEnd())
                self._created, self._has_begun = None, False
            self._last = None
        elif self._last is None:
            self._last = now
        elif window and window.work_done_progress and now - self._last >= _PROGRESS_SECONDS:
            message = f"{counted(missing, 'step')} left"
            if self._created is None:
                self._token = str(uuid.uuid4())
                params = lsp.WorkDoneProgressCreateParams(self._token)
                self._created = self._server.window_work_done_progress_create(params)
            elif self._has_begun:
                self._send(lsp.WorkDoneProgressReport(message=message))
                self._last = now
            elif self._created.done() and not self._created.exception():
                self._send(lsp.WorkDoneProgressBegin(findings.SOURCE, message=message))
                self._has_begun = True

    def _send(self, value: object) -> None:
        self._server.progress(lsp.ProgressParams(self._token, value))
