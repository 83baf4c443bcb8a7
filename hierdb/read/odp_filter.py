"""The preparation of the Open Directory that the papers use."""

from collections import Counter
from collections.abc import Sequence

from hierdb.paths import KEY_SEPARATOR

DROPPED_BRANCHES = ("World", "Regional")
FEWEST_DOCUMENTS = 3


def filter_key(key: str) -> str:
    """Empty under World and Regional; an A to Z index leaf becomes its parent."""
    parent, _, name = key.rpartition(KEY_SEPARATOR)
    if key.partition(KEY_SEPARATOR)[0] in DROPPED_BRANCHES:
        return ""
    return parent if parent and len(name) == 1 and "A" <= name <= "Z" else key


def filter_keys(counted_keys: Sequence[tuple[str, int]]) -> list[str]:
    """Each key as filtered, and empty too where its category is left with too few rows."""
    keys = [filter_key(key) for key, _ in counted_keys]
    sizes: Counter[str] = Counter()
    for key, (_, rows) in zip(keys, counted_keys, strict=True):
        sizes[key] += rows
    return [key if sizes[key] >= FEWEST_DOCUMENTS else "" for key in keys]
