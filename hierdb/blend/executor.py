"""The engine that answers for `blend` in Python."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from hierdb.blend.index.answers import Choices, Tree, choose, load_tree
from hierdb.blend.index.curve import calibrated, load_curve
from hierdb.blend.index.exact import ExactMatches
from hierdb.blend.index.external import Source, Sources
from hierdb.blend.index.index import Index, Signalled
from hierdb.blend.index.labels import Labels
from hierdb.blend.index.loading import candidate_count, load_index, load_reader, load_weights
from hierdb.blend.index.postings import Postings
from hierdb.blend.index.reranker import confidences, load_reranker
from hierdb.blend.index.word_vectors import load_word_vectors
from hierdb.blend.spec import COLUMN, EMBEDDING
from hierdb.blend.text.spelling import Speller
from hierdb.blend.text.strings import Strings
from hierdb.blend.text.words import Words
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
        self._snapshot = snapshot
        self._reader = load_reader(snapshot.cursor)
        with snapshot.cursor() as cursor:
            self._index = load_index(cursor, self._reader)
            self._candidates = candidate_count(cursor, candidates, int(self._index.allowed.sum()))
            self._reranker = load_reranker(cursor, semantic=bool(embedding))
            self._exact = ExactMatches(cursor, self._reader.lexicon)
            self._threads = scripts.scalar(cursor, "SELECT current_setting('threads')")
            nodes = cursor.sql(scripts.source("blend/tree")).to_arrow_table().combine_chunks()
            self._vectors = load_word_vectors(cursor, self._reader.size, len(nodes))
            spellings = cursor.table("_hierdb.blend_spellings").order("rank DESC")
            self._speller = Speller(spellings.to_arrow_table())
            self._tree = load_tree(cursor, nodes)
            self._curve = load_curve(cursor, semantic=bool(embedding))
        self._sources = Sources(
            snapshot, self._reader.lexicon, embedding, len(nodes), self._threads
        )
        self._labels = Labels(nodes, snapshot.has_codes)
        self._thresholds: dict[float, float] = {}
        self._branches: dict[str | None, tuple[Index, Tree]] = {None: (self._index, self._tree)}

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

        words = self._speller.respelt(self._reader.lexicon.words(Strings.of(texts)))
        guesses = self.choices(texts, Request(k=GUESSES_COMPARED))
        return Likeness(words, self._reader.find(words), self._vectors, guesses)

    def explain(self, text: str, request: Request) -> list[dict[str, Any]]:
        """By the SQL, which is handed the one thing that it cannot work out: the embedding."""
        variables = {}
        if self._sources.is_semantic:
            (ids,), (signals,), _ = self.signals(pa.array([text]), request.under)
            values = {name: signals[:, COLUMN[name]] for name in EMBEDDING}
            if given := pa.table({"category_id": ids} | values).filter(ids >= 0).to_pylist():
                variables["hierdb_similarities"] = given
        stored = StoredSql(self._snapshot, "blend", {"candidates": self._candidates}, variables)
        rows = stored.explain(text, request)
        return [{name: value for name, value in row.items() if name != "note"} for row in rows]

    def signals(self, texts: pa.Array, under: str | None = None) -> Signalled:
        """What the reranker is given."""
        strings, (index, _) = Strings.of(texts), self._branch(under)
        sources = self._sources.of(strings, under, index.allowed)
        return self._signalled(index, self._reader.lexicon.words(strings), sources, slice(None))

    def _signalled(
        self, index: Index, written: Words, sources: list[Source], part: slice
    ) -> Signalled:
        words = self._speller.respelt(written)
        found, evidence = self._reader.find(words), [source(part) for source in sources]
        if vectors := self._vectors:
            in_branch = index is not self._index
            evidence.append(vectors.evidence(words, found, index.allowed, everywhere=in_branch))
        return index.signals(found, self._candidates, evidence)

    def _choices(
        self, texts: Strings, request: Request, tree: Tree | None = None
    ) -> Sequence[Choices]:
        index, own_tree = self._branch(request.under)
        sources = self._sources.of(texts, request.under, index.allowed)
        if request.precision is None:
            k, threshold, backs_off = request.k, float(request.min_confidence or 0), True
        else:
            k, threshold, backs_off = 1, self._threshold(request.precision), False

        def choices(part: slice) -> Choices:
            some = texts.sliced(part)
            words = self._reader.lexicon.words(some)
            candidates, signals, _ = self._signalled(index, words, sources, part)
            scores = confidences(signals, candidates, self._reranker)
            candidates, scores = self._exact.mixed_in(
                some, words, index.allowed, candidates, scores
            )
            if self._curve:
                scores = calibrated(candidates, scores, self._curve)
            return choose(candidates, scores, tree or own_tree, k, threshold, backs_off)

        parts = chunks(texts.size) or [slice(0, 0)]
        return list(in_parallel(choices, parts, self._threads if len(parts) > 1 else 1))

    def _threshold(self, precision: float) -> float:
        if (known := self._thresholds.get(precision)) is None:
            with self._snapshot.cursor() as cursor:
                query = "SELECT _hierdb.least_confidence(?, ?)"
                known = scripts.scalar(cursor, query, precision, self._sources.is_semantic)
            self._thresholds = {precision: known}  # a server must not keep all that it is asked
        return known

    def _branch(self, under: str | None) -> tuple[Index, Tree]:
        """An index of the categories at and below a path, and how to back off there."""
        if known := self._branches.get(under):
            return known
        with self._snapshot.cursor() as cursor:
            members = cursor.execute("FROM _hierdb.branch(?)", [under]).fetchnumpy()["category_id"]
        tree = self._tree._replace(reach=np.zeros_like(self._tree.reach))
        found = self._index.narrowed(members, self._uncut), tree
        if len(self._branches) < BRANCHES_KEPT:
            self._branches[under] = found
        return found

    @cached_property
    def _uncut(self) -> Postings:
        with self._snapshot.cursor() as cursor, blaming_damage(self._snapshot.file):
            return load_weights(cursor, self._reader.size, "true")
