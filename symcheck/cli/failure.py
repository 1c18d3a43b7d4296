"""What stops a whole command, as opposed to one input."""

import click

from symcheck.report.plain import visible


class Failure(click.ClickException):
    """Ends the command with a message and exit status 2."""

    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__("\n".join(map(visible, message.split("\n"))))
