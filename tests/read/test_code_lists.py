"""Lists whose tree is in their codes. Each case is an outline, in which a ~ marks a level."""

import csv
import io
import random

import pytest
import simple_icd_10_cm as icd

from hierdb.errors import InputError
from hierdb.read.layout import Layout
from hierdb.read.taxonomy import read_taxonomy

OUTLINES = {
    "prefixes and ranges": "11 ~111 ~~1111 ~~1112 ~112 21 ~211 31-33 ~311 ~~3111 ~327 44-45 ~441 "
    "~455",
    "leading zeros": "0 ~01 ~~011 ~~~0110 1 ~11 ~~111 ~~~1111 ~~~1112 ~12 ~~121 2 ~21",
    "dots": "01 ~01.1 ~~01.1.1 ~~01.1.2 ~01.2 10 ~10.1 ~~10.1.0",
    "digits after a dot": "01 ~01.1 ~~01.11 ~~01.12 ~01.2 ~~01.21 ~01.9 ~~01.91 02 ~02.1 ~~02.10",
    "an outline": "1 "
    + " ".join(f"~1.{n}" for n in range(1, 13))
    + " ~~1.12.1 2 3 4 5 6 7 8 9 10 ~10.1 11",
    "counted with hyphens": " ".join(f"T{n} ~T{n}-1 ~T{n}-2" for n in range(1, 13)),
    "trailing zeros": "11-0000 ~11-1000 ~~11-1010 ~~~11-1011 ~~11-1020 ~11-2000 13-0000 ~13-1000 "
    "~~13-1110",
    "zeros in pairs": "10000000 ~10100000 ~~10101500 ~~~10101501 ~~~10101502 ~~10101600 "
    "~~~10101601 "
    "~10110000 ~~10111300 ~~~10111301 ~~~10111302 ~~~10111303 11000000 ~11110000 ~~11111500 "
    "~~~11111501",
    "short zeros": "1000 ~1100 ~~1110 ~~~1111 ~1200 2000 ~2100",
    "pairs of digits": "01 ~0101 ~~010121 ~~010129 ~0102 ~~010221 10 ~1001 ~~100111",
    "pairs with dots": "01 ~01.01 ~~0101.21 ~~0101.29 ~01.02 ~~0102.21",
    "tree numbers": "A01 ~A01.100 ~~A01.100.200 ~A01.236 A02 ~A02.083 B01",
    "letters that are prefixes": "A ~A01 ~~A01A ~~~A01AA ~~~~A01AA01 ~A02 B ~B01",
}
IN_ORDER = {
    "lettered sections": "A ~01 ~~01.1 ~~~01.11 ~02 B ~05 ~~05.1",
    "numerals": "I ~A00-A09 ~~A00 ~~~A00.0 ~~A09 ~A15-A19 ~~A15 II ~C00-C97 ~~C00-C14 ~~~C00 IX "
    "~I00-I02 ~~I00",
    "zeros that a spreadsheet dropped": " ".join(
        f"{n} " + " ".join(f"~{n}0{k} ~~{n}0{k}21 ~~{n}0{k}29" for k in range(1, 9))
        for n in (1, 2, 3, 12, 25)
    ),
}


def nodes(outline):
    """Each code with its path, in which a category is named after its place."""
    above, found = [], {}
    for number, item in enumerate(outline.split()):
        above[item.count("~") :] = [f"Kind {number}"]
        found[item.lstrip("~")] = " ~ ".join(above)
    return found


