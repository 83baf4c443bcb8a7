"""The score before anything is learned, which is all that a model with few examples has.

The weights are those of a logistic fit to samples of several taxonomies with 0 to 3 examples a
category, kept above 0 and rounded.
"""

import numpy as np

from hierdb.blend.spec import COLUMN

ON_SIGNAL = {
    "search": 1.5,
    "stem_cosine": 0.7,
    "stem_covered": 2.1,
    "stem_name_covered": 0.8,
    "stem_path": 0.4,
    "pair_covered": 1.3,
    "gram_cosine": 2.8,
    "gram_covered": 1.2,
    "gram_name_covered": 1.2,
    "gram_path": 0.6,
    "parent_cosine": 1.3,
    "grandparent_cosine": 0.4,
    "grandparent_lift": 0.4,
    "second_lift": 0.6,
}
ON_GAP_TO_BEST = {
    "stem_covered": 0.8,
    "stem_path": 0.3,
    "pair_covered": 0.4,
    "gram_cosine": 0.6,
    "gram_path": 1.7,
    "second_lift": 0.6,
    "top_cosine": 2.6,
    "top_lift": 2.3,
}
# On a semantic model the words count for less, and the last two signals are the embedding's.
WORDS_SHARE, ON_MEANINGS, ON_MEANINGS_GAP, MEANINGS_BIAS = 0.4, (6.1, 0.1), (5.9, 3.7), 0.4


def prior(width: int, categories: int, semantic: bool) -> tuple[np.ndarray, float]:
    """The weights on `width` signals and then on their maxima, and the bias."""
    own, gap = np.zeros(width), np.zeros(width)
    for weights, named in ((own, ON_SIGNAL), (gap, ON_GAP_TO_BEST)):
        weights[[COLUMN[name] for name in named]] = list(named.values())
    bias = 1.7 - 0.9 * np.log(max(1, categories))
    if semantic:
        own, gap, bias = own * WORDS_SHARE, gap * WORDS_SHARE, bias + MEANINGS_BIAS
        own[-2:], gap[-2:] = ON_MEANINGS, ON_MEANINGS_GAP
    return np.concatenate([own + gap, -gap]), bias
