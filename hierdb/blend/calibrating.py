"""Score the calibration sample with a model that is being written, and store what it shows."""

import numpy as np
import pyarrow as pa

from hierdb import progress
from hierdb.blend.executor import Executor
from hierdb.blend.index.curve import calibrated
from hierdb.blend.train.curve import fit_curve
from hierdb.learn.assurance import assurance
from hierdb.score.engine import Request
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Draft


def score_sample(connection: Connection, candidates: int, embedding: str) -> None:
    """A semantic model answers in two ways, with its embedding and in SQL without."""
    with progress.task("Scoring the calibration sample"):
        for each in sorted({"", embedding}):
            _score(connection, candidates, each)


def _score(connection: Connection, candidates: int, embedding: str) -> None:
    sample = connection.sql(scripts.source("calibrate/rows")).to_arrow_table()
    rows, truths, unseen = (np.array(sample[name]) for name in ("rows", "truth_id", "is_unseen"))
    executor = Executor(Draft(connection), candidates, embedding)
    choices = executor.choices(sample["text"].combine_chunks(), Request())
    guesses, raw = choices.guesses, choices.guess_confidences
    right, has_guess, answered = guesses == truths, guesses >= 0, choices.categories[:, 0] >= 0

    curve = fit_curve(raw[has_guess], right[has_guess], rows[has_guess])
    sure = calibrated(guesses[:, None].copy(), raw[:, None].copy(), curve)[:, 0].round(6)
    sizes = int(rows.sum()), int(rows @ unseen), float(np.average(sure * answered, weights=rows))
    connection.table("_hierdb.calibration").insert([bool(embedding), *sizes, *curve])

    steps = assurance(*(each[answered] for each in (sure, right, rows, unseen)))
    columns = {"semantic": np.full(len(steps.rows), bool(embedding)), **steps._asdict()}
    connection.from_arrow(pa.table(columns)).insert_into("_hierdb.assurance")
