-- A blend score, split exactly. Once it is known which units are active for a candidate, the
-- network is linear: each signal has a slope, and a word's part is the slopes times what it added
-- to the signals. What no word accounts for (biases, sizes, the rivals' signals) is 'other'.
CREATE OR REPLACE MACRO _hierdb.blend_parts(texts, under, candidates) AS TABLE
WITH _placed AS MATERIALIZED (FROM _hierdb.placed_words(texts)),
_query AS MATERIALIZED (FROM _hierdb.text_features('_placed')),
_postings AS MATERIALIZED (FROM _hierdb.blend_postings('_query', under)),
_chosen AS MATERIALIZED (
    FROM _hierdb.blend_candidates(texts, '_query', '_postings', under, candidates)
),
_signalled AS MATERIALIZED (FROM _hierdb.blend_signals('_placed', '_query', '_postings', '_chosen')),
_units AS MATERIALIZED (FROM _hierdb.blend_units('_signalled')),
_slopes AS MATERIALIZED (
    SELECT text_id, category_id, list(slope ORDER BY signal) AS slopes
    FROM (
        SELECT text_id, category_id, signal, sum((score <> 0)::INTEGER * output * weight) AS slope
        FROM _units
        JOIN (
            SELECT unit, output, unnest(on_own) AS weight, generate_subscripts(on_own, 1) AS signal
            FROM _hierdb.blend_network
            WHERE semantic = (_hierdb.given_meanings() IS NOT NULL)
        ) USING (unit)
        GROUP BY ALL
    )
    GROUP BY ALL
),
_own AS (
    SELECT
        text_id, category_id, kind, place, examples_share,
        CASE WHEN name_covered > 0 THEN 'name' ELSE 'ancestors' END AS label_source,
        slopes[3 + 6 * kind:8 + 6 * kind] AS of_kind,
        slopes[1] * search + slopes[2] * trained
        + of_kind[1] * cosine + of_kind[2] * covered + of_kind[3] * vote AS from_both,
        list_dot_product(of_kind[4:], [name_covered, addition_covered, path]) AS from_label
    FROM _hierdb.own_hits('_query', '_postings', '_chosen')
    JOIN _slopes USING (text_id, category_id)
),
_by_feature AS (
    SELECT
        text_id, category_id, kind, place,
        unnest(['examples', label_source]) AS source,
        unnest([from_both * examples_share, from_label + from_both * (1 - examples_share)]) AS part
    FROM _own
    UNION ALL
    SELECT
        text_id, category_id, 0, place, 'ancestors',
        slopes[19 + 2 * relation] * cosine + slopes[20 + 2 * relation] * lift
    FROM _hierdb.relatives('_chosen')
    JOIN _hierdb.branch_hits('_query', '_chosen') USING (text_id, node_id)
    JOIN _slopes USING (text_id, category_id)
),
_by_word AS MATERIALIZED (
    -- A pair's part goes half to each of its words.
    SELECT text_id, category_id, word, source, part
    FROM (
        SELECT
            text_id, category_id, source,
            unnest(CASE WHEN kind = 1 THEN [place - 1, place] ELSE [place] END) AS place,
            CASE WHEN kind = 1 THEN part / 2 ELSE part END AS part
        FROM _by_feature
    )
    JOIN _placed USING (text_id, place)
    UNION ALL
    SELECT
        text_id, category_id, unnest(['(entities)', '(meaning)', '(meaning)']),
        unnest(['entities', 'meaning', 'name']),
        unnest([slopes[-3] * entity, slopes[-2] * meaning, slopes[-1] * name_meaning])
    FROM _chosen
    JOIN _slopes USING (text_id, category_id)
)
FROM _by_word
UNION ALL
SELECT text_id, category_id, NULL, 'other', sum(score)
FROM (
    SELECT text_id, category_id, score FROM _units
    UNION ALL
    SELECT text_id, category_id, -part FROM _by_word
)
GROUP BY text_id, category_id;
