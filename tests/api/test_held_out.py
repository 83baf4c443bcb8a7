import dataclasses
import random

import numpy as np
import pytest

import hierdb
from hierdb import methods
from hierdb.api import tuning
from hierdb.api.folds import held_out_rows, model_without
from hierdb.learn.searching import Trial, search
from hierdb.parameters import Parameter
from tests.contents import documents
from tests.samples import random_examples

pytestmark = pytest.mark.slow

# BM25 without length normalisation prefers the large category, which holds every word.
SKEWED = [(f"small{n % 4} filler{n}", f"Small > S{n % 4}") for n in range(32)] + [
    (" ".join(f"small{k} " * 3 for k in range(4)) + f"padding{n} " * 200, "Large") for n in range(8)
]


def test_audit_finds_a_planted_mistake_and_the_twin_categories(build):
    rng = random.Random(0)
    topics = {"Fruit": "fruit", "Saws": "saw", "Coats": "coat", "Jackets": "coat"}
    examples = [
        (" ".join(f"{topic}{n}" for n in rng.sample(range(8), 4)), path)
        for path, topic in topics.items()
        for _ in range(20)
    ]
    planted = ("fruit1 fruit2 fruit3 fruit4 fruit5", "Saws")
    model = build([*examples, planted, ("fruit1 fruit2 fruit3", "Lonely")])
    audit = hierdb.audit(model, 3)
    first = audit.suspects[0]
    assert (first.text, first.category, first.suggestion) == (*planted, "Fruit")
    assert (audit.pairs[0].category, audit.pairs[0].confused_with) == ("Coats", "Jackets")
    assert (len(audit.suspects), audit.checked) == (3, len(set(examples)) + 1)


def test_a_fold_is_never_in_its_own_model(build):
    examples = set(random_examples(1))
    source = build(sorted(examples)).snapshot()
    rows = held_out_rows(source, 4, range(1))[0]
    with model_without(source, 4, 0, methods.find("bm25"), {}) as fold:
        kept = documents(fold)
    assert len(examples) / 2 < len(kept) and kept < examples
    assert not set(rows["text"].to_pylist()) & {text for text, _ in kept}


def test_tune_stores_a_gain_that_python_and_sql_then_use(build):
    model = build(SKEWED, parameters={"bm25.b": 0})
    query = "SELECT category FROM classify_bm25('small1')"
    assert model.sql(query)["category"].to_pylist() == ["Large"]
    tuning = hierdb.tune(model, method="bm25")
    assert (tuning.texts, tuning.before.exact, tuning.after.exact) == (40, 0.2, 1)
    assert tuning.changed == {"b": model.info()["methods"]["bm25"]["b"]}
    assert model.sql(query)["category"].to_pylist() == ["Small > S1"]


def test_tune_on_a_file_skips_training_texts_and_refits_for_a_fitted_value(build, monkeypatch):
    model = build(SKEWED, parameters={"bm25.b": 0})
    with pytest.raises(hierdb.InputError, match="built from all of these"):
        hierdb.tune(model, SKEWED)

    bm25, fitted_with = methods.find("bm25"), []
    switch = Parameter("switch", 0, "", fitted=True, trials=(0, 1))
    method = dataclasses.replace(
        bm25,
        parameters=(*(dataclasses.replace(p, trials=()) for p in bm25.parameters), switch),
        fit=lambda con, values: (
            fitted_with.append(values["switch"]),
            values["switch"] and con.execute("DELETE FROM _hierdb.term_counts WHERE n > 20"),
        ),
    )
    monkeypatch.setitem(methods.METHODS, "bm25", method)
    unseen = [(f"small{n}", f"Small > S{n}") for n in range(4)]
    tuning = hierdb.tune(model, unseen + SKEWED[:3], method="bm25")
    assert (tuning.texts, tuning.changed, fitted_with) == (4, {"switch": 1}, [1, 1])


def test_too_few_examples_are_refused(build):
    with pytest.raises(hierdb.InputError, match="too few examples"):
        hierdb.audit(build([("apple", "Food"), ("saw", "Tools")]))


@pytest.mark.parametrize(("wins", "losses", "chosen"), [(5, 4, 0), (9, 3, 1)])
def test_a_lead_within_the_noise_is_not_taken(wins, losses, chosen):
    right = np.array([True] * wins + [False] * losses)
    parameter = Parameter("x", 0, "", trials=(0, 1))
    best, _ = search([parameter], {"x": 0}, lambda setting: right if setting["x"] else ~right)
    assert best.parameters == {"x": chosen}


def test_tune_trains_the_top_level_with_the_smoothing_that_it_stores(build, monkeypatch):
    def search(parameters, start, judge):
        values = {parameter.name: start[parameter.name] for parameter in parameters}
        return Trial(values | {"mu": 10.0, "j": 0.3}, 1), [Trial(values, 0)]

    monkeypatch.setattr(tuning, "search", search)
    model, updates = build(random_examples(2)), "FROM _hierdb.top_updates ORDER BY ALL"
    before = model.sql(updates)
    hierdb.tune(model, method="aggressive")
    fresh = build(random_examples(2), parameters={"aggressive.mu": 10, "aggressive.j": 0.3})
    assert model.sql(updates) == fresh.sql(updates) != before
