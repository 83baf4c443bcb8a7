"""Teaching does no harm, however the examples were picked, and an update equals a build."""

import csv
import shutil
from collections import Counter

import numpy as np
import pytest

import hierdb
from hierdb.blend.spec import COLUMN
from hierdb.blend.train import network, reranker
from hierdb.blend.train.held_out import HeldOut
from hierdb.demo import EXAMPLES
from hierdb.methods import preparing
from tests.contents import answers
from tests.samples import assert_same_answers, rows

pytestmark = pytest.mark.slow

SHOP = [
    (row["text"], row["path"]) for row in csv.DictReader(EXAMPLES.read_text("utf-8").splitlines())
]


@pytest.fixture(scope="module")
def names(diagnoses, tmp_path_factory):
    file = tmp_path_factory.mktemp("names") / "names.duckdb"
    with hierdb.build(file, taxonomy=[{"path": path} for path in diagnoses]) as model:
        yield model


def corrections(pool, model):
    guesses = model.classify_many([text for text, _ in pool])["category"].to_pylist()
    return [row for row, guess in zip(pool, guesses, strict=True) if guess != row[1]][:300]


def few_categories(pool, model):
    largest = dict(Counter(path for _, path in pool).most_common(12))
    return [row for row in pool if row[1] in largest]


def one_chapter(pool, model):
    return [row for row in pool if row[1].startswith("Neoplasms")][:300]


@pytest.mark.parametrize("pick", [corrections, few_categories, one_chapter])
def test_picked_examples_do_no_harm(names, shuffled_diagnoses, tmp_path, pick):
    judges, lesson = shuffled_diagnoses[:700], pick(shuffled_diagnoses[700:], names)
    assert len(lesson) > 60
    if pick is one_chapter:  # it must not draw in the texts of the other chapters
        judges = [row for row in shuffled_diagnoses if not row[1].startswith("Neoplasms")]
    with hierdb.add(shutil.copy(names.file, tmp_path), lesson) as taught:
        (before,), (after,) = names.evaluate(judges), taught.evaluate(judges)
    assert after.exact > before.exact - 0.01
    assert after.calibration_error < before.calibration_error + 0.05


def test_equally_many_examples_of_each_category_do_not_favour_the_smallest(
    build, diagnoses, monkeypatch
):
    large = {path: terms for path, terms in diagnoses.items() if len(terms) > 2}
    lesson = [(term, path) for path, terms in large.items() for term in terms[:2]]
    judges = [(term, path) for path, terms in large.items() for term in terms[2:]]
    (fitted,) = build(lesson).evaluate(judges)
    monkeypatch.setattr(reranker, "FEWEST_TEXTS", np.inf)
    (prior,) = build(lesson).evaluate(judges)
    assert fitted.exact >= prior.exact
    assert fitted.calibration_error < 0.15


def test_a_fit_that_does_worse_than_the_prior_is_dropped(monkeypatch):
    rng = np.random.default_rng(0)
    candidates = np.tile(np.arange(4, dtype=np.int32), (400, 1))
    signals = rng.random((*candidates.shape, len(COLUMN)))
    truths, right = candidates[:, 0], candidates < 0
    texts = HeldOut(
        candidates, signals, 0 * candidates, right, truths, rng.random(400), 0.0 * right
    )
    order = texts.scores(reranker.prior_reranker(4, [])).argsort(axis=1)
    texts = texts._replace(truths=order[:, -1], right=candidates == order[:, -1:])

    def wild(lists, rivals):
        shapes = (lists.inputs.shape[2], network.HIDDEN + 1), network.HIDDEN + 1, network.HIDDEN
        return network.Parameters(*(rng.normal(0, 0.2, shape) for shape in shapes))

    monkeypatch.setattr(network, "trained", wild)
    fitted = reranker.fit_reranker(texts, reranker.Taxonomy(4, np.arange(4)[:, None]))
    assert (texts.scores(fitted).argmax(axis=1) == order[:, -1]).all()


@pytest.mark.parametrize(("multi_label", "low", "high"), [(False, 0.25, 0.6), (None, 0.6, 1)])
def test_texts_filed_twice_do_not_turn_the_ranking_round(build, multi_label, low, high):
    twice = [(text, f"{top} > {path}") for top in ("Web", "Store") for text, path in SHOP]
    first, second = build(twice, multi_label=multi_label).classify("wireless earbuds", k=2)
    assert first.category.endswith("Headphones") and second.category.endswith("Headphones")
    assert low < first.confidence < high


def test_a_small_model_answers_after_any_update_as_a_build_would(build):
    texts, late = [text[:14] for text, _ in SHOP[::9]], SHOP[::3]
    model = build([row for row in SHOP if row not in late] + [("spare part", SHOP[0][1])])
    hierdb.remove(hierdb.add(model, late), [("spare part", SHOP[0][1])])
    assert answers(model, texts) == answers(build(SHOP), texts)
    assert model.info()["changes_since_fit"] == 0


def test_a_large_model_learns_again_unless_the_change_is_mild(build, monkeypatch):
    monkeypatch.setattr(preparing, "SMALL_MODEL_DOCUMENTS", 0)
    model, headphones = build(SHOP), "Electronics > Audio > Headphones"
    learned = "SELECT count(*) FROM _hierdb.blend_weights WHERE trained <> search"
    ((before,),) = rows(model, learned)
    hierdb.add(model, [("gramophone horn", headphones)])
    assert model.info()["changes_since_fit"] == 1
    assert rows(model, learned)[0][0] > 0.99 * before
    texts = ["old gramophone", "Gramophone horn", "wireless earbuds"]
    assert model.classify_many(texts)["category"].to_pylist() == [headphones] * 3
    assert_same_answers(model, texts, k=3)

    for change in (
        lambda: hierdb.add(model, [("wooden theremin", "Instruments > Theremins")]),
        lambda: hierdb.add(model, [(f"theremin {n}", "Instruments > Theremins") for n in range(5)]),
        lambda: hierdb.add(model, [(f"{text} sale", path) for text, path in SHOP[::15]]),
        lambda: hierdb.move(model, "Instruments", "Hobbies > Instruments"),
        lambda: hierdb.remove(model, [("gramophone horn", headphones)]),
    ):
        assert change().info()["changes_since_fit"] == 0
    assert rows(model, "FROM _hierdb.blend_features WHERE feature LIKE 'gramoph%'") == []
