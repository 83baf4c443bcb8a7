"""Labels come back in the form in which they came."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import hierdb
from hierdb.sklearn import HierDBClassifier
from hierdb.sklearn.labels import Spelling, keys_of, labels_of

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
    assert fitted.predict(["saw", "apple", ""]).tolist() == [2, 10, -1]
    assert fitted.predict_proba(["saw", "apple"]).argmax(1).tolist() == [1, 2]
