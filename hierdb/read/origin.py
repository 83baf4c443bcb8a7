"""How a table lay in its file. It travels in the Arrow schema, so that answers go back in kind."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import pyarrow as pa

_KEY = b"hierdb"


class Origin(NamedTuple):
    delimiter: str = ","
    sheet: str | None = None
    header_row: int = 0
    """From 1, or 0 if there is none."""
    blank_rows: Sequence[int] = ()
    """Those below the header that were passed over."""
    columns: int = 0

    def mark(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        return batch.replace_schema_metadata({_KEY: json.dumps(self)})

    @classmethod
    def of(cls, schema: pa.Schema) -> Origin:
        return cls(*json.loads((schema.metadata or {}).get(_KEY, "[]")))
