-- The texts that count as examples. A description is one that no fold holds out.
SELECT category_id, fold, text
FROM (
    SELECT category_id, fold, lot, text FROM work_blend_documents
    UNION ALL
    SELECT category_id, -1, 0, text FROM work_blend_labels WHERE part = 'description'
)
ORDER BY category_id, fold, lot
