"""The engine that answers for `blend` in Python."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from hierdb.blend.index.answers import Tree, choose
from hierdb.blend.index.exact import ExactMatches
from hierdb.blend.index.external import Source, Sources
from hierdb.blend.index.index import Index, Signalled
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
            reach = dict(cursor.execute("SELECT depth, reach FROM _hierdb.back_off").fetchall())
            least_found = scripts.scalar(
                cursor, "SELECT coalesce(max(least_found), 1) FROM _hierdb.back_off"
            )
        self._sources = Sources(
            snapshot, self._reader.lexicon, embedding, len(nodes), self._threads
        )
        parents, depths = (np.array(nodes[name]) for name in ("parent_id", "depth"))
        by_depth = [reach.get(depth, 0.0) for depth in range(depths.max() + 1)]
        self._tree = Tree(parents, depths, np.array(by_depth), least_found)
        self._labels = nodes.select(["category", "code"] if snapshot.has_codes else ["category"])
        self._paths, self._codes = (nodes[name].chunk(0) for name in ("category", "code"))
        self._branches: dict[str | None, tuple[Index, Tree]] = {None: (self._index, self._tree)}

    def answer(self, texts: pa.Array, request: Request) -> pa.Table:
        parts = [(np.empty(0, int), np.empty(0, np.int32), np.empty(0))]
        for chosen, sure in self._choices(Strings.of(texts), request):
            shown = chosen >= 0
            shown[:, 0] = True
            parts.append((shown.nonzero()[1], chosen[shown], sure[shown]))
        ranks, chosen, sure = map(np.concatenate, zip(*parts, strict=True))
        ids, missing = (ranks == 0).cumsum() - 1, chosen < 0
        labels = self._labels.take(pa.array(chosen, mask=missing))
        labels = labels.add_column(1, "confidence", pa.array(sure, mask=missing))
        ranked = labels.add_column(0, "rank", pa.array(ranks + 1, pa.int32()))
        return ranked.add_column(0, "id", [ids])

    def answer_one(self, text: str, request: Request) -> list[Prediction]:
        ((chosen, sure),) = self._choices(Strings.one(text), request)
        answers = enumerate(zip(chosen[0].tolist(), sure[0].tolist(), strict=True), 1)
        return [
            Prediction(self._paths[id].as_py(), confidence, rank, self._codes[id].as_py())
            for rank, (id, confidence) in answers
            if id >= 0
        ]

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

    def _choices(self, texts: Strings, request: Request) -> Sequence[tuple[np.ndarray, np.ndarray]]:
        index, tree = self._branch(request.under)
        sources = self._sources.of(texts, request.under, index.allowed)
        k, least = int(request.k), float(request.min_confidence or 0)

        def choices(part: slice) -> tuple[np.ndarray, np.ndarray]:
            some = texts.sliced(part)
            words = self._reader.lexicon.words(some)
            candidates, signals, _ = self._signalled(index, words, sources, part)
            scores = confidences(signals, candidates, self._reranker)
            candidates, scores = self._exact.mixed_in(
                some, words, index.allowed, candidates, scores
            )
            return choose(candidates, scores, tree, k, least)

        parts = chunks(texts.size)
        return list(in_parallel(choices, parts, self._threads if len(parts) > 1 else 1))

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
