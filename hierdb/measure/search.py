"""Find categories by the words and stems of their names, or by their codes."""

import pyarrow as pa

from hierdb.count.language import register_stems
from hierdb.store import scripts
from hierdb.store.connection import Connection

MOST_WORDS = 20
"""Each costs a pass over all names, and a pasted text has hundreds."""


def search_categories(connection: Connection, typed: str) -> pa.Table:
    """The rows of `sql/measure/search.sql`."""
    words = typed.lower().split()[:MOST_WORDS] or [""]
    connection.register("work_typed", pa.table({"spelling": words}))
    register_stems(connection, "SELECT strip_accents(spelling) AS word, spelling FROM work_typed")
    return connection.sql(
        scripts.source("measure/search"), params={"typed": typed}
    ).to_arrow_table()
