"""What every built-in method must answer, on the cases that trip classifiers up."""

import random

import pytest

import hierdb
from hierdb.methods import METHODS
from tests.samples import random_examples, random_text

every_method = pytest.mark.parametrize("method", [m.name for m in METHODS.values() if m.always])
EXAMPLES = [
    ("groceries", "Food"),
    ("apple", "Food > Fruit"),
    ("novel", "Books"),
    ("tie", "Men > Other"),
    ("veil", "Women > Other"),
    ("新鲜苹果", "食品"),
    ("钢制锤子", "工具"),
    ("twin", "Tied > B"),
    ("twin", "Tied > C"),
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with hierdb.build(tmp_path_factory.mktemp("answers") / "model.duckdb", EXAMPLES) as model:
        yield model


def categories(model, texts, method, **options):
    return model.classify_many(texts, method=method, **options)["category"].to_pylist()


@every_method
def test_any_node_can_be_the_answer(model, method):
    texts, paths = zip(*EXAMPLES[:7], strict=True)
    assert categories(model, [*texts, "苹果"], method) == [*paths, "食品"]


@every_method
def test_texts_without_evidence_keep_their_rows(model, method):
    texts = ["apple", "", None, "a\nnovel", "zzqx", "   "]
    result = model.classify_many({"id": list("abcdef"), "text": texts}, method=method)
    assert result["id"].to_pylist() == list("abcdef")
    assert result["category"].to_pylist() == ["Food > Fruit", None, None, "Books", None, None]
    assert model.classify("zzqx", method=method) == model.classify(None, method=method) == []


@every_method
def test_small_batches_have_one_schema(model, method):
    results = [model.classify_many(["apple", "zzqx"][:n], method=method) for n in range(3)]
    assert [result.num_rows for result in results] == [0, 1, 2]
    assert results[0].schema == results[1].schema == results[2].schema
    assert results[0].column_names == ["text", "rank", "category", "confidence"]


@every_method
def test_a_very_repetitive_text(model, method):
    (answer,) = model.classify("apple " * 10_000, method=method)
    assert answer.category == "Food > Fruit"
    assert 0 < answer.confidence <= 1


@every_method
def test_ties_go_by_path(model, method):
    first, second = model.classify("twin", 2, method=method)
    assert (first.category, second.category) == ("Tied > B", "Tied > C")
    assert first.confidence == second.confidence


@every_method
def test_min_confidence_backs_off_or_abstains(model, method):
    assert categories(model, ["twin", "tie veil"], method, k=3, min_confidence=0.7) == [
        "Tied",
        None,
    ]


@every_method
def test_under_searches_one_branch(model, method):
    texts = ["apple apple veil", "novel"]
    assert categories(model, texts, method, k=5, under="women") == ["Women > Other", None]
    with pytest.raises(hierdb.UsageError, match="nearest is 'Women'"):
        model.classify("veil", under="Womn", method=method)


def test_top_10_of_one_or_two_categories(build):
    for examples in ([("red apple", "Food")], [("red apple", "Food"), ("red saw", "Tools")]):
        model = build(examples)
        for method in model.info()["methods"]:
            assert len(model.classify("red", 10, method=method)) == len(examples)


def test_row_order_and_threads_change_nothing(build):
    rng = random.Random(1)
    examples, texts = random_examples(1, size=400), [random_text(rng) for _ in range(40)]
    one = build(examples, threads=1)
    two = build(rng.sample(examples, len(examples)), threads=2)
    for method in one.info()["methods"]:
        assert one.classify_many(texts, 3, method=method) == two.classify_many(
            texts, 3, method=method
        )


def test_an_inputs_own_columns_are_kept(model):
    result = model.classify_many({"text": ["apple"], "Category": ["mine"]})
    assert result.column_names == ["text", "Category", "rank", "hierdb_category", "confidence"]
    assert result["Category"].to_pylist() == ["mine"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "1 or more"),
        ({"min_confidence": 90}, "between 0 and 1"),
        ({"method": "magic"}, "Choose from"),
        ({"method": "lm", "parameters": {"mew": 1}}, "lm has candidates"),
        ({"method": "lm", "parameters": {"mu": "lots"}}, "mu must be a number"),
        ({"method": "aggressive", "parameters": {"passes": 1}}, "hierdb refit"),
    ],
)
def test_bad_arguments_are_named(model, options, message):
    with pytest.raises(hierdb.UsageError, match=message):
        model.classify("apple", **options)
