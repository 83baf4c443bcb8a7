import pytest

from hierdb.errors import InputError
from hierdb.read.layout import Layout
from hierdb.read.taxonomy import read_taxonomy

CORPUS = '"red" apple\t<http://example.org/1> <http://example.org/2>\n'
VOCABULARY = "<http://example.org/1>\tFruit/Nuts\t01\n<http://example.org/2>\tGifts\n"


def test_uris_resolve_through_a_vocabulary(examples, save):
    known = read_taxonomy(save("subjects.tsv", VOCABULARY), Layout())
    found = examples(save("a.tsv", CORPUS), known=known)
    assert found == [('"red" apple', "Fruit/Nuts"), ('"red" apple', "Gifts")]
    with pytest.raises(InputError, match=r"lacks.*\n.*example\.org/3"):
        examples(save("a.tsv", CORPUS.replace("2", "3")), known=known)


def test_without_a_vocabulary_a_uri_is_one_name(examples, save):
    assert examples(save("a.tsv", CORPUS))[0][1] == "http://example.org/1"


def test_a_line_without_a_tab_is_named(examples, save):
    with pytest.raises(InputError, match="line 2: expected a text, a tab"):
        examples(save("a.tsv", CORPUS + "saw <http://example.org/1>\n"))
