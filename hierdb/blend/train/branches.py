"""The weights of inner nodes, each with its whole branch, on stems that several texts hold."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from hierdb.blend.index.postings import Postings
from hierdb.blend.spec import BRANCH_WEIGHTS
from hierdb.blend.train.corpus import Corpus
from hierdb.blend.train.term_weights import TermWeights
from hierdb.blend.train.weights import damped

LARGE, LEAST_TF_IF_LARGE = 8_000_000, 0.6
"""With more term weights than that, a branch keeps only stems held about twice or more."""


class Entries(NamedTuple):
    """Arrays with an entry for each (stem, branch)."""

    idf: np.ndarray
    tf: np.ndarray
    damped: np.ndarray
    """Of the branch's tf-idf vector, which has this `length`."""
    length: np.ndarray
    size: np.ndarray
    """The branch's share of all stems' tf."""


def branch_weights(
    corpus: Corpus, stems: TermWeights, idfs: np.ndarray, nodes: np.ndarray
) -> Postings:
    """`nodes` says for each category whether its branch is wanted."""
    held = sparse.csr_array((stems.tf, (stems.features, stems.categories)), (len(idfs), len(nodes)))
    wanted, starts = (
        nodes[corpus.lineages].astype(np.float32),
        corpus.lineage_starts.astype(np.int32),
    )
    above = sparse.csr_array((wanted, corpus.lineages.copy(), starts), (len(nodes), len(nodes)))
    above.eliminate_zeros()
    shares = (held.sum(axis=0) @ above / max(1, stems.tf.sum())).astype(np.float32)

    least = LEAST_TF_IF_LARGE if held.nnz > LARGE else 0
    cuts = np.searchsorted(held.indptr, np.arange(0, held.nnz + 1, LARGE // 8))
    parts = []
    for start, end in zip(cuts, [*cuts[1:], len(idfs)], strict=True):
        part = held[start:end] @ above
        part.data[part.data < least] = 0
        part.eliminate_zeros()
        part.sort_indices()
        parts.append(part)
    sums = sparse.vstack(parts, format="csr")

    idf = np.repeat(idfs, np.diff(sums.indptr))
    tf_idf = damped(sums.data) * idf
    lengths = np.sqrt(np.bincount(sums.indices, tf_idf**2)).astype(np.float32)
    entries = Entries(idf, sums.data, tf_idf, lengths[sums.indices], shares[sums.indices])
    weights = np.column_stack([weight.formula(entries) for weight in BRANCH_WEIGHTS])
    return Postings(
        sums.indptr.astype(np.uint64),
        sums.indices.astype(np.uint32),
        np.empty(0, np.float32),
        weights,
    )
