-- A blend score, split exactly. Once it is known which units are active for a candidate, the
-- reranker is linear: each signal has a slope, and a word's part is the slopes times what it added
-- to the signals. What no word accounts for (biases, sizes, the best signals) is 'other'.
CREATE OR REPLACE MACRO _hierdb.blend_parts(texts, under, candidates) AS TABLE
WITH _folded AS MATERIALIZED (FROM _hierdb.folded(texts)),
_split AS MATERIALIZED (FROM _hierdb.split_words('_folded')),
_overall AS (FROM _hierdb.overall_evidence(texts, '_split', under)),
_passages AS MATERIALIZED (
    FROM _hierdb.openings('_split') UNION ALL FROM _hierdb.further_passages('_split')
),
_written AS MATERIALIZED (FROM _hierdb.placed_words('_passages')),
_placed AS MATERIALIZED (FROM _hierdb.understood_words('_written')),
_query AS MATERIALIZED (FROM _hierdb.text_features('_placed')),
_postings AS MATERIALIZED (FROM _hierdb.blend_postings('_query', under)),
_vectors AS MATERIALIZED (FROM _hierdb.text_vectors('_placed', '_query')),
_offered AS MATERIALIZED (
    FROM _hierdb.blend_candidates('_passages', '_overall', '_query', '_postings', '_vectors', under, candidates)
),
_signalled AS MATERIALIZED (
    FROM _hierdb.candidate_signals('_placed', '_query', '_postings', '_vectors', '_offered')
),
_units AS MATERIALIZED (FROM _hierdb.blend_units('_signalled')),
_read AS MATERIALIZED (SELECT text_id, category_id, sum(score) AS score FROM _units GROUP BY ALL),
_merged AS MATERIALIZED (FROM _hierdb.best_passages('_read', candidates)),
-- From here on, a candidate is looked at in its best passage alone.
_chosen AS MATERIALIZED (
    FROM _offered SEMI JOIN (SELECT passage_id AS text_id, category_id FROM _merged) USING (text_id, category_id)
),
_matches AS (FROM _hierdb.exact_matches('_folded', '_split', under)),
_slopes AS MATERIALIZED (
    SELECT text_id, category_id, signal, sum((score <> 0)::INTEGER * output * on_own) AS slope
    FROM _units
    SEMI JOIN _chosen USING (text_id, category_id)
    JOIN (
        SELECT unit, output, unnest(map_keys(on_own)) AS signal, unnest(map_values(on_own)) AS on_own
        FROM _hierdb.blend_reranker
        WHERE NOT semantic
    ) USING (unit)
    GROUP BY ALL
),
_own_hits AS (
    SELECT *, CASE WHEN name_covered > 0 THEN 'name' ELSE 'ancestors' END AS holder
    FROM _hierdb.own_hits('_query', '_postings', '_chosen')
),
_own AS (
    SELECT
        text_id, category_id, hits.kind, place, holder, name AS signal, value,
        CASE WHEN source = 'mixed' THEN examples_share ELSE 0 END AS from_examples
    FROM _own_hits UNPIVOT (value FOR weight IN (
        COLUMNS(_hierdb.pooled_weights()), COLUMNS(_hierdb.weights_by_kind())
    )) AS hits
    JOIN _hierdb.blend_signals AS signals USING (weight)
    WHERE relative IS NULL AND coalesce(signals.kind, hits.kind) = hits.kind
),
_branch_hits AS (
    FROM _hierdb.relatives('_chosen')
    JOIN _hierdb.branch_hits('_query', '_chosen') USING (text_id, node_id)
),
_nearest AS MATERIALIZED (
    FROM _hierdb.prototype_hits('_vectors', '_chosen')
    WHERE cosine > 0
    QUALIFY row_number() OVER (PARTITION BY text_id, category_id, role ORDER BY cosine DESC, fingerprint) = 1
),
_by_feature AS (
    SELECT text_id, category_id, kind, place, source, slope * value AS part
    FROM (
        SELECT
            text_id, category_id, kind, place, signal,
            unnest(['examples', holder]) AS source,
            unnest([value * from_examples, value * (1 - from_examples)]) AS value
        FROM _own
        UNION ALL
        SELECT text_id, category_id, 0, place, name, source, value
        FROM _branch_hits UNPIVOT (value FOR weight IN (COLUMNS(_hierdb.branch_weights())))
        JOIN _hierdb.blend_signals USING (weight, relative)
        UNION ALL
        SELECT
            text_id, category_id, kind, place, 'vector_' || role,
            CASE WHEN role = 'name' OR size = 0 THEN 'name' ELSE 'examples' END,
            scale * weight * list_dot_product(terms.vector, prototype) / _hierdb.prototype_length() ^ 2
        FROM _nearest
        JOIN _hierdb.blend_categories USING (category_id)
        JOIN _hierdb.vector_terms('_placed', '_query') AS terms USING (text_id)
        WHERE is_meaning OR NOT meanings_only
    )
    JOIN _slopes USING (text_id, category_id, signal)
),
_by_word AS MATERIALIZED (
    -- A pair's part goes half to each of its words.
    SELECT _hierdb.text_of(text_id) AS text_id, category_id, word, source, part
    FROM (
        SELECT
            text_id, category_id, source,
            unnest(CASE WHEN kind = 1 THEN [place - 1, place] ELSE [place] END) AS place,
            CASE WHEN kind = 1 THEN part / 2 ELSE part END AS part
        FROM _by_feature
    )
    JOIN (SELECT text_id, place, left(word, 100) AS word FROM _placed) USING (text_id, place)
    UNION ALL
    SELECT _hierdb.text_of(text_id), category_id, shown[2], shown[3], slope * value
    FROM _signalled UNPIVOT (value FOR signal IN (COLUMNS(* EXCLUDE (text_id, category_id))))
    JOIN _slopes USING (text_id, category_id, signal)
    JOIN (SELECT unnest(_hierdb.shown_as()) AS shown) ON shown[1] = signal
)
FROM _by_word
UNION ALL
SELECT _hierdb.text_of(text_id), category_id, min(left(text, 200)), 'nearest example', 0
FROM _nearest
JOIN _hierdb.documents USING (category_id, fingerprint)
GROUP BY text_id, category_id
UNION ALL
SELECT
    text_id, category_id, '(exact match)',
    CASE WHEN is_example THEN 'examples' ELSE 'name' END, bonus
FROM _hierdb.blend_confidences('_merged', '_matches')
WHERE bonus IS NOT NULL
UNION ALL
SELECT text_id, category_id, NULL, 'other', sum(score)
FROM (
    SELECT text_id, category_id, score FROM _merged
    UNION ALL
    SELECT text_id, category_id, -part FROM _by_word
)
GROUP BY text_id, category_id;
