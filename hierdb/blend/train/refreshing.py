"""Follow a mild change: derive the changed categories again, and keep all that was learned."""

import numpy as np

from hierdb.blend.index.prototypes import OF_SENTENCES, OF_WORDS
from hierdb.blend.train.corpus import Corpus
from hierdb.blend.train.deriving import Derived, Frozen
from hierdb.blend.train.hard_negatives import matched, row_keys
from hierdb.blend.train.storing import store
from hierdb.blend.train.vectors.meanings import Meanings
from hierdb.blend.train.vectors.prototypes import Learned
from hierdb.blend.train.vectors.sentences import SentenceTraining
from hierdb.blend.train.vectors.words import WordTraining
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_settings


def refresh(connection: Connection, values: Values) -> None:
    scripts.run(connection, "blend/train/scope", everything=False)
    corpus = Corpus(connection)
    connection.register("work_blend_vocabulary", corpus.features)
    known = scripts.run(connection, "blend/train/known_features").fetchnumpy()
    frozen = Frozen(*(known[name] for name in ("place", "idf", "tf", "cutoff")))
    derived = Derived(corpus, values["shortlist"], frozen=frozen)
    learned = _learned(connection, derived)
    of_words, of_sentences = (Learned.stored(connection, each) for each in (OF_WORDS, OF_SENTENCES))
    scripts.run(connection, "blend/train/forget", everything=False)
    query = "SELECT coalesce(max(feature_id), -1) FROM _hierdb.blend_features"
    is_new = derived.statistics.idfs > 0
    is_new[known["place"]] = False
    ids = (scripts.scalar(connection, query) + is_new.cumsum()).astype(np.int32)
    ids[known["place"]] = known["feature_id"]
    store(corpus, derived, learned, ids)
    if len(of_words.cells):
        model = read_settings(connection).get("word_model", "")
        meanings = Meanings(connection, model, corpus.threads, everything=False)
        WordTraining(corpus, meanings).go_on(of_words, ids, is_new)
    if values["embedding"]:
        SentenceTraining(corpus, values["embedding"]).go_on(of_sentences)
    scripts.run(connection, "blend/train/store_spellings")


def _learned(connection: Connection, derived: Derived) -> np.ndarray:
    stored = scripts.run(connection, "blend/train/learned").fetchnumpy()
    keys = row_keys(derived.terms.features, derived.terms.categories)
    rows, found = matched(keys, row_keys(stored["place"], stored["category_id"]))
    learned = np.zeros_like(derived.search)
    learned[rows] = stored["learned"][found]
    return learned
