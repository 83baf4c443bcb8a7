-- The test texts that equal one of the model's examples. This works on an export too.
CREATE OR REPLACE TEMP TABLE work_seen AS
WITH _folded AS MATERIALIZED (FROM _hierdb.openings('work_texts')),
_placed AS (FROM _hierdb.placed_words('_folded'))
SELECT DISTINCT text_id FROM _hierdb.exact_matches('_folded', '_placed', NULL) WHERE is_example;
