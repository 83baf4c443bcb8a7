-- Three bits for each entry of a word's or a feature's vector, in place of five.
CREATE OR REPLACE TEMP MACRO work_coarser(entries) AS
    list_transform(entries, lambda entry: least(3, round_even(entry / 4, 0)));
CREATE OR REPLACE TEMP MACRO work_heavier(weight) AS least(32767, 4 * weight::INTEGER);

UPDATE _hierdb.blend_vectors SET weight = work_heavier(weight), vector = work_coarser(vector);
UPDATE _hierdb.blend_meanings SET weight = work_heavier(weight), vector = work_coarser(vector);

-- Only an update reads these.
UPDATE _hierdb.blend_features SET tf = 0, cutoff = 0;
TRUNCATE _hierdb.blend_name_meanings;
