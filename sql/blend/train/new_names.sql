-- The names of work_blend_rows that have no meaning yet.
DELETE FROM _hierdb.blend_name_meanings WHERE $everything AND name NOT IN (FROM work_blend_rows);

SELECT DISTINCT name FROM work_blend_rows ANTI JOIN _hierdb.blend_name_meanings USING (name) ORDER BY name;
