import os
import shutil
from datetime import datetime
from decimal import Decimal

import pytest

import hierdb
from hierdb import spark as on_spark
from hierdb.demo import TEXTS


def test_two_executor_processes_give_the_answers_of_python(spark, shop):
    def with_executor(batches):
        for batch in batches:  # a Python worker's parent is its executor's own daemon
            yield batch.append_column("executor", [os.getppid()] * len(batch))

    texts = [f"{text} {number}" for number in range(50) for text in TEXTS] + ["", None, "zzqx"]
    frame = spark.createDataFrame(list(enumerate(texts)), "id long, text string")
    answers = on_spark.classify(shop, frame, 2)
    schema = f"{answers.schema.toDDL()}, executor long"
    rows = answers.mapInArrow(with_executor, schema).toArrow()
    assert len(set(rows["executor"].to_pylist())) == 2
    expected = shop.classify_many({"id": range(len(texts)), "text": texts}, 2)
    assert rows.drop_columns("executor").to_pylist() == expected.to_pylist()


def test_own_columns_and_options_pass_through(spark, build):
    taxonomy = {"path": ["Food > Apple", "Food > Pear", "Tools"], "code": ["01", "02", "03"]}
    model = build([("fresh apple", "01"), ("fresh pear", "02"), ("saw", "03")], taxonomy=taxonomy)
    row = ("fresh", "pear", "old", Decimal("1.50"), datetime(2020, 1, 2, 3), {"a": [1]})
    schema = (
        "`a.b` string, body string, Category string, own decimal(5, 2), own timestamp, "
        "tags map<string, array<int>>"
    )
    frame = spark.createDataFrame([row], schema)
    options = {"method": "bm25", "parameters": {"k1": 2}, "under": "food", "min_confidence": 0.5}
    answers = on_spark.classify(model.file, frame, text=["a.b", "body"], **options)
    added = "rank hierdb_category confidence code status best_guess guess_confidence"
    assert answers.columns == [*frame.columns, *added.split()]
    (best,) = model.classify("fresh pear", **options)
    assert [tuple(found) for found in answers.collect()] == [
        (*row, 1, "Food > Pear", best.confidence, "02", "filed", None, None)
    ]


def test_a_result_keeps_the_model_that_it_was_made_with(spark, shop, tmp_path):
    file = shutil.copy(shop.file, tmp_path / "shop.duckdb")
    frame = spark.createDataFrame([("frying pan",)], ["text"])
    before = on_spark.classify(file, frame, method="bm25")
    hierdb.move(file, "Home", "House")
    after = on_spark.classify(file, frame, method="bm25")
    tops = [row.category.split(" > ")[0] for row in before.union(after).collect()]
    assert tops == ["Home", "House"]


def test_mistakes_are_found_before_any_task_runs(spark, shop, tmp_path):
    frame = spark.createDataFrame([("frying pan",)], ["title"])
    for error, message, options in [
        (hierdb.InputError, "no column 'text'", {}),
        (hierdb.UsageError, "Hom", {"text": "title", "under": "Hom"}),
        (hierdb.UsageError, "1 or more", {"text": "title", "k": 0}),
        (hierdb.ModelError, "not prepared", {"text": "title", "method": "deep"}),
    ]:
        with pytest.raises(error, match=message):
            on_spark.classify(shop, frame, **options)
    with pytest.raises(hierdb.ModelError, match="no model"):
        on_spark.classify(tmp_path / "missing.duckdb", frame)
