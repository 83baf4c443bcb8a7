"""The engine that answers for `blend` in Python."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from hierdb.blend.explainer import Explainer
from hierdb.blend.index.answers import Choices, Tree, choose, load_tree, of_first_text
from hierdb.blend.index.curve import calibrated, load_curve
from hierdb.blend.index.exact import ExactMatches, Match, mixed_in
from hierdb.blend.index.index import Index, Signalled
from hierdb.blend.index.labels import Labels
from hierdb.blend.index.loading import load_weights
from hierdb.blend.index.postings import Postings
from hierdb.blend.index.reranker import confidences
from hierdb.blend.scorer import Scorer
from hierdb.blend.text.strings import Strings
from hierdb.parallel import in_parallel
from hierdb.score.engine import Engine, Prediction, Request
from hierdb.store import scripts
from hierdb.store.reading import Snapshot
from hierdb.store.soundness import blaming_damage

if TYPE_CHECKING:
    from hierdb.blend.index.likeness import Likeness

BRANCHES_KEPT = 256
QUICK_CHARACTERS = 1_000
RARER_SCRIPTS = "\u0500"
"""Each new page of Unicode costs a query. Latin, Greek and Cyrillic have only five."""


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
        self._whole_tree = self._tree._replace(nowhere=-1)
        """In which (nowhere) is an answer like any other."""
        self._explainer = Explainer(snapshot, self._scorer)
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

    def is_quick(self, text: str) -> bool:
        is_plain = len(text) <= QUICK_CHARACTERS and max(text, default="") < RARER_SCRIPTS
        return is_plain and not self._is_semantic

    def choices(self, texts: pa.Array, request: Request) -> Choices:
        """A repeated text is answered once."""
        encoded = texts.dictionary_encode(null_encoding="encode")
        distinct = Choices.joined(self._choices(Strings.of(encoded.dictionary), request))
        return Choices(*(each.take(encoded.indices.to_numpy(), axis=0) for each in distinct))

    def candidates(self, text: str, count: int) -> dict[int, float]:
        """The confidences of the best candidates, by id. (nowhere) counts as any other."""
        (choices,) = self._choices(Strings.one(text), Request(k=count), self._whole_tree)
        return of_first_text(choices.categories, choices.confidences)

    def likeness(self, texts: pa.Array) -> Likeness:
        """How alike the texts are among themselves."""
        from hierdb.blend.index.likeness import GUESSES_COMPARED, Likeness

        scorer = self._scorer
        words = scorer.speller.respelt(self._lexicon.words(Strings.of(texts)))
        guesses = self.choices(texts, Request(k=GUESSES_COMPARED))
        return Likeness(words, scorer.reader.find(words), scorer.vectors, guesses)

    def explain(self, text: str, request: Request) -> list[dict[str, Any]]:
        texts, index, scorer = Strings.one(text), self._branch(request.under)[0], self._scorer
        whole, batch = self._lexicon.all_words(texts), scorer.batch(texts, request.under, index)
        readings = list(scorer.readings(batch, slice(0, 1), whole))
        ids, scores = scorer.merged(iter(readings))
        matches = self._exact.matches(texts, whole, index.allowed)
        scored = of_first_text(ids, scores)
        sure = self._confidences(ids.copy(), scores, matches)
        shown = of_first_text(*choose(*sure, self._whole_tree, request.k, 0.0, False)[:2])
        parts = self._explainer.parts(readings, index, scored, [*shown], matches.get(0))
        return [
            {"rank": rank, "category": path, "confidence": confidence}
            | ({"code": code} if self._snapshot.has_codes else {})
            | parts[id]
            for rank, (id, confidence) in enumerate(shown.items(), 1)
            for path, code in [self._labels.path_and_code(id)]
        ]

    def signals(self, texts: pa.Array, under: str | None = None) -> Signalled:
        """What the reranker is given for the texts' openings."""
        strings = Strings.of(texts)
        batch = self._scorer.batch(strings, under, self._branch(under)[0])
        whole = self._lexicon.all_words(strings)
        return next(self._scorer.readings(batch, slice(0, len(texts)), whole)).signalled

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
            scored = self._scorer.merged(self._scorer.readings(batch, part, words))
            sure = self._confidences(*scored, self._exact.matches(some, words, index.allowed))
            return Choices(*choose(*sure, tree or own_tree, k, threshold, backs_off))

        parts = texts.chunks() if texts.size > 1 else [slice(0, texts.size)]
        if len(parts) == 1:
            return [choices(parts[0])]
        return list(in_parallel(choices, parts, self._threads))

    def _confidences(
        self, candidates: np.ndarray, scores: np.ndarray, matches: dict[int, Match]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The candidates, among them the exact matches, and how likely each is."""
        sure = confidences(scores, candidates, self._multi_label)
        candidates, sure = mixed_in(matches, candidates, sure)
        if self._curve:
            sure = calibrated(candidates, sure, self._curve, self._multi_label)
        return candidates, sure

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
            return load_weights(cursor, self._scorer.reader.size, uncut=True)
