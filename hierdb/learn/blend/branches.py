"""The weights of inner nodes, each with its whole branch, on stems that several texts hold."""

import numpy as np
from scipy import sparse

from hierdb.learn.blend.corpus import Corpus
from hierdb.learn.blend.masses import Masses
from hierdb.learn.blend.weights import damped
from hierdb.score.memory.postings import Postings

SMOOTHING = 3
LARGE, LEAST_MASS_IF_LARGE = 8_000_000, 0.6
"""With more masses than that, a branch keeps only the stems that it holds about twice or more."""


def branch_weights(corpus: Corpus, stems: Masses, idfs: np.ndarray, nodes: np.ndarray) -> Postings:
    """`nodes` says for each category whether its branch is wanted.

    cosine is an entry of the branch's tf-idf centroid. lift is as in naive Bayes:
    ln(1 + the stem's mass there / (3 * the branch's share of all mass)).
    """
    held = sparse.csr_array(
        (stems.mass, (stems.features, stems.categories)), (len(idfs), len(nodes))
    )
    wanted, starts = (
        nodes[corpus.lineages].astype(np.float32),
        corpus.lineage_starts.astype(np.int32),
    )
    above = sparse.csr_array((wanted, corpus.lineages.copy(), starts), (len(nodes), len(nodes)))
    above.eliminate_zeros()
    shares = (held.sum(axis=0) @ above / max(1, stems.mass.sum())).astype(np.float32)

    least = LEAST_MASS_IF_LARGE if held.nnz > LARGE else 0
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
    entries = damped(sums.data) * idf
    norms = np.sqrt(np.bincount(sums.indices, entries**2)).astype(np.float32)
    lift = np.log1p(sums.data / (SMOOTHING * shares[sums.indices]))
    weights = np.column_stack([idf * entries / norms[sums.indices], idf * lift / 5])
    return Postings(
        sums.indptr.astype(np.uint64),
        sums.indices.astype(np.uint32),
        np.empty(0, np.float32),
        weights,
    )
