"""Sentence embeddings as the vectors of texts."""

import numpy as np

from hierdb.blend.index.vectors import LENGTH
from hierdb.score.embedding import Embedder


def embedded(embedder: Embedder, texts: list[str]) -> np.ndarray:
    """A text without a letter or a digit is no evidence, and gets zeros."""
    vectors = embedder(texts)
    vectors[[not any(map(str.isalnum, each)) for each in texts]] = 0
    return vectors


def as_text_vectors(embeddings: np.ndarray) -> np.ndarray:
    """Shaped and scaled as `text_vectors` gives them. No part of an embedding is trained."""
    return np.repeat((LENGTH * embeddings).round().astype(np.int16)[:, None], 2, axis=1)
