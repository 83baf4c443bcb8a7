"""Classify a DataFrame where it lies."""

import os
import shutil
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructField, StructType

import hierdb
from hierdb.api.model import Model
from hierdb.api.options import File
from hierdb.api.targets import file_of
from hierdb.parameters import Values
from hierdb.spark import executors
from hierdb.spark.frames import checked_frame, plainly_named


def classify(
    model: File | Model,
    texts: DataFrame,
    k: int = 1,
    *,
    min_confidence: float | None = None,
    precision: float | None = None,
    under: str | None = None,
    method: str | None = None,
    parameters: Values | None = None,
    text: str | Sequence[str] | None = None,
) -> DataFrame:
    """`Model.classify_many` for Spark: the input's columns, then rank, category and confidence.

    The result is lazy, and answers from the file as it is now, whatever replaces it later.
    """
    options: dict[str, Any] = {
        "k": k,
        "min_confidence": min_confidence,
        "precision": precision,
        "under": under,
        "method": method,
        "parameters": parameters,
        "text": text,
    }
    names = checked_frame(texts).columns
    # Classifying no rows finds any mistake here, rather than in every task, and names the columns.
    with hierdb.open(file_of(model), in_memory=False) as opened:
        no_rows = pa.Table.from_arrays([pa.array([], pa.string())] * len(names), names)
        answers = opened.classify_many(no_rows, **options).schema
    fields = [*texts.schema, *from_arrow_schema(answers).fields[len(names) :]]
    plain = [
        StructField(name, field.dataType, field.nullable, field.metadata)
        for name, field in zip(executors.plain_names(len(fields)), fields, strict=True)
    ]
    copy, context = _lasting_copy(file_of(model)), texts.sparkSession.sparkContext
    if not any(shipped.endswith(copy.name) for shipped in context.listFiles):
        context.addFile(str(copy))
    work = partial(executors.classified, file=copy.name, names=names, **options)
    return plainly_named(texts).mapInArrow(work, StructType(plain)).toDF(*answers.names)


def _lasting_copy(file: Path) -> Path:
    """Spark knows a file by its name alone, and reads it whenever an executor asks."""
    with file.open("rb") as source:
        status = os.fstat(source.fileno())
        version = f"{status.st_dev}-{status.st_ino}-{status.st_mtime_ns}"
        copy = Path(_folder().name, f"hierdb-{version}.duckdb")
        if not copy.exists():
            with NamedTemporaryFile(dir=copy.parent, delete=False) as draft:
                shutil.copyfileobj(source, draft)
            Path(draft.name).replace(copy)
    return copy


@cache
def _folder() -> TemporaryDirectory[str]:
    """It is deleted when Python exits."""
    return TemporaryDirectory(prefix="hierdb-")
