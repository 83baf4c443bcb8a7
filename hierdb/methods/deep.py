"""Xue et al.'s deep classification: search, prune the taxonomy to the hits, and choose."""

from hierdb import progress
from hierdb.methods import bm25, cosine
from hierdb.methods.method import Method
from hierdb.parameters import Parameter, Values
from hierdb.score.engine import Engine
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Snapshot

SEARCHES = ("categories", "documents", "bm25")
TRAININGS = ("ancestors", "flat", "top-down")
GRAMS = ("trigrams", "terms")


def derive(connection: Connection, values: Values) -> None:
    cosine.derive(connection, values)
    scripts.create_tables(connection, "deep")
    with progress.task("Counting trigrams"):
        scripts.run(connection, "deep/derive")


def engine(snapshot: Snapshot, values: Values) -> Engine:
    from hierdb.learn.deep_svm import DeepSvm

    return DeepSvm(snapshot, values)


METHOD = Method(
    "deep",
    "naive Bayes or an SVM among the hits of a search (Deep Classification, TNBC)",
    (
        Parameter("search", "categories", "what is searched", choices=SEARCHES, trials=SEARCHES),
        cosine.CANDIDATES,
        *(parameter for parameter in bm25.SEARCH_PARAMETERS if parameter.name in ("k1", "b")),
        Parameter("training", "ancestors", "a class's text", choices=TRAININGS, trials=TRAININGS),
        Parameter("height", 2, "how many levels of ancestors may assist", high=64),
        Parameter("classifier", "bayes", "what chooses", choices=("bayes", "svm")),
        Parameter("grams", "trigrams", "what it looks at", choices=GRAMS, trials=GRAMS),
        Parameter("features", 2000, "how many chi-square keeps; 0 keeps all", trials=(0, 2000)),
        Parameter("mu", 1000.0, "Dirichlet smoothing", low=1e-6, trials=(10, 100, 1000, 3000)),
        Parameter("back_off", 0.4, "stupid back-off's factor; 0 selects add-one", high=1),
        Parameter("cost", 1.0, "the SVM's cost of an error (C)", 1e-6, 1e6),
    ),
    plainly="Searches, then trains a small classifier on the hits.",
    macros=(
        *("score/search", "score/bm25", "score/cosine", "score/language_models", "score/forks"),
        *("deep/grams", "deep/search", "deep/classes", "deep/bayes", "score/deep"),
    ),
    document_tables=("document_vectors", "gram_counts"),
    fit=derive,
    refresh=derive,
    engine=engine,
    needs_engine=lambda values: values["classifier"] == "svm",
)
