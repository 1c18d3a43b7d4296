"""Why a statement cannot be judged."""


class Unsupported(Exception):
    """The statement may well mean something, but not to symcheck. The verdict is `unchecked`."""


class OutOfBudget(Unsupported):
    """A step needed more work than one step may take."""


class IllFormed(Exception):
    """The statement means nothing. `culprit` is the smallest expression at fault."""

    def __init__(self, code: str, message: str, culprit: object = None) -> None:
        super().__init__(message)
        self.code = code
        self.culprit = culprit
