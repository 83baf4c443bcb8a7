"""Parquet files."""

from collections.abc import Iterator

import pyarrow.parquet as pq

from hierdb.read.files import InputFile
from hierdb.read.rows import BATCH_BYTES, BATCH_ROWS, Request, Rows, numbered


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    with file.open() as stream, pq.ParquetFile(stream, pre_buffer=False) as table:
        metadata = table.metadata
        size = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
        batch_rows = min(BATCH_ROWS, 1 + metadata.num_rows * BATCH_BYTES // max(1, size))
        yield from numbered(table.iter_batches(batch_rows, use_threads=False), table.schema_arrow)
