"""Change a model's documents and taxonomy. The counts and the methods follow."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Unpack

import pyarrow as pa

from hierdb.api import options
from hierdb.api.model import Model
from hierdb.api.options import Columns, File
from hierdb.api.refitting import MIGRATION
from hierdb.api.targets import file_of, reopened
from hierdb.count import branches, counting, staging
from hierdb.count.outcome import record_outcome
from hierdb.errors import UsageError
from hierdb.methods import preparing
from hierdb.read.examples import read_examples
from hierdb.read.layout import Source
from hierdb.read.taxonomy import read_taxonomy
from hierdb.store import scripts
from hierdb.store.connection import Connection, Resources
from hierdb.store.sampled import refuse_sample
from hierdb.store.settings import is_multi_label, read_settings
from hierdb.store.writing import NothingToWrite, updated_model

log = logging.getLogger(__name__)


def add(
    model: File | Model,
    examples: Source | Sequence[File] | None = None,
    *,
    taxonomy: Source | None = None,
    prune: bool = False,
    weight: str | None = None,
    correct: bool = False,
    threads: int | None = None,
    memory: str | None = None,
    **columns: Unpack[Columns],
) -> Model:
    """Add labelled examples to a model, the categories of a taxonomy, or both.

    An example that the model has keeps the greater of the two weights; see `build`. With `correct`,
    the texts leave any other categories that they had. `taxonomy` adds categories and updates
    them. With `prune` it is the whole tree, and the documents of a category that it lacks are set
    aside.
    """
    sources, layout = options.sources(examples), options.layout(columns, weight)
    if not sources and taxonomy is None:
        raise UsageError("There is nothing to add: give examples, a taxonomy, or both.")
    if prune and taxonomy is None:
        raise UsageError(
            "--prune removes the categories that a taxonomy lacks: give --taxonomy too."
        )
    resources = Resources(threads, memory)
    with changing(model, resources) as connection:
        if taxonomy is not None:
            listing = read_taxonomy(
                taxonomy,
                layout.for_taxonomy(alone=not sources),
                read_settings(connection)["language"],
            )
            (staging.store_taxonomy if prune else staging.extend_taxonomy)(connection, listing)
        if sources:
            known, closed = staging.known_categories(connection), staging.is_closed(connection)
            staging.stage_examples(connection, read_examples(sources, layout, known, closed))
            _hold_back_sample(connection)
            _settle_conflicts(connection, correct=correct)
    return reopened(model, resources)


def remove(
    model: File | Model,
    examples: Source | Sequence[File] | None = None,
    *,
    category: str | None = None,
    threads: int | None = None,
    memory: str | None = None,
    **columns: Unpack[Columns],
) -> Model:
    """Delete examples, or a category with all that lies below it. The file keeps no copy."""
    sources, layout = options.sources(examples), options.layout(columns)
    if bool(sources) == (category is not None):
        raise UsageError("Say what to remove: either examples, or a category.")
    resources = Resources(threads, memory)
    with changing(model, resources, scrub=True) as connection:
        if category is not None:
            branches.remove_branch(connection, category)
        else:
            known = staging.known_categories(connection).select(["key", "code", "uri"])
            aside = connection.sql("SELECT DISTINCT key FROM _hierdb.set_aside")
            known = pa.concat_tables([known, aside.to_arrow_table()], promote_options="default")
            staging.stage_examples(connection, read_examples(sources, layout, known))
            ((absent, sample),) = scripts.run(connection, "count/old_documents").fetchall()
            if absent:
                log.warning("Rows that the model does not hold: %d, such as %r.", absent, sample)
            scripts.run(connection, "count/delete_documents")
            scripts.run(connection, "calibrate/remove")
    return reopened(model, resources)


def move(
    model: File | Model,
    old: str,
    new: str,
    *,
    threads: int | None = None,
    memory: str | None = None,
) -> Model:
    """Give the branch `old` the path `new`. Where a category has that path, the two merge."""
    resources = Resources(threads, memory)
    with changing(model, resources) as connection:
        branches.move_branch(connection, old, new)
    return reopened(model, resources)


def _hold_back_sample(connection: Connection) -> None:
    ((texts, sample),) = scripts.run(connection, "calibrate/hold_back").fetchall()
    if texts:
        log.warning(
            "Texts that were not added, as they are in the calibration sample, which must not "
            "teach: %s, such as %r. `calibrate` relabels them, and `remove` takes them out of it.",
            *(f"{texts:,}", sample),
        )


def _settle_conflicts(connection: Connection, *, correct: bool) -> None:
    ((texts, sample),) = scripts.run(connection, "count/filed_elsewhere").fetchall()
    if correct:
        scripts.run(connection, "count/delete_documents")
    elif texts and not is_multi_label(read_settings(connection)):
        log.warning(
            "Texts that are already filed under another category: %s, such as %r. Both count; "
            "add them with --correct to replace the earlier one.",
            *(f"{texts:,}", sample),
        )


@contextmanager
def changing(
    model: File | Model, resources: Resources, *, scrub: bool = False, quiet: bool = False
) -> Iterator[Connection]:
    """Let a block change the documents and the categories, and bring all else in step."""
    file = file_of(model)
    with updated_model(file, resources, MIGRATION, scrub=scrub) as connection:
        refuse_sample(read_settings(connection), file)
        preparing.check(connection, file)
        staging.begin(connection)
        yield connection
        staging.settle(connection)
        if not (outcome := record_outcome(connection)):
            raise NothingToWrite
        if not scripts.scalar(connection, "SELECT count(*) FROM _hierdb.categories"):
            raise UsageError(f"That would leave {file} with no category, so nothing was removed.")
        if outcome.changes_counts:
            counting.count_changes(connection)
            preparing.refresh(connection)
        preparing.publish(connection)
        query = "SELECT replace(min(key), chr(31), ' > ') FROM _hierdb.set_aside"
        without_category = scripts.scalar(connection, query)
    if not quiet:
        log.info("%s", outcome if outcome else "Nothing changed.")
    if outcome.set_aside:
        log.warning(
            "Documents set aside, as the taxonomy lacks their category: %s, such as those of %r. "
            "`hierdb move` files them elsewhere, and `hierdb remove --category` deletes them.",
            *(f"{outcome.set_aside:,}", without_category),
        )
