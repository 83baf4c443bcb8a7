-- The file's macros, as DuckDB spells them. The names of the public ones start with `main.`.
SELECT
    CASE WHEN schema_name = 'main' THEN 'main.' ELSE '' END || function_name,
    function_type, parameters, macro_definition
FROM duckdb_functions()
WHERE database_name = current_database() AND schema_name IN ('_hierdb', 'main');
