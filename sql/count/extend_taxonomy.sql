-- List the categories of work_taxonomy too. What it does not say of them stays as it was.
UPDATE _hierdb.categories SET code = NULL WHERE code IN (SELECT code FROM work_taxonomy);
UPDATE _hierdb.categories SET uri = NULL WHERE uri IN (SELECT uri FROM work_taxonomy);

UPDATE _hierdb.categories
SET listed = true,
    code = coalesce(listing.code, categories.code),
    uri = coalesce(listing.uri, categories.uri),
    description = coalesce(listing.description, categories.description),
    aliases = coalesce(nullif(listing.aliases, []), categories.aliases, listing.aliases)
FROM work_taxonomy AS listing
WHERE listing.key = _hierdb.key(categories.names);
