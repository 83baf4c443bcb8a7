"""Bring the rows that the reading stage gives into working tables."""

import logging

import pyarrow as pa

from hierdb import progress
from hierdb.read.examples import Examples
from hierdb.store import scripts
from hierdb.store.connection import Connection

log = logging.getLogger(__name__)


def stage_examples(connection: Connection, examples: Examples | None) -> None:
    """Fill work_examples(text, key), and say what was skipped."""
    connection.execute("CREATE OR REPLACE TEMP TABLE work_examples (text VARCHAR, key VARCHAR)")
    if examples is None:
        return
    with progress.task("Reading rows") as advance:
        for batch in examples:
            connection.from_arrow(pa.table(batch)).insert_into("work_examples")
            advance(batch.num_rows)
    for reason, count in examples.skipped.items():
        log.warning("Skipped %s %s: %s.", f"{count:,}", "row" if count == 1 else "rows", reason)
    for note in examples.notes:
        log.warning("%s", note)


def known_categories(connection: Connection) -> pa.Table:
    """The table (key, code) by which the reading stage resolves codes and spellings."""
    query = "SELECT _hierdb.key(names) AS key, code FROM _hierdb.categories"
    return connection.sql(query).to_arrow_table()


def store_taxonomy(connection: Connection, taxonomy: pa.Table) -> None:
    connection.register("work_taxonomy", taxonomy)
    connection.execute("CREATE OR REPLACE TEMP VIEW work_paths AS SELECT key FROM work_taxonomy")
    scripts.run(connection, "count/categories")
    scripts.run(connection, "count/taxonomy")


def store_examples(connection: Connection) -> None:
    """Store the categories and documents of work_examples that are new; see `count_changes`."""
    connection.execute("CREATE OR REPLACE TEMP VIEW work_paths AS SELECT key FROM work_examples")
    scripts.run(connection, "count/categories")
    scripts.run(connection, "count/new_documents")
