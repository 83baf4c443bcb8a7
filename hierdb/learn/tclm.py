"""TCLM_U: improve the top level's term counts by updates on the training documents.

For each document d with true top level t and best wrong one r, where s is the score normalised
over the top level:

    step = eta          if s(d,t) - s(d,r) < 0
           eta * omega  if it is below the margin
    counts of t += step * counts of d;  counts of r -= step * counts of d, stopping at 0
"""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from hierdb import progress
from hierdb.jit import inlined, kernel
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection


def train(connection: Connection, values: Values) -> None:
    """Fill top_updates."""
    scripts.run(connection, "learn/tclm", documents=values["documents"])

    def fetch(query: str) -> list[np.ndarray]:
        return [np.array(column) for column in connection.sql(query).fetchnumpy().values()]

    (lengths,) = fetch("SELECT length FROM work_tclm_tops ORDER BY top")
    (p_collection,) = fetch("SELECT p_collection FROM work_tclm_terms ORDER BY number")
    (truths,) = fetch("SELECT top FROM work_tclm_documents ORDER BY text_id")
    rows, columns, n = fetch(
        "SELECT text_id, number, n::DOUBLE FROM work_tclm_texts JOIN work_tclm_terms USING (term)"
    )
    texts = csr_array((n, (rows, columns)), shape=(len(truths), len(p_collection)))
    rows, columns, n = fetch("SELECT number, top, n FROM work_tclm_counts")
    counts = csr_array((n, (rows, columns)), shape=(len(p_collection), len(lengths)))

    with progress.task("Training the top level", total=values["passes"]) as advance:
        for _ in range(values["passes"] if len(lengths) > 1 else 0):
            one_pass(texts, truths, counts, lengths, p_collection, values)
            advance(1)

    trained = counts.tocoo()
    columns_by_name = {"number": trained.row, "top": trained.col, "trained": trained.data}
    connection.register("work_tclm_trained", pa.table(columns_by_name))
    scripts.run(connection, "learn/tclm_updates")
    connection.unregister("work_tclm_trained")


def one_pass(
    texts: csr_array,
    truths: np.ndarray,
    counts: csr_array,
    lengths: np.ndarray,
    p_collection: np.ndarray,
    values: Values,
) -> None:
    """Update `counts` (terms by top levels) and their `lengths` after each of the `texts`.

    A count only grows where a document of that top level holds the term, so no entry is ever new.
    """
    _update(
        (texts.indptr.astype(np.int64), texts.indices.astype(np.int64), texts.data),
        truths.astype(np.int64),
        (counts.indptr.astype(np.int64), counts.indices.astype(np.int64), counts.data),
        lengths,
        values["mu"] * p_collection,
        *(float(values[name]) for name in ("mu", "j", "eta", "omega", "margin")),
    )


@kernel
def _update(
    texts: tuple,
    truths: np.ndarray,
    top_counts: tuple,
    lengths: np.ndarray,
    prior: np.ndarray,
    mu: float,
    j: float,
    eta: float,
    omega: float,
    margin: float,
) -> None:
    text_starts, terms, in_text = texts
    starts, tops, counts = top_counts
    # Two-stage smoothing equals Dirichlet smoothing with more of the prior for a larger top level:
    # ln P(w|top) = ln(1 + n / prior * trust) - ln(spread) + a part that all top levels share.
    scores, trust, spread = np.empty(len(lengths)), np.empty(len(lengths)), np.empty(len(lengths))
    for top in range(len(lengths)):
        trust[top], spread[top] = _smoothing(lengths[top], mu, j)
    # Without j, trust is 1, so a count's logarithm holds until the count changes.
    gains = np.empty(len(counts))
    for term in range(len(prior)):
        for entry in range(starts[term], starts[term + 1]):
            gains[entry] = np.log1p(counts[entry] / prior[term])

    for text, truth in enumerate(truths):
        size = 0.0
        scores[:] = 0
        for i in range(text_starts[text], text_starts[text + 1]):
            size += in_text[i]
            for entry in range(starts[terms[i]], starts[terms[i] + 1]):
                top, gain = tops[entry], gains[entry]
                if j:
                    gain = np.log1p(counts[entry] / prior[terms[i]] * trust[top])
                scores[top] += in_text[i] * gain
        if size == 0:
            continue

        rival, total = -1, 0.0
        for top in range(len(scores)):
            gain = np.exp(scores[top] / size) if scores[top] else 1.0
            scores[top] = gain / spread[top]
            total += scores[top]
            if top != truth and (rival < 0 or scores[top] > scores[rival]):
                rival = top
        lead = (scores[truth] - scores[rival]) / total
        if lead >= margin:
            continue

        step = eta if lead < 0 else eta * omega
        for i in range(text_starts[text], text_starts[text + 1]):
            for entry in range(starts[terms[i]], starts[terms[i] + 1]):
                top = tops[entry]
                if top == truth or top == rival:  # noqa: SIM109
                    change = step * in_text[i]
                    change = change if top == truth else -min(change, counts[entry])
                    counts[entry] += change
                    lengths[top] += change
                    gains[entry] = np.log1p(counts[entry] / prior[terms[i]])
        for top in (truth, rival):
            trust[top], spread[top] = _smoothing(lengths[top], mu, j)


@inlined
def _smoothing(length: float, mu: float, j: float) -> tuple[float, float]:
    return (1 - j) * mu / (mu + j * length), (length + mu) * mu / (mu + j * length)
