"""Unicode's compatibility mappings as macros, since core SQL has NFC but not NFKC."""

import unicodedata
from functools import cache
from itertools import groupby

from sqlglot import exp

from hierdb.store.connection import Connection

BUCKETS, SEPARATOR = 64, "¦"  # as `_hierdb.compatible` reads them
LAST_MAPPED = 0x1FBFF
LONGEST = 6
"""Longer ones are whole phrases in one sign."""
OWN_MAPPINGS = {"™": " ", "℠": " ", "♯": "#"}
"""NFKC would make one word of Lego™, and leaves C♯ unlike C#."""


def store_compatibility(connection: Connection) -> None:
    """The model keeps its own copy, so that a later Unicode does not change its words."""
    for name, literal in _literals().items():
        connection.execute(f"CREATE OR REPLACE MACRO _hierdb.{name}() AS {literal}")


@cache
def _literals() -> dict[str, str]:
    mappings, buckets = _mappings(), [""] * BUCKETS
    for character, mapped in mappings.items():
        buckets[ord(character) % BUCKETS] += SEPARATOR + character + mapped
    runs = groupby(enumerate(sorted(map(ord, mappings))), lambda pair: pair[1] - pair[0])
    ranges = ([code for _, code in run] for _, run in runs)
    pattern = "".join(f"{codes[0]:c}-{codes[-1]:c}" for codes in ranges)
    values = {"compatibility_characters": f"[{pattern}]", "compatibility_buckets": buckets}
    return {name: exp.convert(value).sql("duckdb") for name, value in values.items()}


def _mappings() -> dict[str, str]:
    mappings = {}
    for character in filter(unicodedata.decomposition, map(chr, range(LAST_MAPPED + 1))):
        mapped = unicodedata.normalize("NFKC", character)
        if mapped != unicodedata.normalize("NFC", character) and len(mapped) <= LONGEST:
            is_fraction = unicodedata.decomposition(character).startswith("<fraction>")
            mappings[character] = " " * is_fraction + mapped  # 1½ is not 11/2
    return mappings | OWN_MAPPINGS
