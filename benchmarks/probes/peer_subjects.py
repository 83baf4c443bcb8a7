"""PECOS and napkinXC on texts with several categories. Runs in the peers' environment."""

from tempfile import TemporaryDirectory

import numpy as np
import xr_linear
from harness import CORES, Figures, serve, subjects_by_text
from napkinxc.models import PLT
from peer_accuracy import SEPARATOR, vectorizer
from scipy.sparse import csr_matrix
from sklearn.preprocessing import MultiLabelBinarizer

BEST = 5
DISCOUNTS = 1 / np.log2(np.arange(2, BEST + 2))


def ask_pecos(train: csr_matrix, labels: csr_matrix, test: csr_matrix) -> list[list[int]]:
    scores = xr_linear.train_on(train, labels).predict(test, only_topk=BEST, threads=CORES)
    return [row.indices[np.argsort(-row.data)].tolist() for row in scores]


def ask_napkinxc(train: csr_matrix, labels: csr_matrix, test: csr_matrix) -> list[list[int]]:
    with TemporaryDirectory() as scratch:
        tree = PLT(scratch, seed=0, threads=CORES)
        tree.fit(train, [row.indices.tolist() for row in labels])
        return tree.predict(test, top_k=BEST)


PEERS = {"PECOS": ask_pecos, "napkinXC": ask_napkinxc}


def score(peer: str, features: str, language: str, train_file: str, test_file: str) -> Figures:
    train, test = subjects_by_text(train_file), subjects_by_text(test_file)
    categories = sorted(set().union(*train.values()))
    texts = [*train, *(path.replace(SEPARATOR, " ") for path in categories)]
    binarizer = MultiLabelBinarizer(classes=categories, sparse_output=True)
    labels = binarizer.fit_transform([*train.values(), *([path] for path in categories)])

    encoder = vectorizer(features, language, texts)
    matrices = (
        encoder.fit_transform(texts),
        labels.astype(np.float32),
        encoder.transform(list(test)),
    )
    rankings = PEERS[peer](*(matrix.sorted_indices() for matrix in matrices))
    figures = []
    for own, ranking in zip(test.values(), rankings, strict=True):
        hits = [categories[label] in own for label in ranking]
        ndcg = DISCOUNTS[: len(hits)] @ hits / DISCOUNTS[: len(own)].sum()
        figures.append([hits[0], 2 * sum(hits) / (len(hits) + len(own)), ndcg])
    return dict(zip(("p_at_1", "f1_at_5", "ndcg_at_5"), np.mean(figures, axis=0), strict=True))


if __name__ == "__main__":
    serve(score)
