"""Follow a mild change: derive the changed categories again, and keep all that was learned."""

import numpy as np

from hierdb.blend.train.corpus import Corpus
from hierdb.blend.train.deriving import Derived, Frozen
from hierdb.blend.train.embeddings import Embedded
from hierdb.blend.train.hard_negatives import matched, row_keys
from hierdb.blend.train.storing import store
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection


def refresh(connection: Connection, values: Values) -> None:
    scripts.run(connection, "blend/train/scope", everything=False)
    if values["embedding"]:
        Embedded(connection, values["embedding"]).store()
    corpus = Corpus(connection)
    connection.register("work_blend_vocabulary", corpus.features)
    known = scripts.run(connection, "blend/train/known_features").fetchnumpy()
    frozen = Frozen(*(known[name] for name in ("place", "idf", "tf", "cutoff")))
    derived = Derived(corpus, values["shortlist"], frozen=frozen)
    learned = _learned(connection, derived)
    scripts.run(connection, "blend/train/forget", everything=False)
    query = "SELECT coalesce(max(feature_id), -1) FROM _hierdb.blend_features"
    is_new = derived.statistics.idfs > 0
    is_new[known["place"]] = False
    ids = (scripts.scalar(connection, query) + is_new.cumsum()).astype(np.int32)
    ids[known["place"]] = known["feature_id"]
    store(corpus, derived, learned, ids)


def _learned(connection: Connection, derived: Derived) -> np.ndarray:
    stored = scripts.run(connection, "blend/train/learned").fetchnumpy()
    keys = row_keys(derived.terms.features, derived.terms.categories)
    rows, found = matched(keys, row_keys(stored["place"], stored["category_id"]))
    learned = np.zeros_like(derived.search)
    learned[rows] = stored["learned"][found]
    return learned
