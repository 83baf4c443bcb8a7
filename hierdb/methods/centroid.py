"""Merged tf-idf centroids: the baseline that Jun et al. call ODP."""

from hierdb import progress
from hierdb.methods.method import Method
from hierdb.parameters import Parameter, Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

SCORING_PARAMETERS = (
    Parameter("candidates", 25, "how many categories share the confidence", 1, 10_000),
    Parameter(
        "parent_share", 0.2, "how much of its parent's centroid a category adds", trials=(0, 0.2, 1)
    ),
)
ALPHA = Parameter("alpha", 0.7, "a category's weight against its children's", high=1, fitted=True)


def fit(connection: Connection, values: Values) -> None:
    derive(connection, values)
    scripts.run(connection, "score/centroid")  # DuckDB refuses these macros before their tables


def derive(connection: Connection, values: Values) -> None:
    with progress.task("Merging centroids"):
        scripts.create_tables(connection, "centroid")
        scripts.run(connection, "centroid/derive", alpha=values["alpha"])


METHOD = Method(
    "centroid",
    "the cosine with tf-idf centroids, merged along the tree (ODP)",
    (*SCORING_PARAMETERS, ALPHA),
    plainly="Takes the category whose average example is most like the text.",
    macros=("score/search", "centroid/merging"),
    fit=fit,
    refresh=derive,
)
