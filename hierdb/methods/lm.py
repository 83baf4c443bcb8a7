"""Oh and Myaeng's local language model."""

from hierdb.methods import bm25
from hierdb.methods.method import Method
from hierdb.parameters import Parameter

MODEL_PARAMETERS = (
    *bm25.SEARCH_PARAMETERS,
    Parameter("mu", 1000.0, "Dirichlet smoothing", low=1e-6, trials=(10, 100, 1000, 3000)),
    Parameter("j", 0.0, "two-stage smoothing: the collection's share", 0, 1, trials=(0, 0.3, 0.6)),
)
MACROS = (*bm25.METHOD.macros, "score/language_models")


def label_weight(default: float) -> Parameter:
    # At 1, a term that the label lacks would have probability 0.
    trials = (0, 0.1, 0.4, 0.8)
    return Parameter("gamma", default, "the label terms' weight", high=0.999, trials=trials)


METHOD = Method(
    "lm",
    "KL divergence from each BM25 candidate's language model (LM_F)",
    MODEL_PARAMETERS,
    plainly="Searches, then takes the hit whose wording is most like the text.",
    macros=(*MACROS, "score/lm"),
    always=True,
)
