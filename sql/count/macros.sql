-- The key of a category's parent; NULL at the top level.
CREATE OR REPLACE MACRO _hierdb.parent_key(child_key) AS
    CASE WHEN contains(child_key, chr(31)) THEN
        left(child_key, -1 - length(string_split(child_key, chr(31))[-1]))
    END;

-- The text alone decides its fold, so that a text with several categories is held out whole.
CREATE OR REPLACE MACRO _hierdb.fold(content, folds) AS md5_number_lower(content) % folds;
