import pytest


@pytest.mark.parametrize("options", [{}, {"method": "bm25"}, {"under": "Home"}], ids=str)
def test_a_branch_has_the_confidence_that_a_broader_answer_would(shop, options):
    text = "kitchen towels and pans"
    found = shop.branches(text, 3, **options)
    branches = {row["category"]: row["confidence"] for row in found}
    own = {row["category"]: row["own_confidence"] for row in found if row["own_confidence"]}

    assert own == {each.category: each.confidence for each in shop.classify(text, 3, **options)}
    answers = [shop.classify(text, min_confidence=n / 10, **options) for n in range(3, 10)]
    broader = {each[0][:2] for each in answers if each and each[0].status == "broader"}
    assert broader and dict(broader) == pytest.approx(
        {p: branches[p] for p, _ in broader}, abs=1e-4
    )


def test_confidences_that_are_no_rivals_are_not_summed(multi_label):
    found = multi_label.branches("k0w1 k0w2 k1w1 k1w2")

    assert found and {row["confidence"] for row in found} == {None}
