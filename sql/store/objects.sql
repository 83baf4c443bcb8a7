-- hierdb's objects in the model, or else the analysts', in an order in which they can be dropped.
-- Outside its schema hierdb has the public macros and the tree view. They are told by the model's id
-- and their name together, since an analyst's copy of one holds the id too.
WITH model_id AS (SELECT value FROM _hierdb.settings WHERE name = 'model_id'),
public_macros AS (
    SELECT interface || suffix
    FROM (VALUES ('classify'), ('classify_table'), ('explain')) AS interfaces (interface),
        (SELECT '_' || replace(method, '-', '_') AS suffix FROM _hierdb.parameters UNION SELECT '')
    UNION ALL
    SELECT 'top_terms'
),
objects AS (
    SELECT 'TABLE' AS kind, database_name, schema_name, table_name AS name, table_oid AS oid,
        false AS public
    FROM duckdb_tables()
    UNION ALL
    SELECT 'VIEW', database_name, schema_name, view_name, view_oid,
        view_name = 'tree' AND contains(sql, (FROM model_id))
    FROM duckdb_views() WHERE NOT internal
    UNION ALL
    SELECT
        if(function_type = 'macro', 'MACRO', 'MACRO TABLE'), database_name, schema_name,
        function_name, function_oid,
        function_name IN (FROM public_macros) AND contains(macro_definition, (FROM model_id))
    FROM duckdb_functions() WHERE NOT internal
    UNION ALL
    SELECT 'SEQUENCE', database_name, schema_name, sequence_name, sequence_oid, false
    FROM duckdb_sequences()
    UNION ALL
    SELECT 'TYPE', database_name, schema_name, type_name, type_oid, false
    FROM duckdb_types() WHERE NOT internal
    UNION ALL
    SELECT 'SCHEMA', database_name, schema_name, schema_name, oid, false
    FROM duckdb_schemas() WHERE schema_name <> 'main' AND NOT internal
)
SELECT kind, schema_name, name
FROM objects
WHERE database_name = 'model'
    AND (schema_name = '_hierdb' OR (schema_name = 'main' AND coalesce(public, false))) = $ours
    AND (schema_name <> '_hierdb' OR kind = 'SCHEMA')
ORDER BY oid DESC;
