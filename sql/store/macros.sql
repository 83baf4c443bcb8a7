-- The macros behind the public ones, as DuckDB spells them.
SELECT function_name, function_type, parameters, macro_definition
FROM duckdb_functions()
WHERE database_name = current_database() AND schema_name = '_hierdb';
