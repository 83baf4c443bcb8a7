import datetime
import decimal
import io
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hierdb.errors import InputError
from hierdb.read.layout import Layout
from hierdb.read.rows import BATCH_BYTES, BATCH_ROWS
from hierdb.read.texts import read_texts

TEXTS = ["apple", "", None, " two\nlines "]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        iter,
        pa.array,
        pd.Series,
        pl.Series,
        lambda items: np.array(items, object),
        lambda items: pa.chunked_array([items[:1], items[1:]]),
        lambda items: pa.array(items).dictionary_encode(),
        lambda items: [{"text": item} for item in items],
        lambda items: duckdb.connect().sql("SELECT unnest($1) AS text", params=[items]),
    ],
)
def test_every_column_in_memory_gives_one_row_for_each_text(texts, convert):
    assert texts(convert(TEXTS)) == [({"text": text}, text) for text in TEXTS]


@pytest.mark.parametrize("source", [[], pa.table({"text": pa.array([], pa.string())})])
def test_no_texts_still_give_a_batch(source):
    [(batch, column)] = read_texts(source, Layout())
    assert (batch.schema, column.type) == (pa.schema({"text": pa.string()}), pa.string())


def test_typed_columns_pass_through(texts, tmp_path):
    row = {"id": "007", "n": 7, "day": datetime.date(2020, 1, 2), "cost": decimal.Decimal("1.50")}
    row |= {"tags": ["red", "ripe"], "Title": "apple"}
    pq.write_table(pa.Table.from_pylist([row]), tmp_path / "a.parquet")
    assert texts(tmp_path / "a.parquet", text=("title", "tags")) == [(row, "apple red ripe")]


def test_a_frame_keeps_its_named_index_and_mixed_columns(texts):
    frame = pd.DataFrame({"sku": ["a", "b"], "id": [1, "x"], "text": ["apple", np.nan]})
    assert texts(frame.set_index("sku")) == [
        ({"sku": "a", "id": "1", "text": "apple"}, "apple"),
        ({"sku": "b", "id": "x", "text": None}, None),
    ]


def test_rows_from_polars_can_be_repeated():
    frame = pl.DataFrame({"text": ["a"], "tags": [["x"]], "more": [{"k": "v"}]})
    [(batch, _)] = read_texts(frame, Layout())
    assert batch.take([0, 0]).to_pylist() == frame.to_dicts() * 2


def test_batches_are_bounded_in_rows_and_bytes():
    sizes = [len(batch) for batch, _ in read_texts(["a"] * (BATCH_ROWS + 1), Layout())]
    assert sizes == [BATCH_ROWS, 1]
    long = [batch.nbytes for batch, _ in read_texts(["a" * 2**20] * 40, Layout())]
    assert len(long) == 2 and max(long) <= BATCH_BYTES


def test_half_a_surrogate_pair_gets_a_message(texts):
    with pytest.raises(InputError, match="not valid Unicode"):
        texts(["a\ud800"])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("red apple", ["red apple"]),
        ("red apple\r\n", ["red apple"]),
        ('a, "b\n\n[c]\x0cd\n', ['a, "b', "", "[c]\x0cd"]),
        ("", []),
        ("id,text\n1,apple\n", ["apple"]),
        ("text\napple\n", ["apple"]),
        ("Inbox\n\nid,text\n1,apple\n", ["apple"]),
        ("Text, call or write\n", ["Text, call or write"]),
        ("ID\tText\n1\tapple\n", ["apple"]),
        ('{"text": "apple"}\n', ["apple"]),
        ('["apple", "saw"]', ["apple", "saw"]),
    ],
)
def test_stdin_is_recognised_by_its_content(texts, monkeypatch, content, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert [text for _, text in texts("-")] == expected


def test_a_table_without_a_text_column_is_not_taken_for_lines(texts, save):
    with pytest.raises(InputError, match=r"--text title$"):
        texts(save("inbox.txt", "id,title\n1,apple\n"))


def test_only_a_column_of_several_types_becomes_text(texts):
    day = datetime.date(2020, 1, 2)
    columns = {"text": ["a", "b"], "mixed": [day, 5], "gap": [True, np.nan], "n": [1, 2.5]}
    assert [row for row, _ in texts(columns)] == [
        {"text": "a", "mixed": "2020-01-02", "gap": True, "n": 1},
        {"text": "b", "mixed": "5", "gap": None, "n": 2.5},
    ]
