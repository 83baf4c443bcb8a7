"""Train PECOS XR-Linear with its default settings."""

import numpy as np
from harness import CORES
from pecos.xmc import Indexer, LabelEmbeddingFactory
from pecos.xmc.xlinear.model import XLinearModel
from scipy.sparse import csr_matrix, identity


def train(features: csr_matrix, labels: np.ndarray) -> XLinearModel:
    return train_on(features, identity(labels.max() + 1, dtype=np.float32, format="csr")[labels])


def train_on(features: csr_matrix, one_hot: csr_matrix) -> XLinearModel:
    """`one_hot` is texts by labels."""
    centroids = LabelEmbeddingFactory.create(one_hot, features, method="pifa")
    clusters = Indexer.gen(centroids, threads=CORES)
    return XLinearModel.train(features, one_hot, C=clusters, threads=CORES)
