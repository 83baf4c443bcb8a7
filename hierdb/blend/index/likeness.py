"""How alike some texts are: by their words, by their meanings, and by what the model guesses."""

import numpy as np
from scipy.sparse import csr_array, hstack

from hierdb.blend.index.answers import Choices
from hierdb.blend.index.vectors import LENGTH, text_vectors
from hierdb.blend.index.word_vectors import WordVectors
from hierdb.blend.text.features import Found
from hierdb.blend.text.words import Words

# Chosen by what `suggest` then teaches, on training rows of amazon_toys, naics and odp_pages.
WORDS_COMPARED, GUESSES_COMPARED = 60, 10
MEANINGS_SHARE, GUESSES_SHARE = 0.28, 0.3


class Likeness:
    def __init__(
        self, words: Words, found: Found, vectors: WordVectors | None, guesses: Choices
    ) -> None:
        self.confidences = guesses.guess_confidences
        self._meanings, words_share = None, 1 - GUESSES_SHARE
        if vectors and len(vectors.meanings.weights) > 1:
            sums = text_vectors(words, found, vectors.meanings, vectors.features)
            self._meanings = (sums[:, 1] * MEANINGS_SHARE**0.5 / LENGTH).astype(np.float32)
            words_share -= MEANINGS_SHARE
        parts = _scaled(_tf_idf(words), words_share), _scaled(_roots(guesses), GUESSES_SHARE)
        self._sparse = hstack(parts, "csr")

    def between(self, these: slice, those: slice) -> np.ndarray:
        """A mix of cosines, for each of these texts with each of those."""
        cosines = (self._sparse[these] @ self._sparse[those].T).toarray()
        if self._meanings is not None:
            cosines += self._meanings[these] @ self._meanings[those].T
        return cosines.clip(0, 1, out=cosines)


def _scaled(matrix: csr_array, share: float) -> csr_array:
    """So that the product of two rows is that share of their cosine."""
    squares = np.repeat((matrix * matrix).sum(axis=1), np.diff(matrix.indptr))
    matrix.data *= np.sqrt(share / squares)
    return matrix


def _roots(guesses: Choices) -> csr_array:
    """The cosine of the confidences' roots is their Bhattacharyya coefficient."""
    held = (guesses.categories >= 0) & (guesses.confidences > 0)
    entries = np.sqrt(guesses.confidences[held]), (held.nonzero()[0], guesses.categories[held])
    return csr_array(entries, (len(held), guesses.categories.max(initial=0) + 1), np.float32)


def _tf_idf(words: Words) -> csr_array:
    """Of all words, known to the model or not. Early ones count for more, as in its answers."""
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
    return matrix
