"""Find each of a model's categories in a changed taxonomy.

A category is the one with its path. Failing that it is one of the new paths: the one with its URI
or code, else the one with its name under its parent, else the only one with its name.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping

import pyarrow as pa

from hierdb.paths import KEY_SEPARATOR, NOWHERE, printed
from hierdb.read.known import KnownCategories

log = logging.getLogger(__name__)


def moves_between(present: pa.Table, taxonomy: pa.Table) -> pa.Table:
    """(category_id, key) for each category whose path is gone. The key is its new one, or null."""
    return _moves(present, _targets(present, taxonomy, by_name=True))


def extension(present: pa.Table, taxonomy: pa.Table) -> tuple[pa.Table, pa.Table, list[str]]:
    """For a taxonomy that may be only a part: itself, the moves, and the keys that it lacks.

    It takes the model's spelling of the names that both have. A name alone moves nothing, and a
    category that it lacks stays with its parent.
    """
    known = KnownCategories(present)
    keys = pa.array(map(known.resolve, taxonomy["key"].to_pylist()), pa.string())
    taxonomy = taxonomy.set_column(taxonomy.column_names.index("key"), "key", keys)
    targets = _targets(present, taxonomy, by_name=False)
    lacking = [key for key, target in targets.items() if target is None]
    for key in lacking:
        parent, separator, name = key.rpartition(KEY_SEPARATOR)
        if moved := targets.get(parent):
            targets[key] = f"{moved}{separator}{name}"
    moves = {key: target for key, target in targets.items() if target}
    return taxonomy, _moves(present, moves), lacking


def _moves(present: pa.Table, targets: Mapping[str, str | None]) -> pa.Table:
    ids = _by_key(present, "category_id")
    return pa.table(
        {
            "category_id": pa.array([ids[key] for key in targets], pa.int32()),
            "key": pa.array(targets.values(), pa.string()),
        }
    )


def _targets(present: pa.Table, taxonomy: pa.Table, *, by_name: bool) -> dict[str, str | None]:
    _note_changed_codes(_by_key(present, "code"), _by_key(taxonomy, "code"))
    old, new = set(present["key"].to_pylist()) - {NOWHERE}, KnownCategories(taxonomy).keys
    free = new - old
    targets: dict[str, str | None] = dict.fromkeys(sorted(old - new))  # parents first

    def claim(key: str, guess: str | None) -> None:
        if targets[key] is None and guess is not None and guess in free:
            targets[key] = guess
            free.remove(guess)

    for column in ("uri", "code"):
        had = _by_key(present, column)
        holders = {value: key for key, value in _by_key(taxonomy, column).items() if value}
        for key in targets:
            claim(key, holders.get(had[key]))

    old_by_name, new_by_name = _by_unique_name(old), _by_unique_name(new)
    for key in targets:
        parent, separator, name = key.rpartition(KEY_SEPARATOR)
        claim(key, f"{targets.get(parent) or parent}{separator}{name}")
        if by_name and _name(key) in old_by_name:
            claim(key, new_by_name.get(_name(key)))
    return targets


def _note_changed_codes(old: dict[str, str], new: dict[str, str]) -> None:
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
