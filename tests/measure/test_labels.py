import json
from math import log

import pytest

EXAMPLES = [
    ("apple apple sweet sweet sweet food crisp red", "Food > Apple"),
    ("sweet juicy", "Food > Pear"),
    ("tools tools steel", "Tools"),
]


def test_a_case_worked_by_hand(build):
    found = {(row.pop("label_set"), row.pop("level")): row for row in build(EXAMPLES).labels()}
    assert list(found) == [("FLTS", 1), ("FLTS", 2), ("CLTS", 1), ("CLTS", 2)]

    def expected(categories, terms, label_p, other_p, label_weight, other_weight):
        probabilities = [label_p / terms, other_p / terms, label_p / other_p]
        weights = [label_weight / terms, other_weight / terms, label_weight / other_weight]
        return pytest.approx([categories, *probabilities, *weights], abs=1e-6)

    rare, sweet = log(3), log(3 / 2)
    assert list(found["FLTS", 1].values()) == expected(1, 1, 2 / 3, 1 / 3, 2 * rare, rare)
    # food and apple against sweet and crisp; food and pear against sweet and juicy.
    assert list(found["FLTS", 2].values()) == expected(
        2, 4, 3 / 8, 4 / 8 + 1, 3 * rare, 4 * sweet + 2 * rare
    )
    # apple against sweet; pear against juicy, which wins the tie by its spelling.
    assert list(found["CLTS", 2].values()) == expected(
        2, 2, 2 / 8, 3 / 8 + 1 / 2, 2 * rare, 3 * sweet + rare
    )


def test_a_ratio_with_no_other_terms_is_null(build):
    rows = build([("apple", "Apple")]).labels()
    assert [(row["label_probability"], row["probability_ratio"]) for row in rows] == [(1, None)] * 2


def test_the_command_prints_the_same_rows(shop, cli):
    assert json.loads(cli("labels", shop.file, "--format", "json").stdout) == shop.labels()
