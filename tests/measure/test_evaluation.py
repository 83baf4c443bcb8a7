from dataclasses import astuple

import pytest

from tests.samples import goods

EXAMPLES = [("apple", "Food > Fruit"), ("bread", "Food > Bakery > Loaves"), ("saw", "Tools")]


def test_level_measures_by_hand(build):
    test = [
        ("apple", "Food > Fruit"),  # right
        ("bread", "Food > Fruit"),  # right at level 1, and too deep
        ("saw", "Food > Bakery > Loaves"),  # wrong, and too shallow
        ("zzqx", "Tools"),  # no prediction
    ]
    (result,) = build(EXAMPLES).evaluate(test, "bm25")

    counts = [(level.right, level.predictions, level.answers) for level in result.levels]
    assert counts == [(2, 3, 4), (1, 2, 3), (0, 1, 1)]
    assert [level.micro_f1 for level in result.levels] == pytest.approx([4 / 7, 2 / 5, 0])
    # Level 1: Food 4/5 and Tools 0. Level 2: Fruit 2/3 and Bakery 0.
    assert [level.macro_f1 for level in result.levels] == pytest.approx([2 / 5, 1 / 3, 0])
    assert (result.texts, result.exact) == (4, 0.25)
    assert result.micro_f1 == pytest.approx(6 / 14)
    assert result.macro_f1 == pytest.approx((2 / 5 + 1 / 3) / 3)
    assert (result.candidates_hold_answer, result.candidates_hold_top_level) == (0.25, 0.5)
    # Three answers at confidence 1, of which one is right.
    assert result.calibration_error == pytest.approx(2 / 3)
    surest = result.thresholds[-1]
    assert (surest.answered, surest.mean_depth) == (0.75, 2)
    assert surest.precision == pytest.approx(1 / 3)


def test_a_text_with_several_categories(build):
    model = build([("tomato", "Fruit"), ("tomato", "Vegetables"), ("saw", "Tools")])
    test = [("tomato", "Fruit"), ("tomato", "Vegetables"), ("saw", "Garden")]
    (result,) = model.evaluate(test, "bm25")

    assert result.exact == pytest.approx(1 / 3)
    one, three, _ = result.at_k
    assert (one.precision, one.recall) == pytest.approx((1 / 2, 1 / 4))
    assert (three.precision, three.recall) == pytest.approx((1 / 2, 1 / 2))  # of two answers
    assert result.candidates_span_top_levels == pytest.approx(2 / 3)


def test_rows_that_skew_the_figures_are_counted(build):
    test = [("apple", "Food > Fruit"), ("apple", "Tools"), ("red apple", "Food > Frut")]
    (result,) = build(EXAMPLES).evaluate(test)

    assert (result.seen_texts, result.unknown_categories) == (2, 1)
    assert [caveat[:16] for caveat in result.caveats()] == ["2 of 3 rows have", "1 of 3 rows has "]


def test_confusions_come_commonest_first_with_three_short_examples(build):
    test = [(f"saw {number}", "Food > Fruit") for number in range(4)] + [("apple " * 99, "Tools")]
    first, second = build(EXAMPLES).evaluate(test, "bm25")[0].confusions

    assert (first.category, first.mistaken_for, first.texts) == ("Food > Fruit", "Tools", 4)
    assert first.examples == ["saw 0", "saw 1", "saw 2"]
    assert second.examples == [("apple " * 99)[:159] + "…"]


def test_the_weakest_branches_are_those_that_are_surely_bad(build):
    loaves = "Food > Bakery > Loaves"
    test = [(f"apple {n}", loaves) for n in range(8)] + [("bread", loaves), ("bread 2", "Tools")]
    test += [(f"apple no{n}", "Food > Fruit") for n in range(10)]
    found = build(EXAMPLES).evaluate(test, "bm25")[0].weakest_branches

    # Bakery has the same rows as Loaves. Tools is always wrong, but on one row.
    assert [astuple(each) for each in found] == [
        (loaves, 9, 1, pytest.approx(1 / 9), pytest.approx(1 / 9)),
        ("Tools", 1, 1, 0, 0),
    ]


def test_the_minimum_for_a_precision_is_the_least_that_gives_it(calibrated):
    texts, truths = zip(*goods(2, 300), strict=True)

    def precision(minimum):
        rows = calibrated.classify_many(list(texts), min_confidence=minimum).to_pylist()
        pairs = zip(rows, truths, strict=True)
        right = [row["category"] == truth for row, truth in pairs if row["status"] == "filed"]
        return len(right) / len(rows), sum(right) / len(right)

    (result,) = calibrated.evaluate(goods(2, 300))
    for row in result.for_precision[2:4]:
        assert precision(row.min_confidence) == pytest.approx((row.filed, row.filed_precision))
        assert precision(row.min_confidence - 0.01)[1] < row.wanted <= row.filed_precision
    assert calibrated.evaluate(goods(2, 9))[0].for_precision[0].min_confidence is None
