-- The examples that are prototypes, as an explanation shows them.
SELECT category_id, fingerprint, min(left(text, 200))
FROM _hierdb.documents
SEMI JOIN _hierdb.blend_prototypes USING (category_id, fingerprint)
GROUP BY category_id, fingerprint;
