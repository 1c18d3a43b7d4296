"""Which files are notes, and writing a file so that nobody ever sees half of it."""

import os
import stat
from pathlib import Path

# In lower case.
TEX_SUFFIXES = (".tex", ".rnw")
NOTE_SUFFIXES = (*".md .markdown .mdx .qmd .rmd .ipynb .txt .rst .org".split(), *TEX_SUFFIXES)


def listing(path: str | Path) -> tuple[str, ...] | None:
    """What a result may rest on: all the names in `folder/*`, or a folder's LaTeX files."""
    is_all = os.path.basename(path) == "*"
    folder = os.path.dirname(path) if is_all else path
    if not os.path.isdir(folder):
        return None
    return tuple(
        sorted(x for x in os.listdir(folder) if is_all or x.lower().endswith(TEX_SUFFIXES))
    )


def changed_at(path: str) -> int:
    """In nanoseconds, of a file or of what `listing` lists; 0 if there is no such thing."""
    try:
        return os.stat(path.removesuffix("*") or ".").st_ctime_ns
    except OSError:
        return 0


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
