"""Accuracy and the share filed against the number of labels, for suggested and random rows.

A model starts from names alone. The training split is the feed, and its labels stand in for a
person. The calibration sample is drawn from it first, and the test split measures.
"""

import logging
import shutil
from argparse import ArgumentParser
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import data_sets
import lessons
import matplotlib.pyplot as plt
import numpy as np
import report
from data_sets import DataSet
from lessons import Rows

import hierdb

LABELS = 0, 100, 200, 300, 600, 1000
SAMPLE_ROWS, PRECISION = 1000, 0.8
WAYS = "suggested", "random"
MEASURES = "exact accuracy", f"share filed at a precision of {PRECISION}"


def suggested(model: hierdb.Model, feed: Rows, count: int) -> Rows:
    table = dict(zip(("text", "truth"), map(list, zip(*feed, strict=True)), strict=True))
    picked = hierdb.suggest(model, table, count)
    return list(zip(picked["text"].to_pylist(), picked["truth"].to_pylist(), strict=True))


def measured(model: hierdb.Model, test: Rows) -> tuple[float, ...]:
    return model.evaluate(test)[0].exact, *lessons.filed(model, test, PRECISION)


def curves(data: DataSet, seed: int, scratch: Path) -> list[list[tuple[float, ...]]]:
    """For each way and number of labels: accuracy, the share filed, and its precision."""
    rows, test = lessons.shuffled_rows(data, seed), lessons.rows_of(data.test)
    sample, feed, start = rows[:SAMPLE_ROWS], rows[SAMPLE_ROWS:], scratch / "names.duckdb"
    taxonomy = lessons.taxonomy_of(rows)
    with hierdb.build(start, taxonomy=taxonomy, language=data.language, replace=True) as model:
        first = measured(hierdb.calibrate(model, sample), test)
    found = []
    for way in WAYS:
        with hierdb.open(shutil.copy(start, scratch / "taught.duckdb")) as model:
            found.append([first])
            for had, has in pairwise(LABELS):
                hierdb.add(
                    model, feed[had:has] if way == "random" else suggested(model, feed, has - had)
                )
                found[-1].append(measured(model, test))
    return found


def plot(means: dict[str, np.ndarray], file: Path) -> None:
    shape = len(MEASURES), len(means)
    figure, grid = plt.subplots(*shape, figsize=(3.2 * len(means), 5), sharex=True, squeeze=False)
    for column, (name, mean) in zip(grid.T, means.items(), strict=True):
        for measure, axes in enumerate(column):
            axes.plot(LABELS, mean[:, :, measure].T, marker=".", label=WAYS)
            axes.grid(alpha=0.3)
        column[0].set_title(name)
        column[-1].set_xlabel("labels")
    for axes, measure in zip(grid[:, 0], MEASURES, strict=True):
        axes.set_ylabel(measure, fontsize=9)
    grid[0, 0].legend()
    figure.tight_layout()
    figure.savefig(file, metadata={"Software": None})


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    parser.add_argument("--seeds", type=int, default=3, help="how many runs to average")
    parser.add_argument("--plot", type=Path, default="labelling.png", help="where to draw it")
    options, means = parser.parse_args(), {}
    logging.getLogger("hierdb").setLevel(logging.ERROR)
    report.header("set", "rows", *map(str, LABELS), "precision of all filed rows")
    for data in data_sets.chosen(options):
        with TemporaryDirectory() as scratch:
            runs = np.array([curves(data, seed, Path(scratch)) for seed in range(options.seeds)])
        means[data.name] = runs.mean(axis=0)
        for way, (exact, shares, precisions) in zip(WAYS, runs.transpose(1, 3, 0, 2), strict=True):
            cells = map(
                "{:.3f} / {:.0%}".format, exact.mean(axis=0), shares.mean(axis=0), strict=True
            )
            precision = f"{np.average(precisions, weights=shares):.3f}" if shares.any() else ""
            report.row(data.name, way, *cells, precision)
    plot(means, options.plot)


if __name__ == "__main__":
    main()
