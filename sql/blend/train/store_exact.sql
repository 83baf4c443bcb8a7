-- Store work_blend_rows, which are the examples of work_blend_scope, and its names and aliases.
INSERT INTO _hierdb.blend_exact BY NAME
WITH _labels AS (
    SELECT {'category_id': category_id, 'label': label} AS text_id, label AS text
    FROM (
        SELECT category_id, unnest(list_distinct([name] || coalesce(aliases, []))) AS label
        FROM _hierdb.categories
        SEMI JOIN _hierdb.blend_categories USING (category_id)
        SEMI JOIN work_blend_scope USING (category_id)
    )
),
_folded AS MATERIALIZED (FROM _hierdb.folded('_labels')),
_split AS (FROM _hierdb.split_words('_folded'))
FROM (
    SELECT DISTINCT
        bag, _hierdb.fingerprint(text) AS fingerprint, text_id.category_id,
        false AS is_example, 1 AS weight
    FROM _hierdb.bags('_folded', '_split')
    UNION ALL BY NAME
    SELECT *, true AS is_example FROM work_blend_rows
)
WHERE fingerprint <> md5_number_lower('')
ORDER BY bag, category_id, fingerprint;
