"""What training derives, against the dense oracle and against numerical derivatives."""

import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

import hierdb
from hierdb.blend.spec import COLUMN
from hierdb.blend.train import corpus, hard_negatives, network
from tests.blend import oracle
from tests.samples import random_examples, random_text, rows

STORED = """
    SELECT kind, feature, categories.path AS category, {} FROM _hierdb.{} AS weights
    JOIN _hierdb.blend_features USING (feature_id) JOIN _hierdb.categories USING (category_id)"""


def examples_with_repeats(seed, size):
    examples = random_examples(seed, size)
    return examples + random.Random(seed).choices(examples, k=20)


def stored(model, dense, column, table="blend_weights", paths=None):
    paths = paths or dense.paths
    matrix = np.zeros((len(paths), len(dense.features)))
    for kind, feature, path, value in rows(model, STORED.format(f"weights.{column}", table)):
        matrix[paths.index(path), dense.features.index((kind, feature))] = value
    return matrix


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    examples, file = examples_with_repeats(5, 400), tmp_path_factory.mktemp("dense") / "m.duckdb"
    with hierdb.build(file, examples, language="none") as model:
        yield model, oracle.Dense(examples)


def test_weights(trained):
    model, dense = trained
    assert sorted(rows(model, "SELECT kind, feature FROM _hierdb.blend_features")) == dense.features
    for name, expected in dense.weights.items():
        assert stored(model, dense, name) == pytest.approx(expected, rel=1e-4, abs=1e-7), name
    shares = dense.from_examples / (dense.tf + 1e-300)
    assert stored(model, dense, "examples_share") == pytest.approx(shares, abs=1e-5)


def test_branch_weights(trained):
    model, dense = trained
    nodes = sorted({node for path in dense.paths for node in oracle.relatives(path) if node})
    for name in ("cosine", "lift"):
        expected = np.array([dense.branch_weights(node)[name] for node in nodes])
        found = stored(model, dense, name, "blend_branch_weights", nodes)
        assert found == pytest.approx(expected, rel=1e-4, abs=1e-7), name


@pytest.mark.parametrize("block_bytes", [100, 2**20])
def test_pruning_keeps_each_features_best_categories(build, monkeypatch, block_bytes):
    monkeypatch.setattr(corpus, "BLOCK_BYTES", block_bytes)
    examples = examples_with_repeats(6, 45)
    model = build(examples, language="none", parameters={"shortlist": 3})
    dense = oracle.Dense(examples)
    search = dense.weights["search"]
    third_best = np.sort(search, axis=0)[-3]
    best = (search > 0) & (search >= third_best * (1 - 1e-6))
    assert 0 < best.sum() < (search > 0).sum()
    assert (stored(model, dense, "shortlisted") == best).all()
    # Stems keep their other rows too, for a search under a branch.
    kept = search * (best | (dense.kinds == 0))
    assert stored(model, dense, "search") == pytest.approx(kept, rel=1e-4)


def slopes(model, signals, candidate):
    """By nudging one candidate's signal at a time, with the best of each held fixed."""
    units = model.sql("FROM _hierdb.blend_reranker").to_pylist()

    def score(own):
        inputs = {"on_own": own, "on_best": signals.max(axis=0)}
        sums = [
            unit["bias"]
            + sum(w * inputs[side][COLUMN[n]] for side in inputs for n, w in unit[side])
            for unit in units
        ]
        return np.maximum(0, sums) @ [unit["output"] for unit in units]

    own = signals[candidate]
    return score(own), [(score(own + 1e-7 * step) - score(own)) / 1e-7 for step in np.eye(len(own))]


