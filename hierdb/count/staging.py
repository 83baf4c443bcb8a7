"""Bring rows into a model's documents and categories, and note what that changed."""

import logging

import pyarrow as pa

from hierdb import progress
from hierdb.count.matching import extension, moves_between
from hierdb.paths import printed
from hierdb.read.examples import Examples
from hierdb.store import scripts
from hierdb.store.connection import Connection

log = logging.getLogger(__name__)


def begin(connection: Connection) -> None:
    """Start a change, which `settle` ends."""
    scripts.run(connection, "count/begin")
    stage_examples(connection, None)


def settle(connection: Connection) -> None:
    """Store what is new in work_examples, and describe the whole change in two tables:

    work_changes(category_id, text, sign)   documents added (+1), taken away (-1) or weighed anew
    work_changed_categories(category_id)    new, removed, moved, or described anew
    """
    with progress.task("Storing documents"):
        store_paths(connection, "work_examples")
        scripts.run(connection, "count/new_documents")
        scripts.run(connection, "count/changed_categories")


def stage_examples(connection: Connection, examples: Examples | None) -> None:
    """Fill work_examples(text, key, weight), and say what was skipped."""
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE work_examples (text VARCHAR, key VARCHAR, weight DOUBLE)"
    )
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
    """The table (key, code, uri) by which the reading stage resolves codes and spellings."""
    query = "SELECT _hierdb.key(names) AS key, code, uri, category_id FROM _hierdb.categories"
    return connection.sql(query).to_arrow_table()


def is_closed(connection: Connection) -> bool:
    """Whether the model has a taxonomy, so that an unknown label is a mistake."""
    return bool(scripts.scalar(connection, "SELECT bool_or(listed) FROM _hierdb.categories"))


def has_several_labels(connection: Connection) -> bool:
    """Whether as a rule those of work_labelled(text_id, key, weight) have several categories."""
    return scripts.run(connection, "count/has_several_labels").fetchall()[0][0]


def store_taxonomy(connection: Connection, taxonomy: pa.Table) -> None:
    """Make `taxonomy` the model's tree. The categories that it has too keep their documents."""
    if len(present := known_categories(connection)):
        take_out(connection, moves_between(present, taxonomy))
    connection.register("work_taxonomy", taxonomy)
    store_paths(connection, "work_taxonomy")
    scripts.run(connection, "count/taxonomy")
    connection.unregister("work_taxonomy")


def extend_taxonomy(connection: Connection, taxonomy: pa.Table) -> None:
    """Add and update the categories of `taxonomy`, and keep all others."""
    present = known_categories(connection)
    taxonomy, moves, lacking = extension(present, taxonomy)
    take_out(connection, moves)
    store_paths(connection, "work_moving")
    scripts.run(connection, "count/moved_listings")
    connection.register("work_taxonomy", taxonomy)
    store_paths(connection, "work_taxonomy")
    scripts.run(connection, "count/extend_taxonomy")
    connection.unregister("work_taxonomy")
    if lacking:
        log.warning(
            "Categories of the model that the taxonomy lacks: %s, such as %r. They are kept; "
            "--prune would remove them.",
            *(f"{len(lacking):,}", printed(lacking[0])),
        )


def take_out(connection: Connection, moves: pa.Table) -> None:
    """Take categories out of the tree, each (category_id, key) bound for that key or for none."""
    connection.register("work_moves", moves)
    scripts.run(connection, "count/moves")
    connection.unregister("work_moves")


def store_paths(connection: Connection, table: str) -> None:
    """See that each `key` of a working table is a category."""
    connection.execute(f"CREATE OR REPLACE TEMP VIEW work_paths AS SELECT key FROM {table}")
    scripts.run(connection, "count/categories")
    connection.execute("DROP VIEW work_paths")
