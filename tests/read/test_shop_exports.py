import json

import pytest

from hierdb.errors import InputError, MissingColumns
from hierdb.read.examples import read_examples
from hierdb.read.layout import Layout
from hierdb.read.taxonomy import read_taxonomy

PATHS = [["Garden", "Hoses"], ["Garden", "Pots"], ["Pets", "Leads"]]


@pytest.fixture
def paths(examples):
    """Each label's paths."""

    def paths(*labels, **options):
        found = examples([(str(n), label) for n, label in enumerate(labels)], **options)
        return [[path for text, path in found if text == str(n)] for n in range(len(labels))]

    return paths


def records(path):
    return [{"url": f"https://x.example/{name}", "name": name} for name in path]


@pytest.mark.parametrize(
    "spelt",
    [
        json.dumps,
        repr,
        records,
        lambda path: json.dumps(records(path)),
        lambda path: json.dumps([" >> ".join(path)]),
        lambda path: json.dumps([path]),
        lambda path: [path],
    ],
)
def test_a_list_of_levels_in_a_cell(paths, spelt):
    assert paths(*map(spelt, PATHS)) == [[" ~ ".join(path)] for path in PATHS]


@pytest.mark.parametrize(
    "spelt",
    [
        lambda own: ", ".join(map(" > ".join, own)),
        lambda own: "|".join(map(" > ".join, own)),
        lambda own: "; ".join(map(" > ".join, own)),
        lambda own: ",".join(map("/".join, own)),
        lambda own: ", ".join(f"{top}, {top} > {name}" for top, name in own),
        lambda own: list(map(" > ".join, own)),
        json.dumps,
    ],
)
def test_several_paths_in_a_cell(paths, spelt):
    cells = [PATHS[:1], PATHS[1:], PATHS[2:]]
    assert paths(*map(spelt, cells)) == [list(map(" ~ ".join, own)) for own in cells]


def test_a_comma_can_belong_to_a_name(paths):
    assert paths("Home > Rugs\\, mats", "Home > Lamps, Outlet > Lamps") == [
        ["Home ~ Rugs, mats"],
        ["Home ~ Lamps", "Outlet ~ Lamps"],
    ]
    labels = [
        "Food, Drink > Tea",
        "Home > Rugs, mats > Wool",
        "Home > Bath, Garden",
        "Garden > Pots",
    ]
    assert paths(*labels) == [[label.replace(">", "~")] for label in labels]
    assert paths("Rock, Pop", "Rock", "Pop") == [["Rock, Pop"], ["Rock"], ["Pop"]]


def test_a_taxonomy_tells_flat_tags_apart(paths):
    known = read_taxonomy(["Rock", "Pop"], Layout())
    assert paths("Rock, Pop", "pop", known=known) == [["Rock", "Pop"], ["Pop"]]


def test_padding_is_no_level(examples, save, paths):
    file = save(
        "a.csv", "text,Level 1,Level 2,Level 3\na,Pets,Leads,NA\nb,Pets,Food,Dry\nc,Cards,NA,NA\n"
    )
    assert [path for _, path in examples(file)] == ["Pets ~ Leads", "Pets ~ Food ~ Dry", "Cards"]
    assert paths("Pets > n/a", "Pets > Leads") == [["Pets"], ["Pets ~ Leads"]]


@pytest.mark.parametrize(
    "labels",
    [["Sales > NA", "Sales > EU"], ["NA > Canada", "NA > Mexico"], ["Sales > NA", "Staff"]],
)
def test_a_real_category_na_stays(paths, labels):
    assert paths(*labels) == [[label.replace(">", "~")] for label in labels]


def test_a_slash_in_a_unit_is_no_separator(paths):
    with pytest.raises(InputError, match="--separator ' > '"):
        paths("Fans 20 metres/second", "Fans 40 metres/second", "Ducts")


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (
            "Name,Tax class,Categories\ncap,,Wear > Hats\nred cap,parent,\n",
            "--text Name --path Categories",
        ),
        (
            "Supplier name,Item,Aisle\nX Ltd,cap,Wear > Hats\nX Ltd,rake,Tools\n",
            "--text Item --path Aisle",
        ),
        (
            "Barcode,Wording,Trade code\n501,cap,14\n502,rake,25\n",
            "--text Wording --path 'Trade code'",
        ),
        ("New,Old,Activity\n101,151,cheese making\n239,268,stone cutting\n", None),
    ],
)
def test_a_hint_is_right_or_absent(examples, save, content, options):
    with pytest.raises(MissingColumns) as raised:
        examples(save("a.csv", content))
    ending = f"for example: {options}" if options else "with --text and --path."
    assert str(raised.value).endswith(ending)


def test_a_code_gets_a_hint_only_for_lost_zeros(examples):
    known = read_taxonomy({"code": ["0210", "2100"], "path": ["A > B", "C > D"]}, Layout())
    with pytest.raises(InputError) as raised:
        examples([("a", "210"), ("b", "2101")], known=known, closed=True)
    _, lost, other, _ = str(raised.value).splitlines()
    assert lost.endswith("the nearest is '0210'") and "nearest" not in other


def test_the_encoding_that_failed_is_not_suggested(examples, save):
    with pytest.raises(InputError, match=r"saved in: [^,]*--encoding mac-roman\.$"):
        examples(save("a.csv", b"text,path\rgar\x8don,Staff\r"), encoding="windows-1252")


def test_damaged_json_and_bare_codes_get_a_word():
    for label, doubt in (('["Garden", "Ho', "look like JSON"), ("4471", "only codes")):
        (found,) = read_examples([[("a", label)]], Layout()).describe()[1]
        assert doubt in found


def test_a_build_says_how_it_read_its_files(cli, tmp_path):
    (tmp_path / "list.csv").write_text("Code,Title\n1,Pets\n1.1,Dogs\n")
    (tmp_path / "rows.csv").write_text("Stock\nTEXT,Path\nlead,1.1\n")
    said = cli("build", "m.duckdb", "rows.csv", "--taxonomy", "list.csv", "--header-row", 2).stderr
    assert "list.csv: 2 categories on 2 levels, with names from 'Title'" in said
    assert "texts from 'TEXT' and categories from 'Path'. The deepest is 'Pets > Dogs'" in said
