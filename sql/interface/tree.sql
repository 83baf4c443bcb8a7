-- The body of the view `tree`. DuckDB 1.4 can resolve a view's names in another model too.
SELECT category, name, depth, code, children, documents, own_documents
FROM _hierdb.tree
WHERE _hierdb.check_call($model_id, 1, NULL, NULL)
ORDER BY names
