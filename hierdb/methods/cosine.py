"""Xue et al.'s cosine search: a baseline, and the source of `deep`'s candidates."""

from hierdb.methods.method import Method
from hierdb.parameters import Parameter, Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

CANDIDATES = Parameter("candidates", 10, "how many the search keeps", 1, 1000, trials=(5, 10, 25))


def derive(connection: Connection, values: Values) -> None:
    scripts.create_tables(connection, "cosine")
    scripts.run(connection, "derive/count_norms")


METHOD = Method(
    "cosine",
    "the best hit of a search by the cosine of term counts (search-based strategy)",
    (CANDIDATES,),
    plainly="Takes the category whose word counts are most like the text's.",
    macros=("score/search", "score/cosine"),
    fit=derive,
    refresh=derive,
)
