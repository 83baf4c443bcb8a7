import gzip

import pandas as pd
import pytest

from hierdb import InputError
from hierdb.read.concepts import GRAPH, SIMILARITIES, Pairs

GOOD = "phone\tGalaxy Nexus\t57\nfruit\tkumquat\t3\n"
ROWS = [("phone", "Galaxy Nexus", 57), ("fruit", "kumquat", 3)]


def read(pairs):
    return [tuple(row.values()) for table in pairs for row in table.to_pylist()]


@pytest.mark.parametrize(
    "content",
    [
        GOOD.encode(),
        gzip.compress(GOOD.encode()),
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\t\r\n\r\n").encode(),
        b'"phone"\t"Galaxy Nexus"\t"57"\n fruit \t kumquat \t 3.0',
    ],
)
def test_ways_to_save_a_graph(tmp_path, content):
    (tmp_path / "graph").write_bytes(content)
    pairs = Pairs(tmp_path / "graph", GRAPH)
    assert (read(pairs), pairs.notes()) == (ROWS, [])


def test_tables_and_triples():
    for make in (list, pd.DataFrame):
        pairs = Pairs(make([*ROWS, ("fruit", None, 2)]), GRAPH)
        assert read(pairs) == ROWS
        assert "(row 3)" in pairs.notes()[0]


def test_malformed_rows_are_counted_and_named(tmp_path):
    counts = ["many", "0", "-1", "1,234", "1.234", "nan", "9" * 30]
    bad = ["a\tb", "a\tb\t1\t2", *(f"a\tb\t{n}" for n in counts), "?\tb\t1", f"{'a' * 1001}\tb\t1"]
    (tmp_path / "graph.tsv").write_text(GOOD + "\n".join(bad))
    pairs = Pairs(tmp_path / "graph.tsv", GRAPH)
    assert read(pairs) == ROWS
    skipped = [(rows.count, rows.lines) for rows in pairs.skipped.values()]
    assert skipped == [(2, [3, 4]), (7, [5, 6, 7, 8, 9]), (1, [12]), (1, [13])]
    assert "7 malformed rows" in pairs.notes()[1]
    assert "(lines 5, 6, 7, 8, 9, ...), as in 'a\\tb\\tmany'" in pairs.notes()[1]


def test_similarities_lie_between_0_and_1():
    pairs = Pairs([("a", "b", x) for x in (0, 0.25, 1.0, 3e-5, 1.5, -0.1, "inf")], SIMILARITIES)
    assert [value for *_, value in read(pairs)] == [0, 0.25, 1, 3e-5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no row"),
        (b"phone,nexus,5\n", "separated by tabs.*line 1"),
        (gzip.compress(GOOD.encode())[:-9], "cannot be read"),
        (b"a\tb\t1\ncaf\xe9\tb\t1\n", "line 2.*--encoding"),
        (b"PAR1\0\0\0\0\0\0\0\0", "not text"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(tmp_path, content, message):
    (tmp_path / "graph").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read(Pairs(tmp_path / "graph", GRAPH))
