"""Messages over standard input and output. One that is malformed costs only itself."""

import os
import re
import threading
from typing import Any, BinaryIO

from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter, run
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

_LENGTH = re.compile(rb"content-length: *(\d{1,9})\r?\n\Z", re.IGNORECASE)


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "method" in data and isinstance(data.get("id"), int | str):  # the client waits
                self._send_response(data["id"], error=error.to_response_error())
            raise


class _Input:
    def __init__(self, stream: BinaryIO) -> None:
        self.read, self._readline = stream.read, stream.readline

    def readline(self) -> bytes:
        """What is left of a message with a wrong length stands before the next one's header."""
        line = self._readline()
        length = _LENGTH.search(line)
        if length:
            return b"Content-Length: %s\r\n" % length[1]
        return b"-" if line.startswith(b"Content-Length") else line


def listen(server: LanguageServer) -> None:
    """Until the client says to exit, or goes away."""
    with open(os.dup(0), "rb") as incoming, open(os.devnull, "rb") as nothing:
        outgoing = os.fdopen(os.dup(1), "wb")
        # No stray print, and no worker, must touch the client's pipes.
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        server.protocol.set_writer(StdoutWriter(outgoing))
        run(threading.Event(), _Input(incoming), server.protocol)
