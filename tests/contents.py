"""What a model holds, with paths in place of ids, so that two models can be compared."""

from tests.samples import rows

_BY_PATH = "JOIN (SELECT category_id AS {0}, path FROM _hierdb.categories) USING ({0})"
_COUNTS = {
    "categories": """
        SELECT c.path, c.names, c.name, c.depth, c.listed, c.code, c.description,
            coalesce(c.aliases, []), parent.path AS parent,
            (SELECT list(path ORDER BY list_position(c.lineage, category_id))
             FROM _hierdb.categories WHERE list_contains(c.lineage, category_id)) AS lineage
        FROM _hierdb.categories AS c
        LEFT JOIN _hierdb.categories AS parent ON parent.category_id = c.parent_id""",
    "words": "FROM _hierdb.words",
    "terms": "SELECT term, categories, occurrences, round(p_collection, 12) FROM _hierdb.terms",
    "top_counts": f"SELECT path, term, n FROM _hierdb.top_counts LEFT {_BY_PATH.format('top_id')}",
    **{
        table: f"SELECT path, {columns} FROM _hierdb.{table} LEFT {_BY_PATH.format('category_id')}"
        for table, columns in {
            "documents": "text",
            "term_counts": "term, n",
            "label_terms": "term, n",
            "category_sizes": "documents, length, label_length, top_length, round(top_cosine, 9)",
        }.items()
    },
}


def counts(model):
    return {name: rows(model, f"FROM ({query}) ORDER BY ALL") for name, query in _COUNTS.items()}


def documents(model):
    return {(text, path) for path, text in rows(model, _COUNTS["documents"])}


def answers(model, texts, **options):
    return model.classify_many(texts, 5, **options).to_pylist()
