import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import MultiLabelBinarizer

from hierdb.errors import UsageError
from hierdb.sklearn import HierDBClassifier
from tests.samples import GOODS, label_sets, tagged

pytestmark = pytest.mark.slow

TRAIN, TEST = label_sets(tagged(0, 120, noise=0)), label_sets(tagged(1, 40))
BINARIZER = MultiLabelBinarizer(classes=GOODS).fit([])
TWO = ["k0w1 k0w2 k0w3 k5w1 k5w2 k5w3", "zzqx"]


@pytest.fixture(scope="module")
def fitted():
    return HierDBClassifier(vectors=False).fit(list(TRAIN), list(TRAIN.values()))


def test_sets_go_in_and_come_out(fitted, tmp_path):
    assert fitted.predict(TWO).tolist() == [{GOODS[0], GOODS[5]}, set()]
    assert fitted.predict_proba(TWO).sum(axis=1) == pytest.approx([2, 0], abs=0.3)
    fitted.save(tmp_path / "m.duckdb")
    for other in (HierDBClassifier.load(tmp_path / "m.duckdb"), pickle.loads(pickle.dumps(fitted))):
        assert other.predict(TWO).tolist() == fitted.predict(TWO).tolist()


def test_the_score_is_the_mean_f1(fitted):
    truth, found = (BINARIZER.transform(y) for y in (TEST.values(), fitted.predict(list(TEST))))
    expected = f1_score(truth, found, average="samples")
    assert 0.7 < fitted.score(list(TEST), list(TEST.values())) == pytest.approx(expected)
    assert (found == (fitted.predict_proba(list(TEST)) >= 0.5)).all()


def test_lists_are_sets_if_asked_and_may_hold_levels():
    y = [[path.split(" > ") for path in own] for own in TRAIN.values()]
    found = HierDBClassifier(multi_label=True, min_confidence=0.3).fit(list(TRAIN), y).predict(TWO)
    assert found[0] == {("Food", "Food 0"), ("Tools", "Tools 1")}


@pytest.mark.parametrize(
    "form", [np.array, csr_array, lambda y: pd.DataFrame(y, columns=[*GOODS, "None"])]
)
def test_a_matrix_comes_back_as_one(form):
    y = form(np.pad(BINARIZER.transform(TRAIN.values()), ((0, 0), (0, 1))))
    found = HierDBClassifier(vectors=False).fit(list(TRAIN), y).predict(TWO)
    assert found.shape == (2, 13) and np.argwhere(found).tolist() == [[0, 0], [0, 5]]


def test_cross_validation_takes_sets():
    scores = cross_val_score(HierDBClassifier(), list(TRAIN), list(TRAIN.values()), cv=2)
    assert scores.min() > 0.7


def test_the_rows_must_match():
    with pytest.raises(UsageError, match="X has 2 rows, but y has 1"):
        HierDBClassifier().fit(TWO, [{"A", "B"}])
