"""The errors that a user can mend. The shells print them as one plain message."""

import shlex


class HierDBError(Exception):
    """Something that the caller can put right; the message says what and how."""


class InputError(HierDBError):
    """A file or table cannot be read as asked."""


class MissingColumns(InputError):
    """A table lacks the columns asked for. `guesses` has those for each option that is needed."""

    def __init__(self, problem: str, guesses: dict[str, list[str]]) -> None:
        super().__init__(problem, guesses)
        self.problem, self.guesses = problem, guesses

    @property
    def options(self) -> list[str]:
        """Those that would read it, or none if any is in doubt."""
        pairs = [(option, name) for option, names in self.guesses.items() for name in names]
        return [word for pair in pairs for word in pair] if all(self.guesses.values()) else []

    def __str__(self) -> str:
        if self.options:
            return f"{self.problem} Say which to read, for example: {shlex.join(self.options)}"
        return f"{self.problem} Say which to read with {' and '.join(self.guesses)}."


class ModelError(HierDBError):
    """A model file is missing, damaged, busy or lacks what was asked of it."""


class UsageError(HierDBError, ValueError):
    """An argument has a value that makes no sense."""
