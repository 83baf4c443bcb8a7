"""A text that equals an example, a name or an alias gets that category."""

import math

import pytest

import hierdb
from tests.samples import assert_same_answers, assert_same_explanations

TAXONOMY = [
    {"path": "Dairy > Milk", "aliases": "moo juice"},
    {"path": "Sweets > Chocolate", "aliases": ""},
    {"path": "Sweets > Crème brûlée", "aliases": ""},
    {"path": "Sweets > Other", "aliases": ""},
]
EXAMPLES = [
    ("chocolate milk", "Dairy > Milk"),
    ("milk chocolate", "Sweets > Chocolate"),
    ("milk", "Sweets > Other"),
    ("cocoa > 70%", "Sweets > Chocolate"),
    ("cocoa < 70%", "Sweets > Other"),
    ("chocolate chocolate bar", "Dairy > Milk"),
    ("🍮", "Sweets > Crème brûlée"),
]


def matched(model, text):
    found = model.explain(text)
    return [r["category"] for r in found if any(w["word"] == "(exact match)" for w in r["words"])]


@pytest.mark.parametrize("exported", [False, True])
def test_examples_names_and_aliases(build, tmp_path, exported):
    model = build(EXAMPLES, taxonomy=TAXONOMY)
    model = hierdb.export(model, tmp_path / "app.duckdb") if exported else model
    known = [*EXAMPLES, ("Moo  Juice", "Dairy > Milk"), ("creme brulee", "Sweets > Crème brûlée")]
    texts = [f" {text.upper()}\t".replace(" ", "\xa0 ") for text, _ in known]
    found = model.classify_many(texts, min_confidence=0.95)["category"].to_pylist()
    assert found == [path for _, path in known]
    assert_same_answers(model, texts, k=3)
    assert_same_answers(model, texts, k=3, under="Dairy")
    assert_same_explanations(model, ["milk", "moo juice", "🍮"])
    assert model.classify("milk", under="Dairy")[0].confidence > 0.95


def test_explain_says_so_and_still_adds_up(build, cli):
    model = build(EXAMPLES, taxonomy=TAXONOMY)
    assert matched(model, "Chocolate chocolate BAR") == ["Dairy > Milk"]
    assert matched(model, "chocolate bar chocolate") == matched(model, "chocolate bar") == []
    explained = model.explain("moo juice", k=9)
    total = 1 + sum(math.exp(row["score"]) for row in explained)
    assert math.exp(explained[0]["score"]) / total == pytest.approx(explained[0]["confidence"])
    assert "exact match" in cli("explain", model.file, "moo juice").stderr


def test_a_long_text_must_be_equal_to_its_end(build):
    start = "terms and conditions apply " * 150
    model = build([(start + "apple", "Food"), (start + "saw", "Tools")])
    assert matched(model, start + "SAW") == ["Tools"]
    assert matched(model, start + "pear") == []
    assert_same_answers(model, [start + "saw", start + "pear"], k=2)


def test_every_entry_of_an_index_keeps_its_category(build, shuffled_diagnoses):
    found = build(shuffled_diagnoses).classify_many([text for text, _ in shuffled_diagnoses])
    given = {(text.lower(), path) for text, path in shuffled_diagnoses}
    pairs = zip(found["text"].to_pylist(), found["category"].to_pylist(), strict=True)
    assert [(text, path) for text, path in pairs if (text.lower(), path) not in given] == []


def test_many_categories_of_one_name_in_a_batch(build):
    model = build(taxonomy=[{"path": f"Aisle {number} > Other"} for number in range(30)])
    found = model.classify_many(["aisle"] * 300 + ["other"], k=40).to_pylist()
    assert sum(row["text"] == "other" for row in found) == 30
