import math
import random

import pytest
import simple_icd_10_cm as icd

import hierdb
from hierdb.blend.train import refreshing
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


def test_accuracy_and_calibration_on_diagnoses(build):
    """Inclusion terms of ICD-10-CM's first chapters; every fourth term of a code is held out."""
    training, held_out = [], []
    for code in dict.fromkeys(icd.get_all_codes()):
        if code[0] in "ABCDE" and (terms := icd.get_inclusion_term(code)):
            lineage = [*reversed(icd.get_ancestors(code)), code]
            path = " > ".join(icd.get_description(each).replace(">", "") for each in lineage)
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


@pytest.mark.parametrize("small", [0, 10**9], ids=["changed categories only", "all categories"])
def test_updates_answer_at_once(build, monkeypatch, small):
    from hierdb.demo import EXAMPLES

    monkeypatch.setattr(refreshing, "SMALL_MODEL_WEIGHTS", small)
    model = build(EXAMPLES)
    learned = "SELECT count(*) FROM _hierdb.blend_weights WHERE trained <> search"
    ((before,),), old = rows(model, learned), best(model, "wireless earbuds")
    added = [("wooden theremin", "Instruments > Theremins"), ("gramophone horn", old)]
    model = hierdb.add(model, added)
    assert best(model, "theremin") == "Instruments > Theremins"
    assert best(model, "gramophone horn") == best(model, "wireless earbuds") == old
    assert rows(model, learned)[0][0] > 0.99 * before
    assert_same_answers(model, ["wooden theremin", "horn", "wireless earbuds"], k=3)

    model = hierdb.remove(model, added)
    assert "Instruments > Theremins" not in [
        each.category for each in model.classify("theremin", 9)
    ]
    assert rows(model, "FROM _hierdb.blend_features WHERE feature LIKE 'therem%'") == []
    assert best(model, "wireless earbuds") == old
