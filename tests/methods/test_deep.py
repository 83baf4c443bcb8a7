"""The cosine search and deep classification against dense copies of their formulas."""

import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import chi2
from sklearn.svm import LinearSVC

import hierdb
from hierdb.methods import METHODS
from tests.methods.test_oh_myaeng import Oracle as LanguageModels
from tests.methods.test_oh_myaeng import confidences, shares
from tests.samples import random_examples, random_text


def runs(words, sizes=(1, 2, 3)):
    return Counter(tuple(words[i : i + n]) for n in sizes for i in range(len(words) - n + 1))


def cosine(one, other):
    dot = sum(one[word] * other[word] for word in one)
    return dot and dot / math.hypot(*one.values()) / math.hypot(*other.values())


def is_under(path, node):
    return path[: len(node)] == node


class Oracle:
    def __init__(self, examples, parameters):
        self.set = METHODS["deep"].values(parameters)
        self.models = LanguageModels(examples, [])
        self.documents = sorted((tuple(path.split(" > ")), text) for text, path in examples)
        self.paths = {path for path, _ in self.documents}

    def search(self, text):
        counts = Counter(word for word in text.split() if self.models.collection[word])
        if self.set["search"] == "documents":
            hits = [(path, cosine(counts, Counter(t.split()))) for path, t in self.documents]
        else:
            scores = {path: cosine(counts, own) for path, own in self.models.own.items()}
            scores = self.models.bm25(text) if self.set["search"] == "bm25" else scores
            hits = sorted((tuple(path.split(" > ")), score) for path, score in scores.items())
        hits.sort(key=lambda hit: -round(hit[1], 9))
        return {path: score for path, score in hits[: self.set["candidates"]] if score > 0}

    def deep(self, text):
        hits = self.search(text)
        pruned = {hit[:n] for hit in hits for n in range(1, len(hit) + 1)} & self.paths
        if self.set["training"] == "top-down":
            scores = dict(self.walk(text, pruned, (), 0))
        else:
            height = self.set["height"] if self.set["training"] == "ancestors" else 0
            alone = [node for node in pruned if sum(is_under(hit, node) for hit in hits) == 1]
            helpers = {
                hit: {hit} | {n for n in alone if is_under(hit, n) and len(hit) - len(n) <= height}
                for hit in hits
            }
            scores = self.choose(text, helpers)
        return shares({" > ".join(path): math.exp(score) for path, score in scores.items()})

    def walk(self, text, pruned, node, score):
        classes = defaultdict(set)
        for path in pruned:
            classes[path[: len(node) + 1]].add(path)
        for name, lag in self.choose(text, classes).items():
            if name == node:
                yield node, score + lag
            else:
                yield from self.walk(text, classes[name], name, score + lag)

    def choose(self, text, classes):
        if len(classes) < 2:
            return dict.fromkeys(classes, 0)
        names = list(classes)
        labelled = [
            (words.split(), number)
            for path, words in self.documents
            for number, name in enumerate(names)
            if path in classes[name]
        ]
        scores = getattr(self, self.set["classifier"])(text.split(), *zip(*labelled, strict=True))
        return dict(zip(names, scores - np.max(scores), strict=True))

    def best_features(self, documents, labels, sizes):
        coder = DictVectorizer()
        tested = chi2(coder.fit_transform(runs(words, sizes) for words in documents), labels)[0]
        cut = np.sort(tested)[-self.set["features"] :][0]
        return coder.restrict(tested >= cut - 1e-7)

    def bayes(self, words, documents, labels):
        chosen = {word for (word,) in self.best_features(documents, labels, [1]).feature_names_}
        known = +self.models.collection
        scores = []
        for label in sorted(set(labels)):
            own = [runs(d) for d, each in zip(documents, labels, strict=True) if each == label]
            score, history = math.log(len(own) / len(labels)), ()
            for word in words:
                if word in (chosen if self.set["features"] else known):
                    score += math.log(self.probability((*history, word), sum(own, Counter())))
                keep = word in known and self.set["grams"] == "trigrams"
                history = (*history, word)[-2:] if keep else ()
            scores.append(score)
        return scores

    def probability(self, run, counts):
        terms = Counter({gram[0]: n for gram, n in counts.items() if len(gram) == 1})
        if self.set["back_off"] == 0:
            seen = counts[run[:-1]] if len(run) > 1 else terms.total()
            return (counts[run] + 1) / (seen + len(self.models.collection))
        if len(run) == 1:
            return self.models.dirichlet(run[0], terms, self.set["mu"], 0)
        if counts[run]:
            return counts[run] / counts[run[:-1]]
        return self.set["back_off"] * self.probability(run[1:], counts)

    def svm(self, words, documents, labels):
        sizes = (1, 2, 3) if self.set["grams"] == "trigrams" else (1,)
        coder = self.best_features(documents, labels, sizes)
        counts = coder.transform(runs(each, sizes) for each in (*documents, words)).toarray()
        vectors = TfidfTransformer(sublinear_tf=True).fit(counts[:-1]).transform(counts)
        svm = LinearSVC(C=self.set["cost"], dual=False, tol=1e-8).fit(vectors[:-1], labels)
        (margins,) = svm.decision_function(vectors[-1])
        return margins if np.ndim(margins) else np.array([-margins, margins])


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    examples, rng = random_examples(1, size=70), random.Random(1)
    texts = [random_text(rng) for _ in range(8)] + [text for text, _ in examples[::12]]
    texts += ["w3 w3 label unseen w0 w1 w0", "w29"]
    file = tmp_path_factory.mktemp("deep") / "model.duckdb"
    with hierdb.build(file, examples, language="none", methods=["cosine", "deep"]) as model:
        yield model, examples, texts


