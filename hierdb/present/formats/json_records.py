"""JSON Lines, and a JSON array with one object to a line."""

from collections.abc import Iterable

from hierdb.present.formats.cells import Page, Target, as_json, distinct, is_plain, values


def write_lines(pages: Iterable[Page], target: Target) -> None:
    for objects in filter(None, map(_objects, pages)):
        target.write("\n".join(objects) + "\n")


def write_array(pages: Iterable[Page], target: Target) -> None:
    is_open = False
    for objects in filter(None, map(_objects, pages)):
        target.write((",\n  " if is_open else "[\n  ") + ",\n  ".join(objects))
        is_open = True
    target.write("\n]\n" if is_open else "[]\n")


def _objects(page: Page) -> list[str]:
    names = distinct(page.names)
    if not page.size or isinstance(page.columns[0], list):
        return [
            as_json(dict(zip(names, row, strict=True))) for row in zip(*page.columns, strict=True)
        ]
    import duckdb
    import pyarrow as pa

    columns, cells = {}, []
    column: pa.Array
    for number, column in enumerate(page.columns):
        name = f"c{number}"
        columns[name] = column if is_plain(column) else pa.array(map(as_json, values(column)))
        if pa.types.is_floating(columns[name].type):  # JSON has no NaN
            name = f"CASE WHEN isfinite({name}) THEN {name}::VARCHAR END"
        elif is_plain(column):
            name = f"to_json({name})::VARCHAR"
        cells.append(f"?, coalesce({name}, 'null')")
    keys = [f"{', ' if place else '{'}{as_json(name)}: " for place, name in enumerate(names)]
    with duckdb.connect() as connection:
        connection.register("page", pa.table(columns))
        rows = connection.execute(f"SELECT concat({', '.join(cells)}, '}}') FROM page", keys)
        return [each for (each,) in rows.fetchall()]
