"""Annif's columns, in a table of any format: a corpus's subjects, and a vocabulary's labels."""

import re
from collections import Counter
from typing import Any

import pyarrow as pa

from hierdb.read.columns import column_text, is_list, plain
from hierdb.read.labels import subject_label
from hierdb.read.languages import ranked_languages
from hierdb.read.layout import Layout
from hierdb.read.rows import Rows

_LABEL_COLUMN = re.compile(r"label[ _-]([a-z]{2,3})(?:[_-][a-z]+)?")


def bare(uri: str) -> str:
    return uri.strip().removeprefix("<").removesuffix(">")


def by_subject(rows: Rows, layout: Layout, source: str) -> Rows:
    """A row for each subject, if they stand in `subject_uris` or `subjects` in place of a path."""
    names = [plain(name) for name in rows.batch.schema.names]
    asked = [plain(name) for name in layout.path]
    wanted = asked or ([] if "path" in names else ["subjecturis", "subjects"])
    if len(asked) > 1 or not (found := [name for name in wanted if name in names]):
        return rows
    position = names.index(found[0])
    column = rows.batch.column(position)
    if found[0] == "subjecturis":
        cells = column_text(rows, position, source).fill_null("").to_pylist()
        labels = [[subject_label(bare(uri), "") for uri in cell.split()] for cell in cells]
    elif found[0] == "subjects" and is_list(column) and not (asked and _holds_text(column)):
        labels = [list(map(label_of, subjects or ())) for subjects in column.to_pylist()]
    else:
        return rows
    each = rows.take([row for row, own in enumerate(labels) for _ in own or [""]])
    paths = pa.array([label for own in labels for label in own or [""]], pa.string())
    batch = each.batch.set_column(position, layout.path[0] if asked else "path", paths)
    return Rows(batch, each.positions, each.unit)


def _holds_text(lists: pa.Array) -> bool:
    """Where --path names such a column, a list is the levels of one path."""
    return pa.types.is_string(lists.type.value_type) or pa.types.is_large_string(
        lists.type.value_type
    )


def label_of(subject: Any) -> str:
    if isinstance(subject, dict):
        return subject_label(bare(str(subject.get("uri") or "")), str(subject.get("label") or ""))
    return "" if subject is None else bare(str(subject))


def with_chosen_labels(batches: list[Rows], language: str, source: str) -> list[Rows]:
    """A vocabulary of `uri`, `label_en` and the like, with its names in one language.

    The other labels become aliases. A subject without any is deprecated, and is left out.
    """
    names = [name.strip().lower() for name in batches[0].batch.schema.names]
    tags = {found[1]: i for i, name in enumerate(names) if (found := _LABEL_COLUMN.fullmatch(name))}
    if "uri" not in names or not tags or not {"path", "name", "parent"}.isdisjoint(names):
        return batches

    def cells(rows: Rows, position: int) -> list[str]:
        return [
            cell.strip() for cell in column_text(rows, position, source).fill_null("").to_pylist()
        ]

    counts = {tag: sum(sum(map(bool, cells(r, i))) for r in batches) for tag, i in tags.items()}
    ranked = ranked_languages(Counter(counts), language)

    def named(rows: Rows) -> Rows:
        by_row = zip(*(cells(rows, tags[tag]) for tag in ranked), strict=True)
        labels = [list(filter(None, each)) for each in by_row]
        uris = list(map(bare, cells(rows, names.index("uri"))))
        notations = cells(rows, names.index("notation")) if "notation" in names else uris
        columns = {
            "uri": uris,
            "parent": [""] * len(uris),
            "name": [own[0] if own else "" for own in labels],
            "code": [notation or uri for notation, uri in zip(notations, uris, strict=True)],
            "aliases": pa.array([own[1:] for own in labels], pa.list_(pa.string())),
        }
        current = [row for row, own in enumerate(labels) if own]
        return Rows(pa.record_batch(columns), rows.positions, rows.unit).take(current)

    return [named(rows) for rows in batches]
