"""The command line. SymPy is imported only once there is something to check."""

import io
import signal
import sys


def main() -> None:
    # Unwinding, unlike the default, stops the workers and removes unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    signal.signal(signal.SIGINT, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

    from symcheck.cli.commands import symcheck

    symcheck(prog_name="symcheck")
