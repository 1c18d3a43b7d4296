"""LaTeX that was typed into a string whose escapes ate a backslash."""

import re

# JSON, TOML and Python read the start of `\beta`, `\frac`, `\nabla`, `\rho` and `\theta` as an
# escape, and Python that of `\alpha` and `\vec` too.
_EATEN_COMMAND = re.compile(
    r"[\a\x08\f\v][a-z]+"
    r"|\t(?:heta|au|imes|op|o|ext[a-z]*|ilde|anh?|frac|r)(?![a-z])"
    r"|\n(?:abla|u|eq?|ot|otin|orm)(?![a-z])"
    r"|\r(?:ho|ight[a-z]*|angle|m|ank|[vV]ert|floor|ceil)(?![a-z])"
)
_LETTERS = str.maketrans("\a\b\f\n\r\t\v", "abfnrtv")


def eaten_command(latex: str) -> str | None:
    """The first such command, as it was typed."""
    eaten = _EATEN_COMMAND.search(latex)
    return "\\" + eaten[0].translate(_LETTERS) if eaten else None


def check_raw(latex: str) -> None:
    """Refuse a Python string that should have been a raw one."""
    if command := eaten_command(latex):
        raise ValueError(f'Python reads {command} as a control character: write r"..."')
