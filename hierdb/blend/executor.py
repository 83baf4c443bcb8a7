"""The engine that answers for `blend` in Python."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from hierdb.blend.index.answers import Choices, Tree, choose, load_tree
from hierdb.blend.index.curve import calibrated, load_curve
from hierdb.blend.index.exact import ExactMatches
from hierdb.blend.index.index import Index, Signalled
from hierdb.blend.index.labels import Labels
from hierdb.blend.index.loading import load_weights
from hierdb.blend.index.postings import Postings
from hierdb.blend.index.reranker import confidences
from hierdb.blend.scorer import Reading, Scorer
from hierdb.blend.spec import COLUMN, EMBEDDING
from hierdb.blend.text.strings import Strings
from hierdb.parallel import chunks, in_parallel
from hierdb.score.engine import Engine, Prediction, Request
from hierdb.score.stored_sql import StoredSql
from hierdb.store import scripts
from hierdb.store.reading import Snapshot
from hierdb.store.soundness import blaming_damage

if TYPE_CHECKING:
    from hierdb.blend.index.likeness import Likeness

BRANCHES_KEPT = 256


class Executor(Engine):
    def __init__(self, snapshot: Snapshot, candidates: int, embedding: str) -> None:
        self._snapshot, self._is_semantic = snapshot, bool(embedding)
        self._multi_label = snapshot.is_multi_label
        with snapshot.cursor() as cursor:
            self._threads = scripts.scalar(cursor, "SELECT current_setting('threads')")
        self._scorer = Scorer(snapshot, candidates, embedding, self._threads)
        self._lexicon = self._scorer.reader.lexicon
        with snapshot.cursor() as cursor:
            self._exact = ExactMatches(cursor, self._lexicon, multi_label=self._multi_label)
            nodes = cursor.sql(scripts.source("blend/tree")).to_arrow_table().combine_chunks()
            self._tree = load_tree(cursor, nodes)
            self._curve = load_curve(cursor, semantic=self._is_semantic)
        self._labels = Labels(nodes, snapshot.has_codes)
        self._thresholds: dict[float, float] = {}
        self._branches: dict[str | None, tuple[Index, Tree]] = {
            None: (self._scorer.index, self._tree)
        }

    def answer(self, texts: pa.Array, request: Request) -> pa.Table:
        return self._labels.table(self.choices(texts, request), request.has_status)

    def answer_one(self, text: str, request: Request) -> list[Prediction]:
        (choices,) = self._choices(Strings.one(text), request)
        return self._labels.predictions(choices, request.has_status)

    def choices(self, texts: pa.Array, request: Request) -> Choices:
        return Choices.joined(self._choices(Strings.of(texts), request))

    def candidates(self, text: str, count: int) -> dict[int, float]:
        """The confidences of the best candidates, by id. (nowhere) counts as any other."""
        tree = self._tree._replace(nowhere=-1)
        (choices,) = self._choices(Strings.one(text), Request(k=count), tree)
        pairs = zip(choices.categories[0].tolist(), choices.confidences[0].tolist(), strict=True)
        return {id: confidence for id, confidence in pairs if id >= 0}

    def likeness(self, texts: pa.Array) -> Likeness:
        """How alike the texts are among themselves."""
        from hierdb.blend.index.likeness import GUESSES_COMPARED, Likeness

        scorer = self._scorer
        words = scorer.speller.respelt(self._lexicon.words(Strings.of(texts)))
        guesses = self.choices(texts, Request(k=GUESSES_COMPARED))
        return Likeness(words, scorer.reader.find(words), scorer.vectors, guesses)

    def explain(self, text: str, request: Request) -> list[dict[str, Any]]:
        """By the SQL, which is handed the one thing that it cannot work out: the embedding."""
        readings = self._readings(Strings.one(text), request.under) if self._is_semantic else ()
        given = [row for reading in readings for row in _similarities(reading)]
        variables = {"hierdb_similarities": given} if given else {}
        arguments = {"candidates": self._scorer.candidates}
        rows = StoredSql(self._snapshot, "blend", arguments, variables).explain(text, request)
        return [{name: value for name, value in row.items() if name != "note"} for row in rows]

    def signals(self, texts: pa.Array, under: str | None = None) -> Signalled:
        """What the reranker is given for the texts' openings."""
        return next(self._readings(Strings.of(texts), under)).signalled

    def _readings(self, texts: Strings, under: str | None) -> Iterator[Reading]:
        batch = self._scorer.batch(texts, under, self._branch(under)[0])
        return self._scorer.readings(batch, slice(0, texts.size), self._lexicon.all_words(texts))

    def _choices(
        self, texts: Strings, request: Request, tree: Tree | None = None
    ) -> Sequence[Choices]:
        index, own_tree = self._branch(request.under)
        batch, multi_label = self._scorer.batch(texts, request.under, index), self._multi_label
        if request.precision is None:
            k, threshold, backs_off = request.k, float(request.min_confidence or 0), not multi_label
        else:
            k, threshold, backs_off = 1, self._threshold(request.precision), False

        def choices(part: slice) -> Choices:
            some = texts.sliced(part)
            words = self._lexicon.all_words(some)
            candidates, scores = self._scorer.scored(batch, part, words)
            sure = confidences(scores, candidates, multi_label)
            candidates, sure = self._exact.mixed_in(some, words, index.allowed, candidates, sure)
            if self._curve:
                sure = calibrated(candidates, sure, self._curve, multi_label)
            return choose(candidates, sure, tree or own_tree, k, threshold, backs_off)

        parts = chunks(texts.size) or [slice(0, 0)]
        return list(in_parallel(choices, parts, self._threads if len(parts) > 1 else 1))

    def _threshold(self, precision: float) -> float:
        if (known := self._thresholds.get(precision)) is None:
            with self._snapshot.cursor() as cursor:
                query = "SELECT _hierdb.least_confidence(?, ?)"
                known = scripts.scalar(cursor, query, precision, self._is_semantic)
            self._thresholds = {precision: known}  # a server must not keep all that it is asked
        return known

    def _branch(self, under: str | None) -> tuple[Index, Tree]:
        """An index of the categories at and below a path, and how to back off there."""
        if known := self._branches.get(under):
            return known
        with self._snapshot.cursor() as cursor:
            members = cursor.execute("FROM _hierdb.branch(?)", [under]).fetchnumpy()["category_id"]
        tree = self._tree._replace(reach=np.zeros_like(self._tree.reach))
        found = self._scorer.index.narrowed(members, self._uncut), tree
        if len(self._branches) < BRANCHES_KEPT:
            self._branches[under] = found
        return found

    @cached_property
    def _uncut(self) -> Postings:
        with self._snapshot.cursor() as cursor, blaming_damage(self._snapshot.file):
            return load_weights(cursor, self._scorer.reader.size, "true")


def _similarities(reading: Reading) -> list[dict[str, Any]]:
    """One text's rows of `_hierdb.given_similarities`."""
    passages, (candidates, signals, _), _ = reading
    rows, places = np.nonzero(candidates >= 0)
    keys = {"text_id": passages.numbers[rows] if passages else rows}
    keys["category_id"] = candidates[rows, places]
    return pa.table(keys | {n: signals[rows, places, COLUMN[n]] for n in EMBEDDING}).to_pylist()
