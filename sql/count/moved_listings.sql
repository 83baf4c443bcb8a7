-- A moved category brings its listing along, unless it merges with one that has its own.
UPDATE _hierdb.categories
SET listed = true, code = moved.code, uri = moved.uri,
    description = moved.description, aliases = moved.aliases
FROM work_moving AS moved
WHERE moved.listed AND NOT categories.listed AND moved.key = _hierdb.key(categories.names);
