"""The time that each step of some derivation modules takes to judge.

python -m benchmarks.steps derivations/*.py
"""

import gc
import sys
import time
from statistics import median
from unittest.mock import patch

from symcheck.cli import COLLECTOR_THRESHOLD
from symcheck.derivation import writer
from symcheck.derivation.judging import judge_claim
from symcheck.derivation.modules import run_module


def main(paths):
    gc.set_threshold(COLLECTOR_THRESHOLD)  # as the command does
    seconds = []

    def timed(*arguments):
        started = time.perf_counter()
        result = judge_claim(*arguments)
        seconds.append(time.perf_counter() - started)
        return result

    with patch.object(writer, "judge_claim", timed):
        for path in paths:
            run_module(path)
    print(
        f"{len(seconds)} steps: median {1000 * median(seconds):.1f} ms, most {max(seconds):.2f} s"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
