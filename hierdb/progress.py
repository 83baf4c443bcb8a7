"""Long work says how far it is. The library never prints: a shell listens and draws."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A stretch of work. Call the value with each number of units done."""
    listener = _listener.get()
    return listener(description, total) if listener else nullcontext(lambda _: None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
