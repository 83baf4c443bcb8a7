"""Link a concept graph's entities to categories, as Jun et al. do.

    typicality(e,k) = P(e|k) * P(k|e), kept above beta
    rel(c,e)        = sum over k of c, k' of e of  sim(k,k') * v'(c)[k] * typicality(e,k')

An entity joins its best categories, each weighted by its share in the softmax of rel over all the
categories that can be answers. What the paper leaves open is decided so:

- Both vectors are scaled to length 1 and rel is divided by a temperature, or the softmax saturates.
- A category with rel = 0 is never linked.
- sim(k,k) = 1. Other pairs come from a similarity file if there was one. Otherwise sim is the
  cosine of two concepts' entity counts, and an entity's concept keeps it for its nearest few among
  the concepts that some category has: no others can count.

Every matrix is sparse, and rel exists for one entity at a time.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, diags_array

from hierdb import progress
from hierdb.count.language import stems
from hierdb.learn.products import Entries, best_products
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_settings

BLOCK_ROWS = 100_000


def link_entities(connection: Connection, values: Values) -> None:
    """Fill the tables of `schema/probase/02_links.sql`, but for the norms."""
    entities = scripts.scalar(connection, "SELECT count(*) FROM _hierdb.entities")
    concepts = scripts.scalar(connection, "SELECT count(*) FROM _hierdb.concepts")
    with progress.task("Finding typical concepts"):
        query = "SELECT entity_id, concept_id, n::DOUBLE FROM _hierdb.concept_links"
        counts = _matrix(connection, query, (entities, concepts))
        typical = typicality(counts, values["beta"])
        connection.execute("TRUNCATE _hierdb.entity_concepts")
        kept = typical.tocoo()
        _insert(connection, "_hierdb.entity_concepts", Entries(kept.row, kept.col, kept.data))

    with progress.task("Finding the categories' concepts"):
        category_ids, vectors = _category_vectors(connection, values, concepts)
    query = "FROM _hierdb.concept_similarities"
    similar = _matrix(connection, query, (concepts, concepts))
    if not similar.nnz:
        wanted, offered = (
            np.bincount(m.indices, minlength=concepts) > 0 for m in (typical, vectors)
        )
        similar = nearest_concepts(counts, wanted, offered, values["neighbours"])
    del counts
    similar = similar.maximum(diags_array(np.ones(concepts))).tocsr()

    by_concept = _unit_rows(vectors).T.tocsr()
    connection.execute("TRUNCATE _hierdb.entity_links")
    for first, block in _blocks(_unit_rows(typical), "Linking entities"):
        best = best_products(block @ similar, by_concept, values["links"], values["temperature"])
        links = Entries(first + best.rows, category_ids[best.columns], best.values)
        _insert(connection, "_hierdb.entity_links", links)


def typicality(counts: csr_array, beta: float) -> csr_array:
    """From entities by concepts, n(k,e), to the typicalities above `beta`."""
    scores = counts.copy()
    scores.data *= counts.data
    scores.data /= counts.sum(axis=0)[counts.indices]
    scores.data /= np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    scores.data[scores.data <= beta] = 0
    scores.eliminate_zeros()
    return scores.copy()  # lets go of the room that the dropped entries took


def nearest_concepts(
    counts: csr_array, wanted: np.ndarray, offered: np.ndarray, neighbours: int
) -> csr_array:
    """For each `wanted` concept, the cosines of the nearest others among the `offered` ones."""
    unit = _unit_rows(counts.T.tocsr())
    rows, columns = np.flatnonzero(wanted), np.flatnonzero(offered)
    by_entity = unit[columns].T.tocsr()
    found = [Entries(rows[:0], columns[:0], np.zeros(0))]
    for first, block in _blocks(unit[rows], "Comparing concepts") if neighbours else ():
        # One more than is needed, since an offered concept finds itself.
        best = best_products(block, by_entity, neighbours + 1)
        one, other = rows[first + best.rows], columns[best.columns]
        one, other, cosines = (each[one != other] for each in (one, other, best.values))
        is_near = np.arange(len(one)) - np.searchsorted(one, one) < neighbours
        found.append(Entries(one[is_near], other[is_near], cosines[is_near]))
    one, other, cosines = map(np.concatenate, zip(*found, strict=True))
    return csr_array((cosines, (one, other)), shape=(len(wanted), len(offered)))


def _category_vectors(
    connection: Connection, values: Values, concepts: int
) -> tuple[np.ndarray, csr_array]:
    """The ids of the categories that can be answers, and their concept vectors."""
    scripts.run(connection, "concepts/last_words")
    last_words = connection.sql("FROM work_last_words").to_arrow_table()["word"]
    connection.register("work_stems", stems(last_words, read_settings(connection)["language"]))
    scripts.run(connection, "concepts/phrases")
    connection.unregister("work_stems")
    scripts.run(connection, "concepts/category_concepts", **values)
    query = "SELECT DISTINCT category_id FROM work_texts ORDER BY ALL"
    ids = np.asarray(connection.sql(query).fetchnumpy()["category_id"])
    vectors = _matrix(connection, "FROM _hierdb.category_concepts", (ids[-1] + 1, concepts))
    return ids, vectors[ids]


def _unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    scaled = matrix.data / np.repeat(lengths, np.diff(matrix.indptr))
    return csr_array((scaled, matrix.indices, matrix.indptr), shape=matrix.shape)


def _blocks(matrix: csr_array, description: str) -> Iterator[tuple[int, csr_array]]:
    with progress.task(description, total=matrix.shape[0]) as advance:
        for first in range(0, matrix.shape[0], BLOCK_ROWS):
            block = matrix[first : first + BLOCK_ROWS]
            yield first, block
            advance(block.shape[0])


def _matrix(connection: Connection, query: str, shape: tuple[int, int]) -> csr_array:
    """A query's rows of (row, column, value)."""
    rows, columns, entries = map(np.asarray, connection.sql(query).fetchnumpy().values())
    return csr_array((entries, (rows, columns)), shape=shape)


def _insert(connection: Connection, table: str, entries: Entries) -> None:
    connection.from_arrow(pa.table(entries._asdict())).insert_into(table)
