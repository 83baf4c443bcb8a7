"""Finds headers and columns by name, and reads any column as text."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from hierdb.errors import InputError, MissingColumns
from hierdb.limits import MAX_NAME_CHARACTERS, MAX_TEXT_BYTES, MAX_TEXT_CHARACTERS, TEXT_LIMITS
from hierdb.read.rows import Request, Rows

_LEVEL_COLUMN = re.compile(r"(?:level|lvl|tier|l|cat|category|categorylevel)(\d+)(?:name)?")


def plain(name: str) -> str:
    """A name without its letter case and spacing, so that `Parent ID` is `parent_id`."""
    name = unicodedata.normalize("NFC", name[:MAX_NAME_CHARACTERS])  # it may be any cell
    return re.sub(r"[\s_\ufeff\u200b-]+", "", name.casefold())


def level_columns(names: Iterable[str]) -> list[str]:
    """Those such as `Level 1` and `tier2`, from the top level down."""
    numbered = {name: int(m[1]) for name in names if (m := _LEVEL_COLUMN.fullmatch(plain(name)))}
    return sorted(numbered, key=numbered.__getitem__)


def count_wanted(names: Iterable[str], request: Request) -> int:
    return len({plain(name) for name in names} & {plain(name) for name in request.columns})


def choose_table(
    tables: Mapping[str, Sequence[str]], request: Request, name: str, kind: str
) -> str:
    """Which of a file's tables or sheets, given with their columns, is to be read."""
    asked = request.layout.table
    named = [table for table in tables if table == asked]
    named = named or [table for table in tables if asked and plain(table) == plain(asked)]
    listed = ", ".join(tables) or "none"
    if asked and request.purpose != "taxonomy":
        if not named:
            raise InputError(f"{name} has no {kind} {asked!r}. Its {kind}s: {listed}.")
        return named[0]
    wanted = {table: count_wanted(columns, request) for table, columns in tables.items()}
    most = max(wanted.values(), default=0)
    best = [table for table in tables if wanted[table] == most]
    if request.purpose == "taxonomy":  # the option may be meant for the examples beside it
        best = [table for table in tables if plain(table) == "taxonomy"] or named or best
    if not best:
        raise InputError(f"{name} holds no {kind} with rows.")
    if len(best) > 1:
        raise InputError(f"{name} has several {kind}s: {listed}. Choose one with --table NAME.")
    return best[0]


def find_columns(found: Sequence[str], request: Request, name: str) -> list[int]:
    """The positions of the requested columns, whatever their letter case and spacing."""
    positions, missing = [], []
    for wanted in request.columns:
        matches = [index for index, column in enumerate(found) if column == wanted]
        matches = matches or [i for i, column in enumerate(found) if plain(column) == plain(wanted)]
        if len(matches) > 1:
            raise InputError(f"{name} has {len(matches)} columns named {wanted!r}; rename one.")
        positions += matches
        if not matches:
            missing.append(wanted)
    if missing:
        texts = request.layout.text or ("text",)
        raise MissingColumns(
            f"{name} has no column {' or '.join(map(repr, missing))}. "
            f"Its header has: {listing(found)}.",
            {"--text" if each in texts else "--path": [] for each in missing},
        )
    return positions


def listing(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:40])
    return shown + (f" and {len(names) - 40} more" if len(names) > 40 else "")


def is_list(column: pa.Array) -> bool:
    return isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def as_text(column: pa.Array) -> pa.Array:
    """A column's values as strings: 111.0 is `111`, NaN is null and a list's items are joined."""
    if is_list(column):
        return pc.binary_join(as_lists(column), " ")
    if pa.types.is_dictionary(column.type):
        return as_text(column.dictionary).take(column.indices)
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
        numbers = column.cast(pa.float64())
        whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 2.0**53))
        digits = numbers.cast(pa.int64(), safe=False).cast(pa.string())
        return pc.if_else(whole, digits, column.cast(pa.string()))
    return column.cast(pa.string())


def as_lists(column: pa.Array) -> pa.Array:
    """A list column as lists of strings, with no null inside or among them."""
    lengths = pc.list_value_length(column).fill_null(0).cast(pa.int32())
    offsets = pa.concat_arrays([pa.array([0], pa.int32()), pc.cumulative_sum(lengths)])
    return pa.ListArray.from_arrays(offsets, as_text(column.flatten()).fill_null(""))


def column_text(rows: Rows, position: int, name: str) -> pa.Array:
    try:
        return as_text(rows.batch.column(position))
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:
        field = rows.batch.schema.field(position)
        raise InputError(f"{name}: column {field.name!r} holds {field.type}, not text.") from None


def joined_text(rows: Rows, positions: Sequence[int], name: str) -> pa.Array:
    """The text of each row: its text columns joined by a space, or null if all are null."""
    text, *others = (column_text(rows, position, name) for position in positions)
    for other in others:
        text = pc.coalesce(pc.binary_join_element_wise(text, other, " "), text, other)
    if (pc.max(pc.binary_length(text)).as_py() or 0) > MAX_TEXT_CHARACTERS:
        too_long = pc.or_(
            pc.greater(pc.utf8_length(text), MAX_TEXT_CHARACTERS),
            pc.greater(pc.binary_length(text), MAX_TEXT_BYTES),
        )
        if (row := pc.index(too_long, True).as_py()) >= 0:
            raise InputError(
                f"{name}, {rows.place(row)}: the text is longer than the limit of {TEXT_LIMITS}."
            )
    return text
