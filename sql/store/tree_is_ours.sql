-- A row if main.tree is hierdb's own view, by the test of objects.sql.
SELECT view_name
FROM duckdb_views()
WHERE database_name = current_database() AND schema_name = 'main' AND view_name = 'tree'
    AND contains(sql, '_hierdb.tree');
