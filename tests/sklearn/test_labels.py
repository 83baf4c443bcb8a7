"""Labels come back in the form in which they came."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.metrics import f1_score, make_scorer

import hierdb
from hierdb.sklearn import HierDBClassifier
from hierdb.sklearn.labels import Spelling, keys_of, labels_of

pytestmark = pytest.mark.slow

TAXONOMY = {
    "path": ["Food", "Food > Apple", "Food > Pear", "Books"],
    "code": ["1", "11", "12", "2"],
}
LEVELS = [["Food", "Apple"], ["Books"]]
COLUMNS = {"top": ["Food", "Books"], "next": ["Apple", None]}
PADDED = [["Food", "Apple"], ["Food", ""], ["", ""]]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with hierdb.build(tmp_path_factory.mktemp("labels") / "m.duckdb", taxonomy=TAXONOMY) as model:
        yield model


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (["Food > Apple", "Books"], ["Food > Apple", "Food", ""]),
        (["Food  >  Apple ", None], ["Food  >  Apple ", "Food", ""]),
        (pa.array(["Food/Apple", "Books"]), ["Food/Apple", "Food", ""]),
        (pd.DataFrame({"code": ["11", "2"]}), ["11", "1", ""]),
        (np.array([11, 2], np.uint8), [11, 1, -1]),
        (LEVELS, PADDED),
        (pd.Series(LEVELS), PADDED),
        (pl.Series(LEVELS), PADDED),
        (pa.array(LEVELS), PADDED),
        (pd.DataFrame(COLUMNS), PADDED),
        (pl.DataFrame(COLUMNS), PADDED),
        (pa.table(COLUMNS), PADDED),
    ],
)
def test_a_label_its_parent_and_no_answer(model, y, expected):
    spelling = Spelling(keys_of(labels_of(y, 2), model, None), model)

    assert spelling.spell(["Food > Apple", "Food", None]).tolist() == expected


def test_a_category_that_y_lacked_takes_its_separator(model):
    spelling = Spelling(keys_of(["Books", "Food :: Apple"], model, None), model)

    assert spelling.spell(["Food > Pear"]).tolist() == ["Food :: Pear"]


def test_plain_numbers_as_ensembles_pass_them():
    fitted = HierDBClassifier().fit(["apple", "saw", "novel"], np.array([10, 2, 0]))

    assert fitted.classes_.tolist() == [0, 2, 10]
    assert fitted.predict(["saw", "apple"]).tolist() == [2, 10]
    assert fitted.predict_proba(["saw", "apple"]).argmax(1).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("rare", "common", "none"),
    [
        (0, 1, -1),
        (-1, 1, -2),
        (False, True, -1),
        (-1.0, 1.0, -2),
        (np.uint64(1), np.uint64(2**63 + 1), -1),
        ("ham", "spam", ""),
    ],
)
def test_a_text_with_no_evidence_gets_the_commonest_class(rare, common, none):
    y, texts = np.array([rare, common, common]), ["apple", "saw", "zzqx"]
    fitted = HierDBClassifier().fit(["apple", "saw", "hammer"], y)

    assert make_scorer(f1_score, pos_label=common)(fitted, texts, y) == 1
    assert fitted.predict(texts).dtype == fitted.classes_.dtype
    assert fitted.predict_proba(["zzqx"])[0] == pytest.approx([2 / 5, 3 / 5])
    fitted.set_params(min_confidence=0.01)
    assert fitted.predict(texts).tolist() == [rare, common, none]


def test_a_category_without_a_number_gives_way_to_the_next_best():
    taxonomy = {"path": ["Fruit", "Saws", "Steel knives"], "code": ["1", "2", "K"]}
    fitted = HierDBClassifier(taxonomy=taxonomy).fit(["apple", "pear", "steel saw"], [1, 1, 2])

    assert fitted.classify(["steel knives"])["code"].to_pylist() == ["K"]
    assert fitted.predict(["steel knives"]).tolist() == [2]
