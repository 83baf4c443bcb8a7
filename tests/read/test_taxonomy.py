import json

import pytest

from hierdb.errors import InputError

CODES = {"Food": "01", "Food ~ Tea, Coffee": "0111"}
SHOPIFY = "gid://shopify/TaxonomyCategory/"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("google.txt", "# Version: 2021-09-21\n01 - Food\n0111 - Food > Tea, Coffee\n"),
        ("tabbed.txt", "01\tFood\n0111\tFood > Tea, Coffee\n"),
        ("paths.csv", 'Code,Path\n01,Food\n0111,"Food/Tea, Coffee"\n'),
        ("parents.csv", "name;Parent ID;id\nTea, Coffee;01;0111\nFood;0;01\n"),
        ("by_name.csv", "code;name;parent\n01;Food;\n0111;Tea, Coffee;Food\n"),
        ("both.csv", "id;code;parent_id;name\n1;01;NULL;Food\n2;0111;1;Tea, Coffee\n"),
        ("levels.csv", "code;Level 2;Level 1\n01;;Food\n0111;Tea, Coffee;Food\n"),
        (
            "iab.tsv",
            "Relational ID System\t\t\tTiered Categories\t\tExtension\n"
            "Unique ID\tParent\tName\tTier 1\tTier 2\t\n"
            "01\t\tFood\tFood\t\t\n0111\t01\tTea, Coffee\tFood\tTea, Coffee\tSCD\n",
        ),
        (
            "tree.json",
            json.dumps(
                [{"id": "01", "name": "Food", "children": [{"id": "0111", "name": "Tea, Coffee"}]}]
            ),
        ),
    ],
)
def test_every_layout_gives_the_same_tree(taxonomy, save, name, content):
    assert taxonomy(save(name, content)) == CODES


def test_shopify_list(taxonomy, save):
    content = f"# Format: {{GID}} : {{Name}}\n\n{SHOPIFY}a    : Pets\n{SHOPIFY}a-1  : Pets > A/B\n"
    assert taxonomy(save("a.txt", content)) == {
        "Pets": SHOPIFY + "a",
        "Pets ~ A/B": SHOPIFY + "a-1",
    }


@pytest.mark.parametrize("header", ["", "path\n"])
def test_bare_paths(taxonomy, save, header):
    file = save("a.txt", header + "Food\n\nFood > Tea, Coffee\nFood\n")
    assert taxonomy(file) == dict.fromkeys(CODES)


def test_a_category_named_like_a_column_is_no_header(taxonomy, save):
    listed = ["Art", "Code", "Code > Style", "Tags, Label", "Title"]
    expected = [path.replace(">", "~") for path in listed]
    assert list(taxonomy(save("a.txt", "\n".join(listed)))) == expected


def test_paths_in_memory(taxonomy):
    assert taxonomy(["Food", ["Food", "Tea, Coffee"]]) == dict.fromkeys(CODES)


def test_the_separator_of_the_examples_does_not_split_a_spaced_taxonomy(taxonomy):
    assert list(taxonomy(["A > B/C"], separator="/")) == ["A ~ B/C"]
    assert list(taxonomy(["A|B/C"], separator="|")) == ["A ~ B/C"]


def test_descriptions_and_aliases(taxonomy, save):
    file = save("a.csv", "path,description,synonyms\nFood,To eat,grub| fare\nTools,,\n")
    assert taxonomy(file, "description") == {"Food": "To eat", "Tools": None}
    assert taxonomy(file, "aliases") == {"Food": ["grub", "fare"], "Tools": []}


