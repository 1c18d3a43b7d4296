"""A text as the protocol counts it: only CR and LF end a line, and columns are in code units.

pygls's own documents also break lines at a form feed or U+2028, which shifts all that follows.
"""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from symcheck.report.excerpt import line_starts


class Lines:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.text = text
        self.starts = line_starts(text)
        self._units = codec.client_num_units

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self.starts, offset) - 1
        return lsp.Position(line, self._units(self.text[self.starts[line] : offset]))

    def offset(self, position: lsp.Position) -> int:
        """A position past the end of its line, or of the text, is that end."""
        if position.line >= len(self.starts):
            return len(self.text)
        start, end = [*self.starts[position.line : position.line + 2], len(self.text)][:2]
        ends = [0, *accumulate(map(self._units, self.text[start:end].rstrip("\r\n")))]
        return start + min(bisect_left(ends, position.character), len(ends) - 1)
