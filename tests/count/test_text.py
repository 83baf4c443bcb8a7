import pytest
import Stemmer

from tests.samples import assert_same_answers, rows


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Kid's 2-in-1\tBEST\nbuy", "kid s 2 in 1 best buy"),
        ("Café cafe\u0301 İSTANBUL Straße", "cafe cafe istanbul strasse"),
        ("ΟΔΌΣ οδός", "οδοσ οδοσ"),
        ("Ёлка чай", "елка чай"),
        ("ＵＳＢ３ ﬁle soft\xadhyphen", "usb3 file softhyphen"),
        ("हिंदी किताब", "हिंदी किताब"),
        ("新鲜苹果usb线", "新 新鲜 鲜 鲜苹 苹 苹果 果 usb 线"),
        ("❤️ !", ""),
        ("C, C#/C++11 (F♯) A+ #tag salt+pepper + C#开", "c c# c++ 11 f# a+ tag salt pepper c# 开"),
        ("ﾊﾟﾝ 𝐁𝐨𝐥𝐝 Ⅻ ㎏ 1½ Lego™", "パ パン ン bold xii kg 1 1 2 lego"),
    ],
)
def test_words(shop, stock, text, words):
    query = "WITH t AS (SELECT 0 AS text_id, ? AS text) SELECT words FROM _hierdb.text_words('t')"
    with stock(shop) as connection:
        assert connection.execute(query, [text]).fetchone()[0] == words.split()


def test_terms_are_stems_without_stop_words(build):
    model = build([("the running shoes and a shoe", "Sports")])
    assert rows(model, "SELECT term, n FROM _hierdb.term_counts") == [("run", 1), ("shoe", 2)]


def test_no_language_keeps_every_word(build):
    model = build([("the shoes", "Sports")], language="none")
    assert rows(model, "SELECT term FROM _hierdb.term_counts") == [("shoes",), ("the",)]


@pytest.mark.parametrize(
    ("language", "trained", "unseen"),
    [
        ("english", "battery", "batteries"),
        ("german", "Haus", "Häuser"),
        ("russian", "книга", "книги"),
        ("portuguese", "instalação", "instalações"),
        ("portuguese", "instalação", "INSTALACOES"),
        ("czech", "počítač", "počítačů"),
        ("hungarian", "ház", "házból"),
    ],
)
def test_an_unseen_inflection_finds_its_stem(build, language, trained, unseen):
    model = build([(trained, "Right"), ("xyz", "Other")], language=language)
    assert [answer.category for answer in model.classify(unseen, 2, method="bm25")] == ["Right"]


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("portuguese", "instalação instalações"),
        ("french", "générale généralités"),
        ("polish", "książka książkę książką"),
        ("czech", "učitel učitelů učitelům"),
        ("hungarian", "erdő erdők erdőből"),
        ("turkish", "kitap kitapları kitapların"),
    ],
)
def test_words_are_stemmed_with_their_accents(build, language, forms):
    assert len(set(Stemmer.Stemmer(language).stemWords(forms.split()))) == 1
    model = build([(forms, "X")], language=language)
    assert [n for (n,) in rows(model, "SELECT n FROM _hierdb.term_counts")] == [len(forms.split())]


def test_symbols_and_widths_tell_categories_apart_and_together(build):
    jobs = [(f"{name} developer", name) for name in ("C", "C#", "C++")]
    model = build([*jobs, ("フライパン 26cm", "鍋"), ("ナイフ", "包丁")])
    for method in ("blend", "bm25"):
        found = model.classify_many(["C# job", "c job", "C++17 job", "ﾌﾗｲﾊﾟﾝ"], method=method)
        assert found["category"].to_pylist() == ["C#", "C", "C++", "鍋"]
    assert model.classify("ﾌﾗｲﾊﾟﾝ") == model.classify("フライパン")


def test_a_long_run_of_marks_is_composed_in_short_stretches(build, tmp_path):
    """Composing the whole run would take minutes."""
    text = "boots a" + "\u0323\u0301\u0f72\u05b0" * 50_000
    (tmp_path / "rows.csv").write_text(f"text,path\n{text},Marks\nsaw,Tools\n", "utf-8")
    model = build(tmp_path / "rows.csv")
    assert_same_answers(model, [text, text + " saw"])
    composed = model.engine()._lexicon.alphabet.composed(text)
    assert max(map(len, composed.split("\N{COMBINING GRAPHEME JOINER}"))) < 30
