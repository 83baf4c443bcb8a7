"""Matches labels with the categories that a taxonomy or a model already has."""

import difflib
import re
from collections.abc import Callable
from functools import cached_property

import pyarrow as pa

from hierdb.paths import KEY_SEPARATOR, NOWHERE, printed
from hierdb.read.contents import is_code


class KnownCategories:
    """Look-ups over a table of `key`, `code` and, optionally, `uri`. Ancestors count as known."""

    def __init__(self, table: pa.Table | None) -> None:
        self.keys: set[str] = set()
        self.by_code: dict[str, str] = {}
        self._has_uris = table is not None and _is_filled(table, "uri")
        if table is None:
            return
        keys = table["key"].to_pylist()
        for column in ("uri", "code"):
            if column in table.column_names:
                codes = table[column].to_pylist()
                self.by_code |= {code: key for code, key in zip(codes, keys, strict=True) if code}
        for key in keys:
            while key and key not in self.keys:
                self.keys.add(key)
                key = key.rpartition(KEY_SEPARATOR)[0]

    def resolve(self, key: str) -> str:
        """The key with as many of its leading levels as possible in their known spelling."""
        if key.casefold() == NOWHERE:
            return NOWHERE
        if key in self.keys or not self.keys:
            return key
        if key in self.by_code:
            return self.by_code[key]
        known, new_names = self._split(key)
        return KEY_SEPARATOR.join([known, *new_names]) if known else key

    def subject(self, uri: str, name: str) -> str:
        """The key of one of Annif's subjects. Where the categories have URIs, its own decides."""
        if uri in self.by_code or not name or (uri and self._has_uris):
            return self.by_code.get(uri, uri)
        key = self.resolve(name)
        return key if key in self.keys else self._by_name.get(name.casefold()) or key

    def known_levels(self, names: list[str]) -> int:
        return len(names) - len(self._split(KEY_SEPARATOR.join(names))[1])

    def nearest(self, key: str) -> str | None:
        """The known path or code that a mistyped one most resembles."""
        if is_code(key):  # one digit makes another code, but a spreadsheet drops zeros
            alike = [code for code in self.by_code if _without_zeros(code) == _without_zeros(key)]
            return alike[0] if len(alike) == 1 else None
        spellings = {printed(known).casefold(): printed(known) for known in self.keys}
        wanted = printed(key).casefold()[:200]
        for known in sorted(self.keys):  # a bare name, given without its ancestors
            if known.rpartition(KEY_SEPARATOR)[2].casefold() == wanted:
                return printed(known)
        # difflib is too slow for a whole taxonomy, so shared letter pairs make a short list.
        pairs = _letter_pairs(wanted)
        close = sorted(spellings, key=lambda known: (len(pairs ^ _letter_pairs(known)), known))
        matches = difflib.get_close_matches(wanted, close[:200], n=1, cutoff=0.5)
        return spellings[matches[0]] if matches else None

    def _split(self, key: str) -> tuple[str, list[str]]:
        """The deepest known category on a path, and the names below it."""
        below: list[str] = []
        while key and key not in self.keys:
            if match := self._by_loose_spelling.get(_loose(key)):
                return match, below
            key, _, name = key.rpartition(KEY_SEPARATOR)
            below.insert(0, name)
        return key, below

    @cached_property
    def _by_loose_spelling(self) -> dict[str, str | None]:
        return self._by(_loose)

    @cached_property
    def _by_name(self) -> dict[str, str | None]:
        return self._by(lambda key: key.rpartition(KEY_SEPARATOR)[2].casefold())

    def _by(self, spelt: Callable[[str], str]) -> dict[str, str | None]:
        """None marks a spelling that several categories share."""
        keys: dict[str, str | None] = {}
        for key in self.keys:
            spelling = spelt(key)
            keys[spelling] = None if spelling in keys else key
        return keys


def _is_filled(table: pa.Table, column: str) -> bool:
    return column in table.column_names and table[column].null_count < len(table)


def _loose(key: str) -> str:
    """Underscores count as spacing, since fastText's labels cannot hold a space."""
    return re.sub(r"[\s_]+", "", printed(key).casefold())


def _without_zeros(code: str) -> str:
    return re.sub(r"^0+|\.0*$|(?<=\.\d)0+$|\W", "", code).casefold()


def _letter_pairs(text: str) -> set[str]:
    return {text[index : index + 2] for index in range(len(text) - 1)}
