import pytest

TAXONOMY = {
    "code": ["31", "311", "44", "45", "46", "47"],
    "path": [
        "Food",
        "Food > Retail Bakeries",
        "Toys > Car",
        "Toys > Cardboard",
        "Toys > Bakery Sets",
        "Cafés",
    ],
}


def test_a_search_goes_by_words_stems_and_codes(build):
    model = build(taxonomy=TAXONOMY)
    searches = {
        "bakery": ["Retail Bakeries", "Bakery Sets"],
        "BAKERIES  retail": ["Retail Bakeries"],
        "toy bakeries": ["Bakery Sets"],
        "cars": ["Car"],
        "car": ["Car", "Cardboard"],
        "cafe": ["Cafés"],
        "31": ["Food", "Retail Bakeries"],
        "food": ["Food"],
        "(.*": [],
    }
    assert {typed: model.tree(search=typed)["name"].to_pylist() for typed in searches} == searches


@pytest.mark.parametrize("language", ["fi", "FI-fi", "Finnish"])
def test_a_language_is_a_name_or_a_tag(build, language):
    model = build(taxonomy=["Kirjastot"], language=language)

    assert model.info()["language"] == "finnish"
    assert model.tree(search="kirjastossa")["name"].to_pylist() == ["Kirjastot"]


def test_a_word_that_only_starts_like_a_tag_is_refused(build):
    with pytest.raises(ValueError, match="Unknown language 'no_stem'"):
        build(taxonomy=["Food"], language="no_stem")
