"""A review's decisions, each on disk before the page moves on. The model follows behind."""

import json
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hierdb.errors import ModelError

_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA synchronous = FULL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS decisions (
        number INTEGER PRIMARY KEY, mark TEXT, text TEXT, keys TEXT,
        is_random INTEGER, is_undone INTEGER, is_learned INTEGER
    );
    COMMIT;
"""


class Decision(NamedTuple):
    number: int
    mark: int
    """The text's fingerprint."""
    text: str
    keys: tuple[str, ...]
    """Its categories; none for a row that was skipped."""
    is_random: bool
    is_undone: bool = False
    is_learned: bool = False
    """Whether the model's file is in step with it, undone or not."""


class Journal:
    """The file MODEL.review. One review at a time holds it, and one thread at a time uses this."""

    def __init__(self, model: Path) -> None:
        real = model.resolve()
        self.file = real.with_name(f"{real.name}.review")
        if not self.file.exists():
            self.file.touch(0o600)
        self._database = sqlite3.connect(self.file, timeout=0, check_same_thread=False)
        try:
            self._database.executescript(_SCHEMA)
            rows = self._database.execute("SELECT * FROM decisions ORDER BY number").fetchall()
        except sqlite3.Error as error:
            self._database.close()
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise ModelError(f"Another review of {model} is running. Stop it first.") from None
            raise ModelError(f"Cannot keep decisions in {self.file}: {error}.") from None
        self.decisions = [
            Decision(number, int(mark), text, tuple(json.loads(keys)), *rest)
            for number, mark, text, keys, *rest in rows
        ]

    @property
    def standing(self) -> list[Decision]:
        return [each for each in self.decisions if not each.is_undone]

    @property
    def pending(self) -> list[Decision]:
        return [each for each in self.decisions if not each.is_learned]

    def add(self, mark: int, text: str, keys: tuple[str, ...], is_random: bool) -> None:
        self._write([Decision(len(self.decisions), mark, text, keys, is_random)])

    def undo(self, decision: Decision) -> None:
        self._write([decision._replace(is_undone=True, is_learned=False)])

    def note_learned(self, decisions: Iterable[Decision]) -> None:
        """One that was undone while it was being learned is still to do."""
        same = (each for each in decisions if each == self.decisions[each.number])
        self._write([each._replace(is_learned=True) for each in same])

    def close(self) -> None:
        """The file goes once the model holds all that it says."""
        self._database.close()
        if not self.pending:
            self.file.unlink(missing_ok=True)

    def _write(self, decisions: list[Decision]) -> None:
        rows = [
            (number, str(mark), text, json.dumps(keys), *rest)
            for number, mark, text, keys, *rest in decisions
        ]
        try:
            with self._database:
                self._database.executemany("REPLACE INTO decisions VALUES (?,?,?,?,?,?,?)", rows)
        except sqlite3.Error as error:
            raise ModelError(f"Not saved: cannot write {self.file}: {error}.") from None
        for each in decisions:
            self.decisions[each.number : each.number + 1] = [each]
