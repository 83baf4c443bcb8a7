"""Fit the default method's prior, and write it to hierdb/blend/prior.toml.

The prior is the softmax regression, with no weight below 0, that does best on the models of
prior_samples.py. There is one for each choice of the sources of meaning. The printed table says
what a set loses when it is left out of the fit, as a user's data is.
"""

import pickle
from argparse import ArgumentParser
from collections.abc import Iterator
from importlib.resources import files
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import data_sets
import lessons
import numpy as np
import report
from data_sets import DataSet
from prior_samples import Sample, multi_label_samples, samples, seen_by
from scipy.optimize import minimize

import hierdb
from hierdb.blend.spec import COLUMN, SIGNALS
from hierdb.blend.train import entities, fitting, prior
from hierdb.blend.train.reranker import prior_reranker

PENALTY = 2e-4  # the best of three for the sets that were left out
CAUTION = 0.8, -0.25
"""A scale and a shift for priors with meaning. Meaning also finds plausible categories that a
taxonomy's owner would not use, and a set that was left out can be 10 points too sure."""
MEANING = ("vectors", "embedding")
CHOICES = ((), MEANING[:1], MEANING[1:], MEANING)
Table = dict[str, float]


def design(
    models: list[Sample], sources: tuple[str, ...]
) -> tuple[list[str], *tuple[np.ndarray, ...]]:
    """The inputs' names; for each candidate, its inputs and if it is right; how many compete."""
    lacking = [source for source in (*MEANING, "mentions") if source not in sources]
    evidence = [s.name for s in SIGNALS if s.source not in ("other", "entities", *lacking)]
    rows, rights, lengths = [], [], []
    for answers, _, whole in models:
        texts = whole.without(*lacking)
        own, present = texts.signals[:, :, [COLUMN[n] for n in evidence]], texts.candidates >= 0
        gap = own - own.max(axis=1, where=present[:, :, None], initial=-np.inf, keepdims=True)
        fixed = np.tile([np.log(answers), 1], (present.sum(), 1))
        rows.append(np.hstack([own[present], gap[present], fixed]))
        rights.append(texts.right[present])
        lengths.append(np.ones(present.sum(), int) if texts.multi_label else present.sum(axis=1))
    names = [f"{part}.{name}" for part in ("own", "gap") for name in evidence]
    return [*names, "per_log_answers", "bias"], *map(np.concatenate, (rows, rights, lengths))


def regression(models: list[Sample], sources: tuple[str, ...]) -> Table:
    names, inputs, right, counts = design(models, sources)
    mean, spread = np.append(inputs.mean(axis=0)[:-1], 0), inputs.std(axis=0) + 1e-3
    spread[-1], texts = 1, sum(len(model.texts.truths) for model in models)
    inputs = (inputs - mean) / spread

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, plain = inputs @ weights, weights / spread
        totals = 1 + np.add.reduceat(np.exp(scores), counts.cumsum() - counts)
        errors = np.exp(scores) / np.repeat(totals, counts) - right
        value = (np.log(totals).sum() - scores[right].sum()) / texts + PENALTY * plain @ plain
        return value, errors @ inputs / texts + 2 * PENALTY * plain / spread

    bounds = [(0, None)] * (len(names) - 2) + [(None, None)] * 2
    weights = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, tol=1e-6).x / spread
    weights[-1] -= weights @ mean
    if set(sources) & set(MEANING):
        weights *= CAUTION[0]
        weights[-1] += CAUTION[1]
    return dict(zip(names, weights, strict=True))


def judged(table: Table, models: list[Sample], sources: tuple[str, ...]) -> str:
    """The first answer's accuracy, and its mean confidence."""
    names, inputs, right, counts = design(models, sources)
    odds, starts = np.exp(inputs @ [table[name] for name in names]), counts.cumsum() - counts
    best = np.maximum.reduceat(odds, starts)
    accuracy = np.logical_or.reduceat(right & (odds == np.repeat(best, counts)), starts).mean()
    return f"{accuracy:.3f} / {(best / (1 + np.add.reduceat(odds, starts))).mean():.3f}"


