import shutil

import duckdb
import numpy as np
import pytest

import hierdb
from tests.contents import documents
from tests.samples import GOODS, assert_same_answers, goods, rows

SAMPLE, FEED = goods(1, 1000), goods(2, 3000)
TEXTS = [text for text, _ in FEED]


@pytest.fixture
def model(calibrated, tmp_path):
    with hierdb.open(shutil.copy(calibrated.file, tmp_path)) as model:
        yield model


def filed(model, precision, feed=FEED):
    """The share filed, and its precision."""
    answers = model.classify_many([text for text, _ in feed], precision=precision)["category"]
    right = [a == path for a, (_, path) in zip(answers.to_pylist(), feed, strict=True) if a]
    return len(right) / len(feed), np.mean(right) if right else None


def test_confidence_holds_for_texts_like_the_sample(calibrated, build):
    plain = build(goods(0, 400, noise=0.05))
    before, after = (each.evaluate(FEED)[0] for each in (plain, calibrated))
    assert after.calibration_error < 0.04 < before.calibration_error
    assert after.exact == before.exact


def test_a_precision_is_kept_and_a_higher_one_files_less(calibrated):
    shares = []
    for wanted in (0.8, 0.9, 0.95):
        share, precision = filed(calibrated, wanted)
        assert precision >= wanted
        assert share == pytest.approx(calibrated.promise().share_filed(wanted), abs=0.05)
        shares.append(share)
    assert shares[0] > shares[1] > shares[2] > 0.2


@pytest.mark.parametrize(
    "options",
    [{"precision": 0.9}, {"precision": 0.9, "k": 3}, {"min_confidence": 0.8, "k": 2}, {"k": 3}],
)
def test_sql_and_python_agree(calibrated, options):
    assert_same_answers(calibrated, [*TEXTS[:200], "zzqx", "", None], **options)


def test_each_row_has_a_status_and_an_unfiled_one_its_guess(calibrated):
    texts = [*TEXTS[:300], "zzqx"]
    best = calibrated.classify_many(texts).to_pylist()
    seen = set()
    for options in ({"precision": 0.95}, {"min_confidence": 0.8}):
        for row, plain in zip(
            calibrated.classify_many(texts, **options).to_pylist(), best, strict=True
        ):
            seen.add(row["status"])
            guess, category = plain["category"], row["category"]
            assert row["best_guess"] == (None if row["status"] == "filed" else guess)
            assert {
                "filed": category == guess,
                "broader": f"{guess}".startswith(f"{category} > ") and "min_confidence" in options,
                "review": guess and not category,
                "no_evidence": not guess and not category,
            }[row["status"]]
    assert seen == {"filed", "broader", "review", "no_evidence"}


@pytest.mark.parametrize("in_memory", [True, False])
def test_one_text_gets_the_row_that_a_batch_gives_it(calibrated, in_memory):
    texts = [*TEXTS[:8], "zzqx"]
    expected = calibrated.classify_many(texts, precision=0.95).to_pylist()
    with hierdb.open(calibrated.file, in_memory=in_memory) as model:
        for text, row in zip(texts, expected, strict=True):
            (found,) = model.classify(text, precision=0.95)
            assert (found.category, found.status, found.best_guess) == tuple(
                row[name] for name in ("category", "status", "best_guess")
            )
    assert len({row["status"] for row in expected}) == 3


def test_without_enough_rows_it_says_how_many_and_what_to_run(shop, calibrated, stock):
    with pytest.raises(hierdb.UsageError, match=r"at least 59 rows.*has 0.*hierdb calibrate"):
        shop.classify("kettle", precision=0.95)
    with pytest.raises(hierdb.UsageError, match=r"at least 2995 rows.*has 1000"):
        calibrated.classify_many(TEXTS, precision=0.999)
    with stock(shop) as database, pytest.raises(duckdb.Error, match="at least 59 rows"):
        database.sql("""FROM classify('kettle', "precision" := 0.95)""").fetchall()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"precision": 95}, "above 0 and below 1"),
        ({"precision": float("nan")}, "above 0 and below 1"),
        ({"precision": "high"}, "must be a number"),
        ({"min_confidence": 0.5}, "not both"),
        ({"under": "Food"}, "whole taxonomy"),
        ({"method": "bm25"}, "default method"),
        ({"parameters": {"candidates": 3}}, "stored parameters"),
    ],
)
def test_a_promise_that_the_sample_does_not_cover_is_refused(calibrated, options, cause):
    with pytest.raises(hierdb.UsageError, match=cause):
        calibrated.classify_many(TEXTS[:3], **{"precision": 0.9} | options)


