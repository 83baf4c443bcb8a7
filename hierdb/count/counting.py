"""Keep the counts in step with the documents and the taxonomy. A build is one large change."""

import pyarrow as pa

from hierdb import limits, progress
from hierdb.count.compatibility import store_compatibility
from hierdb.count.language import register_stems
from hierdb.errors import InputError
from hierdb.store import scripts
from hierdb.store.connection import Connection

TEXT_MACROS = ("score/taxonomy", "count/macros", "text/spelling", "text/words", "text/terms")
# Texts are counted a slice at a time: all at once can run out of memory even though it spills.
SLICE_BYTES = 64 * 2**20


def install_text_macros(connection: Connection) -> None:
    store_compatibility(connection)
    for name in TEXT_MACROS:
        scripts.run(connection, name)


def count_changes(connection: Connection) -> None:
    """Apply the change that `staging.settle` describes to the counts."""
    last = scripts.scalar(
        connection, "SELECT coalesce(max(category_id), 0) FROM _hierdb.categories"
    )
    if last >= limits.MAX_CATEGORIES:
        raise InputError(f"A model can have at most {limits.MAX_CATEGORIES:,} categories.")
    count_words(connection)
    apply_word_counts(connection)


def count_words(connection: Connection) -> None:
    """Fill work_word_counts(spelling, category_id, n) from work_changes."""
    query = "SELECT count(*), coalesce(sum(strlen(text)), 0) FROM work_changes"
    ((rows, size),) = connection.execute(query).fetchall()
    step = rows // (1 + size // SLICE_BYTES) + 1
    starts = range(0, max(1, rows), step)
    with progress.task("Counting words", total=len(starts)) as advance:
        for start in starts:
            scripts.run(connection, "count/word_counts", start=start, stop=start + step)
            advance(1)


def apply_word_counts(connection: Connection) -> None:
    """The rest of `count_changes`, given work_word_counts(spelling, category_id, n)."""
    with progress.task("Counting terms", total=4) as advance:
        scripts.run(connection, "count/words")
        advance(1)
        register_stems(connection, "SELECT word, spelling FROM work_vocabulary WHERE term IS NULL")
        advance(1)
        scripts.run(connection, "count/terms")
        connection.unregister("work_stems")
        scripts.run(connection, "count/label_terms")
        advance(1)
        scripts.run(connection, "derive/totals")
        advance(1)
    pa.default_memory_pool().release_unused()
