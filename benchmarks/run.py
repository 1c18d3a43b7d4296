"""Times symcheck, and its peers on the same claims. T is the time of `python -c "import sympy"`.

Each row is the median run of its repeats: wall-clock time of a whole command, the CPU time of all
its processes, and the peak memory of the largest. Needs Linux or macOS.
"""

import argparse
import compileall
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import Template

import symcheck
from symcheck.cli.inputs import find
from symcheck.cli.notes import is_note

HERE = Path(__file__).parent
SYMCHECK = (sys.executable, "-m", "symcheck")
HOLDS, ERRORS = {"proved", "tested"}, {"refuted", "ill-formed"}
PEERS = ("sympy", "math-verify")
# The parts of the benchmark, each with the option that it needs.
PARTS = {
    **dict.fromkeys(["start", "derivations", "edits", "growth"]),
    "claims": "claims",
    **dict.fromkeys(["page", "pages", "serial"], "notes"),
}
MIDDLE_PAGES = 5
MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024
# Twenty-five lines of a note. Each copy gets its own numbers, and so poses questions of its own.
SECTION = Template(r"""## Ridge regression, part $k

Let $$X \in \mathbb{R}^{m \times n}$$ be the data, and let $$y \in \mathbb{R}^m$$ be the targets.
We seek weights $$w \in \mathbb{R}^n$$ that fit well and stay small. Define the loss

$$$$ L(w) = \|Xw - y\|^2 + $k \|w\|^2 $$$$

Expanding the square,

$$$$
\begin{aligned}
L(w) &= (Xw - y)^T (Xw - y) + $k w^T w \\
     &= w^T X^T X w - 2 y^T X w + y^T y + $k w^T w
\end{aligned}
$$$$

The first term is quadratic and the second is linear,
so the gradient is

$$$$ \nabla_w L(w) = 2 X^T (Xw - y) + $twice w $$$$

The same happens with a single number, where it is easier to see:

$$$$ (a + $k)^2 - a^2 = $twice a + $square $$$$

""")


@dataclass(frozen=True)
class Measure:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    @property
    def summary(self):
        return self.output.splitlines()[-1]


def measure(*command, repeats=1):
    return _median([measure_once(command) for _ in range(repeats)])


def measure_once(command):
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - started
    if process.returncode and not (process.returncode == 1 and output):
        sys.exit(f"exit status {process.returncode}: {' '.join(map(str, command))[:200]}")
    megabytes = usage.ru_maxrss * MEMORY_UNIT / 1e6
    return Measure(seconds, usage.ru_utime + usage.ru_stime, megabytes, output)


