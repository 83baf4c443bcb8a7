"""scikit-learn's `X` as a table, and answers back in the library that `X` came from."""

import sys
from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import issparse

from hierdb.api.options import layout
from hierdb.errors import UsageError
from hierdb.read.texts import read_texts
from hierdb.score.joining import free_name

Names = str | Sequence[str] | None


def texts_of(X: Any, text: Names) -> pa.ChunkedArray:
    """Each row's text: the columns named, else the only column, else the column `text`."""
    if isinstance(X, str | bytes | PathLike):
        raise UsageError("X must hold one text for each row; put a single text in a list.")
    if issparse(X) or (isinstance(X, np.ndarray) and X.dtype.kind in "biufc"):
        raise UsageError("X must hold the texts themselves, not numbers: leave out the vectoriser.")
    if isinstance(X, np.ndarray) and X.ndim == 2:  # as from a ColumnTransformer
        X = {str(number): column for number, column in enumerate(X.T)}
        text = list(X)
    names = X.column_names if hasattr(X, "column_names") else getattr(X, "columns", None)
    if names is not None and len(names) == 1 and not text:
        text = [str(name) for name in names]
    elif names is None and not isinstance(X, dict):
        text = None
    batches = read_texts(X, layout({"text": text}))
    return pa.chunked_array([texts.cast(pa.string()) for _, texts in batches])


def rows_of(answers: pa.Table) -> np.ndarray:
    """The row of `X` that each answer belongs to."""
    return np.cumsum(answers["rank"].to_numpy() == 1) - 1


def answers_beside(X: Any, texts: pa.ChunkedArray, answers: pa.Table) -> Any:
    """`X` with the answers as further columns. Its own types and its index stay as they are."""
    rows = rows_of(answers)
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(X, pandas.DataFrame | pandas.Series):
        own = X.to_frame(X.name or "text") if isinstance(X, pandas.Series) else X
        added = _renamed(answers, own.columns).to_pandas()
        return own.iloc[rows].assign(**{name: column.array for name, column in added.items()})
    if polars and isinstance(X, polars.DataFrame | polars.Series):
        own = X.to_frame(X.name or "text") if isinstance(X, polars.Series) else X
        return own[rows].hstack(polars.from_arrow(_renamed(answers, own.columns)))
    own = pa.table(X) if isinstance(X, pa.Table | pa.RecordBatch) else pa.table({"text": texts})
    own = own if len(rows) == len(own) else own.take(rows)
    added = _renamed(answers, own.column_names)
    return pa.table(own.columns + added.columns, own.column_names + added.column_names)


def _renamed(answers: pa.Table, taken: Sequence[Any]) -> pa.Table:
    names = [str(name) for name in taken]
    return answers.rename_columns([free_name(name, names) for name in answers.column_names])
