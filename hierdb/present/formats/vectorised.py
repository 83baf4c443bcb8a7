"""Spells Arrow columns in bulk, and leaves only the unusual cells to Python."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from hierdb.present.formats.cells import Page, Spelling, values

_TEXT = pa.large_string()


def spell_lines(page: Page, spelling: Spelling, joints: Sequence[str]) -> bytes:
    pieces = [pa.scalar(joints[0], _TEXT)]
    for column, joint in zip(page.columns, joints[1:], strict=True):
        pieces += [_spell(column, spelling), pa.scalar(joint, _TEXT)]
    lines = pc.binary_join_element_wise(*pieces, pa.scalar("", _TEXT))
    whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
    return pc.binary_join(whole, pa.scalar("", _TEXT))[0].as_buffer().to_pybytes()


def _spell(column: pa.Array, spelling: Spelling) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        spelled = _spell(column.dictionary, spelling).take(column.indices)
        return spelled.fill_null(spelling.cell(None))
    if column.type in (pa.string(), pa.large_string(), pa.string_view()):
        column = spelled = column.cast(_TEXT)
        is_special = pc.match_substring_regex(column, spelling.special)
        if spelling.quote:
            quote = pa.scalar(spelling.quote, _TEXT)
            spelled = pc.binary_join_element_wise(quote, quote, column)
    elif pa.types.is_integer(column.type) or column.type in (pa.float32(), pa.float64()):
        spelled, is_special = column.cast(_TEXT), pc.invert(pc.is_finite(column))
    else:
        return pa.array(map(spelling.cell, values(column)), _TEXT)
    is_special = is_special.fill_null(False)
    if is_special.true_count:
        special = column.filter(is_special).dictionary_encode()  # categories repeat
        cells = pa.array(map(spelling.cell, special.dictionary.to_pylist()), _TEXT)
        spelled = pc.replace_with_mask(spelled, is_special, cells.take(special.indices))
    return spelled.fill_null(spelling.cell(None))
