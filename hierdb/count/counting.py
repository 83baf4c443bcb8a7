"""Keep the counts in step with the documents and the taxonomy. A build is one large change."""

from hierdb import progress
from hierdb.count.language import stems
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_settings

TEXT_MACROS = ("score/taxonomy", "text/words", "text/terms")


def install_text_macros(connection: Connection) -> None:
    for name in TEXT_MACROS:
        scripts.run(connection, name)


def count_changes(connection: Connection) -> None:
    """Apply work_changes(category_id, text, sign) to the counts."""
    with progress.task("Splitting texts into words"):
        scripts.run(connection, "count/words")
    apply_word_counts(connection)


def apply_word_counts(connection: Connection) -> None:
    """Apply work_word_counts(word, category_id, n), and count the taxonomy's own words afresh."""
    with progress.task("Counting terms", total=4) as advance:
        scripts.run(connection, "count/vocabulary")
        advance(1)
        new_words = connection.sql("SELECT word FROM work_vocabulary WHERE term IS NULL")
        language = read_settings(connection)["language"]
        connection.register("work_stems", stems(new_words.to_arrow_table()["word"], language))
        advance(1)
        scripts.run(connection, "count/terms")
        connection.unregister("work_stems")
        advance(1)
        scripts.run(connection, "derive/totals")
        advance(1)
