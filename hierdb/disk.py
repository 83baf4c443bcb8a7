"""What lies at a path. pathlib says "nothing" for any error, such as a lack of permission."""

import stat
from pathlib import Path


def is_file(path: Path) -> bool:
    return stat.S_ISREG(_mode(path))


def is_folder(path: Path) -> bool:
    return stat.S_ISDIR(_mode(path))


def _mode(path: Path) -> int:
    try:
        return path.stat().st_mode
    except FileNotFoundError, NotADirectoryError:
        return 0
