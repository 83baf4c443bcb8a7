-- The key of the path $typed, if documents are set aside at or below it.
SELECT min(left(key, length(root) - 2 * (len(string_split(root, ' > ')) - 1)))
FROM _hierdb.set_aside, (SELECT trim(nfc_normalize(left($typed, 20000))) AS root)
WHERE starts_with(replace(key, chr(31), ' > ') || ' > ', root || ' > ');
