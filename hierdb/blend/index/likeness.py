"""How alike some texts are: by their own words, known to the model or not, and by meaning."""

import numpy as np
from scipy.sparse import csr_array

from hierdb.blend.index.vectors import LENGTH, text_vectors
from hierdb.blend.index.word_vectors import WordVectors
from hierdb.blend.text.features import Found
from hierdb.blend.text.words import Words

WORDS_COMPARED = 60
MEANINGS_SHARE = 0.5


class Likeness:
    def __init__(self, words: Words, found: Found, vectors: WordVectors | None) -> None:
        self._terms, self._meanings = _tf_idf(words), None
        if vectors and len(vectors.meanings.weights) > 1:
            sums = text_vectors(words, found, vectors.meanings, vectors.features)
            self._meanings = sums[:, 1].astype(np.float32) / np.float32(LENGTH)

    def between(self, these: slice, those: slice) -> np.ndarray:
        """A mix of cosines, for each of these texts with each of those."""
        cosines = (self._terms[these] @ self._terms[those].T).toarray()
        if self._meanings is not None:
            cosines *= 1 - MEANINGS_SHARE
            cosines += (MEANINGS_SHARE * self._meanings[these]) @ self._meanings[those].T
        return cosines.clip(0, 1, out=cosines)


def _tf_idf(words: Words) -> csr_array:
    """Rows of length 1. Early words count for more, as in the default method."""
    lengths = np.diff(words.starts)
    texts = np.repeat(np.arange(len(lengths)), lengths)
    places = np.arange(len(texts)) - words.starts[texts]
    keys = np.where(words.stems != 0, words.stems, words.keys)[: len(texts)]
    texts, keys, places = (each[places < WORDS_COMPARED] for each in (texts, keys, places))
    distinct, terms = np.unique(keys, return_inverse=True)
    emphasis = 1 + 2 / (1 + places / 10)
    matrix = csr_array((emphasis, (texts, terms)), (len(lengths), len(distinct)), np.float32)
    holders = np.bincount(matrix.indices, minlength=len(distinct))
    matrix.data *= np.log((len(lengths) + 1) / holders[matrix.indices])
    matrix.data /= np.repeat(np.sqrt((matrix * matrix).sum(axis=1)), np.diff(matrix.indptr))
    return matrix
