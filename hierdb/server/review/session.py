"""Which row a person sees next, and what becomes of the decision.

A row is either suggested, and then teaches the model, or random, and then measures it. The random
ones are the start of the feed's fixed random order, with no gap: a skipped one counts as wrong, and
one that has a label already counts with that. So neither model nor person picks the sample.
"""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import hierdb
from hierdb.api.reviewing import Labelled, record
from hierdb.errors import ModelError
from hierdb.read.layout import Layout, Source
from hierdb.server.review.feed import Feed
from hierdb.server.review.journal import Decision, Journal
from hierdb.server.review.revision import Labels, Revision
from hierdb.store.connection import Resources
from hierdb.store.sampled import refuse_sample
from hierdb.store.settings import check_full, is_older_format

AMPLE_SAMPLE = 1_000
RANDOM_EVERY, RANDOM_EVERY_ONCE_AMPLE = 2, 10


class Turn(NamedTuple):
    row: int
    is_random: bool


class Session:
    """Hold `lock` to use it, except for `learn`."""

    def __init__(self, file: Path, resources: Resources, feed: Feed, journal: Journal) -> None:
        self.file, self._resources, self.feed, self.journal = file, resources, feed, journal
        self.lock = threading.RLock()
        self.revision = Revision(file, resources, feed)
        self.turn = self._next_turn()

    def decide(self, keys: tuple[str, ...]) -> None:
        assert self.turn
        row, is_random = self.turn
        self.journal.add(int(self.feed.marks[row]), self.feed.text(row), keys, is_random)
        self.turn = self._next_turn()

    def undo(self) -> None:
        """Take back the last decision, and show its row again."""
        for last in self.journal.standing[-1:]:
            self.journal.undo(last)
            row = self.feed.row_of(last.mark)
            self.turn = self._next_turn() if row is None else Turn(row, bool(last.is_random))

    def labels(self) -> Labels:
        """What people have decided, by fingerprint, whether the model has it yet or not."""
        labels = self.revision.labels.copy()
        for each in self.journal.pending:
            if each.is_undone:
                labels.pop(each.mark, None)
            elif each.keys:
                labels[each.mark] = each.keys
        return labels

    def learn(self) -> None:
        """Bring the model's file in step with the journal. Decisions can go on meanwhile."""
        with self.lock:
            pending = self.journal.pending
            standing = [each for each in pending if not each.is_undone]
            sampled = self._sample([each for each in standing if each.is_random])
        record(
            self.file,
            self._resources,
            forgotten=[each.mark for each in pending if each.is_undone],
            taught=[Labelled(d.text, d.keys) for d in standing if d.keys and not d.is_random],
            sampled=sampled,
        )
        revision = Revision(self.file, self._resources, self.feed)
        with self.lock:
            self.journal.note_learned(pending)
            self.revision = revision
            self.turn = self.turn or self._next_turn()

    def _next_turn(self) -> Turn | None:
        feed, labels, standing = self.feed, self.labels(), self.journal.standing
        met = labels.keys() | {each.mark for each in standing if not each.keys}
        suggested = (row for row in self.revision.queue if int(feed.marks[row]) not in met)
        texts = self._texts_sampled(labels)
        every = RANDOM_EVERY if texts < AMPLE_SAMPLE else RANDOM_EVERY_ONCE_AMPLE
        by_chance = [Turn(int(feed.order[place]), True) for place in feed.firsts[texts : texts + 1]]
        if by_chance and len(standing) % every == every - 1:
            return by_chance[0]
        return next((Turn(row, False) for row in suggested), by_chance[0] if by_chance else None)

    def _texts_sampled(self, labels: Labels) -> int:
        """How many different texts the random order has before the first that is still to ask."""
        feed = self.feed
        skipped = {each.mark for each in self.journal.standing if each.is_random and not each.keys}
        for count, place in enumerate(feed.firsts):
            if (mark := int(feed.marks[feed.order[place]])) not in labels and mark not in skipped:
                return count
        return len(feed.firsts)

    def _sample(self, random: list[Decision]) -> list[Labelled]:
        """Those decisions come in too, as they may have been made on another feed."""
        feed, labels = self.feed, self.labels()
        texts = self._texts_sampled(labels)
        rows = feed.order[: feed.firsts[texts] if texts < len(feed.firsts) else None]
        counts = Counter(feed.marks[rows].tolist())
        sample = {each.mark: Labelled(each.text, each.keys) for each in random}
        for row in rows[feed.firsts[:texts]].tolist():
            mark = int(feed.marks[row])
            sample[mark] = Labelled(feed.text(row), labels.get(mark, ()), counts[mark])
        return list(sample.values())


@contextmanager
def opened(file: Path, source: Source, layout: Layout, resources: Resources) -> Iterator[Session]:
    with hierdb.open(file, **vars(resources)) as model:
        settings = model.snapshot().settings
        check_full(settings, file)
        refuse_sample(settings, file)
        if is_older_format(settings):
            raise ModelError(f"{file} has an older format. First run: hierdb refit {file}")
        feed = Feed(source, layout, model)
    with closing(Journal(file)) as journal:
        yield Session(file, resources, feed, journal)
