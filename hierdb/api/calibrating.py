"""Give a model a random, labelled sample of the texts that it is to file."""

import logging
from collections.abc import Sequence
from typing import Unpack

from hierdb import limits
from hierdb.api import options
from hierdb.api.model import Model
from hierdb.api.options import Columns, File
from hierdb.api.refitting import MIGRATION
from hierdb.api.targets import file_of, reopened
from hierdb.count import staging
from hierdb.errors import InputError, UsageError
from hierdb.methods import preparing
from hierdb.read.examples import read_examples
from hierdb.read.layout import Source
from hierdb.store import scripts
from hierdb.store.connection import Connection, Resources
from hierdb.store.writing import updated_model

log = logging.getLogger(__name__)


def calibrate(
    model: File | Model,
    sample: Source | Sequence[File],
    *,
    replace: bool = False,
    threads: int | None = None,
    memory: str | None = None,
    **columns: Unpack[Columns],
) -> Model:
    """Add labelled rows, drawn at random from a feed, to the model's calibration sample.

    The default method's confidences then hold for that feed, and `precision` can be asked for.
    The rows never teach the model. With `replace`, they are the whole sample.
    """
    sources, layout = options.sources(sample), options.layout(columns)
    if not sources:
        raise UsageError("There is nothing to calibrate on: give a labelled sample.")
    file, resources = file_of(model), Resources(threads, memory)
    with updated_model(file, resources, MIGRATION, scrub=replace) as connection:
        preparing.check(connection, file)
        known, closed = staging.known_categories(connection), staging.is_closed(connection)
        rows = read_examples(sources, layout, known, closed)
        staging.stage_examples(connection, rows)
        if rows.skipped.get("no path"):
            log.warning(
                "If rows were left empty for being hard, the sample flatters the model. "
                "Label them too, with (nowhere) if no category fits."
            )
        if replace:
            connection.execute("TRUNCATE _hierdb.calibration_sample")
        connection.execute("ALTER TABLE work_examples RENAME TO work_sample")
        _store(connection)
        preparing.publish(connection)
    return reopened(model, resources)


def _store(connection: Connection) -> None:
    ((rows, seen, unknown),) = scripts.run(connection, "calibrate/store").fetchall()
    if (texts := len(connection.table("_hierdb.calibration_sample"))) > limits.MAX_SAMPLE_TEXTS:
        raise InputError(
            f"The sample would have {texts:,} texts, and the limit is {limits.MAX_SAMPLE_TEXTS:,}. "
            "A few thousand are enough; `add` the rest."
        )
    if seen == rows:
        raise InputError(
            "Every row is one of the model's examples, so they cannot show how it does on new "
            "texts. `hierdb suggest --random` draws a sample from a feed."
        )
    if seen:
        log.warning(
            "Rows that are also the model's examples: %s. A precision must hold without them too.",
            f"{seen:,}",
        )
    if unknown:
        log.warning(
            "Rows whose category the model lacks, which count as wrong: %s.", f"{unknown:,}"
        )
