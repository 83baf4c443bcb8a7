-- The best `size` categories of each text by  score(d,c) = sum over w in d of P(w|d) * weight(w,c).
--
-- Summing every posting would be plain but slow, since a few terms hold most of them. So up to
-- three long posting lists of a text are only looked up, never summed. With the terms in order of
-- length, w1 the longest, a category is scored in full where its last term is met:
--
--     the holders of w1                      the holders of w3, looking up w1 and w2
--     the holders of w2, looking up w1       the holders of any short term, looking up all three
--
-- Elsewhere it can only be scored too low. The best of the four searches are therefore exactly the
-- best of all, and the first three are shared by all texts that have those terms.
--
-- query_terms(text_id, term, n, p_text, categories), weights(term, category_id, weight)
--     -> (text_id, category_id, score)
CREATE OR REPLACE MACRO _hierdb.best_sums(query_terms, weights, size) AS TABLE
WITH _postings AS MATERIALIZED (
    -- Whole billionths add up to the same in any order, so the four searches agree on ties.
    SELECT term, category_id, round(weight * 1e9) AS weight FROM query_table(weights)
),
_placed AS MATERIALIZED (
    SELECT
        text_id, term, n,
        round(n / p_text) AS text_length,
        -- A posting's number is its list's plus its category's.
        dense_rank() OVER (ORDER BY term) << 24 AS list_id,
        row_number() OVER (PARTITION BY text_id ORDER BY n > 8, categories DESC, term) AS place,
        -- More repeats than 8 could overflow a rank key before it is divided by the length.
        place <= 3 AND n <= 8 AND categories > 4 * size AS is_long
    FROM query_table(query_terms)
),
_long_postings AS (
    SELECT list_id, category_id, list_id + category_id AS posting, weight
    FROM _postings
    JOIN (SELECT DISTINCT term, list_id FROM _placed WHERE is_long) USING (term)
),
_long AS MATERIALIZED (FROM _hierdb.lookup('_long_postings')),
_text_lists AS MATERIALIZED (
    SELECT
        text_id,
        any_value(text_length) AS text_length,
        list_sort(list({'place': place, 'id': list_id, 'n': n::DOUBLE}) FILTER (is_long)) AS lists
    FROM _placed
    GROUP BY text_id
),
_long_searches AS MATERIALIZED (
    SELECT
        row_number() OVER () AS search_id,
        list({'text_id': text_id, 'text_length': text_length}) AS askers,
        lists[-1].id AS list_id, lists[-1].n AS n,
        lists[-2].id AS id1, lists[-2].n AS n1,
        lists[-3].id AS id2, lists[-3].n AS n2
    FROM (
        SELECT text_id, text_length, lists[:last] AS lists
        FROM (SELECT *, unnest(range(1, len(lists) + 1)) AS last FROM _text_lists)
    )
    GROUP BY lists
),
_long_scores AS (
    SELECT
        search_id, met.category_id,
        n * met.weight + coalesce(n1 * w1.weight, 0) + coalesce(n2 * w2.weight, 0) AS total
    FROM _long_searches
    JOIN _long AS met USING (list_id)
    LEFT JOIN _long AS w1 ON w1.posting = id1 + met.category_id
    LEFT JOIN _long AS w2 ON w2.posting = id2 + met.category_id
),
_long_best AS (
    SELECT search_id, max(_hierdb.rank_key(total / 1e9, category_id), size) AS keys
    FROM _long_scores
    GROUP BY search_id
),
_long_answers AS (
    SELECT unnest(askers) AS asker, keys FROM _long_searches JOIN _long_best USING (search_id)
),
_short_sums AS (
    SELECT text_id, category_id, sum(n * weight) AS total
    FROM _placed
    JOIN _postings USING (term)
    WHERE NOT is_long
    GROUP BY text_id, category_id
),
_short_searches AS (
    SELECT
        text_id, text_length,
        lists[1].id AS id1, lists[1].n AS n1,
        lists[2].id AS id2, lists[2].n AS n2,
        lists[3].id AS id3, lists[3].n AS n3
    FROM _text_lists
),
_short_scores AS (
    SELECT
        text_id, text_length, met.category_id,
        total + coalesce(n1 * w1.weight, 0) + coalesce(n2 * w2.weight, 0)
            + coalesce(n3 * w3.weight, 0) AS total
    FROM _short_sums AS met
    JOIN _hierdb.lookup('_short_searches') USING (text_id)
    LEFT JOIN _long AS w1 ON w1.posting = id1 + met.category_id
    LEFT JOIN _long AS w2 ON w2.posting = id2 + met.category_id
    LEFT JOIN _long AS w3 ON w3.posting = id3 + met.category_id
),
_found AS (
    SELECT
        text_id, unnest(max(_hierdb.rank_key(total / text_length / 1e9, category_id), size)) AS key
    FROM _short_scores
    GROUP BY text_id
    UNION ALL
    SELECT text_id, _hierdb.rank_key((key >> 24) / text_length / 1e9, _hierdb.ranked_id(key))
    FROM (SELECT asker.text_id, asker.text_length, unnest(keys) AS key FROM _long_answers)
),
_best AS (
    SELECT text_id, unnest(max(key, size)) AS key
    FROM (SELECT text_id, max(key) AS key FROM _found GROUP BY text_id, _hierdb.ranked_id(key))
    GROUP BY text_id
)
SELECT text_id, _hierdb.ranked_id(key) AS category_id, _hierdb.ranked_score(key) AS score
FROM _best;
