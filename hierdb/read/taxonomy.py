"""Reads a taxonomy: a list of paths, a column for each level, or nodes that name their parent."""

import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.paths import KEY_SEPARATOR, SEPARATOR
from hierdb.read import odp_filter
from hierdb.read.columns import LEVEL_COLUMN, as_lists, column_text, is_list, listing, plain
from hierdb.read.hierarchy import Node, trace_paths
from hierdb.read.labels import (
    BadLabel,
    choose_separator,
    clean_name,
    label_column,
    mend_spacing,
    shown,
    split_label,
    to_key,
)
from hierdb.read.layout import Layout, Source
from hierdb.read.rows import Request, Rows
from hierdb.read.sources import read_rows, source_name
from hierdb.read.subjects import with_chosen_labels

SCHEMA = pa.schema(
    {
        "key": pa.string(),
        "code": pa.string(),
        "description": pa.string(),
        "aliases": pa.list_(pa.string()),
        "uri": pa.string(),  # Annif's corpora refer to concepts by it
    }
)

# The usual names of each column, the likeliest first.
COLUMNS = {
    "path": ("path", "full path", "category path", "full name", "breadcrumb"),
    "name": ("name", "label", "title", "category name", "category", "pref label"),
    "parent": ("parent id", "parent code", "parent", "parent category", "parent name", "broader"),
    "id": ("id", "unique id", "category id", "node id"),
    "code": ("code", "category code", "notation"),
    "description": ("description", "definition", "scope note"),
    "aliases": ("aliases", "alias", "synonyms", "alt labels", "keywords"),
    "uri": ("uri",),
}
_HEADER_NAMES = (
    *(name for names in COLUMNS.values() for name in names),
    *(f"{word} {depth}" for word in ("level", "tier") for depth in (1, 2)),
)
_NO_PARENT = ("", "0", "-1", "-", "null", "none", "na", "n/a", "\\n")

Entry = dict[str, Any]  # a row's cells by the keys of COLUMNS, and its "place"


def read_taxonomy(source: Source, layout: Layout, language: str = "english") -> pa.Table:
    """One row for each listed category, in the source's order."""
    name = source_name(source)
    request = Request("taxonomy", layout, _HEADER_NAMES + layout.path, language)
    batches = with_chosen_labels(list(read_rows(source, request)), language, name)
    entries = [entry for rows in batches for entry in _entries(rows, layout, name)]
    if not entries:
        raise InputError(f"No categories in {name}.")
    paths = _split(entries, layout, name) if "path" in entries[0] else _trace(entries, name)
    categories: dict[str, dict[str, Any]] = {}
    keys_by_code: dict[str, str] = {}
    for entry, names in zip(entries, paths, strict=True):
        place, code = f"{name}, {entry['place']}", entry.get("code") or entry.get("id") or None
        try:
            key = to_key(names)
        except BadLabel as error:
            raise InputError(f"{place}: {error}.") from None
        if not key:
            raise InputError(f"{place}: the category has no name.")
        if layout.odp_filter and odp_filter.filter_key(key) != key:
            continue
        category = categories.setdefault(key, {"key": key, "code": None, "aliases": []})
        if code and keys_by_code.setdefault(code, key) != key:
            raise InputError(f"{place}: {shown(keys_by_code[code])} already has the code {code!r}.")
        if code and category["code"] not in (None, code):
            raise InputError(f"{place}: {shown(key)} already has the code {category['code']!r}.")
        category["code"] = category["code"] or code
        category["aliases"] = list(dict.fromkeys(category["aliases"] + entry.get("aliases", [])))
        for role in ("description", "uri"):
            category[role] = category.get(role) or entry.get(role) or None
    return pa.Table.from_pylist(list(categories.values()), SCHEMA)


