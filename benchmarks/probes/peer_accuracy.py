"""PECOS and napkinXC at their most accurate. Runs in the peers' environment."""

import re
from functools import cache
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
import Stemmer
import xr_linear
from harness import CORES, Figures, column, serve
from napkinxc.models import PLT
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import Normalizer

SEPARATOR = " > "
WORD = re.compile(r"[^\W_]+")
LARGE_CORPUS_CHARACTERS = 5_000_000


def vectorizer(features: str, language: str, texts: list[str]) -> TfidfVectorizer | Pipeline:
    """Stems and stem pairs for `words`; `words+chars` adds character 4-grams at equal weight."""
    fewest_texts = 2 if sum(len(text) for text in texts) > LARGE_CORPUS_CHARACTERS else 1

    def tfidf(**terms: object) -> TfidfVectorizer:
        return TfidfVectorizer(sublinear_tf=True, min_df=fewest_texts, dtype=np.float32, **terms)

    stem = cache(Stemmer.Stemmer(language).stemWord)
    stems = tfidf(
        tokenizer=lambda text: list(map(stem, WORD.findall(text))),
        token_pattern=None,
        ngram_range=(1, 2),
    )
    if features == "words":
        return stems
    grams = tfidf(analyzer="char_wb", ngram_range=(4, 4))
    return make_pipeline(make_union(stems, grams), Normalizer())


def ask_pecos(train: csr_matrix, labels: np.ndarray, test: csr_matrix) -> list[int]:
    scores = xr_linear.train(train, labels).predict(test, only_topk=1, threads=CORES)
    return np.ravel(scores.argmax(axis=1)).tolist()


def ask_napkinxc(train: csr_matrix, labels: np.ndarray, test: csr_matrix) -> list[int]:
    with TemporaryDirectory() as scratch:
        tree = PLT(scratch, seed=0, threads=CORES)
        tree.fit(train, labels.reshape(-1, 1).tolist())
        return [best for (best,) in tree.predict(test, top_k=1)]


PEERS = {"PECOS": ask_pecos, "napkinXC": ask_napkinxc}


def nodes_on(path: str) -> set[tuple[str, ...]]:
    names = path.split(SEPARATOR)
    return {tuple(names[: depth + 1]) for depth in range(len(names))}


def agreement(true_paths: list[str], given_paths: list[str]) -> Figures:
    """Micro-F1 counts every node of a path, so it is the shared nodes over the mean length."""
    pairs = list(zip(map(nodes_on, true_paths), map(nodes_on, given_paths), strict=True))
    shared_nodes = sum(len(true & given) for true, given in pairs)
    all_nodes = sum(len(true) + len(given) for true, given in pairs)
    return {
        "exact": fmean(true == given for true, given in pairs),
        "micro_f1": 2 * shared_nodes / all_nodes,
    }


def score(peer: str, features: str, language: str, train_file: str, test_file: str) -> Figures:
    paths = column(train_file, "path")
    categories = sorted(set(paths))
    # hierdb learns from the categories' names, so the peers get each name as an example.
    texts = column(train_file, "text") + [path.replace(SEPARATOR, " ") for path in categories]
    label_of = {path: label for label, path in enumerate(categories)}
    labels = np.array([label_of[path] for path in paths + categories])

    encoder = vectorizer(features, language, texts)
    train = encoder.fit_transform(texts).sorted_indices()
    test = encoder.transform(column(test_file, "text")).sorted_indices()
    given = PEERS[peer](train, labels, test)
    return agreement(column(test_file, "path"), [categories[label] for label in given])


if __name__ == "__main__":
    serve(score)
