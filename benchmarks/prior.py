"""Fit the default method's prior, and write it to hierdb/blend/prior.toml.

Models are built from each set's training split: the names of 3 categories up to all of them, and
the smallest of those with one or three examples each, too few to learn a reranker from. The prior
is the softmax regression that does best on other training rows, with no weight below 0.
"""

import random
from argparse import ArgumentParser
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import data_sets
import lessons
import numpy as np
import pyarrow as pa
from data_sets import DataSet
from lessons import Rows
from scipy.optimize import minimize

import hierdb
from hierdb.blend.spec import COLUMN, SIGNALS
from hierdb.blend.train import entities, fitting, prior
from hierdb.blend.train.held_out import HeldOut
from hierdb.blend.train.reranker import prior_reranker

SIZES = {3: 60, 12: 150, 100: 300, 1000: 800, None: 3000}
"""For each number of categories, how many texts judge a model. None is all of them."""
MOST_TAUGHT, PENALTY = 12, 1e-4
EVIDENCE = [signal.name for signal in SIGNALS if signal.source not in ("other", "entities")]

Sample = tuple[int, HeldOut]
"""A model's number of answers, and texts as it sees them."""


def seen_by(model: hierdb.Model, rows: Rows) -> Sample:
    ids = model.sql("SELECT path, category_id FROM _hierdb.categories").to_pydict()
    truths = np.array([*map(dict(zip(*ids.values(), strict=True)).get, (p for _, p in rows))])
    candidates, signals = model.engine().signals(pa.array(text for text, _ in rows))
    texts = HeldOut(candidates, signals, truths, truths, np.zeros(candidates.shape))
    answers = model.sql("FROM _hierdb.blend_categories").num_rows
    return answers, texts.taken(candidates[:, 0] >= 0)


def samples(data: DataSet, file: Path, *, semantic: bool) -> Iterator[Sample]:
    everything, draw = lessons.shuffled_rows(data), random.Random(0)
    for size, count in SIZES.items():
        # Categories are drawn as their texts come, so that each has some to spare.
        start = draw.randrange(len(everything) // 2)
        paths = set(list(dict.fromkeys(path for _, path in everything[start:]))[:size])
        rows = [row for row in everything if row[1] in paths]
        count = min(count, len(rows) // 2)
        judges, pool = rows[:count], rows[count:20_000]
        options = {"taxonomy": lessons.taxonomy_of(rows), "language": data.language}
        options |= {"semantic": semantic, "replace": True}
        with hierdb.build(file, **options) as model:
            yield seen_by(model, judges)
        for each in (1, 3) if len(paths) <= MOST_TAUGHT else ():
            with hierdb.build(file, lessons.each_category(pool, each), **options) as model:
                yield seen_by(model, draw.sample(judges, count // 3 + 1))


def narrow_samples(data: DataSet, file: Path) -> Iterator[Sample]:
    """All the names, and examples from a corner of them."""
    rows = lessons.shuffled_rows(data)
    options = {"taxonomy": lessons.taxonomy_of(rows), "language": data.language, "replace": True}
    for pick in (lessons.six_categories, lessons.one_branch):
        with hierdb.build(file, pick(rows[1000:], None)[: lessons.ROWS], **options) as model:
            yield seen_by(model, rows[:1000])


def regression(models: list[Sample]) -> dict[str, float]:
    rows, rights, lengths = [], [], []
    for answers, texts in models:
        own, present = texts.signals[:, :, [COLUMN[n] for n in EVIDENCE]], texts.candidates >= 0
        gap = own - own.max(axis=1, where=present[:, :, None], initial=-np.inf, keepdims=True)
        size = np.full((present.sum(), 1), np.log(answers))
        rows.append(np.hstack([own[present], gap[present], size]))
        rights.append(texts.right[present])
        lengths.append(present.sum(axis=1))
    inputs, right, counts = map(np.concatenate, (rows, rights, lengths))
    mean, spread = inputs.mean(axis=0), np.append(inputs.std(axis=0) + 1e-3, 1)
    inputs = np.column_stack([inputs - mean, np.ones(len(inputs))]) / spread

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, plain = inputs @ weights, weights / spread
        totals = 1 + np.add.reduceat(np.exp(scores), counts.cumsum() - counts)
        errors = np.exp(scores) / np.repeat(totals, counts) - right
        value = (np.log(totals).sum() - scores[right].sum()) / len(counts) + PENALTY * plain @ plain
        return value, errors @ inputs / len(counts) + 2 * PENALTY * plain / spread

    bounds = [(0, None)] * 2 * len(EVIDENCE) + [(None, None)] * 2
    weights = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x / spread
    weights[-1] -= weights[:-1] @ mean
    names = [f"{part}.{name}" for part in ("own", "gap") for name in EVIDENCE]
    return dict(zip([*names, "per_log_answers", "bias"], weights, strict=True))


def entity_weights(sets: list[DataSet], graph: Path, file: Path) -> dict[str, float]:
    """For the sets together, each with three examples a category."""
    found = []
    for data in sets:
        rows = lessons.shuffled_rows(data)
        options = {"taxonomy": lessons.taxonomy_of(rows), "language": data.language}
        hierdb.build(file, lessons.each_category(rows[3000:], 3), replace=True, **options)
        with hierdb.enrich(file, graph) as model:
            answers, texts = seen_by(model, rows[:3000])
        found.append((prior_reranker(answers, semantic=False), texts))
    weights = entities.entity_weights(found, np.zeros(2), spread=10)
    return dict(zip(("own", "best"), weights, strict=True))


def write(tables: dict[str, dict[str, float]]) -> None:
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
    parser.add_argument("--graph", type=Path, required=True, help="a concept graph")
    parser.add_argument("--entity-sets", nargs="+", required=True, metavar="SET")
    options = parser.parse_args()
    sets = data_sets.chosen(options)
    # Only the models' signals are needed, so they hold out no folds.
    with TemporaryDirectory() as scratch, patch.object(fitting, "FEWEST_TEXTS", np.inf):
        file = Path(scratch, "model.duckdb")
        tables = {"entity": prior.fitted()["entity"]}
        english = [data for data in sets if data.language == "english"]  # as the embedding is
        for title, some in (("plain", sets), ("semantic", english)):
            models = [each for d in some for each in samples(d, file, semantic=title == "semantic")]
            tables[title] = regression(models)
        tables["narrow"] = regression([each for d in sets for each in narrow_samples(d, file)])
        write(tables)
        enriched = [data for data in sets if data.name in options.entity_sets]
        write(tables | {"entity": entity_weights(enriched, options.graph, file)})


if __name__ == "__main__":
    main()
