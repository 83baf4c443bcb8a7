"""The entity signal that the default method learns from, and the weights that it gets."""

import random

import numpy as np
import pyarrow as pa
import pytest

import hierdb
from hierdb.blend.index.reranker import reranked
from hierdb.blend.spec import COLUMN
from hierdb.blend.train import entities
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.reranker import prior_reranker
from hierdb.store.connection import Resources
from hierdb.store.writing import NothingToWrite, updated_model
from tests.methods import concept_oracle as oracle
from tests.methods.test_probase import random_graph
from tests.samples import (
    WORDS,
    assert_same_answers,
    assert_same_explanations,
    random_examples,
    random_text,
    rows,
)

pytestmark = pytest.mark.slow


def test_held_out_documents_do_not_shape_their_own_links(build):
    kept, graph = random_examples(4), random_graph(random.Random(4))
    kept.append(("e9", kept[0][1]))
    # "absent" is a concept that only these documents name; e9 is the one entity that is not new.
    held_out = [(f"e{n} absent w{n}", path) for n, (_, path) in enumerate(kept[:10])]
    similarities = [(graph[0][0], graph[1][0], 0.3)]
    model = hierdb.enrich(build(kept + held_out), graph, similarities=similarities)
    ids = dict(rows(model, "SELECT path, category_id FROM _hierdb.categories"))
    paths = sorted({path for _, path in kept})
    answerable = np.isin(np.arange(len(ids)), [ids[path] for path in paths])
    model.close()
    with updated_model(model.file, Resources()) as connection:
        texts, truths = pa.array(t for t, _ in held_out), np.array([ids[p] for _, p in held_out])
        (source,) = entities.held_out_entities(connection, lambda: texts, truths, answerable)
        raise NothingToWrite
    candidates = np.tile([ids[path] for path in paths], (len(texts), 1))
    signals = np.zeros((*candidates.shape, len(COLUMN)))
    source(slice(None)).write(candidates, signals)
    got = signals[:, :, entities.ENTITY]

    def expected(examples):
        linked = oracle.Linked(examples, graph, similarities)
        relevances = [linked.relevance(f"e{n}") for n in range(9)] + [{}]
        best = [{path: each[path] for path in oracle.best(each, 5)} for each in relevances]
        return np.array([[each.get(path, 0) ** 0.25 / 3 for path in paths] for each in best])

    assert got == pytest.approx(expected(kept), abs=1e-6)
    assert got != pytest.approx(expected(kept + held_out), abs=0.01)


@pytest.mark.parametrize("weight", [0, 3])
def test_a_known_weight_is_recovered(weight):
    rng = np.random.default_rng(0)
    candidates = np.tile(np.arange(4, dtype=np.int32), (4000, 1))
    signals = np.zeros((*candidates.shape, len(COLUMN)))
    signals[:, :, [COLUMN["search"], entities.ENTITY]] = rng.random((*candidates.shape, 2))
    reranker = prior_reranker(4, [])
    blind = reranked(signals, candidates, reranker)
    odds = np.exp(blind + weight * signals[:, :, entities.ENTITY])
    odds = np.column_stack([odds, np.ones(len(odds))])  # the last is "none of them"
    shares = odds / odds.sum(axis=1, keepdims=True)
    truths = rng.multinomial(1, shares).argmax(axis=1)

    right = candidates == truths[:, None]
    texts = HeldOut(candidates, signals, 0 * candidates, right, truths, truths, 0.0 * candidates)
    assert texts.confidences(entities.with_entities(reranker, texts)) == pytest.approx(
        shares[:, :-1], abs=0.06
    )


@pytest.mark.parametrize("seed", range(2))
def test_sql_finds_the_same_entities(build, seed):
    rng = random.Random(seed)
    unknown = [
        "okapi",
        "okapis",
        "running",
        "run",
        "runs",
        "été",
        "苹果",
        "果汁",
        "the",
        "of",
        "ox",
    ]
    words = [*unknown, "w1", "w2"]
    names = {" ".join(rng.choices(words, k=rng.choice([1, 1, 2, 2, 3, 9]))) for _ in range(60)}
    graph = [(concept, name, 5) for name in sorted(names) for concept in rng.sample(WORDS, 2)]
    model = build(random_examples(seed, 120))
    texts = [
        " ".join(rng.choices([*words, *sorted(names), random_text(rng)], k=rng.choice([1, 3, 30])))
        for _ in range(150)
    ]
    with hierdb.enrich(model, graph) as enriched:
        signals = enriched.engine().signals(pa.array(texts)).signals[:, :, COLUMN["entity"]]
        assert signals.any(axis=1).mean() > 0.5
        assert_same_answers(enriched, texts, k=6)
        assert_same_answers(
            enriched, texts, k=3, under=enriched.tree(depth=1)["category"][0].as_py()
        )
        assert_same_explanations(enriched, texts[:1])
