"""From one source's labels to their paths. Only together do they show how they are spelled."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress

from hierdb.paths import KEY_SEPARATOR, SEPARATOR
from hierdb.read.contents import share
from hierdb.read.known import KnownCategories
from hierdb.read.labels import (
    choose_separator,
    levels_label,
    mend_names,
    mend_spacing,
    name_in,
    split_label,
)

NEVER_NAMES = {"n/a", "#n/a", "null", "nan", "-", "\\n"}
SELDOM_NAMES = {"na", "none"}
_WHOLE_PATH = re.compile(r"\s>\s|>>|::")

Path = list[str]


class Spellings:
    def __init__(self, source: str, separator: str | None, known: KnownCategories) -> None:
        self.notes: list[str] = []
        self._source, self._separator, self._known = source, separator, known

    def paths(self, labels: Collection[str], *, one_each: bool = False) -> dict[str, list[Path]]:
        """Each label's paths, at least one. Levels in columns and a taxonomy have `one_each`."""
        parts = {label: _unpacked(label) for label in labels}
        listed = [part for own in parts.values() for part in own if part.startswith(KEY_SEPARATOR)]
        if not one_each and share(map(_WHOLE_PATH.search, listed)) >= 0.5:
            parts = {label: _as_several(own) for label, own in parts.items()}
        separator = self._chosen([part for own in parts.values() for part in own])
        parts = parts if one_each else self._cut(parts, separator)

        paths = {label: [split_label(p, separator) for p in own] for label, own in parts.items()}
        every = [path for own in paths.values() for path in own]
        if not self._separator and separator == SEPARATOR:
            pairs = zip((part for own in parts.values() for part in own), every, strict=True)
            mend_spacing([p for part, p in pairs if part[:1] != KEY_SEPARATOR], self._known.keys)
        if not self._known.keys:  # otherwise the known spellings decide
            mend_names(every)
        self._unpad(every)
        return {label: _deepest(own) for label, own in paths.items()}

    def _chosen(self, labels: list[str]) -> str:
        if self._separator:
            return self._separator
        known_levels = self._known.known_levels if self._known.keys else None
        if (found := choose_separator(labels, self._source, known_levels)) != SEPARATOR:
            self.notes.append(f"{self._source}: read '{found}' as the separator between levels.")
        return found

    def _cut(self, parts: dict[str, list[str]], separator: str) -> dict[str, list[str]]:
        """Where a source lists several paths in a cell, one part for each."""
        joined = {part for own in parts.values() for part in own if part[:1] != KEY_SEPARATOR}
        for mark in (mark for mark in "|;," if mark not in separator):
            cut = {p: re.split(rf"(?<!\\)[{mark}]", p) for p in joined if mark in p}
            if cut and self._lists_paths(cut, joined, mark, separator):
                self.notes.append(f"{self._source}: read '{mark}' as standing between paths.")
                return {
                    label: [
                        p.replace(f"\\{mark}", mark) for part in own for p in cut.get(part, [part])
                    ]
                    for label, own in parts.items()
                }
        return parts

    def _lists_paths(
        self, cut: dict[str, list[str]], labels: set[str], mark: str, separator: str
    ) -> bool:
        """Whether the mark is escaped in names, or else what follows it starts at the top level."""
        if any(f"\\{mark}" in label for label in cut) and separator != "\\":
            return True
        known, split = self._known, {p: split_label(p, separator) for p in labels}
        if any(known.resolve(KEY_SEPARATOR.join(split[label])) in known.keys for label in cut):
            return False
        tops = {names[0].partition(mark)[0].strip() for names in split.values() if names}
        later = [[split_label(p, separator) for p in own[1:] if p.strip()] for own in cut.values()]

        def starts_a_path(names: Path) -> bool:
            is_top = names[0] in tops or known.resolve(names[0]) in known.keys
            return is_top or (mark == "|" and len(names) > 1)

        lists = [
            own for own in later if own and all(names and starts_a_path(names) for names in own)
        ]
        is_sure = known.keys or any(len(names) > 1 for names in split.values())
        return bool(is_sure) and 2 * len(lists) >= len(cut)

    def _unpad(self, paths: list[Path]) -> None:
        """Drop the NA that fills up short paths, where it cannot be a category."""
        padding = NEVER_NAMES | {word for word in SELDOM_NAMES if _pads(word, paths)}
        known = self._known
        for path in (
            path for path in paths if path[1:] and path[-1].casefold() in padding | SELDOM_NAMES
        ):
            while path[1:] and KEY_SEPARATOR.join(path) not in known.keys:
                is_spare = known.resolve(KEY_SEPARATOR.join(path[:-1])) in known.keys
                word = path[-1].casefold()
                if word not in padding and not (is_spare and word in SELDOM_NAMES):
                    break
                path.pop()


def _unpacked(label: str) -> list[str]:
    """A cell that holds a list, as JSON or Python writes it, as labels of levels."""
    if (cell := label.strip()).startswith("[") and cell.endswith("]"):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                items = parse(cell)
                lists = (
                    items if items and all(isinstance(item, list) for item in items) else [items]
                )
                names = [list(map(name_in, each)) for each in lists]
                if not items or any(map(any, names)):
                    return list(map(levels_label, names))
    return [label]


def _as_several(labels: Iterable[str]) -> list[str]:
    return [part for label in labels for part in label.split(KEY_SEPARATOR) if part.strip()] or [""]


def _pads(word: str, paths: list[Path]) -> bool:
    """Padding makes all paths equally long, and is somewhere the only thing below a category."""
    if len({len(path) for path in paths if path}) > 1:
        return False
    children = defaultdict(set)
    for path in filter(lambda path: len(path) > 1, paths):
        children[tuple(path[:-1])].add(path[-1].casefold())
    return {word} in children.values()


def _deepest(paths: list[Path]) -> list[Path]:
    """Shops list a product under a category's ancestors too."""
    if len(paths) == 1:
        return paths
    above = {tuple(path[:depth]) for path in paths for depth in range(len(path))}
    return [list(path) for path in dict.fromkeys(map(tuple, paths)) if path not in above]
