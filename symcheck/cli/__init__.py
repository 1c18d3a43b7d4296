"""The command line. SymPy is imported only once there is something to check."""

import gc
import io
import os
import signal
import sys

# Little becomes garbage before its job ends, so looking for some as often as usual wastes time.
COLLECTOR_THRESHOLD = 200_000


def main() -> None:
    # Unwinding, unlike the default, stops the workers and removes unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    signal.signal(signal.SIGINT, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(COLLECTOR_THRESHOLD)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow the start and the fork

    from symcheck.cli.commands import symcheck

    try:
        symcheck(prog_name="symcheck")
    finally:
        gc.freeze()  # or Python would search all that is left once more on its way out
