"""BM25 against the bm25s package, and each language model against a dense copy of its formula."""

import math
import random
from collections import Counter, defaultdict

import bm25s
import pytest

import hierdb
from tests.samples import random_examples, random_text, rows


class Oracle:
    def __init__(self, examples, updates):
        self.own, self.top = defaultdict(Counter), defaultdict(Counter)
        for text, path in examples:
            self.own[path].update(text.split())
            self.top[top_of(path)].update(text.split())
        self.paths = sorted(self.own)
        nodes = {tuple(p.split(" > ")[:n]) for p in self.paths for n in range(1, 4)}
        self.collection = sum(self.own.values(), Counter())
        for node in nodes:
            self.collection += label(" > ".join(node))
        self.trained = {top: Counter(counts) for top, counts in self.top.items()}
        for term, top, change in updates:
            self.trained[top][term] += change

    def bm25(self, text, k1=1.2, b=0.75):
        index = bm25s.BM25(k1=k1, b=b, method="lucene", dtype="float64")
        index.index([list(self.own[path].elements()) for path in self.paths], show_progress=False)
        scores = index.get_scores(text.split())
        return {path: score for path, score in zip(self.paths, scores, strict=True) if score > 0}

    def p_collection(self, word):
        return self.collection[word] / self.collection.total()

    def dirichlet(self, word, counts, mu, j):
        p = self.p_collection(word)
        return (1 - j) * (counts[word] + mu * p) / (counts.total() + mu) + j * p

    def local(self, word, path, gamma, mu, j):
        p, name = self.dirichlet(word, self.own[path], mu, j), label(path)
        return (1 - gamma) * p + gamma * name[word] / name.total() if name else p

    def score(self, text, probability):
        seen = Counter(word for word in text.split() if self.collection[word])
        shares = {word: n / seen.total() for word, n in seen.items()}
        return math.exp(-sum(p * math.log(p / probability(word)) for word, p in shares.items()))

    def lm(self, text, path, hits, mu=1000, j=0):
        return self.score(text, lambda w: self.dirichlet(w, self.own[path], mu, j))

    def passive(self, text, path, hits, mu=1000, j=0, gamma=0.4, weighting="fixed", **given):
        own, top = self.own[path], self.top[top_of(path)]
        cosine = sum(own[w] * top[w] for w in own) / math.hypot(*own.values())
        weight = {
            "fixed": given.get("lambda", 0.6),
            "content": 1 - cosine / math.hypot(*top.values()),
            "relevance": hits[path] / sum(hits.values()),
        }[weighting]
        weight = min(weight, 0.999999)

        def probability(w):
            local = self.local(w, path, gamma, mu, j) if gamma else own[w] / own.total()
            return weight * local + (1 - weight) * self.dirichlet(w, top, mu, j)

        return self.score(text, probability)

    def aggressive(self, text, path, hits, mu=1000, j=0, gamma=0.8, updates=True):
        top = (self.trained if updates else self.top)[top_of(path)]
        return self.score(text, lambda w: self.dirichlet(w, top, mu, j)) * self.score(
            text, lambda w: self.local(w, path, gamma, mu, j)
        )


def top_of(path):
    return path.split(" > ")[0]


def label(path):
    return Counter(word for word in path.split() if word.isalnum())


def shares(scores):
    return {path: score / sum(scores.values()) for path, score in scores.items()}


def confidences(model, texts, method, parameters):
    answers = [{} for _ in texts]
    table = {"id": list(range(len(texts))), "text": texts}
    for row in model.classify_many(table, 99, method=method, parameters=parameters).to_pylist():
        if row["category"]:
            answers[row["id"]][row["category"]] = row["confidence"]
    return answers


@pytest.fixture(scope="module", params=range(3))
def case(request, tmp_path_factory):
    examples, rng = random_examples(request.param), random.Random(request.param)
    file = tmp_path_factory.mktemp("random") / "model.duckdb"
    with hierdb.build(file, examples, language="none") as model:
        updates = rows(
            model,
            "SELECT term, name, change FROM _hierdb.top_updates "
            "JOIN _hierdb.categories ON category_id = top_id",
        )
        assert updates
        texts = [random_text(rng) for _ in range(8)] + ["w3 w3 label unseen"]
        yield model, Oracle(examples, updates), texts


@pytest.mark.parametrize("parameters", [{}, {"k1": 2.5, "b": 0.2}])
def test_bm25_equals_bm25s(case, parameters):
    model, oracle, texts = case
    for text, answer in zip(texts, confidences(model, texts, "bm25", parameters), strict=True):
        assert answer == pytest.approx(shares(oracle.bm25(text, **parameters)), abs=1e-6)
    explained = model.explain(texts[0], 99, method="bm25", parameters=parameters)
    scores = {row["category"]: row["score"] for row in explained}
    assert scores == pytest.approx(oracle.bm25(texts[0], **parameters), abs=1e-6)


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("lm", {}),
        ("lm", {"mu": 5, "j": 0.3}),
        ("passive", {}),
        ("passive", {"gamma": 0, "lambda": 1, "mu": 20}),
        ("passive", {"weighting": "content", "mu": 10, "j": 0.2}),
        ("passive", {"weighting": "relevance", "gamma": 0}),
        ("aggressive", {}),
        ("aggressive", {"mu": 10, "gamma": 0, "j": 0.1}),
        ("aggressive", {"mu": 10, "updates": False}),
    ],
)
def test_language_models_equal_their_formulas(case, method, parameters):
    model, oracle, texts = case
    answers = confidences(model, texts, method, parameters | {"candidates": 4})
    for text, answer in zip(texts, answers, strict=True):
        ranked = sorted(
            oracle.bm25(text).items(), key=lambda hit: (-round(hit[1], 9), hit[0].split(" > "))
        )
        hits = dict(ranked[:4])
        scores = {path: getattr(oracle, method)(text, path, hits, **parameters) for path in hits}
        assert answer == pytest.approx(shares(scores), abs=2e-6)


@pytest.mark.parametrize("method", ["lm", "passive", "aggressive"])
def test_the_parts_of_an_explanation_give_the_confidence(case, method):
    model, _, texts = case
    explained = model.explain(texts[0], 99, method=method)
    scores = {
        r["category"]: math.exp(r["examples"] + r["ancestors"] + r["name"]) for r in explained
    }
    expected = {row["category"]: row["confidence"] for row in explained}
    assert shares(scores) == pytest.approx(expected, abs=1e-5)
