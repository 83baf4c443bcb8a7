"""Oh and Myaeng's aggressive use of the top level."""

from dataclasses import replace

from hierdb.methods import lm
from hierdb.methods.method import Method
from hierdb.parameters import Parameter, Values
from hierdb.store import scripts
from hierdb.store.connection import Connection


def fit(connection: Connection, values: Values) -> None:
    from hierdb.learn import tclm

    tclm.train(connection, values)
    refresh(connection, values)


def refresh(connection: Connection, values: Values) -> None:
    scripts.run(connection, "derive/updated_top_lengths")


METHOD = Method(
    "aggressive",
    "a trained top-level classifier times the local model, and label terms (CLM with TCLM_U)",
    (
        *(replace(each, trains=each.name in ("mu", "j")) for each in lm.MODEL_PARAMETERS),
        lm.label_weight(0.8),
        Parameter("updates", True, "use the trained top level (TCLM_U)", trials=(True, False)),
        Parameter("passes", 15, "passes of training", high=1000, fitted=True),
        Parameter("eta", 0.5, "the step after a mistake", fitted=True),
        Parameter("omega", 0.2, "the share of that step after a narrow win", high=1, fitted=True),
        Parameter("margin", 0.1, "the lead below which a win is narrow", high=1, fitted=True),
        Parameter("documents", 50_000, "the most documents that training sees", fitted=True),
    ),
    plainly="Compares wording, helped by a trained guess of the top-level branch.",
    macros=(*lm.MACROS, "score/aggressive"),
    always=True,
    fit=fit,
    refresh=refresh,
)
