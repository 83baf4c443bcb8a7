"""Follow a change to the documents or the taxonomy, keeping what was learned."""

import numpy as np

from hierdb import progress
from hierdb.blend.train.corpus import Corpus
from hierdb.blend.train.deriving import Derived, Frozen
from hierdb.blend.train.embeddings import Embedded
from hierdb.blend.train.hard_negatives import matched, row_keys
from hierdb.blend.train.storing import store
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

SMALL_MODEL_WEIGHTS = 1_000_000
LARGE_CHANGE_SHARE = 0.1


def refresh(connection: Connection, values: Values) -> None:
    """Derive the changed categories again, or all of them where that costs little more."""
    weights = scripts.scalar(connection, "SELECT count(*) FROM _hierdb.blend_weights")
    changes = scripts.scalar(connection, "SELECT count(*) FROM work_changes")
    documents = scripts.scalar(connection, "SELECT count(*) FROM _hierdb.documents")
    everything = weights <= SMALL_MODEL_WEIGHTS or changes >= LARGE_CHANGE_SHARE * documents
    if values["embedding"]:
        scripts.run(connection, "blend/train/scope", everything=False)
        Embedded(connection, values["embedding"]).store()
    with progress.task("Deriving weights"):
        scripts.run(connection, "blend/train/scope", everything=everything)
        corpus = Corpus(connection)
        connection.register("work_blend_vocabulary", corpus.features)
        known = scripts.run(connection, "blend/train/known_features").fetchnumpy()
        frozen = Frozen(*(known[name] for name in ("place", "idf", "tf", "cutoff")))
        derived = Derived(corpus, values["shortlist"], frozen=None if everything else frozen)
        learned = _learned(connection, derived)
        scripts.run(connection, "blend/train/forget", everything=everything)
        if everything:
            store(corpus, derived, learned)
            return
        last = scripts.scalar(connection, "SELECT max(feature_id) FROM _hierdb.blend_features")
        is_new = derived.statistics.idfs > 0
        is_new[known["place"]] = False
        ids = (last + is_new.cumsum()).astype(np.int32)
        ids[known["place"]] = known["feature_id"]
        store(corpus, derived, learned, ids)
        if scripts.scalar(connection, "SELECT bool_or(sign < 0) FROM work_changes"):
            scripts.run(connection, "blend/train/forget_features")


def _learned(connection: Connection, derived: Derived) -> np.ndarray:
    stored = scripts.run(connection, "blend/train/learned").fetchnumpy()
    keys = row_keys(derived.terms.features, derived.terms.categories)
    rows, found = matched(keys, row_keys(stored["place"], stored["category_id"]))
    learned = np.zeros_like(derived.search)
    learned[rows] = stored["learned"][found]
    return learned
