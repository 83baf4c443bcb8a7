-- The constants of features.sql, for the in-memory executor.
SELECT
    list_transform(range(3), lambda kind: _hierdb.words_read(kind)),
    list_transform(range(_hierdb.words_read(0)), lambda place: _hierdb.emphasis(place));
