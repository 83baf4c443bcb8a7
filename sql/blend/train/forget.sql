-- Take out the rows that are about to be derived again.
DELETE FROM _hierdb.blend_weights WHERE $everything OR category_id IN (FROM work_blend_scope);
DELETE FROM _hierdb.blend_exact WHERE $everything OR category_id IN (FROM work_blend_scope);
DELETE FROM _hierdb.blend_prototypes WHERE $everything OR category_id IN (FROM work_blend_scope);
DELETE FROM _hierdb.blend_embeddings WHERE $everything OR category_id IN (FROM work_blend_scope);
DELETE FROM _hierdb.blend_features WHERE $everything;
DELETE FROM _hierdb.blend_pieces WHERE $everything;
DELETE FROM _hierdb.blend_branch_weights WHERE $everything;
DELETE FROM _hierdb.blend_vectors WHERE $everything;
DELETE FROM _hierdb.blend_cells WHERE $everything;
DELETE FROM _hierdb.blend_embedding_cells WHERE $everything;
DELETE FROM _hierdb.blend_names WHERE $everything;
DELETE FROM _hierdb.blend_companions WHERE $everything;
