import pytest

from tests.samples import rows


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
    ],
)
def test_an_unseen_inflection_finds_its_stem(build, language, trained, unseen):
    model = build([(trained, "Right"), ("xyz", "Other")], language=language)
    assert [answer.category for answer in model.classify(unseen, 2, method="bm25")] == ["Right"]
