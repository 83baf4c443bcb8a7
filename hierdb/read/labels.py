"""Splits labels, which are paths as a source spells them, into keys.

A source that gives the levels one by one needs no separator. Its labels are the levels, each
*preceded* by KEY_SEPARATOR, which tells them from labels that are still to be split. One
of Annif's subjects is its URI and its name, either of which may be empty, each after SUBJECT_MARK.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hierdb.errors import InputError
from hierdb.limits import MAX_NAME_CHARACTERS, MAX_PATH_DEPTH
from hierdb.paths import KEY_SEPARATOR, SEPARATOR, printed
from hierdb.read.columns import as_lists, column_text, is_list
from hierdb.read.contents import share
from hierdb.read.rows import Rows

SUBJECT_MARK = "\x1e"
_NAME_KEYS = "name", "label", "title", "Name", "Label", "Title", "path", "category"
URI = re.compile(r"[a-z][a-z0-9+.-]*://\S+|urn:\S+", re.IGNORECASE)
_SPACED = re.compile(r"\s>(?:\s|$)")
_OTHER_SEPARATORS = re.compile(r"(?<=\S)\s*(::|>>|->|[>/|\\»›→])(?=\s*\S)")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_INVISIBLE = re.compile(r"[\ufeff\u200b]")


class BadLabel(ValueError):
    """A label that makes no path. The caller knows where it stands, and says so."""


def levels_label(levels: Sequence[str]) -> str:
    return "".join(KEY_SEPARATOR + level.replace(KEY_SEPARATOR, " ") for level in levels)


def subject_label(uri: str, name: str) -> str:
    return SUBJECT_MARK.join(["", uri, name]) if uri or name else ""


def shown(label: str) -> str:
    return repr(printed(label.strip(KEY_SEPARATOR))[:200])


def label_column(rows: Rows, positions: Sequence[int], name: str) -> pa.Array:
    """One label for each row, from a path column, a list column or a column for each level."""
    first = rows.batch.column(positions[0])
    if len(positions) > 1:
        levels = [column_text(rows, position, name).fill_null("") for position in positions]
        return pc.binary_join_element_wise("", *map(_without_mark, levels), KEY_SEPARATOR)
    if is_list(first) and not pa.types.is_nested(first.type.value_type):
        lists = as_lists(first)
        lists = pa.ListArray.from_arrays(lists.offsets, _without_mark(lists.values))
        return pc.binary_join_element_wise("", pc.binary_join(lists, KEY_SEPARATOR), KEY_SEPARATOR)
    if is_list(first):  # of paths or of records, which are then read as in a cell of CSV
        lists = (json.dumps(each, default=str) if each else "" for each in first.to_pylist())
        return pa.array(lists, pa.string())
    return column_text(rows, positions[0], name).fill_null("")


def name_in(item: Any) -> str:
    """The name of a level that JSON gives as a value or as a record."""
    if isinstance(item, dict):
        return next((name_in(item[key]) for key in _NAME_KEYS if item.get(key)), "")
    return "" if item is None else str(item)


def _without_mark(names: pa.Array) -> pa.Array:
    return pc.replace_substring(names, KEY_SEPARATOR, " ")


def clean_name(name: str) -> str:
    if not name.isprintable():
        name = _INVISIBLE.sub("", _CONTROLS.sub(" ", name))
    name = name.strip()
    # Composing can take quadratic time, and a name far over the limit is refused anyway.
    return unicodedata.normalize("NFC", name) if len(name) <= 4 * MAX_NAME_CHARACTERS else name


def split_label(label: str, separator: str) -> list[str]:
    """A label's names from the top down, with an empty one only for a gap between levels."""
    if label.startswith(KEY_SEPARATOR):
        names = [clean_name(name) for name in label[1:].split(KEY_SEPARATOR)]
        while names and not names[-1]:
            names.pop()
        return names
    parts = _SPACED.split(label) if separator == SEPARATOR else label.split(separator)
    return [name for part in parts if (name := clean_name(part))]


