"""A user's own query on a model."""

import duckdb
import pyarrow as pa

from hierdb.errors import UsageError
from hierdb.store.reading import Snapshot


def run_query(snapshot: Snapshot, query: str) -> pa.Table:
    with snapshot.cursor() as cursor:
        try:
            result = cursor.sql(query)
            return pa.table({}) if result is None else result.to_arrow_table()
        except duckdb.Error as error:
            raise UsageError(str(error)) from None
