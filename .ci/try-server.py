"""Opens an unsaved note with a slip in the installed `symcheck server`, and expects an error."""

import asyncio
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient


async def main():
    client, published = LanguageClient("editor", "1"), asyncio.Queue()
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda x: published.put_nowait(x))
    await client.start_io("symcheck", "server")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    text = "Expanding, $$(a + b)^2 = a^2 + 2ab - b^2.$$"
    note = lsp.TextDocumentItem(Path("unsaved.md").absolute().as_uri(), "markdown", 1, text)
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(note))
    (found,) = (await published.get()).diagnostics
    print(found.message)
    assert (found.code, found.range.start.character) == ("false-step", text.index("-"))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


asyncio.run(asyncio.wait_for(main(), 120))