def leave_each_out(by_set: dict[str, list[Sample]], sources: tuple[str, ...]) -> None:
    usual = {name: [m for m in models if not m.narrow] for name, models in by_set.items()}
    on_all = regression([m for models in usual.values() for m in models], sources)
    report.header("set", "exact / mean confidence", "when it is left out")
    for name, own in usual.items():
        others = regression(
            [m for n, models in usual.items() if n != name for m in models], sources
        )
        report.row(name, judged(on_all, own, sources), judged(others, own, sources))


def entity_weights(sets: list[DataSet], graph: Path, file: Path) -> Table:
    """For the sets together, each with three examples a category."""
    found = []
    for data in sets:
        rows = lessons.shuffled_rows(data)
        options = {"taxonomy": lessons.taxonomy_of(rows), "language": data.language}
        hierdb.build(file, lessons.each_category(rows[3000:], 3), replace=True, **options)
        with hierdb.enrich(file, graph) as model:
            answers, _, texts = seen_by(model, rows[:3000])
        found.append((prior_reranker(answers, MEANING[:1]), texts))
    weights = entities.entity_weights(found, np.zeros(2), spread=10)
    return dict(zip(("own", "best"), weights, strict=True))


def stored() -> dict[str, Table]:
    def flat(numbers: dict, prefix: str = "") -> Iterator[tuple[str, float]]:
        for name, value in numbers.items():
            yield from (
                flat(value, f"{name}.") if isinstance(value, dict) else [(prefix + name, value)]
            )

    return {title: dict(flat(numbers)) for title, numbers in prior.fitted().items()}


def write(tables: dict[str, Table]) -> None:
    lines = ["# Written by benchmarks/prior.py. hierdb/blend/train/prior.py says what it means."]
    for title, numbers in tables.items():
        kept = {
            name: value for name, value in numbers.items() if abs(value) >= 0.05 or "." not in name
        }
        lines += ["", f"[{title}]", *(f"{name} = {value:.2f}" for name, value in kept.items())]
    Path(str(files("hierdb.blend")), "prior.toml").write_text("\n".join(lines) + "\n")
    prior.fitted.cache_clear()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    parser.add_argument("--graph", type=Path, help="a concept graph, to fit the entities' weights")
    parser.add_argument("--entity-sets", nargs="+", default=[], metavar="SET")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the samples for another run")
    parser.add_argument("--multi-label", action="store_true", help="fit those priors instead")
    options = parser.parse_args()
    sets, sampled = (
        data_sets.chosen(options),
        multi_label_samples if options.multi_label else samples,
    )
    kinds = [(("mentions",), False)] if options.multi_label else [((), False), ((), True)]
    # Only the models' signals are needed, so they hold out no folds.
    with TemporaryDirectory() as scratch, patch.object(fitting, "FEWEST_TEXTS", np.inf):
        file, by_set = Path(scratch, "model.duckdb"), {}
        for data in sets:
            if not (kept := Path(options.keep or scratch, data.name)).exists():
                kept.write_bytes(pickle.dumps(list(sampled(data, file))))
            by_set[data.name] = pickle.loads(kept.read_bytes())
        english = {data.name: by_set[data.name] for data in sets if data.language == "english"}
        tables = stored()
        for meaning, (more, narrow) in product(CHOICES, kinds):
            models = [m for each in (english if meaning else by_set).values() for m in each]
            chosen = [model for model in models if model.narrow == narrow]
            sources = (*meaning, *more)
            tables[prior.table_name(sources, narrow=narrow)] = regression(chosen, sources)
        write(tables)
        if not options.multi_label:
            leave_each_out(english, MEANING[:1])
        if options.graph:
            enriched = [data for data in sets if data.name in options.entity_sets]
            write(tables | {"entity": entity_weights(enriched, options.graph, file)})


if __name__ == "__main__":
    main()
