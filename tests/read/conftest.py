import pytest

from hierdb.paths import KEY_SEPARATOR
from hierdb.read.examples import read_examples
from hierdb.read.layout import Layout
from hierdb.read.taxonomy import read_taxonomy
from hierdb.read.texts import read_texts


def spelled(key):
    """Levels joined by a mark that no test uses in a name."""
    return key.replace(KEY_SEPARATOR, " ~ ")


@pytest.fixture
def save(tmp_path):
    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def examples():
    def examples(*sources, known=None, closed=False, **layout):
        batches = read_examples(sources, Layout(**layout), known, closed)
        return [(row["text"], spelled(row["key"])) for b in batches for row in b.to_pylist()]

    return examples


@pytest.fixture
def texts():
    """Each input row as (its own columns, its text)."""

    def texts(source, **layout):
        batches = list(read_texts(source, Layout(**layout)))
        assert batches and all(batch.schema == batches[0][0].schema for batch, _ in batches)
        return [
            row
            for batch, column in batches
            for row in zip(batch.to_pylist(), column.to_pylist(), strict=True)
        ]

    return texts


@pytest.fixture
def taxonomy():
    """Each listed path with one of its fields."""

    def taxonomy(source, field="code", language="english", **layout):
        rows = read_taxonomy(source, Layout(**layout), language).to_pylist()
        return {spelled(row["key"]): row[field] for row in rows}

    return taxonomy
