"""An open model: everything that only reads the file."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from hierdb import limits, methods, progress
from hierdb.api import options, sharing
from hierdb.api.options import Columns, File
from hierdb.errors import InputError, ModelError, UsageError
from hierdb.measure.promise import Promise
from hierdb.methods import Method, assign, find_all
from hierdb.parameters import Values
from hierdb.read.layout import Source
from hierdb.score import entities
from hierdb.score.engine import Engine, Prediction, Request
from hierdb.score.entities import Entity
from hierdb.score.stored_sql import StoredSql
from hierdb.store import scripts
from hierdb.store.connection import Resources
from hierdb.store.lookup import exact_path
from hierdb.store.reading import Snapshot
from hierdb.store.settings import is_older_format

if TYPE_CHECKING:
    import pyarrow as pa

    from hierdb.measure.evaluation import Evaluation

log = logging.getLogger(__name__)


def open(
    model: File, *, threads: int | None = None, memory: str | None = None, in_memory: bool = True
) -> "Model":
    """Open a model file for reading.

    With `in_memory=False` the file's SQL answers: no loading time, but slower for each text.
    """
    opened = Model(model, threads=threads, memory=memory, in_memory=in_memory)
    opened.snapshot()
    return opened


class Model:
    """A model file. Threads can share it, and it can be pickled and sent to other processes."""

    def __init__(
        self,
        file: File,
        *,
        threads: int | None = None,
        memory: str | None = None,
        in_memory: bool = True,
    ) -> None:
        self.file = Path(file).absolute()
        self._resources = Resources(threads, memory)
        self._in_memory = in_memory
        self._start_afresh()
        sharing.living.add(self)

    def _start_afresh(self) -> None:
        self._lock = threading.RLock()
        self._snapshot: Snapshot | None = None
        self._engines: dict[tuple[str, str], Engine] = {}
        self._paths: dict[str, str] = {}
        self._promise: Promise | None = None
        self._has_warned_of_drift = False

    def classify(
        self,
        text: str | None,
        k: int = 1,
        *,
        min_confidence: float | None = None,
        precision: float | None = None,
        under: str | None = None,
        method: str | None = None,
        parameters: Values | None = None,
    ) -> list[Prediction]:
        """The best `k` categories for a text; none if it holds no evidence.

        `min_confidence` backs the best answer off to the deepest ancestor that is that likely.
        `precision` gives one prediction, which has a category only if the calibration sample shows
        that such answers are right that often. `under` searches one branch alone.
        """
        request = self._request(k, min_confidence, under, precision, method, parameters)
        found = self.engine(method, parameters).answer_one(_checked(text), request)
        return found if precision or (found and found[0].category) else []

    def classify_many(self, texts: Source, k: int = 1, **options: Any) -> "pa.Table":
        """Classify a list of texts, a DataFrame, an Arrow table or a file.

        The result has the input's columns, then rank, category, confidence and maybe code: one row
        for each input row, in order, or up to `k`. A text with no evidence has a null category.
        `min_confidence` and `precision` add status, best_guess and guess_confidence.
        The options are those of `classify_batches`.
        """
        import pyarrow as pa

        return pa.Table.from_batches(list(self.classify_batches(texts, k, **options)))

    def classify_batches(
        self,
        texts: Source,
        k: int = 1,
        *,
        min_confidence: float | None = None,
        precision: float | None = None,
        under: str | None = None,
        method: str | None = None,
        parameters: Values | None = None,
        **columns: Unpack[Columns],
    ) -> Iterator["pa.RecordBatch"]:
        """`classify_many` a batch at a time, for inputs that do not fit in memory."""
        from hierdb.measure.drift import Drift
        from hierdb.read.texts import read_texts
        from hierdb.score.joining import beside

        request = self._request(k, min_confidence, under, precision, method, parameters)
        engine, drift = self.engine(method, parameters), Drift(self.file, self.promise())
        with progress.task("Classifying") as advance:
            for own_columns, batch in read_texts(texts, options.layout(columns)):
                answers = engine.answer(batch, request)
                drift.note(batch, answers)
                yield beside(own_columns, answers)
                advance(len(batch))
        is_comparable = under is None and methods.find(method).calibrate
        if is_comparable and drift.is_clear and not self._has_warned_of_drift:
            self._has_warned_of_drift = True
            log.warning("%s", drift)

    def explain(
        self,
        text: str,
        k: int = 5,
        *,
        under: str | None = None,
        method: str | None = None,
        parameters: Values | None = None,
    ) -> list[dict[str, Any]]:
        """The best `k` candidates, each with its score split by source and by word."""
        engine = self.engine(method, parameters)
        rows = engine.explain(_checked(text), Request(k, under=self._exact(under)))
        return entities.with_entities(self.snapshot(), _checked(text), rows)

    def branches(
        self, text: str, k: int = 5, *, under: str | None = None, method: str | None = None
    ) -> list[dict[str, Any]]:
        """The best `k` candidates and their ancestors, each before what lies below it.

        `confidence` is the chance of the category or any below it, and is None where a text can
        have several. `own_confidence` is that of a candidate itself.
        """
        from hierdb.measure.branches import likely_branches

        snapshot, request = self.snapshot(), Request(k, under=self._exact(under))
        are_rivals = not (snapshot.is_multi_label and methods.find(method).learns_label_sets)
        given = snapshot, self.engine(method), _checked(text), request
        return likely_branches(*given, are_rivals=are_rivals)

    def entity(self, name: str) -> Entity:
        """An entity of the concept graph, with its typical concepts and its categories."""
        return entities.look_up(self.snapshot(), _checked(name))

    def entities(self, text: str) -> list[str]:
        """The concept graph's entities that a text names; none if the model is not enriched."""
        return list(entities.in_text(self.snapshot(), _checked(text)))

    def evaluate(
        self,
        examples: Source | Sequence[File],
        methods: str | Sequence[str] | None = None,
        *,
        parameters: Values | None = None,
        **columns: Unpack[Columns],
    ) -> list["Evaluation"]:
        """Measure one method, or several side by side, on labelled texts."""
        from hierdb.count import staging
        from hierdb.measure.evaluation import evaluate
        from hierdb.read.examples import read_examples

        chosen = find_all(methods or [""])
        given = assign(parameters or {}, chosen)
        engines = {method.name: self.engine(method.name, given[method.name]) for method in chosen}
        with self.snapshot().cursor() as cursor:
            known = staging.known_categories(cursor)
            rows = read_examples(options.sources(examples), options.layout(columns), known)
            staging.stage_examples(cursor, rows)
            scripts.run(cursor, "measure/truth")
            is_older = is_older_format(self.snapshot().settings)
            scripts.run(cursor, "measure/seen_in_format_1" if is_older else "measure/seen")
            multi_label = self.snapshot().is_multi_label
            by_text = multi_label or staging.has_several_labels(cursor)
            return [
                evaluate(
                    cursor,
                    method.name,
                    engines[method.name],
                    by_text=by_text,
                    has_label_sets=multi_label and method.learns_label_sets,
                )
                for method in chosen
            ]

    def info(self) -> dict[str, Any]:
        """What the file holds: its sizes, settings, methods and their parameters."""
        from hierdb.measure.summary import summary

        snapshot = self.snapshot()
        stored = {name: methods.find(name).values(v) for name, v in snapshot.parameters.items()}
        return summary(snapshot) | {"default_method": methods.DEFAULT, "methods": stored}

    def tree(
        self, under: str | None = None, depth: int | None = None, *, search: str | None = None
    ) -> "pa.Table":
        """The categories below `under`, `depth` levels of them, that `search` finds.

        A search goes by words, their stems and codes. The columns: category, name, depth, code,
        children, documents (in the whole subtree) and own_documents.
        """
        from hierdb.measure.tree import tree

        return tree(self.snapshot(), under, depth, search)

    def labels(self) -> list[dict[str, Any]]:
        """By level, how frequent the categories' names are in their own examples."""
        with self.snapshot().cursor() as cursor:
            return scripts.records(scripts.run(cursor, "measure/labels"))

    def sql(self, query: str) -> "pa.Table":
        """Run a query on the model, read-only."""
        from hierdb.store.querying import run_query

        return run_query(self.snapshot(), query)

    def method_sql(self, method: str | None = None) -> str:
        """The macros by which the file classifies and explains with a method."""
        from hierdb.store.definitions import method_sql

        chosen = methods.find(method)
        values = chosen.values(self._stored_parameters(chosen))
        return method_sql(self.snapshot(), chosen.scoring(values))

    def snapshot(self) -> Snapshot:
        """The open file. A forked process cannot use its parent's, so it opens its own."""
        with self._lock:
            if self._snapshot is None:
                self._snapshot = Snapshot(self.file, self._resources)
            return self._snapshot

    def promise(self) -> Promise:
        with self._lock:
            self._promise = self._promise or Promise(self.snapshot())
            return self._promise

    def engine(self, method: str | None = None, parameters: Values | None = None) -> Engine:
        """What scores by a method. Loading one can be slow, so each is kept."""
        with self._lock:
            snapshot = self.snapshot()
            key = (method or methods.DEFAULT, repr(parameters or None))
            if key not in self._engines:
                self._engines[key] = self._new_engine(snapshot, methods.find(method), parameters)
            return self._engines[key]

    def close(self) -> None:
        """Let go of the file. A later call opens it again, as it is then."""
        with self._lock:
            if self._snapshot is not None:
                self._snapshot.close()
            self._snapshot, self._engines, self._paths, self._promise = None, {}, {}, None

    def _stored_parameters(self, method: Method) -> dict[str, str]:
        if method.name not in self.snapshot().parameters:
            command = method.prepared_by.format(model=self.file, method=method.name)
            raise ModelError(f"This model is not prepared for {method.name}. Run: {command}")
        return self.snapshot().parameters[method.name]

    def _new_engine(self, snapshot: Snapshot, method: Method, parameters: Values | None) -> Engine:
        stored = self._stored_parameters(method)
        given = assign(parameters or {}, [method])[method.name]
        values = method.values(stored | given)
        arguments = method.arguments(values)
        for name in given.keys() - arguments.keys():
            raise UsageError(
                f"{name} shapes what {method.name} stores, so it cannot change for one run. "
                f"Run: hierdb refit {self.file} --set {method.name}.{name}={given[name]}"
            )
        snapshot.check(None if is_older_format(snapshot.settings) else method.check)
        if method.engine and method.uses_engine(values, in_memory=self._in_memory):
            return method.engine(snapshot, values)
        return StoredSql(snapshot, method.sql_name, arguments)

    def _request(
        self,
        k: int,
        min_confidence: float | None,
        under: str | None,
        precision: float | None,
        method: str | None,
        parameters: Values | None,
    ) -> Request:
        request = Request(k, min_confidence, self._exact(under), precision)
        if precision is not None:
            as_calibrated = bool(methods.find(method).calibrate) and not parameters
            self.promise().check(request, as_calibrated=as_calibrated)
        return request

    def _exact(self, under: str | None) -> str | None:
        if under is not None and under not in self._paths:
            with self.snapshot().cursor() as cursor:
                self._paths[under] = exact_path(cursor, under)
        return None if under is None else self._paths[under]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        given = {"in_memory": self._in_memory, **vars(self._resources)}
        return sharing.received, (Model, self.file, given, os.getpid())

    def __repr__(self) -> str:
        return f"Model({str(self.file)!r})"


def _checked(text: object) -> str:
    if not isinstance(text, str | None):
        raise UsageError(f"Expected one text, not {type(text).__name__}; see classify_many.")
    # Half a surrogate pair, as from a file name that is not UTF-8, cannot be encoded.
    encoded = (text or "").encode(errors="replace")
    if text and (len(text) > limits.MAX_TEXT_CHARACTERS or len(encoded) > limits.MAX_TEXT_BYTES):
        raise InputError(
            f"The text has {len(text):,} characters; the limit is {limits.TEXT_LIMITS}."
        )
    return encoded.decode()