def test_cosine_equals_its_formula(case):
    model, examples, texts = case
    oracle = Oracle(examples, {})
    for text, answer in zip(texts, confidences(model, texts, "cosine", {}), strict=True):
        hits = {" > ".join(path): score for path, score in oracle.search(text).items()}
        assert answer == pytest.approx(shares(hits), abs=1e-6)


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"candidates": 3, "features": 6, "mu": 5, "back_off": 0.2},
        {"candidates": 3, "grams": "terms", "features": 0, "height": 1, "mu": 5},
        {"search": "documents", "training": "flat", "grams": "terms", "features": 9},
        {"search": "bm25", "candidates": 5, "back_off": 0, "features": 0},
        {"training": "top-down", "candidates": 4, "features": 12, "mu": 20},
        {"classifier": "svm", "candidates": 3, "grams": "terms", "features": 8},
        {"classifier": "svm", "candidates": 4, "training": "top-down", "cost": 0.5},
    ],
    ids=str,
)
def test_deep_equals_its_formulas(case, parameters, converged):
    model, examples, texts = case
    oracle = Oracle(examples, parameters)
    tolerance = 1e-3 if "classifier" in parameters else 2e-6
    for text, answer in zip(texts, confidences(model, texts, "deep", parameters), strict=True):
        assert answer == pytest.approx(oracle.deep(text), abs=tolerance)


def test_trigrams_keep_stop_words_and_stem(build):
    examples = [("walked to paris", "To"), ("walked from paris", "From")]
    model = build(examples, methods="deep", parameters={"deep.mu": 1e9})
    # Pdir is P(w|COL), to which these labels add nothing. The second and third places give From
    # 1 * 1, and To 0.4 * 1/6 * 0.4 * 0.4 * 2/6.
    lost = 0.4**3 * 2 / 36
    (best,) = model.classify("walking from paris", method="deep")
    assert (best.category, best.confidence) == ("From", pytest.approx(1 / (1 + lost), abs=1e-6))
    tied = model.classify("walking from paris", 2, method="deep", parameters={"grams": "terms"})
    assert [each.confidence for each in tied] == [0.5, 0.5]


def test_sql_refuses_an_svm_and_names_the_way_out(case, stock):
    with stock(case[0]) as connection, pytest.raises(Exception, match="classifier := 'bayes'"):
        connection.sql("FROM classify_deep('w1', classifier := 'svm')").fetchall()
