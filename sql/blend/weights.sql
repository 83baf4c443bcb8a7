-- From work_blend_masses to the weights. With m(f,c) a feature's mass in a category, D documents,
-- C categories, df(f) texts that hold f, and H(f) the entropy of m(f,.) over the categories:
--
--     idf(f) = sqrt(ln((D + C + 1) / (df(f) + 0.5)) * (ln(C + 1) - H(f)))
--
-- Features that the model has keep their idf, mass and cutoff, so that an update touches few rows.
CREATE OR REPLACE TEMP TABLE work_blend_idfs AS
WITH collection AS (
    SELECT sum(documents) AS documents, count(*) AS categories FROM work_blend_categories
),
spread AS (
    SELECT
        feature_id, sum(texts) AS df, sum(mass) AS total, count(*) AS holders,
        ln(sum(mass)) - sum(mass * ln(mass)) / sum(mass) AS entropy
    FROM work_blend_masses
    GROUP BY feature_id
)
SELECT
    feature_id, df, holders, cutoff,
    coalesce(
        idf, sqrt(ln((documents + categories + 1) / (df + 0.5)) * (ln(categories + 1) - entropy))
    )::FLOAT AS idf,
    coalesce(mass, total)::FLOAT AS mass
FROM spread
CROSS JOIN collection
LEFT JOIN _hierdb.blend_features USING (feature_id);

-- A centroid's entry: repeats count for less and less.
CREATE OR REPLACE TEMP MACRO work_damped(amount) AS sqrt(amount * sqrt(amount));

-- A category has four tf-idf vectors: of everything, its examples, its last name and its path.
CREATE OR REPLACE TEMP TABLE work_blend_scales AS
SELECT
    category_id, kind,
    (1 + any_value(documents)) ^ 0.15 AS popularity,
    1 / sqrt(sum((work_damped(held.mass) * idf) ^ 2)) AS all_scale,
    1 / sqrt(sum((work_damped(examples) * idf) ^ 2) + 1e-30) AS examples_scale,
    1 / sqrt(sum(if(in_name, idf * idf, 0)) + 1e-30) AS name_scale,
    1 / sqrt(sum(if(in_path, idf * idf, 0)) + 1e-30) AS path_scale
FROM work_blend_masses AS held
JOIN work_blend_idfs USING (feature_id)
JOIN work_blend_categories USING (category_id)
GROUP BY category_id, kind;

-- Each weight includes the query's own factor of idf, once for a cosine and twice for a share.
CREATE OR REPLACE TEMP VIEW work_blend_all_weights AS
WITH entries AS (
    SELECT
        feature_id, category_id, kind, holders, idf, popularity,
        examples / held.mass AS examples_share,
        work_damped(held.mass) * idf * all_scale AS in_centroid,
        work_damped(examples) * idf * examples_scale AS in_examples,
        if(in_name, idf * name_scale, 0) AS in_last_name,
        if(in_path, idf * path_scale, 0) AS in_whole_path,
        -- The category's share of the feature, smoothed.
        least(1, held.mass / (idfs.mass + 0.3)) AS owned
    FROM work_blend_masses AS held
    JOIN work_blend_idfs AS idfs USING (feature_id)
    JOIN work_blend_scales USING (category_id, kind)
)
SELECT
    feature_id, category_id, kind, holders, examples_share,
    (
        idf * sqrt(idf / 5) * (in_centroid * popularity + 0.3 * owned)
    )::FLOAT AS search,
    (idf * in_centroid)::FLOAT AS cosine,
    (idf * in_examples)::FLOAT AS examples,
    idf * idf AS covered,
    (idf * idf * owned)::FLOAT AS vote,
    (idf * in_last_name)::FLOAT AS name,
    (in_last_name * in_last_name / 3)::FLOAT AS name_covered,
    (idf * in_whole_path)::FLOAT AS path,
    if(in_whole_path > 0, idf * idf, 0)::FLOAT AS path_covered
FROM entries;

-- A feature's short list holds its best $shortlist categories; ties go to the lower id.
CREATE OR REPLACE TEMP MACRO work_place(weight, id) AS _hierdb.rank_key(weight / 100, id);

CREATE OR REPLACE TEMP TABLE work_blend_cuts AS
SELECT feature_id, max(work_place(search, category_id), $shortlist)[-1] AS last_place
FROM work_blend_all_weights
WHERE holders > $shortlist
GROUP BY feature_id;

CREATE OR REPLACE TEMP TABLE work_blend_features AS
SELECT
    feature_id, kind, feature, idf, mass,
    coalesce(cutoff, 100 * _hierdb.ranked_score(last_place), 0)::FLOAT AS cutoff
FROM work_blend_vocabulary
JOIN work_blend_idfs USING (feature_id)
LEFT JOIN work_blend_cuts USING (feature_id);

CREATE OR REPLACE TEMP TABLE work_blend_weights AS
SELECT
    feature_id, category_id,
    search >= coalesce(cutoff, 0) AND work_place(search, category_id) >= coalesce(last_place, 0)
        AS shortlisted,
    0::FLOAT AS learned,
    weights.* EXCLUDE (feature_id, category_id, kind, holders)
FROM work_blend_all_weights AS weights
LEFT JOIN work_blend_cuts USING (feature_id)
LEFT JOIN (SELECT feature_id, cutoff FROM work_blend_idfs WHERE cutoff > 0) USING (feature_id)
WHERE shortlisted OR kind = 0;

-- The centroid of each inner node's whole branch, on stems that more than one text holds.
CREATE OR REPLACE TEMP TABLE work_blend_branch_weights AS
WITH members AS (
    SELECT category_id, node_id
    FROM (SELECT category_id, unnest(lineage) AS node_id FROM _hierdb.categories)
    WHERE node_id IN (SELECT unnest(relatives) FROM work_blend_categories)
        AND node_id NOT IN (SELECT DISTINCT category_id FROM _hierdb.blend_branch_weights)
),
branches AS MATERIALIZED (
    SELECT feature_id, node_id, any_value(idf) AS idf, work_damped(sum(held.mass)) AS amount
    FROM work_blend_masses AS held
    JOIN work_blend_idfs USING (feature_id)
    JOIN members USING (category_id)
    WHERE kind = 0 AND df <> 1
    GROUP BY feature_id, node_id
),
norms AS (
    SELECT node_id, sqrt(sum((amount * idf) ^ 2)) AS norm FROM branches GROUP BY node_id
)
SELECT
    feature_id, node_id AS category_id, (idf * amount * idf / norm)::FLOAT AS cosine,
    idf * idf AS covered
FROM branches
JOIN norms USING (node_id);

DROP TABLE work_blend_masses;
