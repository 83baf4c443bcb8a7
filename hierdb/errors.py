"""The errors that a user can mend. The shells print them as one plain message."""


class HierDBError(Exception):
    """Something that the caller can put right; the message says what and how."""


class InputError(HierDBError):
    """A file or table cannot be read as asked."""


class ModelError(HierDBError):
    """A model file is missing, damaged, busy or lacks what was asked of it."""


class UsageError(HierDBError, ValueError):
    """An argument has a value that makes no sense."""
