"""From a file's bytes to its text. The encoding is never guessed."""

import sys

MOST_BYTES = 100 * 10**6  # generous, as notebooks hold pictures
REPORT_SIGNATURE = b"% Written by symcheck."  # a report shows mistakes, and is no note to check
BOM = "\ufeff"


class Unreadable(Exception):
    """An input cannot be used. The message says why, without the path."""


def read_bytes(path: str) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MOST_BYTES + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from error
    if len(data) > MOST_BYTES:
        raise Unreadable(f"is larger than the limit of {MOST_BYTES // 10**6} MB")
    return data


def decode(data: bytes, encoding: str) -> str:
    advice = "name its encoding with --encoding, such as --encoding cp1252, gbk or utf-16"
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(f"line {line} is not {encoding} text; {advice}") from error
    if "\0" in text:
        raise Unreadable(f"is not {encoding} text, as it has NUL bytes; {advice}")
    return normalised(text)


def normalised(text: str) -> str:
    """With no byte order mark, and with LF for every line end."""
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, encoding: str) -> str:
    return decode(read_bytes(path), encoding)
