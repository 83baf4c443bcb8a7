"""Draw the rows of a feed that a person should label."""

import logging
from collections.abc import Iterable
from numbers import Integral
from typing import Unpack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb import limits, progress
from hierdb.api import options
from hierdb.api.choosing import ROWS_SEARCHED, fingerprints, worth_labelling
from hierdb.api.folds import up_to_date
from hierdb.api.model import Model
from hierdb.api.options import Columns, File
from hierdb.api.targets import file_of
from hierdb.errors import InputError, UsageError
from hierdb.read.layout import Source
from hierdb.read.sources import source_name
from hierdb.read.texts import has_text, read_texts
from hierdb.score.engine import Request
from hierdb.score.joining import beside

log = logging.getLogger(__name__)

GUESSES = "best_guess", "second_guess", "third_guess"


def suggest(
    model: File | Model,
    feed: Source,
    rows: int = 100,
    *,
    random: bool = False,
    threads: int | None = None,
    memory: str | None = None,
    **columns: Unpack[Columns],
) -> pa.Table:
    """The rows of `feed` that would teach most, with the model's guesses and an empty `path`.

    Filled in, they are for `add`. With `random` they are a plain sample, for `calibrate`.
    """
    most = limits.MAX_SAMPLE_TEXTS if random else limits.MAX_SUGGESTIONS
    if not isinstance(rows, Integral) or not 1 <= rows <= most:
        raise UsageError(f"rows must be a whole number from 1 to {most:,}, not {rows!r}.")
    with (
        Model(file_of(model), threads=threads, memory=memory) as given,
        up_to_date(given) as opened,
    ):
        facts = opened.info()
        # The same call gives the same rows, until the model has taken some in.
        rng = np.random.default_rng([facts["documents"], facts["calibration_rows"]])
        batches = read_texts(feed, options.layout(columns))
        drawn, texts = _drawn(batches, rows if random else ROWS_SEARCHED, rng)
        if not len(texts):
            raise InputError(f"{source_name(feed)} has no row with a text.")
        if not random:
            with progress.task("Choosing"):
                places = worth_labelling(opened, texts, fingerprints(opened, texts), rows)
            drawn, texts = drawn.take(places), texts.take(places)
        if len(texts) < rows:
            kind = "rows with a text" if random else "different texts without a label"
            log.warning("The feed has only %s %s.", f"{len(texts):,}", kind)
        return pa.table(beside(drawn, _guesses(opened, texts)))


def _drawn(
    batches: Iterable[tuple[pa.RecordBatch, pa.Array]], count: int, rng: np.random.Generator
) -> tuple[pa.RecordBatch, pa.Array]:
    """Some rows that have a text, each as likely as any other, in a random order."""
    own: list[pa.RecordBatch] = []
    texts, lots = pa.array([], pa.large_string()), np.empty(0)
    with progress.task("Reading rows") as advance:
        for batch, their_texts in batches:
            their_lots = rng.random(len(batch))
            bar = lots[-1] if len(lots) == count else 1
            entering = np.flatnonzero(has_text(their_texts) & (their_lots < bar))
            lots = np.append(lots, their_lots[entering])
            kept = np.argsort(lots)[:count]
            own = [pa.concat_batches([*own, batch.take(entering)]).take(kept)]
            texts = pa.concat_arrays([texts, their_texts.take(entering).cast(texts.type)])
            texts, lots = texts.take(kept), lots[kept]
            advance(len(batch))
    return own[0], texts


def _guesses(model: Model, texts: pa.Array) -> pa.Table:
    answers = model.engine().answer(texts, Request(k=len(GUESSES)))
    ids = np.arange(len(texts))
    columns = {"id": ids, "path": pa.nulls(len(texts), pa.string())}
    for rank, name in enumerate(GUESSES, 1):
        of_rank = answers.filter(pc.field("rank") == rank)
        of_rank = of_rank.take(pc.index_in(ids, of_rank["id"].combine_chunks()))
        columns[name] = of_rank["category"]
        if rank == 1:
            columns["guess_confidence"] = of_rank["confidence"]
            if "code" in answers.column_names:
                columns["guess_code"] = of_rank["code"]
    return pa.table(columns)