def table(header, rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([header, *rows])
    return text.getvalue()


def titled(found):
    return [(code, path.rpartition(" ~ ")[2]) for code, path in found.items()]


@pytest.mark.parametrize("name", OUTLINES | IN_ORDER)
def test_the_codes_spell_the_tree(taxonomy, save, name):
    found = nodes((OUTLINES | IN_ORDER)[name])
    expected, rows = {path: code for code, path in found.items()}, titled(found)
    assert taxonomy(save("a.csv", table(["code", "title"], rows))) == expected
    assert taxonomy(save("a.txt", table([], rows, "\t"))) == expected
    assert taxonomy(save("b.txt", "\n".join(f"{code} {title}" for code, title in rows))) == expected
    backwards = table(["Bezeichnung", "WZ 2030"], [row[::-1] for row in rows], ";")
    assert taxonomy(save("b.csv", f"A list of trades;\n;\n{backwards}")) == expected
    if name in OUTLINES:
        for order in (
            sorted(rows, key=lambda row: len(row[0])),
            random.Random(0).sample(rows, len(rows)),
        ):
            assert taxonomy(save("c.csv", table(["code", "title"], order))) == expected


@pytest.mark.parametrize("dots", [True, False])
def test_icd_10_cm_against_its_own_tree(dots):
    codes = list(dict.fromkeys(icd.get_all_codes()))
    codes = [code for code in codes[: codes.index("11")] if len(code) < 7 or "-" in code]
    written = [code if dots else code.replace(".", "") for code in codes]
    rows = read_taxonomy({"code": written, "title": [f"Kind {code}" for code in codes]}, Layout())
    parents = [["Kind ", *key.split("\x1f")][-2][5:] for key in rows["key"].to_pylist()]
    # The package gives a block of one code that code's own name, and does not nest blocks.
    pairs = [(found, icd.get_parent(code)) for code, found in zip(codes, parents, strict=True)]
    judged = [
        pair for code, pair in zip(codes, pairs, strict=True) if pair[1] != code and "-" not in code
    ]
    wrong = [(found, own) for found, own in judged if found != own]
    assert len(judged) > 5_000 and len(wrong) < len(judged) / 1000, wrong


@pytest.mark.parametrize(
    "ids",
    [
        range(1, 130),
        [f"{n:03}" for n in range(1, 250)],
        range(100, 260),
        [f"C{n}" for n in range(1, 40)],
        sorted(random.Random(0).sample(range(1, 3000), 400)),
        [n for n in range(1, 200) if n % 4],
    ],
)
def test_mere_ids_do_not_nest(taxonomy, save, ids):
    rows = [(str(each), f"Kind {each}") for each in ids]
    assert taxonomy(save("a.csv", table(["id", "name"], rows))) == {name: id_ for id_, name in rows}


def test_a_flat_list_whose_codes_might_nest_gets_a_word(taxonomy, save, caplog):
    assert len(taxonomy(save("a.csv", "code,path\n1,Metals\n1.1,Tin\n1.2,Lead\n"))) == 3
    assert "read as flat, though some codes start with others" in caplog.text


SPORTS = {"Sport": "S", "Sport ~ Ball games": "7", "Sport ~ Ball games ~ Polo": "7.1", "Art": "T"}


@pytest.mark.parametrize(
    "content",
    [
        "Part,Chapter,Item,Activity\nS,,,Sport\n,7,,Ball games\n,,7.1,Polo\nT,,,Art\n",
        "Part,Chapter,Item,Activity\nS,,,Sport\nS,7,,Ball games\nS,7,7.1,Polo\nT,,,Art\n",
        "Activity,Item,Chapter,Part\nSport,,,S\nBall games,,7,\nPolo,7.1,,\nArt,,,T\n",
        "Level 1,Level 2,Level 3,Title\nS,,,Sport\n,7,,Ball games\n,,7.1,Polo\nT,,,Art\n",
        "Part,Part title,Chapter,Chapter title,Item,Item title\nS,Sport,7,Ball games,7.1,Polo\n"
        "T,Art,,,,\nS,Sport,,,,\n",
        "Code,Tier,Our category\nS,Tier 1,Sport\n7,Tier 2,Ball games\n"
        "7.1,Tier 3,Polo\nT,Tier 1,Art\n",
        "Order,Level,Code,Heading\n1,1,S,Sport\n2,2,7,Ball games\n3,3,7.1,Polo\n4,1,T,Art\n",
        "code,tier 1,tier 2,tier 3\nS,Sport,,\n7,,Ball games,\n7.1,,,Polo\nT,Art,,\n",
        "S,Sport,,\n7,Sport,Ball games,\n7.1,Sport,Ball games,Polo\nT,Art,,\n",
        "S,,Sport\n7,S,Ball games\n7.1,7,Polo\nT,,Art\n",
        "key,above,wording\nS,,Sport\n7.1,7,Polo\n7,S,Ball games\nT,,Art\n",
        "code,description,parent\nS,Sport,S\n7,Ball games,S\n7.1,Polo,7\nT,Art,T\n",
        "code,level 1,level 2,level 3\nS,Sport,na,na\n7,Sport,Ball games,na\n"
        "7.1,Sport,Ball games,Polo\nT,Art,na,na\n",
        "ID,Parent ID,Short name (all),Tier 1,Tier 2,Tier 3\nS,,Sport,Sport,,\n"
        "7,S,Sport | Ball,Sport,Ball games,\n"
        "7.1,7,Sport | Polo,Sport,Ball games,Polo\nT,T,Art,Art,,\n",
    ],
)
def test_every_way_of_laying_out_levels(taxonomy, save, content):
    assert taxonomy(save("a.csv", content)) == SPORTS


def test_what_was_read_is_told(taxonomy, save, caplog):
    rows = "1,MetalsT\n11,TinT\n111,TinT\n112,Vitamin A\n,Figures are provisional\n"
    with caplog.at_level("INFO"):
        found = taxonomy(save("a.csv", f"Goods Code,Goods Title\n{rows}"))
    assert list(found)[2:] == ["Metals ~ Tin ~ Tin", "Metals ~ Tin ~ Vitamin A"]
    assert [message.partition("a.csv: ")[2] for message in caplog.messages] == [
        "4 categories on 3 levels, with names from 'Goods Title' and levels from the codes in "
        "'Goods Code'. The deepest is 'Metals > Tin > Tin' (111).",
        "took the footnote mark 'T' off the end of 3 names.",
        "left out the rows without a code: line 6.",
    ]


def test_a_term_with_several_tree_numbers(taxonomy, examples, save):
    file = save(
        "a.tsv", "term_id\tterm\ttree\nD7\tHead\tA01\nD8\tNerves\tA08\nD9\tEye\tA01.4|A08.2\n"
    )
    assert taxonomy(file) == {
        "Head": "A01",
        "Nerves": "A08",
        "Head ~ Eye": "A01.4",
        "Nerves ~ Eye": "A08.2",
    }
    assert examples([("skull", "D7")], known=read_taxonomy(file, Layout())) == [("skull", "Head")]


@pytest.mark.parametrize(
    ("rows", "advice"),
    [
        ("1,Metals\n11,Tin\n111,Tin foil\n12,Lead\n", "give it with --taxonomy"),
        ("111,thin foil\n111,tin leaf\n12,lead pipe\n", "--text Title --path Code"),
    ],
)
def test_a_code_list_given_as_examples_is_told_from_coded_examples(examples, save, rows, advice):
    with pytest.raises(InputError, match=advice) as raised:
        examples(save("a.csv", f"Code,Title\n{rows}"))
    assert ("--taxonomy" in str(raised.value)) != ("--path Code" in str(raised.value))
