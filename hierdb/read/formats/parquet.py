"""Parquet files, and folders of them as Spark and DuckDB write them."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from hierdb.limits import ROW_BYTES
from hierdb.read.expansion import check_expansion
from hierdb.read.files import InputFile
from hierdb.read.rows import BATCH_BYTES, BATCH_ROWS, Request, Rows, numbered


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    if file.path.is_dir():
        yield from _read_folder(file.path)
        return
    # Without a buffer size, a row group is read whole, and may be all of the file.
    with (
        file.open() as stream,
        pq.ParquetFile(stream, pre_buffer=False, buffer_size=2**20) as table,
    ):
        metadata = table.metadata
        check_expansion(file.name, file.size, ROW_BYTES * metadata.num_rows)
        size = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
        batch_rows = min(BATCH_ROWS, 1 + metadata.num_rows * BATCH_BYTES // max(1, size))
        yield from numbered(table.iter_batches(batch_rows, use_threads=False), table.schema_arrow)


def _read_folder(folder: Path) -> Iterator[Rows]:
    from pyarrow import dataset

    # Left to Arrow, the folder `code=0111` would give the number 111.
    names = dataset.dataset(folder, partitioning="hive").partitioning.schema.names
    in_files = dataset.dataset(folder).schema
    as_text = pa.schema({name: pa.string() for name in names if name not in in_files.names})
    parts = dataset.dataset(folder, partitioning=dataset.partitioning(as_text, flavor="hive"))
    batches = parts.to_batches(batch_size=BATCH_ROWS, batch_readahead=1, fragment_readahead=1)
    return numbered(batches, parts.schema)
