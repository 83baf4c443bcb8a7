-- The key of a category's parent; NULL at the top level.
CREATE OR REPLACE MACRO _hierdb.parent_key(child_key) AS
    CASE WHEN contains(child_key, chr(31)) THEN
        left(child_key, -1 - length(string_split(child_key, chr(31))[-1]))
    END;

-- A number from 0 to 1 by which folds are cut. It goes by the text alone, so that the order of the
-- rows does not matter, and a text with several categories or spellings is held out whole.
CREATE OR REPLACE MACRO _hierdb.split(of_fingerprint) AS (of_fingerprint >> 11) / 2 ^ 53;

CREATE OR REPLACE MACRO _hierdb.fold(of_fingerprint, folds) AS of_fingerprint % folds;
