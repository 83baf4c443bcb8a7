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
from scipy.sparse import csr_array, eye_array

from hierdb import progress
from hierdb.count.language import register_stems
from hierdb.learn.products import best_products
from hierdb.parameters import Values
from hierdb.store import scripts
from hierdb.store.connection import Connection

BLOCK_ROWS = 100_000


def link_entities(connection: Connection, values: Values) -> None:
    """Fill the tables of `schema/probase/02_links.sql`, but for the norms."""
    for table in ("entity_concepts", "near_concepts", "entity_links"):
        connection.execute(f"TRUNCATE _hierdb.{table}")
    with progress.task("Finding typical concepts"):
        entities = len(connection.table("_hierdb.entities"))
        counts = _by_concept(connection, "_hierdb.concept_links", entities)
        kept = typicality(counts, values["beta"]).tocoo()
        _insert(connection, "_hierdb.entity_concepts", kept.row, kept.col, kept.data)
    with progress.task("Finding the categories' concepts"):
        _index_phrases(connection)
        scripts.run(connection, "concepts/category_concepts", **values)
    _store_near_concepts(connection, counts, values["neighbours"])
    del counts, kept
    _link(connection, "_hierdb.", values)


def link_held_out(connection: Connection, values: Values) -> None:
    """Fill work_entity_links, as `sql/concepts/held_out.sql` says."""
    scripts.run(connection, "concepts/held_out", **values)
    _link(connection, "work_", values)


def typicality(counts: csr_array, beta: float) -> csr_array:
    """From entities by concepts, n(k,e), to the typicalities above `beta`."""
    scores = counts.copy()
    scores.data *= counts.data
    scores.data /= counts.sum(axis=0)[counts.indices]
    scores.data /= np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    scores.data[scores.data <= beta] = 0
    scores.eliminate_zeros()
    return scores.copy()  # lets go of the room that the dropped entries took


def _index_phrases(connection: Connection) -> None:
    scripts.run(connection, "concepts/last_words")
    register_stems(connection, "FROM work_last_words")
    scripts.run(connection, "concepts/phrases")
    connection.unregister("work_stems")


def _store_near_concepts(connection: Connection, counts: csr_array, neighbours: int) -> None:
    given = "INSERT INTO _hierdb.near_concepts FROM _hierdb.concept_similarities"
    if scripts.scalar(connection, given) or not neighbours:
        return
    wanted = _ids(connection, "_hierdb.entity_concepts", "concept_id")
    offered = _ids(connection, "_hierdb.category_concepts", "concept_id")
    unit = _unit_rows(counts.T.tocsr())
    by_entity = unit[offered].T.tocsr()
    for ids, block in _blocks(unit, wanted, "Comparing concepts"):
        # One more than is needed, since an offered concept finds itself.
        best = best_products(block, by_entity, neighbours + 1)
        one, other = ids[best.rows], offered[best.columns]
        one, other, cosines = (each[one != other] for each in (one, other, best.values))
        is_near = np.arange(len(one)) - np.searchsorted(one, one) < neighbours
        _insert(connection, "_hierdb.near_concepts", one[is_near], other[is_near], cosines[is_near])


def _link(connection: Connection, prefix: str, values: Values) -> None:
    """Fill entity_links from entity_concepts and category_concepts, all under `prefix`."""
    entities = _ids(connection, f"{prefix}entity_concepts", "entity_id")
    categories = _ids(connection, "work_linkable", "category_id")
    if not len(entities) or not len(categories):
        return
    typical = _unit_rows(_by_concept(connection, f"{prefix}entity_concepts", entities[-1] + 1))
    vectors = _by_concept(connection, f"{prefix}category_concepts", categories[-1] + 1)
    by_concept = _unit_rows(vectors[categories]).T.tocsr()
    similar = _by_concept(connection, "_hierdb.near_concepts", typical.shape[1])
    similar = similar.maximum(eye_array(similar.shape[0], format="csr"))
    for ids, block in _blocks(typical, entities, "Linking entities"):
        best = best_products(block @ similar, by_concept, values["links"], values["temperature"])
        links = ids[best.rows], categories[best.columns], best.values, best.shares
        _insert(connection, f"{prefix}entity_links", *links)


def _unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    scaled = matrix.data / np.repeat(lengths, np.diff(matrix.indptr))
    return csr_array((scaled, matrix.indices, matrix.indptr), shape=matrix.shape)


def _blocks(
    matrix: csr_array, rows: np.ndarray, description: str
) -> Iterator[tuple[np.ndarray, csr_array]]:
    with progress.task(description, total=len(rows)) as advance:
        for first in range(0, len(rows), BLOCK_ROWS):
            some = rows[first : first + BLOCK_ROWS]
            yield some, matrix[some]
            advance(len(some))


def _ids(connection: Connection, table: str, column: str) -> np.ndarray:
    return np.sort(connection.table(table).select(column).distinct().fetchnumpy()[column])


def _by_concept(connection: Connection, table: str, height: int) -> csr_array:
    """A table of (row, concept, value), as a matrix with a column for each concept."""
    rows, columns, entries = map(np.asarray, connection.table(table).fetchnumpy().values())
    shape = height, len(connection.table("_hierdb.concepts"))
    return csr_array((entries, (rows, columns)), shape=shape, dtype=float)


def _insert(connection: Connection, table: str, *columns: np.ndarray) -> None:
    rows = pa.table(list(columns), connection.table(table).columns)
    connection.from_arrow(rows).insert_into(table)
