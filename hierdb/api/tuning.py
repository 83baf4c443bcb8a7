"""Search a method's parameters on held-out texts, and store the best."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pyarrow as pa

from hierdb import methods
from hierdb.api import options
from hierdb.api.folds import FOLDS, held_out_rows, model_without, up_to_date
from hierdb.api.model import Model
from hierdb.api.options import Columns, File
from hierdb.api.refitting import MIGRATION, refit
from hierdb.api.targets import file_of, reopened
from hierdb.count import staging
from hierdb.errors import InputError, UsageError
from hierdb.learn.searching import Setting, Trial, search
from hierdb.methods import Method, preparing
from hierdb.read.examples import read_examples
from hierdb.read.layout import Layout, Source
from hierdb.score.engine import Request
from hierdb.store import scripts
from hierdb.store.connection import Resources
from hierdb.store.reading import Snapshot
from hierdb.store.sampled import refuse_sample
from hierdb.store.settings import check_full, read_parameters, write_parameters
from hierdb.store.writing import updated_model

HELD_OUT_ROWS = 5_000


@dataclass(frozen=True)
class Tuning:
    method: str
    texts: int
    """How many held-out rows the trials were judged on."""
    before: Trial
    after: Trial
    trials: list[Trial]

    @property
    def changed(self) -> Setting:
        """The values that were stored."""
        before = self.before.parameters
        return {name: new for name, new in self.after.parameters.items() if new != before[name]}


def tune(
    model: File | Model,
    examples: Source | Sequence[File] | None = None,
    *,
    method: str | None = None,
    threads: int | None = None,
    memory: str | None = None,
    **columns: Unpack[Columns],
) -> Tuning:
    """Find the parameters with which a method gets most texts right, and store them.

    The texts are held-out folds of the model's own, or else `examples` that it was not built from.
    """
    chosen, resources = methods.find(method), Resources(threads, memory)
    searched = [parameter for parameter in chosen.parameters if parameter.trials]
    if not searched:
        raise UsageError(f"{chosen.name} has no parameter that can be tuned.")
    with Model(file_of(model), threads=threads, memory=memory) as opened, ExitStack() as stack:
        check_full(opened.snapshot().settings, opened.file)
        refuse_sample(opened.snapshot().settings, opened.file)
        opened.engine(chosen.name)  # it must be prepared
        opened.close()
        source = stack.enter_context(up_to_date(opened))
        judge = _Judge(source, chosen, options.sources(examples), options.layout(columns), stack)
        best, trials = search(searched, judge.stored, judge.right)
    tuning = Tuning(chosen.name, judge.texts, trials[0], best, trials)
    if tuning.changed:
        _store(model, chosen, tuning.changed, resources)
    return tuning


class _Judge:
    """Held-out rows, and the models that never saw them. Only a fitted value costs new models."""

    def __init__(
        self, model: Model, method: Method, sources: list[Source], layout: Layout, stack: ExitStack
    ) -> None:
        self._source, self._method, self._stack = model.snapshot(), method, stack
        self.stored = method.values(self._source.parameters[method.name])
        self._models: dict[tuple[object, ...], Model] = {}
        self._rows: dict[int | None, pa.Table]
        if sources:
            self._folds, self._rows = 1, {None: _unseen_rows(self._source, sources, layout)}
            self._models[None, *self._fitted(self.stored).values()] = stack.enter_context(
                Model(model.file, **vars(self._source.resources))
            )
        else:
            documents = max(1, model.info()["documents"])
            self._folds = max(FOLDS, documents // HELD_OUT_ROWS)
            used = min(FOLDS, math.ceil(HELD_OUT_ROWS / (documents / self._folds)))
            self._rows = {**held_out_rows(self._source, self._folds, range(used))}  # type: ignore[dict-item]
        self._by_text = self._source.is_multi_label
        if self._by_text:
            self._rows = {fold: _by_text(rows) for fold, rows in self._rows.items()}
        self.texts = sum(map(len, self._rows.values()))

    def right(self, setting: Setting) -> np.ndarray:
        values = self.stored | setting
        verdicts = []
        for held_out, rows in self._rows.items():
            # Closing lets go of each trial's engine, which may hold the whole model in memory.
            with self._model(held_out, self._fitted(values)) as model:
                engine = model.engine(self._method.name, self._method.arguments(values))
                answers = engine.answer(rows["text"].combine_chunks(), Request())
            pairs = zip(answers["category"].to_pylist(), rows["category"].to_pylist(), strict=True)
            verdicts.append([a in own if self._by_text else a == own for a, own in pairs])
        return np.concatenate(verdicts)

    def _model(self, held_out: int | None, fitted: Setting) -> Model:
        if (key := (held_out, *fitted.values())) not in self._models:
            self._models[key] = self._stack.enter_context(
                model_without(
                    self._source, self._folds, held_out, self._method, self.stored | fitted
                )
            )
        return self._models[key]

    def _fitted(self, values: Setting) -> Setting:
        return {p.name: values[p.name] for p in self._method.parameters if p.fitted or p.trains}


def _by_text(rows: pa.Table) -> pa.Table:
    """Each text once, with the list of its categories."""
    grouped = rows.group_by("text", use_threads=False).aggregate([("category", "list")])
    return grouped.rename_columns({"category_list": "category"})


def _unseen_rows(source: Snapshot, sources: list[Source], layout: Layout) -> pa.Table:
    with source.cursor() as cursor:
        known = staging.known_categories(cursor)
        staging.stage_examples(cursor, read_examples(sources, layout, known))
        query = scripts.source("measure/unseen")
        rows = cursor.sql(query, params={"rows": HELD_OUT_ROWS}).to_arrow_table()
    if not len(rows):
        raise InputError(
            "The model was built from all of these texts, so they cannot judge it. "
            "Give others, or none to tune on held-out folds."
        )
    return rows


def _store(model: File | Model, method: Method, changed: Setting, resources: Resources) -> None:
    if any((p.fitted or p.trains) and p.name in changed for p in method.parameters):
        qualified = {f"{method.name}.{name}": value for name, value in changed.items()}
        refit(model, parameters=qualified, **vars(resources))
        return
    with updated_model(file_of(model), resources, MIGRATION) as connection:
        preparing.check(connection, file_of(model))
        stored = read_parameters(connection)[method.name]
        write_parameters(connection, method.name, stored | changed)
        preparing.publish(connection)
    reopened(model, resources)
