"""Notes and progress bars. They go to stderr, which keeps stdout for results."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hierdb import progress

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    # Messages quote users' text, which must not be able to steer the terminal.
    print(_CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", message), file=sys.stderr)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def reporting() -> Iterator[None]:
    """Show the library's notes and, on a terminal, its progress."""
    logger, notes = logging.getLogger("hierdb"), _Notes()
    logger.addHandler(notes)
    logger.setLevel(logging.DEBUG if os.environ.get("HIERDB_DEBUG") else logging.INFO)
    try:
        with progress.listening(_bar if sys.stderr.isatty() else None):
            yield
    finally:
        logger.removeHandler(notes)


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[progress.Advance]:
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(text_format_no_percentage="{task.completed:,}"),
        bars.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        bar = display.add_task(description, total=total)
        yield lambda done: display.advance(bar, done)
