"""Times `symcheck server` from an edit to its diagnostics, and follows its memory. Needs Linux.

T is the time of `python -c "import sympy"`. No edit gives a text that the server has seen before.
"""

import argparse
import os
import platform
import random
import sys
import tempfile
import time
from contextlib import suppress
from math import ceil
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.editor import Editor
from benchmarks.run import measure, sections

SECTIONS = 40
# What each kind of edit replaces in section k, with what, and how many errors that makes.
EDITS = {
    "Prose": ("part {k}\n", "part {k}\n\nThis is draft {n}.\n", 0),
    "A row that still holds": ("y^T y + {k} w^T w", "y^T y + {more} w^T w - {n} w^T w", 0),
    "A slip in a row": ("y^T y + {k} w^T w", "y^T y + {more} w^T w + {n} w^T w", 1),
    "A definition that two steps use": ("|^2 + {k} \\|w", "|^2 + ({more} - {n}) \\|w", 0),
}


def megabytes(process):
    """Of the server and all its workers, with the pages that they share counted once."""
    total = 0
    for each in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):  # a worker has just been retired
            total += each.memory_full_info().pss
    return total / 1e6


def edits(editor, uri, count):
    """Makes each edit, as it takes back the one before, and gives its kind and its time."""
    chance, undo = random.Random(0), None
    for n in range(1, count + 1):
        kind = list(EDITS)[n % len(EDITS)]
        k = chance.randrange(2, SECTIONS + 2)
        *templates, errors = EDITS[kind]
        old, new = (template.format(k=k, n=n + 1, more=k + n + 1) for template in templates)
        started = time.perf_counter()
        editor.replace_all(uri, [undo, (old, new)] if undo else [(old, new)])
        found = editor.diagnostics(uri)
        yield kind, time.perf_counter() - started
        if len(found) != errors:
            sys.exit(f"{new!r} gave {[x.message for x in found]}")
        undo = new, old


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=1000, help="at least 20")
    count = max(20, parser.parse_args().edits)
    unit = measure(sys.executable, "-c", "import sympy", repeats=11).seconds
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"T = {unit:.3f} s ({machine})\n")
    text, times, memory = sections(SECTIONS), {kind: [] for kind in EDITS}, {}
    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        editor = Editor("--no-cache")
        uri = editor.open(Path(scratch, "note.md"), text)
        editor.diagnostics(uri)
        opening = time.perf_counter() - started
        for n, (kind, seconds) in enumerate(edits(editor, uri, count), 1):
            times[kind].append(seconds)
            last = ceil(ceil(10 * n / count) * count / 10)
            memory[last] = max(memory.get(last, 0), megabytes(psutil.Process(editor.process.pid)))
        editor.quit()
    print(f"Starting and checking {len(text.splitlines()):,} lines: {opening / unit:.1f} T\n")
    print("| Edit | Median, s | Median, T | 90th percentile, T |\n|---|--:|--:|--:|")
    times[f"All {count:,}"] = [seconds for each in times.values() for seconds in each]
    for kind, each in times.items():
        middle, slow = median(each), quantiles(each, n=10)[-1]
        print(f"| {kind} | {middle:.2f} | {middle / unit:.2f} | {slow / unit:.2f} |")
    print(f"\n| Up to edit | {' | '.join(map(str, memory))} |\n|---|{'--:|' * len(memory)}")
    print(f"| Most MB | {' | '.join(f'{size:.0f}' for size in memory.values())} |")


if __name__ == "__main__":
    main()
