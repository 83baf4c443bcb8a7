from hierdb.read.layout import Layout
from hierdb.read.taxonomy import read_taxonomy

LINES = "__label__Food/Fresh_Fruit __label__Gifts red apple\n\nsaw __label__Tools/Saws\nbare\n"


def test_each_label_makes_an_example(examples, save):
    known = read_taxonomy(["Food > Fresh Fruit"], Layout())
    assert examples(save("a.train", LINES), known=known) == [
        ("red apple", "Food ~ Fresh Fruit"),
        ("red apple", "Gifts"),
        ("saw", "Tools ~ Saws"),
    ]


def test_labels_are_no_part_of_a_text_to_classify(texts, save):
    assert [text.strip() for _, text in texts(save("a.txt", LINES))] == ["red apple", "saw", "bare"]
