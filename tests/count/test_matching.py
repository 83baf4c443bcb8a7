import pyarrow as pa
import pytest

from hierdb.count.matching import moves_between


def tree(spelled):
    """Categories as `path=code`, with / between the levels."""
    paths, _, codes = zip(*(entry.partition("=") for entry in spelled.split()), strict=True)
    keys = [path.replace("/", "\x1f") for path in paths]
    nothing = [None] * len(keys)
    return pa.table({"key": keys, "code": codes, "uri": nothing, "category_id": range(len(keys))})


@pytest.mark.parametrize(
    ("old", "new", "moves"),
    [
        ("A=1 B=2", "A=1 C=2", {"B": "C"}),
        ("A=1 B=2 C=3", "A=1 C=2", {"B": None}),  # ids that were numbered again
        ("A=1 A/x B B/x", "C=1 C/x B B/x", {"A": "C", "A/x": "C/x"}),
        ("A A/x B", "A B/X", {"A/x": "B/X"}),
        ("A A/x B B/x", "A B/x C/x", {"A/x": None}),
        ("A A/x B B/x", "A B C/x", {"A/x": None, "B/x": None}),
    ],
)
def test_each_category_is_found_again_or_not_at_all(old, new, moves):
    paths = [entry.partition("=")[0] for entry in old.split()]
    found = moves_between(tree(old), tree(new)).to_pylist()
    assert {
        paths[row["category_id"]]: row["key"] and row["key"].replace("\x1f", "/") for row in found
    } == moves
