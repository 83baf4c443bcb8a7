-- Keep the links of the categories that can still be answers, and measure their entity vectors.
CREATE OR REPLACE TEMP TABLE work_answers AS SELECT DISTINCT category_id FROM _hierdb.category_texts();

DELETE FROM _hierdb.entity_links WHERE category_id NOT IN (FROM work_answers);
DELETE FROM _hierdb.category_concepts WHERE category_id NOT IN (FROM work_answers);

TRUNCATE _hierdb.entity_norms;
INSERT INTO _hierdb.entity_norms
SELECT category_id, sqrt(sum(weight * weight)) FROM _hierdb.entity_links GROUP BY ALL ORDER BY ALL;