def test_siblings_of_one_name_stay_apart(taxonomy, save):
    file = save("a.csv", "id,parent,name\n1,,A\n2,1,Other\n3,1,Other\n")
    assert taxonomy(file) == {"A": "1", "A ~ Other (2)": "2", "A ~ Other (3)": "3"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,parent,name\n1,2,A\n2,1,B\n3,,C\n", r"cycle: 'A' \(1\) > 'B' \(2\) > 'A' \(1\)"),
        ("id,parent,name\n1,,A\n2,9,B\n", r"missing parents: 'B' \(2\) has the parent '9'"),
        ("id,parent,name\n1,,\n", "line 2: no name"),
        ("code,path\n1,A\n2,A\n", "line 3: 'A' already has the code '1'"),
        ("name,group\nSaws,Tools\nPlanes,Tools\n", "needs a column 'path'.*'group'"),
        ("Food\nFood > Tea\nFood > Tea, Coffee\n", "line 3: several columns"),
        ("1 - A\n2 - A > B\nA > C\n", "line 3: no code"),
        ("Food\n  Fruit/Veg\n  Nuts\nTools\n", "indentation"),
        ("id,parent,name\n" + "".join(f"{n + 1},{n},A\n" for n in range(70)), "deeper than 64"),
        ("path\n", "No categories"),
        ("", "No categories"),
    ],
)
def test_faults_are_named(taxonomy, save, content, message):
    with pytest.raises(InputError, match=message):
        taxonomy(save("a.csv", content))


def test_the_level_columns_of_the_examples_serve_the_taxonomy(taxonomy, save):
    file = save("a.csv", "Dept,Aisle\nFood,Fruit\n")
    assert list(taxonomy(file, path=("Dept", "Aisle"))) == ["Food ~ Fruit"]


def test_levels_decide_against_a_parent_and_the_rows_are_named(taxonomy, save, caplog):
    rows = "1,,Pets,,\n2,1,Pets,Dogs,\n3,1,Pets,Dogs,Pugs\n4,2,Pets,Dgos,Collies\n"
    found = taxonomy(save("a.csv", f"id,parent,tier 1,tier 2,tier 3\n{rows}"))
    assert list(found)[2:] == ["Pets ~ Dogs ~ Pugs", "Pets ~ Dogs ~ Collies"]
    assert "where the parent disagrees with them: line 4, line 5." in caplog.text


def test_an_id_on_two_rows_stays_with_the_first(taxonomy, save, caplog):
    found = taxonomy(save("a.csv", "id,parent,name\n1,,Pets\n1,,Plants\n2,1,Dogs\n"))
    assert found == {"Pets": "1", "Plants": None, "Pets ~ Dogs": "2"}
    assert "'1' on line 2 and line 3" in caplog.text


def test_a_tree_of_bare_ids_gets_a_word(taxonomy, save, caplog):
    assert list(taxonomy(save("a.csv", "id,parent\n10,\n20,10\n"))) == ["10", "10 ~ 20"]
    assert "only codes, such as '10', and no names" in caplog.text


def named(*names):
    return [{"id": name.lower(), "name": name} for name in names]


@pytest.mark.parametrize(
    "document",
    [
        {"Pets": {"Dogs": ["Pugs"]}},
        {"Pets": {"Dogs": {"Pugs": None}}},
        {"1": "Pets", "1.1": "Dogs", "1.1.1": "Pugs"},
        [
            {"name": path[-1], "path": named(*path)}
            for path in (["Pets"], ["Pets", "Dogs"], ["Pets", "Dogs", "Pugs"])
        ],
        {
            "name": "A list",
            "year": 2031,
            "rows": [
                {"code": 10**n // 9, "title": t} for n, t in enumerate(["Pets", "Dogs", "Pugs"], 1)
            ],
        },
        [{"title": "Pets", "subcategories": [{"title": "Dogs", "subcategories": ["Pugs"]}]}],
    ],
)
def test_trees_in_json(taxonomy, save, document):
    found = taxonomy(save("a.json", json.dumps(document)))
    assert list(found) == ["Pets", "Pets ~ Dogs", "Pets ~ Dogs ~ Pugs"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.txt",
            "All\tPets\tPlants\nPets\tDogs\tCats\tFish\nPlants\tFerns\n",
            "and then its children",
        ),
        ("a.md", "| No. | Path |\n|:---|---|\n| 1 | /Pets |\n", "is a Markdown table.*as CSV"),
        ("a.xml", "<list>\n<entry><code>1</code></entry></list>", "is XML, but not SKOS.*as CSV"),
    ],
)
def test_another_kind_of_file_is_named_for_what_it_is(taxonomy, save, name, content, message):
    with pytest.raises(InputError, match=message):
        taxonomy(save(name, content))


def test_an_odd_slash_in_a_long_flat_list_is_no_level(taxonomy):
    assert "AC/DC" in taxonomy(["AC", "AC/DC", *(f"Band {number}" for number in range(99))])
