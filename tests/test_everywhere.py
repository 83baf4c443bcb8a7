"""One model, and the same answers wherever it is used."""

import json

import pandas as pd
import pytest

import hierdb
from hierdb import spark as on_spark
from hierdb.demo import EXAMPLES
from hierdb.sklearn import HierDBClassifier
from tests.programs import DOCS

TEXTS = [
    "wireless earbuds with charging case",
    "Chef's KNIFE, 8\" blade; $1 -- off",
    "hiking boots\nfor men",
    "Crème brûlée dishes 🍮 苹果",
    "frying pans " * 300,
    "zzqx",
    "",
]
K = 2  # as in the Node example


def answer(row):
    return {column: row[column] for column in ("id", "rank", "category", "confidence")}


def json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_every_interface_gives_the_same_answers(shop, cli, stock, node, serving, spark, tmp_path):
    inbox = pd.DataFrame({"id": range(len(TEXTS)), "text": TEXTS})
    expected = shop.classify_many(inbox, K).to_pylist()
    assert [row["category"] is None for row in expected] == [False] * 5 * K + [True] * 2
    found = {}

    inbox.to_json(tmp_path / "inbox.jsonl", orient="records", lines=True)
    done = cli("classify", shop.file, "--input", "inbox.jsonl", "--top", K, "--format", "jsonl")
    found["command line"] = json_lines(done.stdout)

    with stock(shop) as connection:
        connection.register("inbox", inbox)
        result = connection.sql(f"FROM classify_table('inbox', k := {K})")
        found["SQL"] = result.to_arrow_table().to_pylist()

    done = node(hierdb.export(shop, tmp_path / "app.duckdb").file, *TEXTS)
    assert done.returncode == 0, done.stderr
    found["Node"] = json_lines(done.stdout)

    with serving(shop.file) as client:
        found["HTTP"] = client.post("/classify_many", json={"texts": TEXTS, "k": K}).json()

    examples = pd.read_csv(EXAMPLES)
    estimator = HierDBClassifier(text="text").fit(examples, examples["path"])
    frame = estimator.classify(inbox, K)
    found["scikit-learn"] = frame.astype(object).where(frame.notna(), None).to_dict("records")

    frame = spark.createDataFrame(list(enumerate(TEXTS)), "id long, text string")
    found["Spark"] = on_spark.classify(shop, frame, K).toArrow().to_pylist()

    # SQL and the in-memory executor round their sums differently.
    wanted = [pytest.approx(answer(row), abs=1e-4) for row in expected]
    for interface, rows in found.items():
        assert list(map(answer, rows)) == wanted, interface


def test_the_page_shows_the_node_example_as_it_is():
    example = (DOCS / "node" / "classify.mjs").read_text("utf-8")
    assert f"```js\n{example}```" in (DOCS / "apps.md").read_text("utf-8")
