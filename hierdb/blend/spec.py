"""Every signal and constant of the default method, declared once.

Training, the executor and the model's tables and macros (see `stored_spec.py`) all follow this
file. The priors are in `prior.toml`, by signal name; a signal that is not there starts at 0.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

KINDS = ("stem", "pair", "gram")
"""The kinds of feature: a stem, two stems in a row, and a character 4-gram."""
STEM, PAIR, GRAM = range(len(KINDS))
RELATIVES = ("parent", "grandparent", "second", "top")
"""The ancestors whose branches speak for a category."""
ROLES = ("trained", "example", "centroid", "name")
"""A category's prototypes: its trained vector, its examples', and, of pretrained meanings alone,
their centroid and its names'. A text's greatest cosine with those of one role is a signal."""
TRAINED, EXAMPLE, CENTROID, NAME = range(len(ROLES))
DEFAULT_EMBEDDING = "Xenova/all-MiniLM-L6-v2"
"""The sentence model that the priors were fitted with. It knows English."""
MEANING_TABLES = (
    "blend_meanings",
    "blend_stem_meanings",
    "blend_name_meanings",
    "blend_projection",
)

# The numbers in this file were chosen on held-out parts of the benchmark sets' training splits.
CONSTANTS: dict[str, Any] = {
    "words_read": [400, 100, 40],  # for each kind, how many of a text's first words give it
    "keywords_read": 200,  # of the rest of a longer text; see sql/blend/passages.sql
    "short_text_words": 24,  # up to here, a text has no passage but its opening
    "title_words": [4, 8, 16],
    "early_words": 2500,
    "passage_steps": [50, 200],  # among those, and after them; 100 in place of 50 costs 5 points
    "shortest_passage": 10,
    "passage_penalties": [0.0, 0.25, 1.0],  # on the scores of the opening, a title and the rest
    "passage_room": 2**16,  # more than a text can have
    "gram_length": 4,
    "letters_read": 32,  # of a word, for its 4-grams and the stems inside it
    "shortest_piece": 3,  # of a stem that is looked for inside a word
    "longest_piece": 12,
    "search_budget": 3000,  # rows of postings; see sql/blend/retrieval.sql
    "search_resolution": 1e8,  # search scores are ranked in steps of one over this
    "exact_trust": 0.98,  # the confidence that exact matches share: enough for 49 to come first
    "words_respelt": 40,  # how many of a text's first words may be misspelt
    "shortest_respelt": 5,  # letters; a shorter word has too many neighbours
    "words_summed": [60, 60, 20],  # for each kind, how many of the first words give vectors
    "meanings_summed": 200,
    "dimensions": 192,  # 128 cost 0.3 points, and 256 gained nothing
    "vector_unit": 2**16,  # a stored weight times its vector is this long for a true length of 1
    "vector_padding": 0.2,  # one more entry of a text's vector, so that weak words say little
    "prototype_length": 400,  # which makes each entry fit a byte
    "cells_searched": 6,
    "vector_candidates": 4,
    "longest_mention": 8,  # words
    "mentioned_candidates": 16,
}
"""SQL has each as a macro, such as `_hierdb.gram_length()`."""
MULTI_LABEL_CONSTANTS: dict[str, Any] = {
    "words_read": [400, 100, 200],  # a subject can turn up anywhere, inside a compound too
    "passage_penalties": [0.0, 2.0, 1.5],  # each category's best passage would flatter it
}
"""What a multi-label model has in place of those, chosen on folds of librarian_fi."""


def constants(multi_label: bool) -> dict[str, Any]:
    return CONSTANTS | (MULTI_LABEL_CONSTANTS if multi_label else {})


class Weight(NamedTuple):
    """A stored number for each feature of a category. Its signal is the sum over a text's features

    emphasis * weight / (the text's norm) ^ norm
    """

    name: str
    formula: Callable[[Any], np.ndarray]
    norm: int
    source: str
    """Whom an explanation credits: `label` is the name or the ancestors, whichever holds the
    feature, and `mixed` shares that with the examples."""
    by_kind: bool = True
    """Whether each kind of feature gives a signal of its own, or all give one."""


class Trait(NamedTuple):
    """A stored number for each category, which is a signal as it stands."""

    name: str
    formula: Callable[[Any], np.ndarray]


# `w` is a `train.weights.Entries`. A weight includes the text's own factor of idf.
WEIGHTS = (
    Weight(
        "search",
        lambda w: w.idf * np.sqrt(w.idf / 5) * (w.popular_centroid + 0.3 * w.share),
        norm=1,
        source="mixed",
        by_kind=False,
    ),
    Weight("trained", lambda w: w.trained, norm=1, source="mixed", by_kind=False),
    Weight("cosine", lambda w: w.idf * w.centroid, norm=1, source="mixed"),
    Weight("covered", lambda w: w.idf**2, norm=2, source="mixed"),
    Weight("vote", lambda w: w.idf**2 * w.share, norm=2, source="mixed"),
    Weight("name_covered", lambda w: w.name**2 / 3, norm=0, source="label"),
    Weight("addition_covered", lambda w: w.addition**2 / 3, norm=0, source="label"),
    Weight("path", lambda w: w.idf * w.path, norm=1, source="label"),
)

# `w` is a `train.branches.Entries`. Each gives a signal for each of RELATIVES, from stems alone.
BRANCH_WEIGHTS = (
    Weight("cosine", lambda w: w.idf * w.damped / w.length, norm=1, source="ancestors"),
    # As in naive Bayes, smoothed towards the branch's share of everything.
    Weight("lift", lambda w: w.idf * np.log1p(w.tf / (3 * w.size)) / 5, norm=1, source="ancestors"),
)

# `c` has the columns of sql/blend/train/categories.sql, and two that come from the examples.
TRAITS = (
    Trait("size", lambda c: np.log1p(c.documents)),
    Trait("depth", lambda c: np.log1p(c.depth)),
    Trait("parent_size", lambda c: np.log1p(c.parent_documents)),
    Trait("size_below", lambda c: np.log1p(c.documents_below)),
    Trait("second_size", lambda c: np.log1p(c.second_documents)),
    Trait("top_size", lambda c: np.log1p(c.top_documents)),
    Trait("name_likeness", lambda c: c.examples_along_name),
    Trait("usual_length", lambda c: c.mean_log_words),
)

OF_THE_TEXT = ("length_gap", "shortness", "known_share")
"""These are no sums: `sql/blend/signals.sql` and `index/signals.py` each work them out."""
VECTORS = tuple(f"vector_{role}" for role in ROLES)
EMBEDDING = tuple(f"embedding_{role}" for role in ROLES)
"""The signals of each role's prototypes: from word vectors, and from a semantic model's network."""
MENTIONS = ("mentioned", "accompanies")
"""Of a multi-label model: how often a text names a category, and those that it goes with."""
EXTERNAL = {
    "entity": "entities",
    **dict.fromkeys(VECTORS, "vectors"),
    **dict.fromkeys(EMBEDDING, "embedding"),
    **dict.fromkeys(MENTIONS, "mentions"),
}
"""Signals that the index is handed, each with its source. They are 0 on a model without them."""
SHOWN_AS = {
    "entity": ("(entities)", "other"),
    **dict.fromkeys(EMBEDDING, ("(meaning)", "other")),
    "mentioned": ("(mentioned)", "name"),
    "accompanies": ("(companions)", "examples"),
}
"""For the signals that no word owns, the word and the source that an explanation gives them."""
ORIGINS = ("search", "vectors", "mentions", "entities", "embedding")
"""What can name a candidate, in the order of asking."""


class Signal(NamedTuple):
    """One input of the reranker."""

    name: str
    source: str = "other"
    weight: str | None = None
    """The stored column that it sums, for one `kind` of feature or for one `relative`."""
    kind: int | None = None
    relative: int | None = None
    norm: int | None = None


SIGNALS = (
    *(Signal(w.name, w.source, w.name, norm=w.norm) for w in WEIGHTS if not w.by_kind),
    *(
        Signal(f"{prefix}_{w.name}", w.source, w.name, kind=kind, norm=w.norm)
        for kind, prefix in enumerate(KINDS)
        for w in WEIGHTS
        if w.by_kind
    ),
    *(
        Signal(f"{prefix}_{w.name}", w.source, w.name, relative=relative, norm=w.norm)
        for relative, prefix in enumerate(RELATIVES)
        for w in BRANCH_WEIGHTS
    ),
    *(Signal(trait.name) for trait in TRAITS),
    *map(Signal, OF_THE_TEXT),
    *(Signal(name, source) for name, source in EXTERNAL.items()),
)
COLUMN = {signal.name: column for column, signal in enumerate(SIGNALS)}
"""Each signal's place in the executor's arrays."""
