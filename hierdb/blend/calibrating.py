"""Score the calibration sample with a model that is being written, and store what it shows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb import progress
from hierdb.blend.executor import Executor
from hierdb.blend.index.curve import calibrated
from hierdb.blend.train.curve import fit_curve
from hierdb.blend.train.hard_negatives import row_keys
from hierdb.learn.assurance import assurance
from hierdb.score.engine import Request
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.reading import Draft

ANSWERS_FITTED = 10
"""Of each text, in a multi-label model. Otherwise the curve is for the best alone."""


def score_sample(connection: Connection, candidates: int, embedding: str) -> None:
    """A semantic model answers in two ways, with its embedding and in SQL without."""
    with progress.task("Scoring the calibration sample"):
        for each in sorted({"", embedding}):
            _score(connection, candidates, each)


def _score(connection: Connection, candidates: int, embedding: str) -> None:
    sample = connection.sql(scripts.source("calibrate/rows")).to_arrow_table()
    rows, unseen = np.array(sample["rows"]), np.array(sample["is_unseen"])
    draft, texts = Draft(connection), sample["text"].combine_chunks()
    choices = Executor(draft, candidates, embedding).choices(texts, Request(k=ANSWERS_FITTED))
    guesses, raw = choices.guesses[:, None], choices.guess_confidences[:, None]
    right, answered = _is_right(guesses, sample["truth_ids"]), choices.categories[:, 0] >= 0

    ids, given = (
        (choices.categories, choices.confidences) if draft.is_multi_label else (guesses, raw)
    )
    places = np.nonzero(ids >= 0)
    curve = fit_curve(given[places], _is_right(ids, sample["truth_ids"])[places], rows[places[0]])
    sure = calibrated(guesses.copy(), raw.copy(), curve, draft.is_multi_label)[:, 0].round(6)
    sizes = int(rows.sum()), int(rows @ unseen), float(np.average(sure * answered, weights=rows))
    connection.table("_hierdb.calibration").insert([bool(embedding), *sizes, *curve])

    steps = assurance(*(each[answered] for each in (sure, right[:, 0], rows, unseen)))
    columns = {"semantic": np.full(len(steps.rows), bool(embedding)), **steps._asdict()}
    connection.from_arrow(pa.table(columns)).insert_into("_hierdb.assurance")


def _is_right(answers: np.ndarray, truths: pa.ChunkedArray) -> np.ndarray:
    """For an array of texts by category ids, and each text's list of right ones."""
    texts, ids = np.array(pc.list_parent_indices(truths)), np.array(pc.list_flatten(truths))
    keys = row_keys(np.arange(len(answers))[:, None], answers)
    return np.isin(keys, row_keys(texts, ids)) & (answers >= 0)
