-- What the best answers are judged against: each row of work_labelled or, $by_text, the one of a
-- text's categories that lies nearest to its answer.
CREATE OR REPLACE TEMP TABLE work_truth AS
SELECT text_id, key, truth.category_id
FROM (SELECT *, string_split(key, chr(31)) AS levels FROM work_labelled) AS truth
LEFT JOIN (FROM work_ranked WHERE rank = 1) AS best USING (text_id)
LEFT JOIN _hierdb.categories AS answer ON answer.category_id = best.category_id
QUALIFY NOT $by_text OR 1 = row_number() OVER (
    PARTITION BY text_id
    ORDER BY len(list_filter(levels, lambda _, depth: levels[:depth] = names[:depth])) DESC, len(levels), key
);

-- Each of those beside its best answer, both as lists of names. No answer is an empty list.
CREATE OR REPLACE TEMP VIEW work_paths AS
SELECT string_split(key, chr(31)) AS truth, coalesce(names, []) AS predicted
FROM (SELECT text_id, key FROM work_truth)
LEFT JOIN (FROM work_ranked WHERE rank = 1) USING (text_id)
LEFT JOIN _hierdb.categories USING (category_id);
