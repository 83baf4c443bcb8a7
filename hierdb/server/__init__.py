"""The HTTP server and its web page: a thin, read-only shell around the Python API."""

from collections.abc import Iterator
from contextlib import contextmanager

from hierdb.errors import HierDBError


@contextmanager
def needing_extra() -> Iterator[None]:
    """Around the imports that the base install cannot satisfy."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise HierDBError(
            f"The server needs {error.name}. Install it with: pip install '.[serve]'"
        ) from None
