import random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from hierdb.errors import InputError
from hierdb.limits import MAX_NAME_CHARACTERS, MAX_PATH_DEPTH, MAX_TEXT_BYTES, MAX_TEXT_CHARACTERS
from hierdb.read.examples import read_examples
from hierdb.read.layout import Layout
from hierdb.read.taxonomy import read_taxonomy

COLUMNS = {"text": ["apple", "saw"], "path": ["Food > Fruit", "Tools"]}
KNOWN = read_taxonomy(
    {"code": ["01", "0111", "A00.0", "3"], "path": ["Food", "Food > Fruit", "Ills", "TV/Audio"]},
    Layout(),
)


@pytest.fixture
def paths(examples):
    def paths(*labels, **options):
        return [path for _, path in examples([("a", label) for label in labels], **options)]

    return paths


@pytest.mark.parametrize(
    "source",
    [
        COLUMNS,
        pa.table(COLUMNS),
        pa.record_batch(COLUMNS),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS, dtype="category"),
        pd.DataFrame({"text": ["apple", "saw"], "path": [["Food", "Fruit"], "Tools"]}),
        pl.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS).cast(pl.Categorical),
        pl.DataFrame({"text": ["apple", "saw"], "path": [["Food", "Fruit"], ["Tools", None]]}),
        [("apple", "Food > Fruit"), ("saw", "Tools")],
        [("apple", ["Food", "Fruit", ""]), ("saw", "Tools")],
        [("apple", ("Food", "Fruit")), ("saw", ("Tools", None))],
        [{"Text": "apple", "Path": "Food > Fruit"}, {"Text": "saw", "Path": "Tools", "x": 1}],
    ],
)
def test_every_shape_in_memory_gives_the_same_examples(examples, source):
    assert examples(source) == [("apple", "Food ~ Fruit"), ("saw", "Tools")]


@pytest.mark.parametrize("source", [["apple"], pa.array(["a"]), 5, {"text": "a", "path": "b"}])
def test_what_is_no_table_of_examples_is_refused(examples, source):
    with pytest.raises(InputError):
        examples(source)


@pytest.mark.parametrize("separator", [" > ", ">", "/", "|", "::", " / ", " -> ", "\\", " » "])
def test_the_separator_is_found(paths, separator):
    labels = [f"Food{separator}Fresh Fruit", f"Tools{separator}Saws", "Books"]
    assert paths(*labels) == ["Food ~ Fresh Fruit", "Tools ~ Saws", "Books"]


def test_other_separators_inside_a_spaced_path_belong_to_the_name(paths):
    assert paths("A/B", "C > Wear/Tops|x::y") == ["A/B", "C ~ Wear/Tops|x::y"]


def test_a_spaced_path_in_a_later_batch_decides_for_the_earlier_rows(paths):
    found = paths(*["TV/Audio"] * 60_000, "Food > Fruit")
    assert (found[0], found[-1], len(found)) == ("TV/Audio", "Food ~ Fruit", 60_001)


@pytest.mark.parametrize("labels", [["A/B|C"], ["A/B", "C::D"], ["TV/Audio", "Books", "Toys"]])
def test_an_ambiguous_separator_asks_for_the_option(paths, labels):
    with pytest.raises(InputError, match=r"ambiguous.*--separator '/'"):
        paths(*labels)


def test_the_option_or_a_taxonomy_settles_the_separator(paths):
    assert paths("A/B|C", separator="|") == ["A/B ~ C"]
    assert paths("TV/Audio", known=KNOWN) == ["TV/Audio"]
    assert paths("Food|Tea/Coffee", known=KNOWN) == ["Food ~ Tea/Coffee"]


def test_stray_spaces_around_the_separator_make_no_new_category(paths):
    labels = [
        " Food  >  Fruit ",
        "Food >Fruit",
        "Food>Fruit",
        "Food\xa0>\xa0Fruit",
        "Food > Fruit >",
    ]
    assert set(paths(*labels)) == {"Food ~ Fruit"}
    assert paths("A > BMI", "A > BMI >30", "A > G>T") == ["A ~ BMI", "A ~ BMI >30", "A ~ G>T"]


def test_names_come_back_unchanged(examples, paths):
    assert paths('Home & Garden > Kid\'s "Best", 2-in-1') == [
        'Home & Garden ~ Kid\'s "Best", 2-in-1'
    ]
    levels = {"text": ["a", "b"], "one": ["Size", "A > B"], "two": ["> 5 kg", None]}
    assert examples(levels, path=("one", "two")) == [("a", "Size ~ > 5 kg"), ("b", "A > B")]
    assert paths("Size > > 5 kg") == ["Size ~ > 5 kg"]


def test_names_are_composed_and_free_of_control_characters(paths):
    assert paths("Cafe\u0301 > a\x1bb", ["x\x1fy", "\ufeffz\n"]) == ["Café ~ a b", "x y ~ z"]


