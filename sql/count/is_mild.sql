-- Whether a change leaves what was learned valid. It does not if a text has left the model, whose
-- words must go with it; if the tree has changed; or if a category's examples are mostly new, since
-- training has not set those against their hard negatives.
WITH gains AS (
    SELECT category_id, count(*) AS added FROM work_changes WHERE sign = 1 GROUP BY category_id
)
SELECT
    NOT EXISTS (FROM work_changes ANTI JOIN _hierdb.documents USING (text))
    AND NOT EXISTS (FROM work_changed_categories)
    AND NOT EXISTS (
        FROM gains
        JOIN _hierdb.category_sizes USING (category_id)
        WHERE added = documents OR (added >= 5 AND 2 * added > documents)
    )
    AND NOT EXISTS (
        FROM work_changes ANTI JOIN _hierdb.category_sizes USING (category_id)
    )
