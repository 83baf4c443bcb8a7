"""Build a model from a DataFrame: Spark counts all the documents, and a sample is learned from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hierdb.api import options
from hierdb.api.building import fit_counted, methods_to_prepare
from hierdb.api.model import Model
from hierdb.api.options import File
from hierdb.count import counting, staging
from hierdb.count.language import checked_language, store_language
from hierdb.errors import UsageError
from hierdb.parameters import Values
from hierdb.read.layout import Source
from hierdb.read.taxonomy import read_taxonomy
from hierdb.spark import executors, frames
from hierdb.store import scripts
from hierdb.store.connection import Connection, Resources
from hierdb.store.settings import write_settings
from hierdb.store.writing import new_model


def build(
    model: File,
    examples: DataFrame,
    *,
    taxonomy: Source | None = None,
    weight: str | None = None,
    language: str = "english",
    methods: str | Sequence[str] | None = None,
    parameters: Values | None = None,
    sample: int = 1_000_000,
    replace: bool = False,
    threads: int | None = None,
    memory: str | None = None,
    text: str | Sequence[str] | None = None,
    path: str | Sequence[str] | None = None,
    separator: str | None = None,
) -> Model:
    """`hierdb.build` for Spark. The file is written on the driver.

    It counts every document, and keeps at most `sample` of them, but one of each category at least.
    """
    if not isinstance(sample, int) or sample < 1:
        raise UsageError(f"sample must be a number of documents, 1 or more, not {sample!r}.")
    layout = options.layout({"text": text, "path": path, "separator": separator}, weight)
    rows = frames.labelled_rows(frames.checked_frame(examples), layout)
    language, given = checked_language(language), methods_to_prepare(methods, parameters)
    if isinstance(taxonomy, DataFrame):
        taxonomy = taxonomy.toArrow()
    listing = None if taxonomy is None else read_taxonomy(taxonomy, layout, language)

    with new_model(Path(model), Resources(threads, memory), replace=replace) as connection:
        counting.install_text_macros(connection)
        store_language(connection, language)
        staging.begin(connection)
        if listing is not None:
            staging.store_taxonomy(connection, listing)
        with _kept_on_disk(rows):
            labels = frames.ResolvedLabels(rows, layout, listing)
            staging.stage_examples(connection, labels)  # no rows, but it says what was skipped
            _count(connection, rows, labels.keys(), sample)
        fit_counted(connection, given)
    return Model(model, threads=threads, memory=memory)


def _count(
    connection: Connection, rows: DataFrame, keys: list[tuple[str, str]], sample: int
) -> None:
    """Give the model the counts of all the documents, and the texts of a sample."""
    numbers = {key: number for number, key in enumerate(sorted({key for _, key in keys}))}
    connection.register(
        "work_numbers", pa.table({"key": list(numbers), "number": range(len(numbers))})
    )
    documents = frames.distinct_documents(rows, [(label, numbers[key]) for label, key in keys])
    with _kept_on_disk(documents):
        sizes = documents.groupBy("category_id").count().toArrow()
        total = pc.sum(sizes["count"]).as_py()
        kept = documents.toArrow() if total <= sample else _sample(documents, sample, total)
        if len(kept) < total:
            write_settings(connection, sample=len(kept))
        connection.register("work_spark_sample", kept)
        scripts.run(connection, "spark/examples")
        connection.unregister("work_spark_sample")
        staging.settle(connection)

        counted = documents.mapInArrow(
            executors.word_counts, "spelling string, category_id int, n long"
        )
        summed = counted.groupBy("spelling", "category_id").agg(F.sum("n").alias("n"))
        connection.register("work_spark_counts", summed.toArrow())
    scripts.run(connection, "spark/word_counts")
    connection.unregister("work_spark_counts")
    counting.apply_word_counts(connection)
    connection.register("work_spark_sizes", sizes)
    scripts.run(connection, "spark/sizes")


def _sample(documents: DataFrame, size: int, total: int) -> pa.Table:
    """Each category's document with the lowest hash, and then the lowest of all the others.

    A hash, unlike `DataFrame.sample`, draws the same documents however they are partitioned.
    It is of the text alone, so that a text keeps all its categories.
    """
    drawn = documents.withColumn("draw", F.xxhash64("text") / 2.0**64 + 0.5)
    lowest = (F.min_by(name, "draw").alias(name) for name in ("text", "weight"))
    firsts = drawn.groupBy("category_id").agg(*lowest).toArrow()
    room = max(0, size - len(firsts))
    # Enough to fill that room even if chance falls short, and every first is among them.
    likely = drawn.where(F.col("draw") < (size + 5 * size**0.5) / total).toArrow()
    others = likely.join(firsts, ["category_id", "text"], join_type="left anti")
    others = others.sort_by([("draw", "ascending"), ("category_id", "ascending")])
    return pa.concat_tables([firsts, others[:room].select(firsts.column_names).cast(firsts.schema)])


@contextmanager
def _kept_on_disk(frame: DataFrame) -> Iterator[None]:
    """Each pass then sees the same rows, and the source is read once."""
    frame.persist(StorageLevel.DISK_ONLY)
    try:
        yield
    finally:
        frame.unpersist()
