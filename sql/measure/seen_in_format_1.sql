-- Like seen.sql, for a model that has no hashes of its examples.
CREATE OR REPLACE TEMP TABLE work_seen AS
SELECT text_id FROM work_texts SEMI JOIN _hierdb.documents USING (text);
