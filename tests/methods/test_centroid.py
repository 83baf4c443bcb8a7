import math
import random

import pytest

from tests.methods import concept_oracle as oracle
from tests.samples import random_examples, random_text


def test_a_case_worked_by_hand(build):
    examples = [("red", "A"), ("red blue", "A > B"), ("green", "A > C")]
    model = build(examples, methods="centroid", parameters={"centroid.alpha": 0.5})
    red, rare = math.log(1 + 3 / 2), math.log(1 + 3 / 1)
    # v'(A) = (.75 red, .25 blue, .25 green), and B and C each add all of it.
    expected = {
        "A": 0.25 * rare / math.hypot(0.75 * red, 0.25 * rare, 0.25 * rare),
        "A > B": 1.25 * rare / math.hypot(1.75 * red, 1.25 * rare, 0.25 * rare),
        "A > C": 0.25 * rare / math.hypot(0.75 * red, 0.25 * rare, 1.25 * rare),
    }
    rows = model.explain("blue", method="centroid", parameters={"parent_share": 1})
    assert {row["category"]: row["score"] for row in rows} == pytest.approx(expected, abs=1e-6)
    assert rows[0]["ancestors"] == pytest.approx(rows[0]["score"] / 5, abs=1e-6)


@pytest.mark.parametrize(("seed", "alpha"), [(1, 0.7), (2, 1.0)])
def test_confidences_equal_the_dense_formula(build, seed, alpha):
    examples, rng = random_examples(seed), random.Random(seed)
    model = build(examples, methods="centroid", parameters={"centroid.alpha": alpha})
    texts = sorted({random_text(rng) for _ in range(12)})
    for share in (0, 0.4):
        options = {"method": "centroid", "parameters": {"parent_share": share}}
        rows = model.classify_many(texts, 25, **options).to_pylist()
        for text in texts:
            got = {
                r["category"]: r["confidence"] for r in rows if r["text"] == text and r["category"]
            }
            expected = oracle.shares(oracle.word_cosines(examples, text, alpha, share))
            assert got == pytest.approx(expected, abs=1e-6)


def test_a_listed_category_without_examples_is_reached_by_its_name(build):
    taxonomy = {"path": ["Food > Fruit", "Tools > Saws"]}
    model = build([("red apple", "Food > Fruit")], taxonomy=taxonomy, methods="centroid")
    assert model.classify("a saw", method="centroid")[0].category == "Tools > Saws"
    assert model.classify("a saw", under="Food", method="centroid") == []
