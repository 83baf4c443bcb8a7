"""Reads the texts to classify, with the columns that travel beside them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.read.columns import joined_text
from hierdb.read.guessing import located
from hierdb.read.layout import Layout, Source
from hierdb.read.rows import Request
from hierdb.read.sources import read_rows, source_name


def texts_request(layout: Layout) -> Request:
    return Request("texts", layout, layout.text or ("text",))


def read_texts(source: Source, layout: Layout) -> Iterator[tuple[pa.RecordBatch, pa.Array]]:
    """Batches of the input's own columns, each with its rows' texts; at least one batch."""
    name = source_name(source)
    request = texts_request(layout)
    positions = None
    for rows in read_rows(source, request):
        positions = positions or located(rows, request, name)
        yield _without_views(rows.batch), joined_text(rows, positions, name)


def has_text(texts: pa.Array) -> np.ndarray:
    return np.array(pc.binary_length(pc.utf8_trim_whitespace(texts)).fill_null(0)) > 0


def _without_views(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Polars hands over string views, whose rows Arrow can neither repeat nor filter."""
    schema = pa.schema(
        [field.with_type(_plain_type(field.type)) for field in batch.schema], batch.schema.metadata
    )
    return batch if schema == batch.schema else batch.cast(schema)


def _plain_type(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_large_list(kind):
        return pa.large_list(kind.value_field.with_type(_plain_type(kind.value_type)))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_plain_type(field.type)) for field in kind])
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _plain_type(kind.value_type), kind.ordered)
    if pa.types.is_string_view(kind):
        return pa.large_string()
    return pa.large_binary() if pa.types.is_binary_view(kind) else kind
