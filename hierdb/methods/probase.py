"""Jun et al.'s classifier: entities from a concept graph, and the words of `centroid`."""

from hierdb.errors import ModelError
from hierdb.methods import centroid
from hierdb.methods.method import Method
from hierdb.parameters import Parameter, Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

WEIGHTINGS = ("tfidf", "tf", "path")
GRAPH_TABLES = ("concepts", "entities", "concept_links", "concept_similarities")


def fit(connection: Connection, values: Values) -> None:
    from hierdb.learn import linking

    scripts.create_tables(connection, "probase")
    if not scripts.scalar(connection, "SELECT count(*) FROM _hierdb.concept_links"):
        raise ModelError(
            "probase needs a concept graph. Leave out --method probase, and then run: "
            "hierdb enrich MODEL CONCEPTS"
        )
    for name in ("concepts/vectors", "concepts/signal", "score/probase"):
        scripts.run(connection, name)  # DuckDB refuses these macros before their tables
    linking.link_entities(connection, values)
    scripts.run(connection, "concepts/norms")


METHOD = Method(
    "probase",
    "entities from a concept graph, and merged centroids (ODP + Probase)",
    (
        *centroid.SCORING_PARAMETERS,
        Parameter(
            "tau", 0.8, "the weight of entities against words", high=1, trials=(0.2, 0.5, 0.8)
        ),
        centroid.ALPHA,
        Parameter(
            "weighting",
            "tfidf",
            "how a category's concepts are weighed",
            choices=WEIGHTINGS,
            fitted=True,
        ),
        Parameter("beta", 0.004, "the typicality that a concept must exceed", high=1, fitted=True),
        Parameter(
            "neighbours", 5, "how many similar concepts each one keeps", high=100, fitted=True
        ),
        Parameter("temperature", 0.1, "how soft the softmax over categories is", 0.01, fitted=True),
        Parameter("links", 5, "how many categories an entity joins", 1, 100, fitted=True),
    ),
    plainly="Compares with average examples, helped by a graph of named things.",
    macros=(*centroid.METHOD.macros, "text/phrases"),
    prepared_by="hierdb enrich {model} CONCEPTS",
    inputs=GRAPH_TABLES,
    needs=("centroid",),
    fit=fit,
)
