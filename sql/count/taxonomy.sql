-- Make work_taxonomy the listing: its categories get its codes, descriptions and aliases.
UPDATE _hierdb.categories
SET listed = false, code = NULL, uri = NULL, description = NULL, aliases = NULL
WHERE listed;

UPDATE _hierdb.categories
SET listed = true, code = listing.code, uri = listing.uri,
    description = listing.description, aliases = listing.aliases
FROM work_taxonomy AS listing
WHERE listing.key = _hierdb.key(categories.names);
