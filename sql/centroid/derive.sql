-- A category's centroid is the mean tf-idf vector of its documents, merged upwards:
--
--     v(c)[w] = mean over its documents d of  n(w,d) * idf(w),    idf(w) = ln(1 + N / df(w))
--
-- N counts documents and df(w) those that hold w. Jun et al. name no form of idf; this one never
-- reaches 0, so a model of one document still answers.
CREATE OR REPLACE TEMP TABLE work_texts AS FROM _hierdb.category_texts();

CREATE OR REPLACE TEMP TABLE work_centroid_counts AS
SELECT term, category_id, sum(n) AS n, count(*) AS df
FROM _hierdb.text_terms('work_texts')
JOIN work_texts USING (text_id)
GROUP BY term, category_id;

INSERT INTO _hierdb.centroid_terms
SELECT term, ln(1 + (SELECT count(*) FROM work_texts) / sum(df))
FROM work_centroid_counts
GROUP BY term
ORDER BY term;

INSERT INTO _hierdb.centroids
WITH sizes AS (
    SELECT category_id, count(*) AS documents FROM work_texts GROUP BY category_id
)
SELECT term, node_id, sum(share * idf * n / documents)
FROM work_centroid_counts
JOIN sizes USING (category_id)
JOIN _hierdb.centroid_terms USING (term)
JOIN _hierdb.merge_shares($alpha) USING (category_id)
GROUP BY term, node_id
ORDER BY term;

INSERT INTO _hierdb.centroid_products
WITH squares AS (
    SELECT node_id, sum(weight * weight) AS square FROM _hierdb.centroids GROUP BY node_id
),
answers AS (
    SELECT category_id, parent_id FROM _hierdb.categories SEMI JOIN work_texts USING (category_id)
),
crossed AS (
    SELECT category_id, sum(own.weight * parent.weight) AS product
    FROM answers
    JOIN _hierdb.centroids AS own ON own.node_id = category_id
    JOIN _hierdb.centroids AS parent ON parent.node_id = parent_id AND parent.term = own.term
    GROUP BY category_id
)
SELECT
    category_id, parent_id, coalesce(own.square, 0), coalesce(product, 0), coalesce(parent.square, 0)
FROM answers
LEFT JOIN crossed USING (category_id)
LEFT JOIN squares AS own ON own.node_id = category_id
LEFT JOIN squares AS parent ON parent.node_id = parent_id
ORDER BY category_id;

DROP TABLE work_texts;
DROP TABLE work_centroid_counts;
