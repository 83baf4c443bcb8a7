"""Oh and Myaeng's passive use of the top level."""

from hierdb.methods import lm
from hierdb.methods.method import Method
from hierdb.parameters import Parameter

WEIGHTINGS = ("fixed", "content", "relevance")

METHOD = Method(
    "passive",
    "a language model mixed with its top level's, and label terms (HCLM)",
    (
        *lm.MODEL_PARAMETERS,
        lm.label_weight(0.4),
        Parameter("lambda", 0.6, "the local model's weight", high=1, trials=(0.3, 0.6, 0.9)),
        Parameter("weighting", "fixed", "how lambda is set", choices=WEIGHTINGS, trials=WEIGHTINGS),
    ),
    plainly="Compares wording, helped by each top-level branch and by the names.",
    macros=(*lm.MACROS, "score/passive"),
    always=True,
)
