"""The hierarchical SVM, Xue et al.'s baseline. scikit-learn trains it, and SQL walks it."""

from hierdb.methods.method import Method
from hierdb.parameters import Parameter, Values
from hierdb.store import scripts
from hierdb.store.connection import Connection


def fit(connection: Connection, values: Values) -> None:
    from hierdb.learn import top_down

    scripts.create_tables(connection, "top_down")
    top_down.train(connection, values)


METHOD = Method(
    "top-down",
    "a linear SVM at each inner node, from the root down (hierarchical SVM)",
    (
        Parameter("beam", 5, "how many routes the walk keeps, for the further ranks", 1, 1000),
        Parameter("cost", 1.0, "the SVMs' cost of an error (C)", 1e-6, 1e6, fitted=True),
        Parameter("prune", 0.01, "weights up to this size are not stored", fitted=True),
    ),
    plainly="Walks down from the top, choosing a branch at each level.",
    macros=("score/cosine", "score/forks", "score/top_down"),
    fit=fit,
)