def to_key(names: Sequence[str]) -> str:
    key = KEY_SEPARATOR.join(names)
    if "" in names:
        raise BadLabel(f"level {names.index('') + 1} of {shown(key)} is empty; fill it in")
    if len(names) > MAX_PATH_DEPTH:
        raise BadLabel(f"the path has {len(names):,} levels, and the limit is {MAX_PATH_DEPTH}")
    if len(key) > MAX_NAME_CHARACTERS and max(map(len, names)) > MAX_NAME_CHARACTERS:
        raise BadLabel(f"a category's name is longer than {MAX_NAME_CHARACTERS:,} characters")
    return key


def choose_separator(
    labels: Collection[str], name: str, known_levels: Callable[[list[str]], int] | None = None
) -> str:
    """The separator of one source's distinct labels. ` > ` also stands for none at all.

    `known_levels` tells how many of a path's leading names a taxonomy already has.
    """
    labels = [label for label in labels if not label.startswith(KEY_SEPARATOR)]
    if any(_SPACED.search(label) for label in labels):
        return SEPARATOR
    labels = [label for label in labels if label.strip() and not URI.fullmatch(label)]
    samples = {found: label for label in labels for found in _OTHER_SEPARATORS.findall(label)}
    if not samples or (list(samples) == ["/"] and share("/" in each for each in labels) < 0.02):
        return SEPARATOR
    if known_levels:
        fit = {
            separator: sum(known_levels(split_label(label, separator)) for label in labels)
            for separator in (SEPARATOR, *samples)
        }
        best, second = sorted(fit, key=fit.__getitem__, reverse=True)[:2]
        if fit[best] > fit[second]:
            return best
    if len(samples) == 1 and ("/" not in samples or _slashes_make_a_tree(labels)):
        return next(iter(samples))
    doubts = " and ".join(f"'{found}' in {shown(label)}" for found, label in samples.items())
    options = " or ".join(f"--separator '{found}'" for found in samples)
    raise InputError(
        f"{name}: the separator between levels is ambiguous: {doubts}. "
        f"Add {options}, or --separator '{SEPARATOR}' to keep such names whole."
    )


def _slashes_make_a_tree(labels: Sequence[str]) -> bool:
    """Whether slashes are more than the odd `TV/Audio` in a flat list."""
    paths = {tuple(split_label(label, "/")) for label in labels} - {()}
    if len({names[0] for names in paths}) < len(paths):
        return True
    # As in "50 litre/minute", where only the first name has a capital.
    are_levels = (names[1:] and names[0].islower() >= names[1].islower() for names in paths)
    ends = [names[-1] for names in paths if names[1:]]
    return share(are_levels) > 0.5 and len(set(ends)) == len(ends)


def mend_names(paths: Collection[list[str]]) -> None:
    """Give `Fresh  Fruit` the spacing of `Fresh Fruit`, where that name occurs too."""
    names = set(chain.from_iterable(paths))
    tidy = {name: " ".join(name.split()) for name in names}
    mended = {name: new for name, new in tidy.items() if new != name and new in names}
    for path in paths if mended else ():
        path[:] = [mended.get(name, name) for name in path]


def mend_spacing(paths: list[list[str]], known_keys: Collection[str]) -> None:
    """Split `Food>Fruit` among ` > ` paths where `Food` is a category; `BMI >30` stays a name."""
    doubtful = [names for names in paths if ">" in "".join(names)]
    if not doubtful:
        return
    nodes = {
        KEY_SEPARATOR.join(names[:depth])
        for names in paths
        for depth in range(1, min(len(names), MAX_PATH_DEPTH) + 1)
    }
    for names in doubtful:
        if KEY_SEPARATOR.join(names) in known_keys:
            continue
        for depth, name in enumerate(names[:MAX_PATH_DEPTH]):
            parts = split_label(name, ">")
            parent = KEY_SEPARATOR.join([*names[:depth], *parts[:1]])
            is_comparison = re.search(r">\s*[\d=]", name)
            if len(parts) > 1 and not is_comparison and (parent in nodes or parent in known_keys):
                names[depth : depth + 1] = parts
                break
