-- A model that was counted on Spark holds a sample, so its counts cannot be made again: keep them.
-- It was never updated, and so numbers its categories as a build does.
DELETE FROM _hierdb.words WHERE word IN (SELECT word FROM previous._hierdb.words);
INSERT INTO _hierdb.words FROM previous._hierdb.words;

TRUNCATE _hierdb.term_counts;
TRUNCATE _hierdb.top_counts;
TRUNCATE _hierdb.label_terms;
TRUNCATE _hierdb.terms;
TRUNCATE _hierdb.category_sizes;
INSERT INTO _hierdb.term_counts FROM previous._hierdb.term_counts;
INSERT INTO _hierdb.top_counts FROM previous._hierdb.top_counts;
INSERT INTO _hierdb.label_terms FROM previous._hierdb.label_terms;
INSERT INTO _hierdb.terms FROM previous._hierdb.terms;
INSERT INTO _hierdb.category_sizes FROM previous._hierdb.category_sizes;
