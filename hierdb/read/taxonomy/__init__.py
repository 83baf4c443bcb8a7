"""Reads a taxonomy: `listing` finds its columns, and `shapes` the tree that they spell."""

import logging
from typing import Any

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.paths import KEY_SEPARATOR
from hierdb.read import odp_filter
from hierdb.read.labels import BadLabel, shown, to_key
from hierdb.read.layout import Layout, Source
from hierdb.read.remarks import describe_odd_names
from hierdb.read.taxonomy.codes import may_nest
from hierdb.read.taxonomy.entries import Entry
from hierdb.read.taxonomy.listing import Listing
from hierdb.read.taxonomy.shapes import find_tree

log = logging.getLogger(__name__)

SCHEMA = pa.schema(
    {
        "key": pa.string(),
        "code": pa.string(),
        "description": pa.string(),
        "aliases": pa.list_(pa.string()),
        "uri": pa.string(),  # Annif's corpora refer to concepts by it
    }
)

Categories = dict[str, dict[str, Any]]


def read_taxonomy(source: Source, layout: Layout, language: str = "english") -> pa.Table:
    """One row for each listed category, in the source's order. It logs how it read them."""
    listing = Listing(source, layout, language)
    how, entries = find_tree(listing, layout)
    categories = _categories(entries, listing, layout)
    if categories and listing.is_file:
        deepest = max(categories, key=lambda key: key.count(KEY_SEPARATOR))
        levels, codes = deepest.count(KEY_SEPARATOR) + 1, [c["code"] for c in categories.values()]
        code = f" ({categories[deepest]['code']})" * bool(categories[deepest]["code"])
        log.info(
            "%s: %s categories on %s, with %s. The deepest is %s%s.",
            *(listing.source, f"{len(categories):,}", f"{levels} level{'s' * (levels > 1)}"),
            *(how, shown(deepest), code),
        )
        listing.notes += describe_odd_names(categories, listing.source)
        if levels == 1 and may_nest([code for code in codes if code]):
            listing.note(
                "the list is read as flat, though some codes start with others. If those "
                "are their parents, add a column 'parent' with them"
            )
    for note in listing.notes:
        log.warning("%s", note)
    return pa.Table.from_pylist(list(categories.values()), SCHEMA)


def _categories(entries: list[Entry], listing: Listing, layout: Layout) -> Categories:
    categories: Categories = {}
    owners: dict[str, tuple[str, int]] = {}
    repeats = []
    for row, names, code in entries:
        try:
            if not (key := to_key(names)):
                raise BadLabel("the category has no name")
        except BadLabel as error:
            raise InputError(f"{listing.place(row)}: {error}.") from None
        if layout.odp_filter and odp_filter.filter_key(key) != key:
            continue
        category = categories.setdefault(key, {"key": key, "code": None, "aliases": []})
        if code and category["code"] not in (None, code):
            taken = category["code"]
            raise InputError(f"{listing.place(row)}: {shown(key)} already has the code {taken!r}.")
        if code and (owner := owners.setdefault(code, (key, row)))[0] != key:
            repeats.append(f"{code!r} on {listing.places[owner[1]]} and {listing.places[row]}")
        elif code:
            category["code"] = code
        category["aliases"] = list(dict.fromkeys(category["aliases"] + listing.aliases(row)))
        for role in ("description", "uri"):
            category[role] = category.get(role) or listing.cell(role, row) or None
    if repeats:
        listing.note("a code stands on two rows, and the first keeps it", repeats)
    return categories
