"""From the tables of a model file to arrays."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from hierdb.blend.index.index import Index
from hierdb.blend.index.postings import Postings
from hierdb.blend.index.query import Weighing
from hierdb.blend.index.signals import Weights
from hierdb.blend.soundness import LARGEST
from hierdb.blend.spec import CONSTANTS, RELATIVES
from hierdb.blend.stored_spec import COLUMNS
from hierdb.blend.text.alphabet import Cursors
from hierdb.blend.text.features import Reader
from hierdb.blend.text.words import Lexicon
from hierdb.parallel import chunks
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.soundness import Fault


def load_reader(cursors: Cursors) -> Reader:
    with cursors() as cursor:
        features = cursor.sql("SELECT feature_id, kind, feature FROM _hierdb.blend_features")
        pieces = cursor.table("_hierdb.blend_pieces").to_arrow_table()["feature"]
        return Reader(Lexicon(cursors), features.to_arrow_table(), pieces)


def load_index(connection: Connection, reader: Reader) -> Index:
    features = connection.sql("SELECT feature_id, idf FROM _hierdb.blend_features").fetchnumpy()
    idfs = np.zeros(reader.size, np.float32)
    idfs[features["feature_id"]] = features["idf"]
    branches = connection.table("_hierdb.blend_branch_weights")
    categories = connection.table("_hierdb.blend_categories").to_arrow_table()
    return index_of(
        connection,
        reader.lexicon,
        idfs,
        load_weights(connection, reader.size),
        _postings(branches, reader.size, COLUMNS["blend_branch_weights"]),
        categories,
    )


def index_of(
    connection: Connection,
    lexicon: Lexicon,
    idfs: np.ndarray,
    own: Postings,
    branches: Postings,
    categories: pa.Table,
) -> Index:
    """`categories` has the rows of blend_categories."""
    size = scripts.scalar(
        connection, "SELECT coalesce(max(category_id), 0) + 1 FROM _hierdb.categories"
    )
    ids = categories["category_id"].to_numpy()
    allowed = np.zeros(size, np.bool_)
    allowed[ids] = True
    relatives = np.zeros((size, len(RELATIVES)), np.int32)
    traits = np.zeros((size, len(COLUMNS["blend_categories"])), np.float32)
    listed = categories["relatives"].combine_chunks().flatten().to_numpy()
    relatives[ids] = listed.reshape(-1, len(RELATIVES))
    traits[ids] = np.column_stack([categories[name] for name in COLUMNS["blend_categories"]])
    padding = scripts.scalar(connection, "SELECT _hierdb.padding(?)", len(ids))
    if not all(0 < each < LARGEST for each in (padding, *lexicon.emphasis)):
        raise Fault("its macros for a text's weights give impossible values")
    peaks = np.maximum.reduceat(
        np.append(own.search, np.float32(0)), own.starts[:-1].view(np.int64)
    )
    features = np.stack([idfs, peaks, np.diff(own.starts)], axis=1, dtype=np.float32)
    weighing = Weighing(features, lexicon.emphasis, padding, float(CONSTANTS["search_budget"]))
    return Index(weighing, Weights(own, branches, relatives, traits), allowed)


def candidate_count(connection: Connection, asked: int, categories: int) -> int:
    return scripts.scalar(connection, "SELECT _hierdb.candidate_count(?, ?)", asked, categories)


def load_weights(
    connection: Connection,
    features: int,
    *,
    uncut: bool = False,
    columns: Sequence[str] = COLUMNS["blend_weights"],
) -> Postings:
    """The short lists, or all rows."""
    rows = connection.table("_hierdb.blend_weights")
    return _postings(rows if uncut else rows.filter("shortlisted"), features, columns)


def _postings(rows: DuckDBPyRelation, features: int, columns: Sequence[str]) -> Postings:
    """From rows of (feature_id, category_id) and the columns, a batch at a time."""
    size = rows.count("*").fetchall()[0][0]
    keys, weights = np.empty((size, 2), np.uint32), np.empty((size, len(columns)), np.float32)
    start = 0
    for batch in pa.RecordBatchReader.from_stream(
        rows.select("feature_id", "category_id", *columns)
    ):
        part, start = slice(start, start + len(batch)), start + len(batch)
        arrays = [column.to_numpy() for column in batch.columns]
        keys[part, 1], keys[part, 0] = arrays[:2]
        for some in chunks(len(batch), 4096):  # few enough to stay cached
            np.stack([each[some] for each in arrays[2:]], axis=1, out=weights[part][some])
    packed = keys.view(np.uint64).ravel()
    if (packed[1:] < packed[:-1]).any():  # an update adds its rows at the end
        order = np.argsort(packed, kind="stable")
        keys, weights, packed = keys.take(order, axis=0), weights.take(order, axis=0), packed[order]
    if (packed[1:] == packed[:-1]).any():  # the kernels have room for one row of each
        raise Fault("a category has two rows of weights for one feature")
    search = np.empty(0, np.float32)
    if "search" in columns:
        search = weights[:, columns.index("search")].copy()
    return Postings(Postings.starts_of(keys[:, 1], features), keys[:, 0].copy(), search, weights)
