-- In a multi-label model: the categories that a text names anywhere, and those that go with them.
--
--     mentioned(c)   = ln(1 + how often the text holds the stems of c's name or an alias in a row)
--     accompanies(c) = sum over the other categories d of  mentioned(d) * P(c | d)

-- split_words -> (text_id, category_id, mentioned, accompanies, is_suggested)
CREATE OR REPLACE MACRO _hierdb.mentions(split, under) AS TABLE
WITH _in_order AS MATERIALIZED (
    SELECT text_id, unnest(words) AS word, unnest(range(len(words))) AS place FROM query_table(split)
),
_ahead AS (
    SELECT
        text_id, term,
        list(coalesce(term, '?')) OVER (
            PARTITION BY text_id ORDER BY place
            ROWS BETWEEN CURRENT ROW AND _hierdb.longest_mention() - 1 FOLLOWING
        ) AS terms
    FROM _in_order
    LEFT JOIN _hierdb.word_terms('_in_order') USING (word)
),
_named AS MATERIALIZED (
    SELECT text_id, category_id, count(*) AS times, ln(1 + times) AS mentioned
    FROM _ahead
    JOIN (SELECT DISTINCT term, size FROM _hierdb.blend_names) AS starts USING (term)
    JOIN _hierdb.blend_names AS names ON phrase = array_to_string(terms[:starts.size], ' ')
    WHERE starts.size <= len(terms)
    GROUP BY text_id, category_id
)
SELECT
    text_id, category_id, mentioned,
    row_number() OVER (PARTITION BY text_id ORDER BY times DESC, category_id)
        <= _hierdb.mentioned_candidates() AS is_suggested
FROM _named
WHERE under IS NULL OR category_id IN (FROM _hierdb.branch(under))
UNION ALL BY NAME
SELECT text_id, companion_id AS category_id, sum(mentioned * share) AS accompanies
FROM _named
JOIN _hierdb.blend_companions USING (category_id)
GROUP BY text_id, companion_id;
