"""BM25 search. Its best hit is a baseline, and its top hits are other methods' candidates."""

from hierdb.methods.method import Method
from hierdb.parameters import Parameter

SEARCH_PARAMETERS = (
    Parameter("candidates", 25, "how many the search keeps (K)", 1, 10_000, trials=(5, 10, 25, 50)),
    Parameter("k1", 1.2, "how slowly a term's count saturates", 0, 1000, trials=(0.6, 1.2, 2, 4)),
    Parameter("b", 0.75, "how much size counts against a category", 0, 1, trials=(0.3, 0.75, 1)),
)

METHOD = Method(
    "bm25",
    "the best hit of a BM25 search (BSR)",
    SEARCH_PARAMETERS,
    plainly="Takes the best hit of a keyword search.",
    macros=("score/search", "score/bm25"),
    always=True,
)
