"""Which files are notes, and writing a file so that nobody ever sees half of it."""

import os
import stat
from pathlib import Path

NOTE_SUFFIXES = (".md", ".markdown", ".txt", ".tex", ".ipynb", ".qmd", ".rmd")  # in lower case


def write_atomically(path: str | Path, data: bytes) -> None:
    """Replace the file's content in one move. Its permissions, and links to it, are kept."""
    target = Path(path).resolve()
    draft = target.with_name(f".symcheck-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
