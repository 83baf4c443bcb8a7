"""What runs on the executors: hierdb's ordinary code, on a partition's Arrow batches."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import SparkFiles, TaskContext

from hierdb.api.model import Model
from hierdb.api.sharing import MODELS_KEPT_BY_A_WORKER
from hierdb.count.counting import count_words, install_text_macros
from hierdb.read.columns import joined_text
from hierdb.read.labels import label_column
from hierdb.read.layout import Layout
from hierdb.read.rows import Request, numbered
from hierdb.read.weights import row_weights
from hierdb.store import scripts
from hierdb.store.connection import Resources, connect

NAME = "the DataFrame"
COUNTING_MEMORY = "1GB"
"""What one task may hold before DuckDB spills to disk."""

Batches = Iterable[pa.RecordBatch]


def plain_names(columns: int) -> list[str]:
    """Names for the way to an executor and back: mapInArrow fails on repeats and on dots."""
    return [f"c{position}" for position in range(columns)]


def classified(
    batches: Batches, *, file: str, names: list[str], **options: Any
) -> Iterator[pa.RecordBatch]:
    model = _shipped_model(file)
    for batch in batches:
        for answers in model.classify_batches(pa.table(batch).rename_columns(names), **options):
            yield answers.rename_columns(plain_names(answers.num_columns))


def texts_and_labels(
    batches: Batches, *, names: list[str], layout: Layout
) -> Iterator[pa.RecordBatch]:
    """(text, label, weight) from the text columns, then the path columns, then any of weights."""
    positions = range(len(names) - (layout.weight is not None))
    text_columns, request = len(layout.text) or 1, Request("examples", layout, ())
    for batch in batches:
        batch = batch.rename_columns(names)
        for rows in numbered([batch], batch.schema, "a batch's row"):
            texts = pc.utf8_trim_whitespace(joined_text(rows, positions[:text_columns], NAME))
            labels = label_column(rows, positions[text_columns:], NAME)
            weights = row_weights(rows, request, NAME)
            columns = {"text": texts.fill_null(""), "label": labels, "weight": weights}
            yield pa.record_batch(columns).filter(weights > 0)


def word_counts(batches: Batches) -> Iterator[pa.RecordBatch]:
    """(spelling, category_id, n) from distinct documents (category_id, text)."""
    with connect(Resources(_threads(), COUNTING_MEMORY)) as connection:
        scripts.create_tables(connection)
        install_text_macros(connection)
        scripts.run(connection, "count/begin")
        for batch in batches:
            documents = connection.from_arrow(pa.table(batch))
            documents.select("category_id, text, 1 AS sign").insert_into("work_changes")
        count_words(connection)
        yield from connection.table("work_word_counts").to_arrow_table(100_000).to_batches()


@lru_cache(MODELS_KEPT_BY_A_WORKER)
def _shipped_model(file: str) -> Model:
    """Spark keeps a Python worker from one task to the next, so each loads a model once."""
    return Model(SparkFiles.get(file), threads=_threads())


def _threads() -> int:
    task = TaskContext.get()
    return max(1, int(task.cpus())) if task else 1
