-- The test texts that equal one of the model's examples. This works on an export too.
CREATE OR REPLACE TEMP TABLE work_seen AS
WITH _folded AS MATERIALIZED (FROM _hierdb.folded('work_texts')),
_split AS (FROM _hierdb.split_words('_folded'))
SELECT DISTINCT text_id FROM _hierdb.exact_matches('_folded', '_split', NULL) WHERE is_example;
