"""Keep the counts in step with the documents and the taxonomy. A build is one large change."""

import pyarrow as pa

from hierdb import progress
from hierdb.count.language import stems
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_settings

TEXT_MACROS = ("score/taxonomy", "count/macros", "text/words", "text/terms")


def install_text_macros(connection: Connection) -> None:
    for name in TEXT_MACROS:
        scripts.run(connection, name)


def count_changes(connection: Connection) -> None:
    """Apply the change that `staging.settle` describes to the counts."""
    with progress.task("Counting words"):
        scripts.run(connection, "count/word_counts")
    apply_word_counts(connection)


def apply_word_counts(connection: Connection) -> None:
    """The rest of `count_changes`, given work_word_counts(word, category_id, n)."""
    with progress.task("Counting terms", total=4) as advance:
        scripts.run(connection, "count/words")
        advance(1)
        _stem_new_words(connection)
        advance(1)
        scripts.run(connection, "count/terms")
        connection.unregister("work_stems")
        scripts.run(connection, "count/label_terms")
        advance(1)
        scripts.run(connection, "derive/totals")
        advance(1)
    pa.default_memory_pool().release_unused()


def _stem_new_words(connection: Connection) -> None:
    new = connection.sql("SELECT word, n FROM work_vocabulary WHERE term IS NULL")
    words = new.to_arrow_table(50_000)
    stemmed = stems(words["word"], read_settings(connection)["language"])
    connection.register("work_stems", stemmed.append_column("n", words["n"]))
