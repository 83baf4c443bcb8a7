"""Put the answers beside the input's own columns."""

import pyarrow as pa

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
