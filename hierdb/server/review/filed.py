"""The whole feed, filed by people where they have decided and by the model elsewhere."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.paths import NOWHERE, printed
from hierdb.score.engine import FILED, Request
from hierdb.score.joining import beside
from hierdb.server.review.feed import Feed
from hierdb.server.review.revision import Labels, Revision

BATCH_ROWS = 50_000


def filed_rows(
    feed: Feed, revision: Revision, labels: Labels, precision: float
) -> Iterator[pa.RecordBatch]:
    """A row that a person gave several categories comes once for each."""
    marks, decided, start = pa.array(labels, pa.uint64()), _decided(revision, labels), 0
    ends = np.cumsum([0, *map(len, labels.values())])
    of_label = pa.LargeListArray.from_arrays(ends, np.arange(len(decided)))
    for own in feed.rows.to_batches(BATCH_ROWS):
        part, start = slice(start, start + len(own)), start + len(own)
        lists = of_label.take(pc.index_in(feed.marks[part], marks))
        lists = lists.fill_null(pa.scalar([None], lists.type))
        answers = revision.executor.answer(feed.texts[part], Request(precision=precision))
        answers, places = answers.take(pc.list_parent_indices(lists)), lists.flatten()
        by_person, theirs = places.is_valid(), decided.take(places)
        columns = {"id": answers["id"]}
        for name in answers.column_names[2:]:
            given = theirs[name] if name in theirs.column_names else None
            columns[name] = pc.if_else(by_person, given, answers[name])
        by_model = pc.if_else(pc.equal(answers["status"], FILED), "model", None)
        columns["decided_by"] = pc.if_else(by_person, "person", by_model)
        columns["model_revision"] = pa.repeat(revision.name, len(answers))
        yield beside(own, pa.table(columns))


def _decided(revision: Revision, labels: Labels) -> pa.Table:
    """A row for each category of each text."""
    paths = pa.array([printed(key) for keys in labels.values() for key in keys], pa.string())
    is_nowhere, tree = np.array(pc.equal(paths, NOWHERE)), revision.model.tree()
    return pa.table(
        {
            "category": pc.if_else(is_nowhere, None, paths),
            "code": tree["code"].take(pc.index_in(paths, tree["category"].combine_chunks())),
            "status": pc.if_else(is_nowhere, "nowhere", FILED),
        }
    )
