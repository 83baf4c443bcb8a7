"""The errors that a user can mend. The shells print them as one plain message."""

import shlex


class HierDBError(Exception):
    """Something that the caller can put right; the message says what and how."""


class InputError(HierDBError):
    """A file or table cannot be read as asked."""


class MissingColumns(InputError):
    """A table lacks the columns asked for. `options` would probably read it."""

    def __init__(self, problem: str, options: list[str]) -> None:
        super().__init__(problem, options)
        self.problem, self.options = problem, options

    def __str__(self) -> str:
        return f"{self.problem} Say which to read, for example: {shlex.join(self.options)}"


class ModelError(HierDBError):
    """A model file is missing, damaged, busy or lacks what was asked of it."""


class UsageError(HierDBError, ValueError):
    """An argument has a value that makes no sense."""
