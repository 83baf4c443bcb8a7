import json

import pytest

from hierdb.errors import InputError
from hierdb.read.examples import read_examples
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


APPLES, SAWS, GONE = (f"http://v.example/{name}" for name in ("apples", "saws", "gone"))
SUBJECTS = f"<{APPLES}>\tApples/pears\n<{SAWS}>\tSaws\t7\n<{GONE}>\t\n"
EXPECTED = [("crisp", "Apples/pears"), ("orchard work", "Apples/pears"), ("orchard work", "Saws")]
RECORDS = [
    {"text": "no subject", "subjects": []},
    {"text": "crisp", "subjects": [{"uri": APPLES, "label": "Omenat"}], "metadata": {"a": "b"}},
    {"text": "orchard work", "subjects": [{"uri": APPLES}, {"label": "saws"}]},
]
CORPORA = {
    "tsv": {"c.tsv": f"no subject\t\ncrisp\t<{APPLES}>\norchard work\t<{APPLES}> <{SAWS}>\n"},
    "bare": {"c.tsv": f"crisp\t{APPLES}\norchard work\t{APPLES} {SAWS}\n"},
    "csv": {
        "c.csv": "document_id,text,subject_uris\n1,no subject,\n"
        f"2,crisp,<{APPLES}>\n3,orchard work,{APPLES} {SAWS}\n"
    },
    "jsonl": {"c.jsonl": "\n".join(map(json.dumps, RECORDS))},
    "json files": {f"c/{number}.json": json.dumps(each) for number, each in enumerate(RECORDS)},
    "pairs": {
        "c/a.txt": "crisp",
        "c/a.tsv": f"<{APPLES}>\tan older label\r\n\r\n",
        "c/a.pdf": "%PDF-",
        "c/b.txt": "orchard work",
        "c/b.key": "Apples/pears\nSaws\n",
        "c/c.txt": "no subject",
    },
}


@pytest.fixture
def corpus(save, tmp_path):
    def corpus(files):
        (top,) = {save(name, text).relative_to(tmp_path).parts[0] for name, text in files.items()}
        return tmp_path / top

    return corpus


@pytest.fixture
def known(save):
    return read_taxonomy(save("vocabulary.tsv", SUBJECTS), Layout())


@pytest.mark.parametrize("form", CORPORA)
def test_every_form_of_corpus(corpus, examples, texts, known, form):
    source = corpus(CORPORA[form])
    assert examples(source, known=known, closed=True) == EXPECTED
    if form != "bare":
        assert {text for _, text in texts(source)} - {"no subject"} == {"crisp", "orchard work"}


def test_without_uris_the_labels_name_the_categories(corpus, examples):
    source = corpus({"c/a.txt": "crisp", "c/a.tsv": f"<{APPLES}>\tApples/pears\n"})
    assert examples(source) == EXPECTED[:1]
    tree = read_taxonomy(["Food > Apples/pears", "Tools"], Layout())
    assert examples(source, known=tree, closed=True) == [("crisp", "Food ~ Apples/pears")]


def test_dropped_subjects_can_be_skipped_and_are_counted(corpus, known):
    source = corpus(CORPORA["pairs"] | {"c/c.tsv": f"<{GONE}>\tSaws\n"})
    with pytest.raises(InputError, match=rf"(?s){GONE}.*file c\.txt.*--skip-unknown"):
        read_examples([source], Layout(), known, closed=True)
    rows = read_examples([source], Layout(skip_unknown=True), known, closed=True)
    assert (rows.rows, rows.skipped) == (3, {"a category that the taxonomy lacks": 1})
    assert rows.notes == [f"Labels that were skipped: 1, such as '{GONE}'."]


def test_a_vocabulary_in_several_languages(save, taxonomy):
    file = save(
        "vocabulary.csv",
        f"uri,notation,label_en,label_fi\n{APPLES},,Apples,omenat\n{GONE},,,\n<{SAWS}>,7,Saws,sahat\n",
    )
    assert taxonomy(file) == {"Apples": APPLES, "Saws": "7"}
    assert taxonomy(file, "aliases", "finnish") == {"omenat": ["Apples"], "sahat": ["Saws"]}
    assert taxonomy(file, "uri")["Saws"] == SAWS


def test_a_damaged_json_file_is_named(corpus, examples):
    with pytest.raises(InputError, match=r"9\.json: expected JSON"):
        examples(corpus(CORPORA["json files"] | {"c/9.json": "[1"}))
