"""Put the answers beside the input's own columns."""

from collections import Counter
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

PREFIX = "hierdb_"


def beside(own: pa.RecordBatch, answers: pa.Table) -> pa.RecordBatch:
    """Repeat a row of `own` for each of its answers. A name that is taken gets the prefix."""
    if answers.num_rows != own.num_rows:
        own = own.take(answers["id"].combine_chunks())
    names, columns = own.schema.names, own.columns
    for name in answers.column_names[1:]:
        columns.append(answers[name].combine_chunks())
        names.append(free_name(name, names))
    return pa.RecordBatch.from_arrays(columns, names, metadata=own.schema.metadata)


def free_name(name: str, taken: list[str]) -> str:
    # SQL and spreadsheets do not tell Category from category.
    while name in map(str.lower, taken):
        name = PREFIX + name
    return name


def answer_column(batch: pa.RecordBatch, name: str) -> pa.Array:
    return batch.column(answer_name(batch.schema.names, name))


def answer_name(names: list[str], name: str) -> str:
    """What `beside` has called a column of the answers."""
    return next(each for each in reversed(names) if each.replace(PREFIX, "") == name)


def counting_statuses(
    batches: Iterable[pa.RecordBatch], counts: Counter[str], *, has_status: bool = True
) -> Iterator[pa.RecordBatch]:
    """Pass the batches on, and count each text once. With no status it is (un)answered."""
    for batch in batches:
        if has_status:
            statuses = answer_column(batch, "status")
        else:
            is_answered = answer_column(batch, "category").is_valid()
            statuses = pc.if_else(is_answered, "answered", "unanswered")
        firsts = statuses.filter(pc.equal(answer_column(batch, "rank"), 1))
        counts.update({row["values"]: row["counts"] for row in firsts.value_counts().tolist()})
        yield batch