@pytest.mark.parametrize("seed", range(2))
def test_signals_and_each_sources_part_of_an_explanation(trained, seed):
    model, dense = trained
    text = f"{random_text(random.Random(seed))} label w25 w2 w20 w1 other"
    (ids,), (signals,), _ = model.engine().signals(pa.array([text]))
    paths = dict(rows(model, "SELECT category_id, path FROM _hierdb.categories"))
    candidates, signals = [paths[id] for id in ids if id >= 0], signals[ids >= 0]
    learned = stored(model, dense, "trained")
    for row in model.explain(text, k=4):
        path = row["category"]
        candidate, index = candidates.index(path), dense.paths.index(path)
        score, slope = slopes(model, signals, candidate)
        expected, in_name = Counter(), dense.in_name[index]
        from_examples = dense.from_examples[index] / (dense.tf[index] + 1e-300)
        for name, added in dense.contributions(text, path, learned).items():
            assert signals[candidate, COLUMN[name]] == pytest.approx(added.sum(), abs=1e-5), name
            parts = slope[COLUMN[name]] * added
            if name.startswith(oracle.RELATIVES):
                expected["ancestors"] += parts.sum()
                continue
            if not name.endswith(("name_covered", "addition_covered", "path")):
                expected["examples"] += parts @ from_examples
                parts = parts * (1 - from_examples)
            expected["name"] += parts @ in_name
            expected["ancestors"] += parts @ ~in_name
        expected.update(score=score, other=score - expected.total())
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("multi_label", [False, True])
def test_the_networks_gradients(multi_label):
    rng = np.random.default_rng(0)
    texts, candidates, width, hidden, penalty = 6, 4, 3, network.HIDDEN, 0.1
    right = np.eye(candidates + 1, candidates, dtype=bool)[rng.integers(0, candidates + 1, texts)]
    right |= multi_label & (rng.random(right.shape) < 0.3)
    inputs, base = rng.normal(size=(texts, candidates, width)), rng.normal(size=right.shape)
    lists = network.Lists(inputs, base, right, rng.random(right.shape))
    shapes = (width, hidden + 1), hidden + 1, hidden
    weights, bias, output = parameters = network.Parameters(
        *(rng.normal(0, 0.3, s) for s in shapes)
    )

    def loss():
        units = inputs @ weights + bias
        odds = np.exp(base + np.maximum(0, units[..., :-1]) @ output + units[..., -1])
        chances = np.where(right.any(axis=1), (odds * right).sum(axis=1), 1) / (
            1 + odds.sum(axis=1)
        )
        nearness = (odds * lists.nearness).sum(axis=1) / odds.sum(axis=1)
        size = (weights**2).sum() + (output**2).sum()
        if multi_label:
            chances, nearness = (np.where(right, odds, 1) / (1 + odds)).prod(axis=1), 0
        return np.mean(-np.log(chances) - network.NEARNESS_REWARD * nearness) + penalty * size / 2

    for values, found in zip(
        parameters,
        network.gradients(parameters, lists, 1 if multi_label else candidates, penalty),
        strict=True,
    ):
        for place in np.ndindex(values.shape):
            before = loss()
            values[place] += 1e-7
            assert found[place] == pytest.approx((loss() - before) / 1e-7, abs=1e-4)
            values[place] -= 1e-7


def test_a_step_on_hard_negatives_is_adagrad_on_the_softmax():
    rng = np.random.default_rng(0)
    slots = np.repeat(np.arange(3, dtype=np.uint8), 2)
    emphasis = np.full(6, hard_negatives.USUAL_EMPHASIS, np.float32)
    scales, weights = rng.uniform(0.05, 0.2, (2, 6)).astype(np.float32)
    hits = hard_negatives.Hits(
        np.array([0, 6]), np.arange(6, dtype=np.uint32), slots, emphasis, scales
    )

    def loss(weights):
        scores = hard_negatives.SHARPNESS * np.bincount(slots, emphasis * scales * weights)
        scores[0] -= hard_negatives.MARGIN
        return 2 * (np.log(np.exp(scores).sum()) - scores[0]) / hard_negatives.SHARPNESS

    start = weights.astype(float)
    gradient = np.array([(loss(start + 1e-7 * step) - loss(start)) / 1e-7 for step in np.eye(6)])
    squares = np.full(6, 0.5, np.float32)
    hard_negatives._descend(hits, np.array([2], np.float32), 2, weights, squares)
    rate = hard_negatives.STEP / hard_negatives.SHARPNESS
    assert weights == pytest.approx(start - rate * gradient / np.sqrt(0.5 + gradient**2), abs=1e-5)
