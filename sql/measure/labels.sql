-- Oh and Myaeng's analysis of label terms: how much do a category's documents use its own names?
--
-- For each level, the mean P(w|c) of the label terms, the mean for as many of each category's most
-- frequent other terms, and their ratio; then the same terms by n(w,c) * ln(N / df(w)).
-- FLTS takes the label from the full path, and CLTS from the category's own name.
WITH _own_names AS (
    SELECT category_id AS text_id, concat_ws(' ', name, array_to_string(aliases, ' ')) AS text
    FROM _hierdb.categories
),
labels AS MATERIALIZED (
    FROM (
        SELECT 'FLTS' AS label_set, category_id, term FROM _hierdb.label_terms
        UNION ALL
        SELECT 'CLTS', text_id, term FROM _hierdb.text_terms('_own_names')
    )
    SEMI JOIN (FROM _hierdb.category_sizes WHERE length > 0) USING (category_id)
),
label_sizes AS (
    SELECT label_set, category_id, count(*) AS size FROM labels GROUP BY label_set, category_id
),
weighted AS (
    SELECT
        category_id, term, n,
        n / length AS probability,
        n * ln((SELECT count(*) FROM _hierdb.category_sizes) / categories) AS tf_icf
    FROM _hierdb.term_counts
    JOIN _hierdb.category_sizes USING (category_id)
    JOIN _hierdb.terms USING (term)
),
compared AS (
    SELECT label_set, category_id, labels.term IS NOT NULL AS in_label, probability, tf_icf
    FROM weighted
    JOIN label_sizes USING (category_id)
    LEFT JOIN labels USING (label_set, category_id, term)
    QUALIFY row_number() OVER (
        PARTITION BY label_set, category_id, in_label ORDER BY n DESC, weighted.term
    ) <= size
),
sums AS (
    SELECT
        label_set, category_id,
        sum(if(in_label, probability, 0)) AS label_p,
        sum(if(in_label, 0, probability)) AS other_p,
        sum(if(in_label, tf_icf, 0)) AS label_weight,
        sum(if(in_label, 0, tf_icf)) AS other_weight
    FROM compared
    GROUP BY label_set, category_id
)
SELECT
    label_set,
    depth AS level,
    count(*) AS categories,
    round(sum(label_p) / sum(size), 6) AS label_probability,
    round(sum(other_p) / sum(size), 6) AS other_probability,
    round(sum(label_p) / nullif(sum(other_p), 0), 6) AS probability_ratio,
    round(sum(label_weight) / sum(size), 6) AS label_tf_icf,
    round(sum(other_weight) / sum(size), 6) AS other_tf_icf,
    round(sum(label_weight) / nullif(sum(other_weight), 0), 6) AS tf_icf_ratio
FROM sums
JOIN label_sizes USING (label_set, category_id)
JOIN _hierdb.categories USING (category_id)
GROUP BY label_set, depth
ORDER BY label_set DESC, level;
