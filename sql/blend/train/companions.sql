-- The rows of blend_companions: each category's 16 commonest, among the texts whose split lies outside
-- the fold from $start to $end.
WITH counted AS MATERIALIZED (
    SELECT DISTINCT fingerprint, category_id
    FROM _hierdb.documents
    WHERE _hierdb.split(fingerprint) < $start OR _hierdb.split(fingerprint) >= $end
),
together AS (
    SELECT one.category_id, other.category_id AS companion_id, count(*) AS texts
    FROM counted AS one
    JOIN counted AS other USING (fingerprint)
    GROUP BY ALL
)
SELECT category_id, companion_id, (texts / (1 + max(texts) OVER own))::FLOAT AS share
FROM together
WINDOW own AS (PARTITION BY category_id)
QUALIFY companion_id <> category_id
    AND row_number() OVER (own ORDER BY companion_id = category_id, texts DESC, companion_id) <= 16
ORDER BY category_id, companion_id
