"""List the features that some texts hold."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.blend.spec import GRAM, PAIR, STEM
from hierdb.blend.text.strings import Strings, hash_table, keys_of, look_up_all
from hierdb.blend.text.words import Words
from hierdb.store import scripts
from hierdb.store.connection import Connection

MOST_PAIRS = 1_000_000
"""Past this many, the rarest pairs go."""


def vocabulary(
    connection: Connection, texts: Iterable[tuple[Words, np.ndarray]], words_read: Sequence[int]
) -> pa.Table:
    """The rows (feature_id, kind, feature, common), numbered from 0.

    Each text comes with its split, which is below 0 for the taxonomy's own. A pair that only one
    example holds is left out: chained together, such pairs would spell that example.
    """
    known = connection.sql(scripts.source("blend/train/words")).to_arrow_table()
    terms = known["term"].combine_chunks().dictionary_encode()
    row_of = hash_table(keys_of(Strings.of(known["word"])), np.arange(len(known), dtype=np.uint64))
    term_of = terms.indices.to_numpy().astype(np.int64)
    common, has_grams = np.zeros(len(terms.dictionary), bool), np.zeros(len(known), bool)
    common[term_of] = known["common"]
    has_stem = common.copy()
    pairs, holders = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
    for words, splits in texts:
        ids = look_up_all(row_of, words.keys)
        places = np.arange(len(ids)) - np.repeat(words.starts[:-1], np.diff(words.starts))
        has_stem[term_of[ids]] = True
        has_grams[ids[places < words_read[GRAM]]] = True
        seconds = np.flatnonzero((places > 0) & (places < words_read[PAIR]))
        pairs.append(term_of[ids[seconds - 1]] << 32 | term_of[ids[seconds]])
        holders.append(np.repeat(splits.astype(np.float32), np.diff(words.starts))[seconds])

    kept = _shared(np.concatenate(pairs), np.concatenate(holders))
    halves = terms.dictionary.take(kept >> 32), terms.dictionary.take(kept & 0xFFFFFFFF)
    connection.register("work_blend_words", known.filter(has_grams))
    grams = connection.sql(
        "SELECT DISTINCT feature FROM _hierdb.grams('work_blend_words') ORDER BY 1"
    )
    features = {
        STEM: terms.dictionary.filter(has_stem),
        PAIR: pc.binary_join_element_wise(*halves, " "),
        GRAM: grams.to_arrow_table()["feature"].combine_chunks(),
    }
    connection.unregister("work_blend_words")
    kinds = np.repeat(list(features), [len(each) for each in features.values()]).astype(np.int8)
    return pa.table(
        {
            "feature_id": np.arange(len(kinds), dtype=np.int32),
            "kind": kinds,
            "feature": pa.concat_arrays(list(features.values())),
            "common": np.append(common[has_stem], np.zeros((kinds != STEM).sum(), bool)),
        }
    )


def _shared(pairs: np.ndarray, splits: np.ndarray) -> np.ndarray:
    """The commonest of the pairs that the taxonomy or two different texts hold."""
    order = np.argsort(pairs)
    pairs, splits = pairs[order], splits[order]
    starts = np.flatnonzero(np.diff(pairs, prepend=-1))
    least, greatest = (each.reduceat(splits, starts) for each in (np.minimum, np.maximum))
    kept = (least < 0) | (least < greatest)
    distinct, counts = pairs[starts[kept]], np.diff(starts, append=len(pairs))[kept]
    if len(distinct) <= MOST_PAIRS:
        return distinct
    return distinct[counts > np.partition(counts, -MOST_PAIRS - 1)[-MOST_PAIRS - 1]]
