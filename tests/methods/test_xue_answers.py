"""What every method promises, checked on cosine, deep and top-down."""

import pytest

import hierdb
from tests.samples import rows

EXAMPLES = [
    ("groceries", "Food"),
    ("fresh apple", "Food > Apple"),
    ("fresh pear", "Food > Pear"),
    ("steel saw", "Tools > Saw"),
    ("apple peeler", "Tools > Peeler"),
]
METHODS = ["cosine", "deep", "top-down"]
IN_SQL = [*((method, {}) for method in METHODS), ("deep", {"training": "top-down"})]
VARIANTS = [*IN_SQL, ("deep", {"classifier": "svm"})]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    file = tmp_path_factory.mktemp("xue") / "model.duckdb"
    with hierdb.build(file, EXAMPLES, methods=METHODS) as model:
        yield model


@pytest.mark.parametrize(("method", "parameters"), VARIANTS, ids=str)
def test_under_top_and_min_confidence(model, method, parameters):
    def found(texts, k=1, **options):
        answers = model.classify_many(texts, k, method=method, parameters=parameters, **options)
        return answers["category"].to_pylist()

    texts = ["steel saw", "", None, "zzqx", "the", "groceries"]
    assert found(texts) == ["Tools > Saw", None, None, None, None, "Food"]
    assert found(["fresh apple saw"], 9, under="Tools > Peeler") == ["Tools > Peeler"]
    assert found(["fresh pear"], min_confidence=0.7) in (["Food"], ["Food > Pear"])
    assert found(["fresh"], min_confidence=0.6, under="Food") == ["Food"]
    assert found([]) == []


@pytest.mark.parametrize(("method", "parameters"), IN_SQL, ids=str)
def test_an_explanation_names_the_telling_word(model, method, parameters):
    best, second = model.explain("fresh pear pear", 2, method=method, parameters=parameters)
    assert (best["category"], best["words"][0]["word"]) == ("Food > Pear", "pear")
    assert best["score"] > second["score"]


@pytest.mark.parametrize("method", METHODS)
def test_stock_duckdb_gives_the_same_answers(model, stock, method):
    expected = [
        (p.rank, p.category, p.confidence) for p in model.classify("apple", 3, method=method)
    ]
    with stock(model) as connection:
        query = f"FROM classify_{method.replace('-', '_')}('apple', k := 3)"
        assert connection.sql(query).fetchall() == expected
    assert len(expected) > 1


def test_a_model_that_does_not_ask_has_none_of_their_tables(model, shop):
    query = "SELECT table_name FROM duckdb_tables() WHERE table_name SIMILAR TO '(gram|top_down).*'"
    assert rows(model, query)
    assert not rows(shop, query)
