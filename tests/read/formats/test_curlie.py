import pytest

from hierdb.errors import InputError

PAGES = 'http://example.org/\t"Caves\tEarly paintings\t42\n'
CATEGORIES = "42\tArts/Art_History\t1\tOld art\t\t\n"


def test_pages_find_their_categories_in_the_file_beside_them(examples, taxonomy, save):
    pages, categories = save("rdf-Arts-c.tsv", PAGES), save("rdf-Arts-s.tsv", CATEGORIES)
    expected = [('"Caves Early paintings', "Arts ~ Art History")]
    assert examples(pages) == examples(pages, categories) == expected
    assert taxonomy(categories) == {"Arts ~ Art History": "42"}


def test_categories_saved_with_commas_do_not_pass_for_paths(taxonomy, save):
    with pytest.raises(InputError, match="line 1: expected a category's id"):
        taxonomy(save("a-s.tsv", CATEGORIES.replace("\t", ",")))


def test_missing_categories_are_named(examples, save):
    pages = save("a-c.tsv", PAGES)
    with pytest.raises(InputError, match=r"needs a-s\.tsv"):
        examples(pages)
    save("a-s.tsv", CATEGORIES.replace("42", "43"))
    with pytest.raises(InputError, match=r"line 1: .*lacks '42'"):
        examples(pages)
