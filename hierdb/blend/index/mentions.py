"""The categories that a text names, and their companions, as `sql/blend/mentions.sql` has them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from hierdb.blend.index.external import Rows, Source
from hierdb.blend.index.index import Evidence
from hierdb.blend.index.retrieval import keep_largest, rank_key, ranked_id
from hierdb.blend.spec import COLUMN, CONSTANTS, MENTIONS
from hierdb.blend.text.strings import Strings, hash_table, keys_of, look_up, pair_key
from hierdb.blend.text.words import Words
from hierdb.jit import kernel

LONGEST, SUGGESTED = CONSTANTS["longest_mention"], CONSTANTS["mentioned_candidates"]
_MENTIONED, _ACCOMPANIES = (COLUMN[name] for name in MENTIONS)


class Lists(NamedTuple):
    """List i has the categories from starts[i] to starts[i + 1], each with a number."""

    starts: np.ndarray
    categories: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, owners: np.ndarray, categories: np.ndarray, values: np.ndarray, size: int) -> Lists:
        rows = csr_array((values, (owners, categories)), (size, 2**31 - 1), np.float64)
        return cls(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data)


class Mentions:
    def __init__(self, names: pa.Table, companions: pa.Table, categories: int) -> None:
        """From the rows of blend_names and blend_companions. Ids lie below `categories`."""
        phrases = names["phrase"].combine_chunks().dictionary_encode()
        words = [phrase.split(" ") for phrase in phrases.dictionary.to_pylist()]
        # A phrase's beginnings are in the table too, so that a search knows when to stop.
        beginnings = {" ".join(each[:size]) for each in words for size in range(1, len(each))}
        listed = pa.concat_arrays([pa.array(beginnings, pa.string()), phrases.dictionary])
        numbers = np.arange(1, len(listed) + 1, dtype=np.uint64)
        self._table = hash_table(keys_of(Strings.of(listed)), numbers)
        owners = phrases.indices.to_numpy() + len(beginnings) + 1
        named = names["category_id"].to_numpy()
        self._named = Lists.of(owners, named, np.ones(len(named)), len(listed) + 1)
        ids, others, shares = (column.to_numpy() for column in companions.columns)
        self._companions = Lists.of(ids, others, shares, categories)

    def source(self, whole: Words, allowed: np.ndarray) -> Source:
        counts, suggested = _counted(whole.starts, whole.stems, self._table, self._named, allowed)

        def evidence(rows: Rows) -> Evidence:
            def write(candidates: np.ndarray, signals: np.ndarray) -> None:
                texts = np.arange(len(suggested))[rows]
                _write(counts, self._companions, texts, candidates, signals)

            return Evidence("mentions", suggested[rows], write)

        return evidence


@kernel
def _counted(
    starts: np.ndarray, stems: np.ndarray, table: np.ndarray, named: Lists, allowed: np.ndarray
) -> tuple[Lists, np.ndarray]:
    """How often each text names each category, and the allowed ones that it names most."""
    texts, total = len(starts) - 1, 0
    ends, suggested = np.zeros(texts + 1, np.int64), np.empty((texts, SUGGESTED), np.int32)
    counts, best = np.zeros(len(allowed), np.int64), np.empty(SUGGESTED, np.int64)
    categories, values = np.empty(64 * texts, np.int32), np.empty(64 * texts)
    for text in range(texts):
        for first in range(starts[text], starts[text + 1]):
            key = stems[first]
            for after in range(first + 1, min(first + LONGEST, starts[text + 1]) + 1):
                phrase = look_up(table, key)
                if phrase == 0:
                    break
                key = pair_key(key, stems[min(after, len(stems) - 1)])
                for i in range(named.starts[phrase], named.starts[phrase + np.uint64(1)]):
                    if total == len(values):
                        categories, values = (
                            np.append(categories, categories),
                            np.append(values, values),
                        )
                    categories[total] = named.categories[i]
                    total += counts[named.categories[i]] == 0
                    counts[named.categories[i]] += 1
        ends[text + 1], best[:] = total, -1
        for i in range(ends[text], total):
            count, counts[categories[i]] = counts[categories[i]], 0
            values[i] = np.log1p(count)
            if allowed[categories[i]]:
                keep_largest(best, rank_key(count, categories[i]))
        for i in range(SUGGESTED):
            suggested[text, i] = ranked_id(best[i])
    return Lists(ends, categories, values), suggested


@kernel
def _write(
    counts: Lists, companions: Lists, texts: np.ndarray, candidates: np.ndarray, signals: np.ndarray
) -> None:
    slots = np.zeros(len(companions.starts), np.int32)  # the last is for -1, no candidate
    sums = np.zeros((candidates.shape[1] + 1, 2))
    for row, text in enumerate(texts):
        for c in range(candidates.shape[1]):
            slots[candidates[row, c]] = c + 1
        for i in range(counts.starts[text], counts.starts[text + 1]):
            category, value = counts.categories[i], counts.values[i]
            sums[slots[category], 0] = value
            for j in range(companions.starts[category], companions.starts[category + 1]):
                sums[slots[companions.categories[j]], 1] += value * companions.values[j]
        for c in range(candidates.shape[1]):
            signals[row, c, _MENTIONED], signals[row, c, _ACCOMPANIES] = sums[c + 1]
            slots[candidates[row, c]], sums[c + 1] = 0, 0