def test_a_model_that_is_too_weak_files_nothing_and_says_so(model, caplog):
    hierdb.calibrate(model, goods(3, 300, noise=1), replace=True)
    assert model.info()["calibration_rows"] == 300
    assert filed(model, 0.9) == (0, None)
    assert "even the surest are wrong too often" in caplog.text


def test_the_sample_is_scored_again_after_a_change(model):
    before = filed(model, 0.95)[0]
    hierdb.add(model, [(text, GOODS[0]) for text, _ in goods(4, 600, noise=0)])
    share, precision = filed(model, 0.95)
    assert share < before / 2 and (precision or 1) >= 0.95


def test_the_sample_follows_a_move_and_survives_a_refit(model):
    before = filed(model, 0.9)[0]
    hierdb.refit(hierdb.move(model, "Food", "Shop > Groceries"))
    moved = [(text, path.replace("Food >", "Shop > Groceries >")) for text, path in FEED]
    share, precision = filed(model, 0.9, moved)
    assert share == pytest.approx(before, abs=0.1) and precision >= 0.9


def test_the_sample_never_teaches(model, caplog):
    before = documents(model)
    assert not before & set(SAMPLE)
    hierdb.add(model, [(SAMPLE[0][0].upper(), GOODS[0]), ("new text", GOODS[0])])
    assert documents(model) - before == {("new text", GOODS[0])}
    assert "in the calibration sample" in caplog.text


def test_giving_rows_again_relabels_them_and_remove_deletes_them(model):
    (first, _), (second, _) = SAMPLE[:2]
    hierdb.calibrate(model, [(first, "(nowhere)"), *SAMPLE[1:50]])
    assert model.info()["calibration_rows"] == 1000
    query = f"SELECT key FROM _hierdb.calibration_sample WHERE text = '{first}'"
    assert rows(model, query) == [("(nowhere)",)]
    hierdb.remove(model, SAMPLE[1:2])
    assert model.info()["calibration_rows"] == 999
    assert not rows(model, f"FROM _hierdb.calibration_sample WHERE text = '{second}'")


def test_examples_are_no_sample(model):
    with pytest.raises(hierdb.InputError, match="Every row is one of the model's examples"):
        hierdb.calibrate(model, goods(0, 400, noise=0.05))
    assert model.info()["calibration_rows"] == 1000


def test_an_export_keeps_the_promise_but_not_the_texts(model, tmp_path):
    hierdb.calibrate(model, [("qzjxsecretwvk", GOODS[0])])
    hierdb.export(model, tmp_path / "app.duckdb")
    with hierdb.open(tmp_path / "app.duckdb") as export:
        assert filed(export, 0.9) == filed(model, 0.9)
        assert rows(export, "FROM _hierdb.calibration_sample") == []
    assert b"qzjxsecretwvk" not in (tmp_path / "app.duckdb").read_bytes()


def test_what_belongs_nowhere_is_learned_but_is_no_category(build):
    model = build(goods(0, 200), taxonomy=[{"path": path} for path in GOODS])
    junk = "k0w1 shipping fee refund"
    assert model.classify(junk)[0].category == GOODS[0]
    hierdb.add(model, [(f"k{n}w1 shipping fee refund {n}", "(nowhere)") for n in range(12)])

    assert model.classify(junk) == []
    (left,) = model.classify_many([junk], min_confidence=0.1).to_pylist()
    assert (left["category"], left["status"], left["best_guess"]) == (None, "review", "(nowhere)")
    texts = [junk, "k0w1 k0w2 k0w3 fee", *TEXTS[:30]]
    assert "(nowhere)" not in model.classify_many(texts, 20)["category"].to_pylist()
    assert "(nowhere)" not in model.tree()["category"].to_pylist()
    assert_same_answers(model, texts, k=3)
    assert_same_answers(model, texts, k=3, min_confidence=0.05)


def test_evaluate_counts_full_and_broader_answers_apart(calibrated):
    (found,) = calibrated.evaluate(FEED)
    for row in found.thresholds[1:]:
        answers = calibrated.classify_many(TEXTS, min_confidence=row.min_confidence).to_pylist()
        for status in ("filed", "broader"):
            right = [
                f"{path} > ".startswith(f"{answer['category']} > ")
                for answer, (_, path) in zip(answers, FEED, strict=True)
                if answer["status"] == status
            ]
            assert getattr(row, status) == pytest.approx(len(right) / len(FEED))
            expected = pytest.approx(np.mean(right)) if right else None
            assert getattr(row, f"{status}_precision") == expected
    assert any(row.broader and row.filed for row in found.thresholds)
