-- The default method's steps, from texts to confidences.

-- passages(text_id, words) and overall_evidence -> (text_id, category_id, score)
CREATE OR REPLACE MACRO _hierdb.passage_scores(passages, overall, under, candidates) AS TABLE
WITH _written AS MATERIALIZED (FROM _hierdb.placed_words(passages)),
_placed AS MATERIALIZED (FROM _hierdb.understood_words('_written')),
_query AS MATERIALIZED (FROM _hierdb.text_features('_placed')),
_postings AS MATERIALIZED (FROM _hierdb.blend_postings('_query', under)),
_vectors AS MATERIALIZED (FROM _hierdb.text_vectors('_placed', '_query')),
_chosen AS MATERIALIZED (
    FROM _hierdb.blend_candidates(passages, overall, '_query', '_postings', '_vectors', under, candidates)
),
_signalled AS MATERIALIZED (
    FROM _hierdb.candidate_signals('_placed', '_query', '_postings', '_vectors', '_chosen')
)
SELECT text_id, category_id, sum(score) AS score
FROM _hierdb.blend_units('_signalled')
GROUP BY text_id, category_id;

-- Those scores, with the texts as folded and as split -> (text_id, category_id, confidence)
CREATE OR REPLACE MACRO _hierdb.concluded(scored, folded, split, under, candidates) AS TABLE
WITH _merged AS (FROM _hierdb.best_passages(scored, candidates)),
_matches AS (FROM _hierdb.exact_matches(folded, split, under)),
_confident AS MATERIALIZED (FROM _hierdb.blend_confidences('_merged', '_matches'))
FROM _hierdb.calibrated('_confident');

-- For one text, planning is most of the cost, so all its passages are scored in one go.
CREATE OR REPLACE MACRO _hierdb.blend_scores(texts, under, candidates) AS TABLE
WITH _folded AS MATERIALIZED (FROM _hierdb.folded(texts)),
_split AS MATERIALIZED (FROM _hierdb.split_words('_folded')),
_overall AS (FROM _hierdb.overall_evidence(texts, '_split', under)),
_passages AS MATERIALIZED (
    FROM _hierdb.openings('_split') UNION ALL FROM _hierdb.further_passages('_split')
),
_read AS MATERIALIZED (FROM _hierdb.passage_scores('_passages', '_overall', under, candidates))
FROM _hierdb.concluded('_read', '_folded', '_split', under, candidates);

-- The same for many texts, most of which their openings settle.
CREATE OR REPLACE MACRO _hierdb.blend_batch_scores(texts, under, candidates) AS TABLE
WITH _folded AS MATERIALIZED (FROM _hierdb.folded(texts)),
_split AS MATERIALIZED (FROM _hierdb.split_words('_folded')),
_overall AS MATERIALIZED (FROM _hierdb.overall_evidence(texts, '_split', under)),
_openings AS MATERIALIZED (FROM _hierdb.openings('_split')),
_opened AS MATERIALIZED (FROM _hierdb.passage_scores('_openings', '_overall', under, candidates)),
_doubtful AS (FROM _split ANTI JOIN _hierdb.settled('_opened') USING (text_id)),
_further AS MATERIALIZED (FROM _hierdb.further_passages('_doubtful')),
_read AS MATERIALIZED (
    FROM _opened UNION ALL FROM _hierdb.passage_scores('_further', '_overall', under, candidates)
)
FROM _hierdb.concluded('_read', '_folded', '_split', under, candidates);
