"""The end of docs/sql.md, from the comments in schema/. Run this module to write it again."""

import duckdb

from hierdb.store import scripts
from tests.programs import DOCS

PAGE = DOCS / "sql.md"
MARK = "<!-- Written from schema/ by: python -m tests.sql.schema_tables -->\n"
QUERY = """
    SELECT table_name, string_agg(column_name, ', ' ORDER BY column_index), any_value(t.comment)
    FROM duckdb_tables() AS t JOIN duckdb_columns() USING (table_oid, table_name)
    GROUP BY table_name ORDER BY table_name"""


def up_to_date_page():
    connection, listed = duckdb.connect(), set()
    lines = [PAGE.read_text("utf-8").partition(MARK)[0] + MARK.rstrip()]
    folders = {file.parent.name for file in scripts.ROOT.glob("schema/*/*.sql")}
    for folder in ["", *sorted(folders)]:
        scripts.create_tables(connection, folder)
        title = f"Prepared for `{folder.replace('_', '-')}`" if folder else "In every model"
        lines += ["", f"### {title}", "", "| table | columns | holds |", "|---|---|---|"]
        for table, columns, comment in connection.sql(QUERY).fetchall():
            assert comment, f"schema/ has no comment on {table}"
            if table not in listed:
                listed.add(table)
                escaped = comment.replace("|", r"\|").replace("*", r"\*")
                lines.append(f"| `{table}` | {columns} | {escaped} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(up_to_date_page(), "utf-8")
