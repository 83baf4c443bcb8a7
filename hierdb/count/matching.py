"""Find each of a model's categories in a changed taxonomy.

A category is the one with its path. Failing that it is one of the new paths: the one with its code,
else the one with its name under its parent, else the only one with its name.
"""

import logging
from collections import Counter
from collections.abc import Iterable

import pyarrow as pa

from hierdb.paths import KEY_SEPARATOR, printed
from hierdb.read.known import KnownCategories

log = logging.getLogger(__name__)

Codes = dict[str, str | None]  # each category's code, by its key


def moves_between(present: pa.Table, taxonomy: pa.Table) -> pa.Table:
    """(category_id, key) for each category whose path is gone. The key is its new one, or null."""
    old = _by_key(present, "code")
    new = dict.fromkeys(KnownCategories(taxonomy).keys) | _by_key(taxonomy, "code")
    _note_changed_codes(old, new)
    targets, ids = _targets(old, new), _by_key(present, "category_id")
    return pa.table(
        {
            "category_id": pa.array([ids[key] for key in targets], pa.int32()),
            "key": pa.array(targets.values(), pa.string()),
        }
    )


def _targets(old: Codes, new: Codes) -> dict[str, str | None]:
    free = new.keys() - old.keys()
    by_code = {new[key]: key for key in free if new[key]}
    targets = {key: by_code.get(old[key]) for key in sorted(old.keys() - new.keys())}
    free.difference_update(targets.values())

    old_by_name, new_by_name = _by_unique_name(old), _by_unique_name(new)
    for key in targets:  # parents come before their children
        parent, separator, name = key.rpartition(KEY_SEPARATOR)
        guesses = [f"{targets.get(parent) or parent}{separator}{name}"]
        if _name(key) in old_by_name and _name(key) in new_by_name:
            guesses.append(new_by_name[_name(key)])
        for guess in guesses:
            if targets[key] is None and guess in free:
                targets[key] = guess
                free.remove(guess)
    return targets


def _note_changed_codes(old: Codes, new: Codes) -> None:
    recoded = sorted(key for key, code in old.items() if code and new.get(key) not in (None, code))
    if recoded:
        log.warning(
            "Categories with the same path and another code: %s, such as %r (%s, now %s). "
            "Their documents stay with the path.",
            *(f"{len(recoded):,}", printed(recoded[0]), old[recoded[0]], new[recoded[0]]),
        )


def _by_unique_name(keys: Iterable[str]) -> dict[str, str]:
    names = {key: _name(key) for key in keys}
    counts = Counter(names.values())
    return {name: key for key, name in names.items() if counts[name] == 1}


def _name(key: str) -> str:
    return key.rpartition(KEY_SEPARATOR)[2].casefold()


def _by_key(table: pa.Table, column: str) -> dict:
    return dict(zip(table["key"].to_pylist(), table[column].to_pylist(), strict=True))
