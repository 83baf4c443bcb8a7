import gc

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.sparse import eye
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import hierdb
from hierdb.demo import TEXTS
from hierdb.sklearn import HierDBClassifier
from tests.pages import examples

pytestmark = pytest.mark.slow

X = ["fresh apple", "fresh pear", "steel saw", "novel"]
PATHS = ["Food > Apple", "Food > Pear", "Tools > Saw", "Books"]
LEVELS = [["Food", "Apple"], ["Food", "Pear"], ["Tools", "Saw"], ["Books", ""]]


@pytest.fixture(scope="module")
def loaded(shop):
    return HierDBClassifier.load(shop.file)


def test_it_gives_the_answers_of_the_model(loaded, shop):
    best = [shop.classify(text)[0] for text in TEXTS]
    shares = loaded.predict_proba([*TEXTS, ""])

    assert loaded.predict(TEXTS).tolist() == [each.category for each in best]
    assert loaded.classes_[shares[:-1].argmax(1)].tolist() == [each.category for each in best]
    assert shares[:-1].max(1) == pytest.approx([each.confidence for each in best], abs=1e-3)
    assert shares.sum(1) == pytest.approx(1)
    assert loaded.classes_[shares[-1].argmax()] == loaded.predict([""])[0]


def test_an_empty_batch(loaded):
    assert loaded.predict([]).shape == (0,)
    assert loaded.predict_proba([]).shape == (0, len(loaded.classes_))


def test_rows_without_an_answer_count_as_wrong(shop):
    loaded = HierDBClassifier.load(shop.file).set_params(min_confidence=0.01)
    right = loaded.predict(TEXTS[:1])[0]
    texts, labels = [TEXTS[0], TEXTS[0], "", TEXTS[0]], [right, "Electronics", right, None]

    assert loaded.score(texts, labels) == 0.25
    assert loaded.score(texts, labels, sample_weight=[3, 1, 1, 1]) == 0.5


def test_pandas_keeps_its_index_and_types(loaded):
    columns = {"category": pd.array([2**60 + 1, None], "Int64"), "text": [TEXTS[0], None]}
    frame = pd.DataFrame(columns, index=pd.Index(["a", "a"], name="sku"))
    result = loaded.classify(frame, k=2)

    pd.testing.assert_frame_equal(result[["category", "text"]], frame.iloc[[0, 0, 1]])
    assert result["rank"].tolist() == [1, 2, 1]
    assert result["hierdb_category"].isna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        (pd.Series(TEXTS, name="title"), pd.DataFrame),
        (pd.DataFrame(TEXTS), pd.DataFrame),
        (pl.Series(TEXTS), pl.DataFrame),
        (pl.DataFrame({"id": range(4), "text": TEXTS}), pl.DataFrame),
        (pa.table({"title": TEXTS}), pa.Table),
        (pa.array(TEXTS), pa.Table),
        (np.array(TEXTS), pa.Table),
        (iter(TEXTS), pa.Table),
    ],
)
def test_answers_come_in_the_library_of_the_input(loaded, shop, given, kind):
    result = loaded.classify(given, k=2)

    assert type(result) is kind
    expected = shop.classify_many(TEXTS, k=2)["category"].to_pylist()
    assert np.asarray(result["category"]).tolist() == expected


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("one text", "in a list"),
        (eye(3, format="csr"), "leave out the vectoriser"),
        (pd.DataFrame({"title": X, "path": PATHS}), "no column 'text'"),
    ],
)
def test_input_that_is_not_texts_is_refused(loaded, given, cause):
    with pytest.raises(hierdb.HierDBError, match=cause):
        loaded.predict(given)


def test_misuse_is_refused_before_any_work():
    with pytest.raises(NotFittedError):
        HierDBClassifier().predict(X)
    with pytest.raises(ValueError, match="X has 4 rows, but y has 1"):
        HierDBClassifier().fit(X, ["Food"])
    with pytest.raises(ValueError, match="Unknown parameter 'mu'"):
        HierDBClassifier(method="bm25", parameters={"mu": 5}).fit(X, PATHS)


def test_a_pipeline_with_levels_survives_joblib_and_the_loss_of_its_file(tmp_path):
    frame = pd.DataFrame({"kind": ["fresh", "fresh", "steel", None], "name": X, "price": range(4)})
    columns = make_column_transformer(("passthrough", ["kind", "name"]))
    pipeline = make_pipeline(columns, HierDBClassifier()).fit(frame, np.array(LEVELS))
    joblib.dump(pipeline, tmp_path / "pipeline.joblib")
    file = pipeline[-1].model_.file
    del pipeline
    gc.collect()
    assert not file.parent.exists()

    pipeline = joblib.load(tmp_path / "pipeline.joblib")
    assert pipeline.predict(frame).tolist() == LEVELS
    assert pipeline.score(frame, LEVELS) == 1
    assert pipeline.classes_.tolist() == sorted(PATHS)


def test_save_writes_a_model_and_never_over_one(loaded, shop, tmp_path):
    loaded.save(tmp_path / "saved.duckdb")

    assert (tmp_path / "saved.duckdb").read_bytes() == shop.file.read_bytes()
    with pytest.raises(hierdb.ModelError, match="already exists"):
        loaded.save(tmp_path / "saved.duckdb")


def test_a_private_model_is_saved_as_private(loaded, tmp_path):
    loaded.save(tmp_path / "private.duckdb")
    (tmp_path / "private.duckdb").chmod(0o600)
    HierDBClassifier.load(tmp_path / "private.duckdb").save(tmp_path / "saved.duckdb")

    assert (tmp_path / "saved.duckdb").stat().st_mode & 0o777 == 0o600


def test_hard_voting_on_a_text_with_no_evidence():
    voting = VotingClassifier([("only", HierDBClassifier())]).fit(
        X, ["Food", "Food", "Saw", "Book"]
    )

    assert voting.predict(["saw", "zzqx"]).tolist() == ["Saw", "Food"]


def test_cross_validation_with_levels():
    texts, levels = [*X, "apple", "saw", "zzqx", "pear"], np.array(LEVELS)[[0, 1, 2, 3, 0, 2, 2, 0]]
    folds = [([0, 1, 2, 3], [4, 5, 6, 7])]

    assert cross_val_score(HierDBClassifier(), texts, levels, cv=folds).tolist() == [0.5]


def test_a_grid_search_in_worker_processes_finds_the_better_parameter():
    # Only length normalisation, b, lets the short example win.
    texts = ["apple apple " + "filler " * 60, "apple", "saw", "pear", "apple"]
    paths = ["Long", "Short", "Tools", "Pears", "Short"]
    search = GridSearchCV(
        HierDBClassifier(method="bm25"),
        {"parameters__b": [0, 1]},
        scoring="accuracy",
        cv=[([0, 1, 2, 3], [4])],
        n_jobs=2,
        refit=False,
    ).fit(texts, paths)

    assert search.cv_results_["mean_test_score"].tolist() == [0, 1]
    assert clone(search.estimator).set_params(**search.best_params_).parameters == {"b": 1}


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(examples("scikit-learn.md", "python")), {})

    with hierdb.open("shop.duckdb") as model:
        assert model.info()["documents"] == 400