def _entries(rows: Rows, layout: Layout, source: str) -> list[Entry]:
    if not len(rows.batch):
        return []
    found = [plain(name) for name in rows.batch.schema.names]
    roles = {
        role: positions[0]
        for role, names in COLUMNS.items()
        if (positions := [found.index(name) for name in map(plain, names) if name in found])
    }
    columns: dict[str, list[Any]] = {}
    # The examples' level columns serve the taxonomy too, if it has them.
    levels = [found.index(name) for name in map(plain, layout.path) if name in found]
    has_levels = len(levels) == len(layout.path) > 1
    if path := levels if has_levels else _path_columns(rows.batch.schema.names, roles, source):
        columns["path"] = label_column(rows, path, source).to_pylist()
    for role in roles.keys() - {"path", "aliases"}:
        cells = column_text(rows, roles[role], source).fill_null("").to_pylist()
        columns[role] = [cell.strip() for cell in cells]
    if "aliases" in roles:
        columns["aliases"] = _aliases(rows, roles["aliases"], source)
    return [
        dict(zip(columns, cells, strict=True), place=rows.place(index))
        for index, cells in enumerate(zip(*columns.values(), strict=True))
        if any(cell.strip() for cell in cells if isinstance(cell, str))
    ]


def _path_columns(names: Sequence[str], roles: dict[str, int], source: str) -> list[int]:
    """The columns that spell out each path, or none where parents give it."""
    if "path" in roles:
        return [roles["path"]]
    if list(names[:3]) == ["category", "name", "depth"]:  # as `hierdb tree` writes it
        return [0]
    if "parent" in roles and roles.keys() & {"name", "id", "code"}:
        return []
    matches = [LEVEL_COLUMN.fullmatch(plain(name)) for name in names]
    if levels := sorted((int(match[1]), index) for index, match in enumerate(matches) if match):
        return [index for _, index in levels]
    # An unknown column may hold the hierarchy, and ignoring it would flatten the tree.
    if "name" in roles and len(roles) == len(names):
        return [roles["name"]]
    raise InputError(
        f"{source}: a taxonomy needs a column 'path', or 'level 1', 'level 2' and so on, or "
        f"'id', 'parent' and 'name'. Its header has: {listing(names)}."
    )


def _aliases(rows: Rows, position: int, source: str) -> list[list[str]]:
    if is_list(column := rows.batch.column(position)):
        lists = as_lists(column).to_pylist()
    else:
        cells = column_text(rows, position, source).fill_null("").to_pylist()
        lists = [re.split(f"[|;\n{KEY_SEPARATOR}]", cell) for cell in cells]
    return [[name for alias in aliases if (name := clean_name(alias))] for aliases in lists]


def _split(entries: list[Entry], layout: Layout, source: str) -> list[list[str]]:
    labels = [entry["path"] for entry in entries]
    given = layout.separator
    # The option may be meant for the examples beside a taxonomy that spells paths its own way.
    spaced = any(SEPARATOR in label for label in labels)
    if given and (given == SEPARATOR or (not spaced and any(given in label for label in labels))):
        return [split_label(label, given) for label in labels]
    separator = choose_separator(labels, source)
    paths = [split_label(label, separator) for label in labels]
    if separator == SEPARATOR and not labels[0].startswith(KEY_SEPARATOR):
        mend_spacing(paths, ())
    return paths


def _trace(entries: list[Entry], source: str) -> list[list[str]]:
    # Parents may be given by id, by code or by name: take the column in which most are found.
    parents = {entry["parent"] for entry in entries}
    identifier = max(
        (role for role in ("id", "code", "uri", "name") if role in entries[0]),
        key=lambda role: len(parents & {entry[role] for entry in entries} - {""}),
    )
    ids = {entry[identifier] for entry in entries}
    nodes: dict[str, Node] = {}
    for entry in entries:
        id_, parent = entry[identifier], entry["parent"]
        name = clean_name(str(entry.get("name", id_)))
        if not id_ or not name:
            raise InputError(f"{source}, {entry['place']}: no {'name' if id_ else identifier}.")
        is_top = parent not in ids and parent.casefold() in _NO_PARENT
        node = Node(name, None if is_top else parent, entry.get("code") or id_)
        if nodes.setdefault(id_, node) != node:
            raise InputError(
                f"{source}, {entry['place']}: the {identifier} {id_!r} is listed twice, "
                "with another name or parent."
            )
    paths = trace_paths(nodes, source)
    return [paths[entry[identifier]] for entry in entries]
