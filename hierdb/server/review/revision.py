"""One revision of the model, with what it makes of the feed."""

from pathlib import Path

import numpy as np

from hierdb.api.choosing import ROWS_SEARCHED, executor_of, worth_labelling
from hierdb.score.engine import Request
from hierdb.server.live import private_copy
from hierdb.server.review.feed import Feed
from hierdb.store import scripts
from hierdb.store.connection import Resources

ROWS_SCORED = 100_000
"""In a longer feed, the share filed is estimated from so many."""
ROWS_QUEUED = 200

Labels = dict[int, tuple[str, ...]]
"""The keys of a text's categories, by its fingerprint."""


class Revision:
    def __init__(self, file: Path, resources: Resources, feed: Feed) -> None:
        self._feed = feed
        with private_copy(file, resources) as self.model:
            self.executor, self.promise = executor_of(self.model), self.model.promise()
        with self.model.snapshot().cursor() as cursor:
            decided = scripts.run(cursor, "review/labels").fetchall()
        self.labels: Labels = {mark: tuple(keys) for mark, keys in decided}
        self.is_multi_label = self.model.snapshot().is_multi_label
        self.name = self.model.snapshot().revision

        rows = feed.order[:ROWS_SEARCHED]
        best = worth_labelling(self.model, feed.texts.take(rows), feed.marks[rows], ROWS_QUEUED)
        self.queue: list[int] = rows[best].tolist()

        rows = feed.order[:ROWS_SCORED]
        self._groups, firsts, self._rows = np.unique(
            feed.groups[rows], return_index=True, return_counts=True
        )
        choices = self.executor.choices(feed.texts.take(rows[firsts]), Request())
        self._confidences = np.where(choices.categories[:, 0] >= 0, choices.confidences[:, 0], -1)

    def rows_filed(self, precision: float, decided: np.ndarray) -> int:
        """By the model, outside the groups of rows that a person has `decided`."""
        if not (step := self.promise.step(precision)):
            return 0
        left = self._rows * ~decided[self._groups]
        share = left @ (self._confidences >= step.least_confidence) / max(1, left.sum())
        return round(share * (len(self._feed.order) - self._feed.sizes @ decided))
