"""From a user's DataFrame to its distinct documents, read by the rules for any other table."""

from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hierdb.count.counting import SLICE_BYTES
from hierdb.errors import UsageError
from hierdb.read.columns import find_columns
from hierdb.read.examples import Examples
from hierdb.read.known import KnownCategories
from hierdb.read.layout import Layout, Source
from hierdb.read.remarks import Label
from hierdb.read.rows import Request
from hierdb.spark import executors


def checked_frame(given: object) -> DataFrame:
    if not isinstance(given, DataFrame):
        raise UsageError(
            f"Expected a Spark DataFrame, not {type(given).__name__}. "
            "hierdb.build and Model.classify_many take files and other tables."
        )
    return given


def plainly_named(frame: DataFrame) -> DataFrame:
    return frame.toDF(*executors.plain_names(len(frame.columns)))


def labelled_rows(frame: DataFrame, layout: Layout) -> DataFrame:
    """(text, label, weight), with each label still spelled as the rows spell it."""
    text_names = layout.text or ("text",)
    weight = () if layout.weight is None else (layout.weight,)
    request = Request("examples", layout, text_names + (layout.path or ("path",)) + weight)
    positions = find_columns(frame.columns, request, executors.NAME)
    names = [frame.columns[position] for position in positions]
    plain = plainly_named(frame)
    wanted = plainly_named(plain.select([plain.columns[position] for position in positions]))
    return wanted.mapInArrow(
        partial(executors.texts_and_labels, names=names, layout=layout),
        "text string, label string, weight double",
    )


class ResolvedLabels(Examples):
    """Only all labels together show their separator, so the driver resolves the distinct ones."""

    def __init__(self, rows: DataFrame, layout: Layout, taxonomy: pa.Table | None) -> None:
        self._spellings: dict[str, Label] = {}
        super().__init__([rows], layout, KnownCategories(taxonomy), closed=taxonomy is not None)

    def keys(self) -> list[tuple[str, str]]:
        """Each label whose rows are kept, with each of its keys."""
        keys = self.keys_by_number()
        return [
            (text, key) for text, label in self._spellings.items() for key in keys[label.number]
        ]

    def _set_aside(self, source: Source, spool: pa.RecordBatchStreamWriter) -> dict[str, Label]:
        """The texts stay on Spark."""
        empty = F.col("text") == ""
        totals = source.groupBy("label").agg(
            F.count_if(~empty), F.count_if(empty), F.max(F.substring("text", 1, 60))
        )
        for spelling, rows, empty_rows, sample in sorted(totals.collect()):
            self._skipped["empty text"] += empty_rows
            if rows:
                label = Label(len(self._labels), executors.NAME, "a row", sample, rows)
                self._labels.append(label)
                self._spellings[spelling] = label
        return self._spellings


def distinct_documents(rows: DataFrame, ids: list[tuple[str, int]]) -> DataFrame:
    """(category_id, text, weight), for the labels that have an id."""
    labels, numbers = zip(*ids, strict=True)
    known = pa.table({"label": labels, "category_id": pa.array(numbers, pa.int32())})
    # Spark does not fit the number of partitions to the data in a frame that is persisted.
    ((size,),) = rows.select(F.sum(F.octet_length("text"))).collect()
    partitions = max(rows.sparkSession.sparkContext.defaultParallelism, 1 + size // SLICE_BYTES)
    return (
        rows.where(F.col("text") != "")
        .join(F.broadcast(rows.sparkSession.createDataFrame(known)), "label")
        .select("category_id", "text", "weight")
        .repartition(partitions, "category_id", "text")
        .groupBy("category_id", "text")
        .agg(F.sum("weight").alias("weight"))
    )