def test_any_levels_survive_both_spellings(paths):
    generator = random.Random(1)

    def name():
        return "a" + "".join(generator.choices("b/|:,\"'é 字", k=4)) + "z"

    levels = [[name() for _ in range(generator.randint(1, 5))] for _ in range(300)]
    expected = [" ~ ".join(names) for names in levels]
    assert paths(*levels) == expected
    assert paths(*(" > ".join(names) for names in levels)) == expected


def test_a_gap_between_levels_names_its_row(examples):
    table = {"text": ["a", "b"], "one": ["Food", ""], "two": ["Fruit", "Nuts"]}
    with pytest.raises(InputError, match=r"row 2: level 1 .* is empty"):
        examples(table, path=("one", "two"))


def test_text_columns_are_joined_whatever_their_type(examples):
    table = {"a": [" x", None, None], "b": [1.0, 2.5, float("nan")], "path": [111, 111, 111]}
    assert examples(table, text=("a", "b")) == [("x 1", "111"), ("2.5", "111")]


def test_rows_without_a_text_or_a_path_are_counted():
    rows = [("apple", "Food"), ("  ", "Food"), (None, "Food"), ("saw", None), ("nail", " ")]
    found = read_examples([rows, rows[:1]], Layout())
    assert sum(map(len, found)) == found.rows == 2
    assert found.skipped == {"empty text": 2, "no path": 2}


@pytest.mark.parametrize("content", ["", "\n", "text,path", "text,path\n", "text,path\n,Food\n"])
def test_no_good_row_is_one_line(examples, save, content):
    with pytest.raises(InputError, match=r"\A(No examples in )?\S*a\.csv[^\n]*\Z"):
        examples(save("a.csv", content))


def test_codes_and_loose_spellings_resolve(paths):
    labels = ["0111", " A00.0", "food  >  FRUIT", "food > Nuts"]
    assert paths(*labels, known=KNOWN) == ["Food ~ Fruit", "Ills", "Food ~ Fruit", "Food ~ Nuts"]


def test_a_spelling_that_fits_two_categories_is_not_guessed(paths):
    known = read_taxonomy(["Polish", "polish"], Layout())
    assert paths("polish", "POLISH", known=known) == ["polish", "POLISH"]


def test_unknown_labels_get_one_summary(examples, save):
    file = save("a.csv", "text,path\nfig,Food\n,Food\n" + "pear,Fod\n" * 100 + "plum,111\n")
    with pytest.raises(InputError) as raised:
        examples(file, known=KNOWN, closed=True)
    first, fod, code, _ = str(raised.value).splitlines()
    assert "101 rows" in first
    assert fod == f"  'Fod': 100 rows, such as {file}, line 4 ('pear'); the nearest is 'Food'"
    assert code.endswith("the nearest is '0111'")


def test_missing_columns_show_the_options_to_add(examples):
    table = {"sku": [1], "Product Name": ["a"], "Category": ["b"], "Subcategory": ["c"]}
    with pytest.raises(InputError) as raised:
        examples(table)
    assert "'sku', 'Product Name', 'Category', 'Subcategory'" in str(raised.value)
    assert str(raised.value).endswith("--text 'Product Name' --path Category --path Subcategory")


@pytest.mark.parametrize(
    "row",
    [
        ("a" * (MAX_TEXT_CHARACTERS + 1), "Food"),
        ("合" * (MAX_TEXT_BYTES // 3 + 1), "Food"),
        ("a", ["x"] * (MAX_PATH_DEPTH + 1)),
        ("a", "x" * (MAX_NAME_CHARACTERS + 1)),
    ],
    ids=["text", "bytes", "depth", "name"],
)
def test_the_limits_name_the_row(examples, row):
    with pytest.raises(InputError, match=r"row 2: .*(limit|longer)"):
        examples([("a", "Food"), row])


def test_the_papers_filter():
    labels = ["World > A"] * 3 + ["Arts > Bands > A", "Arts > Bands > B", "Arts > Bands", "Rare"]
    found = read_examples([[("a", label) for label in labels]], Layout(odp_filter=True))
    assert [key for batch in found for key in batch["key"].to_pylist()] == ["Arts\x1fBands"] * 3
    assert found.skipped == {"ODP filter": 4}


def test_a_doubled_space_makes_no_second_category(paths):
    labels = ["Fresh  Fruit > A", "Fresh\xa0Fruit", "Fresh Fruit > B", "Odd  Name"]
    assert paths(*labels) == ["Fresh Fruit ~ A", "Fresh Fruit", "Fresh Fruit ~ B", "Odd  Name"]


def test_paths_that_differ_only_in_case_are_pointed_out():
    [note] = read_examples([[("a", "Food"), ("b", "FOOD")]], Layout()).notes
    assert "row 2: 'FOOD' and 'Food' differ only in letter case" in note
