-- The texts that vectors are learned from, for the possible answers in work_blend_scope: names,
-- aliases, descriptions and $each examples, those that are least often held out first. Their other
-- ancestors give only a name.
WITH answers AS (
    FROM _hierdb.categories
    SEMI JOIN work_blend_scope USING (category_id)
    WHERE listed OR category_id IN (SELECT category_id FROM _hierdb.category_sizes)
),
labels AS (
    SELECT category_id, 'name' AS part, replace(name, '_', ' ') AS text
    FROM _hierdb.categories
    WHERE category_id IN (SELECT unnest(lineage) FROM answers)
    UNION ALL
    SELECT category_id, 'alias', unnest(aliases) FROM answers
    UNION ALL
    SELECT category_id, 'description', description FROM answers WHERE description IS NOT NULL
),
examples AS (
    SELECT rowid AS id
    FROM _hierdb.documents
    SEMI JOIN answers USING (category_id)
    QUALIFY row_number() OVER (PARTITION BY category_id ORDER BY _hierdb.split(fingerprint) DESC) <= $each
)
SELECT
    * REPLACE (left(text, 4000) AS text),
    category_id IN (SELECT category_id FROM answers) AS is_answer
FROM (
    SELECT *, -1e0 AS split, 1::FLOAT AS counts_as, _hierdb.fingerprint(text) AS fingerprint FROM labels
    UNION ALL
    SELECT category_id, 'example', text, _hierdb.split(fingerprint), _hierdb.counts_as(weight)::FLOAT, fingerprint
    FROM _hierdb.documents
    WHERE rowid IN (FROM examples)
)
ORDER BY category_id, split >= 0, split DESC, part, text