class Benchmark:
    """Each of `PARTS` is a method, which prints its rows."""

    def __init__(self, options, scratch):
        self.options, self.scratch = options, scratch
        self.unit = measure(sys.executable, "-c", "import sympy", repeats=11).seconds
        machine = (
            f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
        )
        print(f"T = {self.unit:.3f} s ({machine})\n")
        print("| Work | Seconds | In T | CPU seconds | MB | Result |\n|---|--:|--:|--:|--:|---|")

    def row(self, work, figures, result=""):
        seconds, ratio = figures.seconds, figures.seconds / self.unit
        cells = [work, f"{seconds:.2f}", f"{ratio:.1f}", f"{figures.cpu_seconds:.2f}"]
        cells += [f"{figures.megabytes:.0f}", result]
        print(f"| {' | '.join(cells)} |", flush=True)

    def uncached(self, *arguments):
        return measure(*SYMCHECK, *arguments, "--no-cache", repeats=self.options.repeats)

    def start(self):
        self.row("`--help`", measure(*SYMCHECK, "--help", repeats=11))

    def derivations(self):
        figures = self.uncached("run", HERE.parent / "derivations")
        self.row("`run derivations`", figures, figures.summary)

    def edits(self):
        note, text = self.scratch / "edited.md", sections(40)
        note.write_text(text)
        measure(*SYMCHECK, "check", note)
        for work, old, new in [
            ("one formula is edited", "(a + 20)^2 - a^2", "(a + 20)^2 - a^2 + {0} - {0}"),
            ("an edit to prose", "part 20\n", "part 20\n\nThis is draft {0}.\n"),
        ]:
            runs = []
            for draft in range(1, 12):
                note.write_text(text.replace(old, new.format(draft)))
                runs.append(measure(*SYMCHECK, "check", note))
            middle = _median(runs)
            lines = len(text.splitlines())
            self.row(f"A note of {lines:,} lines, after {work}", middle, middle.summary)

    def growth(self):
        """Start-up would hide how the cost grows, so the second ratio leaves it out."""
        note, figures = self.scratch / "long.md", []
        for count in (1, 40, 400):
            note.write_text(sections(count))
            figures.append(self.uncached("check", note))
        least, once, tenfold = figures
        self.row(f"A note of {len(sections(40).splitlines()):,} lines", once, once.summary)
        net = (tenfold.seconds - least.seconds) / (once.seconds - least.seconds)
        ratio = f"{tenfold.seconds / once.seconds:.1f} times the time ({net:.1f} without start-up)"
        self.row("A note ten times as long", tenfold, f"{ratio}; {tenfold.summary}")

    def claims(self):
        lines = self.options.claims.read_text("utf-8").split("\n")
        cases = [json.loads(line) for line in lines if line.strip()]
        batch = self.scratch / "claims.jsonl"
        blind = [
            {"id": number, "given": case.get("given", []), "claim": case["claim"]}
            for number, case in enumerate(cases)
        ]
        batch.write_text("".join(json.dumps(case) + "\n" for case in blind))
        ours = self.uncached("verify", "--batch", batch, "--jobs", "1")
        self.row(f"{len(cases)} claims, one process", ours, accuracy(cases, ours.output))
        for peer in self.options.peer or PEERS if self.options.peers else ():
            command = self.options.peers, HERE / "peers.py", peer, batch
            theirs = measure(*command, repeats=self.options.repeats)
            ratio = f"{theirs.seconds / ours.seconds:.1f} times symcheck's time"
            self.row(f"The same, {peer}", theirs, f"{accuracy(cases, theirs.output)}; {ratio}")

    def page(self):
        pages = sorted(find(self.options.notes, is_note), key=os.path.getsize)
        middle = pages[max(0, (len(pages) - MIDDLE_PAGES) // 2) :][:MIDDLE_PAGES]
        self.row("One median page", _median([self.uncached("check", page) for page in middle]))

    def pages(self):
        self.row("All the pages", self._pages, self._pages.summary)

    @cached_property
    def _pages(self):
        return self.uncached("check", *self.options.notes)

    def serial(self):
        paths, parallel = self.options.notes, self._pages
        serial = measure(*SYMCHECK, "check", *paths, "--jobs", "1")  # once, as it fills the cache
        ratio = f"{serial.seconds / parallel.seconds:.2f} times the time on all cores"
        self.row("All the pages, `--jobs 1`", serial, ratio)
        cached = measure(*SYMCHECK, "check", *paths, repeats=11)
        is_same = parallel.output == serial.output == cached.output
        self.row("The same, cached", cached, "same output" if is_same else "DIFFERENT OUTPUT")


def _median(runs):
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def sections(count):
    numbers = range(2, count + 2)
    return "".join(SECTION.substitute(k=k, twice=2 * k, square=k * k) for k in numbers)


def accuracy(cases, output):
    right = wrong = 0
    for case, line in zip(cases, output.splitlines(), strict=True):
        verdict = json.loads(line)["verdict"]
        good, bad = (HOLDS, ERRORS) if case["truth"] == "true" else (ERRORS, HOLDS)
        right += verdict in good
        wrong += verdict in bad
    return f"{right / len(cases):.1%} right, {wrong / len(cases):.1%} wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=Path, help='lines of {"given", "claim", "truth"}')
    parser.add_argument("--notes", nargs="+", metavar="PATH", help="notes, or folders of them")
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has peers.txt installed")
    parser.add_argument("--peer", choices=PEERS, action="append", help="by default, both")
    parser.add_argument("--only", choices=PARTS, nargs="+", help="by default, all that can run")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    possible = [part for part, need in PARTS.items() if not need or getattr(options, need)]
    for part in options.only or ():
        if part not in possible:
            parser.error(f"{part} needs --{PARTS[part]}")
    compileall.compile_dir(Path(symcheck.__file__).parent, quiet=1)  # as installing it would
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        os.environ.pop("SYMCHECK_NO_CACHE", None)
        benchmark = Benchmark(options, Path(scratch))
        for part in options.only or possible:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
