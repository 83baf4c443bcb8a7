import csv
import logging
import re

import pytest

import hierdb
from hierdb import spark as on_spark
from hierdb.demo import EXAMPLES, TEXTS
from tests import contents
from tests.programs import DOCS

with EXAMPLES.open(encoding="utf-8") as file:
    SHOP = [(row["text"], row["path"]) for row in csv.DictReader(file)]
UNTIDY = [
    *SHOP,
    *SHOP[:40],
    *((f"  {text}\t", path.replace(" > ", "  >  ")) for text, path in SHOP[40:60]),
    ("新鲜苹果 Crème BRÛLÉE İstanbul", "Food > Déjà vu"),
    ("!!!", "Wordless"),
    ("", "Only empty texts"),
    (None, "Home"),
    ("no path", None),
]


@pytest.fixture(scope="module")
def examples(spark):
    return spark.createDataFrame(UNTIDY, "text string, path string").repartition(3)


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with hierdb.build(tmp_path_factory.mktemp("local") / "local.duckdb", UNTIDY) as model:
        yield model


@pytest.fixture(scope="module")
def sampled(examples, tmp_path_factory):
    file = tmp_path_factory.mktemp("sampled") / "sampled.duckdb"
    with on_spark.build(file, examples, sample=150) as model:
        yield model


def test_the_pages_example_gives_the_model_of_a_local_build(
    spark, examples, local, tmp_path, monkeypatch, caplog
):
    examples.createOrReplaceTempView("products")
    spark.createDataFrame([(TEXTS[1],)], ["title"]).createOrReplaceTempView("inbox")
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "spark.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    names = {"spark": spark}
    with caplog.at_level(logging.WARNING):
        exec(example, names)
    model = names["model"]
    assert names["filed"].collect()[0].category == local.classify(TEXTS[1])[0].category
    assert caplog.messages == ["Skipped 2 rows: empty text.", "Skipped 1 row: no path."]
    assert contents.counts(model) == contents.counts(local)
    expected = [pytest.approx(row, abs=1e-4) for row in contents.answers(local, TEXTS)]
    assert contents.answers(model, TEXTS) == expected
    hierdb.add(model, [("brass telescope", "Optics")])
    assert model.info()["documents"] == local.info()["documents"] + 1
    model.close()


def test_a_sampled_model_has_the_counts_of_every_document(sampled, local):
    ours, theirs = contents.counts(sampled), contents.counts(local)
    del ours["documents"], theirs["documents"]
    assert ours == theirs
    assert sampled.tree() == local.tree()
    for method in ("bm25", "lm", "passive"):
        answers = [contents.answers(model, TEXTS, method=method) for model in (sampled, local)]
        assert answers[0] == answers[1]


def test_the_sample_is_bounded_and_keeps_every_category(sampled, local):
    kept, everything = contents.documents(sampled), contents.documents(local)
    assert sampled.info()["sampled"] and not local.info()["sampled"]
    assert len(kept) == 150 and kept < everything
    assert {path for _, path in kept} == {path for _, path in everything}
    text, path = max(kept, key=lambda document: (len(document[0]), document))
    assert sampled.classify(text)[0].category == path


@pytest.mark.parametrize(
    "change",
    [
        lambda file: hierdb.add(file, SHOP[:1]),
        lambda file: hierdb.remove(file, category="Home"),
        lambda file: hierdb.move(file, "Home", "House"),
        hierdb.refit,
        hierdb.tune,
    ],
    ids=["add", "remove", "move", "refit", "tune"],
)
def test_a_sampled_model_refuses_what_would_spoil_its_counts(sampled, change):
    before = sampled.file.read_bytes()
    with pytest.raises(hierdb.ModelError, match=r"only 150 of its documents.*spark\.build"):
        change(sampled.file)
    assert sampled.file.read_bytes() == before


def test_a_sampled_model_can_be_exported(sampled, tmp_path):
    with hierdb.export(sampled, tmp_path / "export.duckdb") as export:
        assert contents.answers(export, TEXTS) == contents.answers(sampled, TEXTS)


def test_columns_taxonomy_and_a_sample_smaller_than_the_tree(spark, build, tmp_path):
    rows = [
        ("red", "apple", "Food", "Fruit"),
        ("ripe", "pear", "Food", "Fruit"),
        ("groceries", None, "Food", None),
        ("steel", "saw", "Tools", "> 5 kg"),
    ]
    names = ["a.title", "Body", "l1", "l2"]
    taxonomy = {"l1": ["Food", "Tools", "Books"], "l2": ["Fruit", "> 5 kg", None]}
    options = {"text": ["a.title", "body"], "path": ["l1", "l2"], "taxonomy": taxonomy}
    frame = spark.createDataFrame(rows, names)
    with on_spark.build(tmp_path / "levels.duckdb", frame, sample=1, **options) as model:
        ours = contents.counts(model)
    theirs = contents.counts(build([dict(zip(names, row, strict=True)) for row in rows], **options))
    assert len(ours.pop("documents")) == 3 and len(theirs.pop("documents")) == 4
    assert ours == theirs


def test_mistakes_are_named_and_leave_no_model(spark, tmp_path):
    file = tmp_path / "model.duckdb"
    frame = spark.createDataFrame([("apple", "Fod"), ("pear", "Fod")], ["text", "label"])
    with pytest.raises(hierdb.InputError, match="no column 'path'"):
        on_spark.build(file, frame)
    with pytest.raises(hierdb.InputError, match=r"'Fod': 2 rows.*the nearest is 'Food'"):
        on_spark.build(file, frame, path="label", taxonomy={"label": ["Food"]})
    with pytest.raises(hierdb.InputError, match="No examples"):
        on_spark.build(file, frame.limit(0), path="label")
    with pytest.raises(hierdb.UsageError, match="sample must be"):
        on_spark.build(file, frame, path="label", sample=0.1)
    with pytest.raises(hierdb.UsageError, match="Expected a Spark DataFrame, not list"):
        on_spark.build(file, SHOP)
    assert not file.exists()


def test_repeats_and_weights_count_as_in_a_local_build(spark, build, tmp_path):
    given = [("pilot", "Air", 1.0), ("pilot", "Sea", 2.5), ("pilot", "Sea", 1.0), ("x", "Y", 0.0)]
    frame, query = (
        spark.createDataFrame(given, ["text", "path", "n"]),
        "FROM _hierdb.documents ORDER BY ALL",
    )
    with on_spark.build(tmp_path / "weighted.duckdb", frame, weight="n") as model:
        assert model.sql(query) == build(frame.toArrow(), weight="n").sql(query)
        assert model.sql(query)["weight"].to_pylist() == [1, 3.5]
