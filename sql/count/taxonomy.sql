-- Copy the codes, descriptions and aliases of work_taxonomy onto its categories.
UPDATE _hierdb.categories
SET listed = true, code = listing.code, description = listing.description, aliases = listing.aliases
FROM work_taxonomy AS listing
WHERE listing.key = _hierdb.key(categories.names);
