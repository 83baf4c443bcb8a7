import math
import random

import pytest

import hierdb
from tests.samples import assert_same_answers, random_examples, random_text, rows

FIVE_ROWS = [
    ("fresh apple", "Food > Apple"),
    ("fresh pear", "Food > Pear"),
    ("steel saw", "Tools > Saw"),
    ("claw hammer", "Tools > Hammer"),
    ("crime novel", "Books"),
]


def best(model, text, **options):
    return model.classify(text, **options)[0].category


def test_an_unsure_answer_backs_off_to_the_parent(build, stock):
    model = build(FIVE_ROWS[:3])
    assert best(model, "fresh", min_confidence=0.7) == "Food"
    with stock(model) as database:
        query = "SELECT category FROM classify('fresh', min_confidence := 0.7)"
        assert database.sql(query).fetchall() == [("Food",)]


def test_five_rows_give_sensible_answers(build):
    model = build(FIVE_ROWS)
    for text, path in FIVE_ROWS:
        (answer,) = model.classify(text)
        assert answer.category == path
        assert answer.confidence > 0.7
    assert best(model, "hammers") == "Tools > Hammer"
    assert model.classify("fresh")[0].confidence < 0.55


def test_names_and_descriptions_alone_classify(build):
    taxonomy = [
        {"path": "Food > Apples", "description": None},
        {"path": "Food > Citrus", "description": "oranges, lemons and limes"},
        {"path": "Tools > Saws", "description": None},
    ]
    model = build(taxonomy=taxonomy)
    assert best(model, "red apple") == "Food > Apples"
    assert best(model, "a lemon") == "Food > Citrus"


def test_a_category_without_examples_can_win(build):
    from hierdb.demo import EXAMPLES

    with hierdb.build(build(FIVE_ROWS).file.with_name("shop.duckdb"), EXAMPLES) as shop:
        paths = [path for (path,) in rows(shop, "SELECT path FROM _hierdb.categories")]
    taxonomy = [{"path": path} for path in [*paths, "Instruments > Theremins"]]
    assert best(build(EXAMPLES, taxonomy=taxonomy), "wooden theremin") == "Instruments > Theremins"


def test_a_text_with_several_categories_trains_each(build):
    model = build([*FIVE_ROWS, ("apple corer", "Tools > Corer"), ("apple corer", "Food > Apple")])
    found = {each.category for each in model.classify("apple corer", k=2)}
    assert found == {"Tools > Corer", "Food > Apple"}


def test_the_explanation_adds_up_to_the_confidence(shop):
    explained = shop.explain("wireless earbuds with a leather case", k=100)
    total = 1 + sum(math.exp(row["score"]) for row in explained)
    for row in explained:
        assert math.exp(row["score"]) / total == pytest.approx(row["confidence"], abs=1e-5)
        by_word = sum(word["weight"] for word in row["words"])
        assert by_word == pytest.approx(row["examples"] + row["ancestors"] + row["name"], abs=1e-4)
    assert explained[0]["words"][0]["word"] in ("wireless", "earbuds")


def test_order_and_threads_do_not_change_what_is_learned(build):
    examples, rng = random_examples(1, size=700), random.Random(1)
    texts = [random_text(rng) for _ in range(50)]
    one = build(examples, threads=1).classify_many(texts, k=3)
    assert build(rng.sample(examples, len(examples)), threads=2).classify_many(texts, k=3) == one


def test_accuracy_and_calibration_on_diagnoses(build, diagnoses):
    """Every fourth term of a code is held out."""
    training, held_out = [], []
    for path, terms in diagnoses.items():
        for place, term in enumerate(terms):
            (held_out if place % 4 == 1 else training).append((term, path))
    blend, published = build(training).evaluate(held_out, ["blend", "aggressive"])
    assert blend.texts > 400
    assert blend.exact > max(0.46, published.exact + 0.08)
    assert blend.calibration_error < 0.08
    assert {each.min_confidence: each.precision for each in blend.thresholds}[0.9] > 0.88


def test_a_stem_is_found_inside_a_compound(build):
    model = build([("www.example.org", "Concrete"), ("www.example.com", "Concerts")])
    (row,) = model.explain("bigconcretepumps", k=1)
    assert row["category"] == "Concrete"
    query = "WITH w AS (SELECT 'bigconcretepumps' AS word) SELECT feature FROM _hierdb.pieces('w')"
    assert rows(model, query) == [("concret",)]


def test_an_unrelated_text_does_not_back_off_to_the_branch_that_is_searched(shop):
    texts = ["dog grooming salon", "wireless earbuds", "steel guitar strings"]
    assert None not in shop.classify_many(texts, under="Home")["category"].to_pylist()
    found = shop.classify_many([*texts, "kitchen pan or knife"], under="Home", min_confidence=0.7)
    *unrelated, related = found["category"].to_pylist()
    assert unrelated == [None] * 3 and related.startswith("Home > Kitchen")
    assert_same_answers(shop, [*texts, "kitchen pan or knife"], under="Home", min_confidence=0.7)


def test_any_number_of_answers_can_be_asked_for(shop, cli):
    assert shop.classify("boots", k=2**63) == shop.classify("boots", k=100)
    assert shop.classify("boots", k=2**70, method="bm25")
    assert "at most" in cli("classify", shop.file, "boots", "--threads", 2**63, status=2).stderr
    for command in ("classify", "explain"):
        assert "Boots" in cli(command, shop.file, "boots", "--top", 2**63).stdout
