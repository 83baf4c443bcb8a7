import json

import pytest

from hierdb.errors import InputError
from hierdb.read import files

RECORDS = [{"text": "apple", "path": ["Food", "Fruit"]}, {"text": "saw", "path": "Tools"}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n\n".join(map(json.dumps, RECORDS)),
        json.dumps({"total": 2, "items": RECORDS}),
        json.dumps({"text": ["apple", "saw"], "path": ["Food > Fruit", "Tools"]}),
        json.dumps({"text": {"0": "apple", "1": "saw"}, "path": {"1": "Tools", "0": "Food>Fruit"}}),
        json.dumps([["apple", "Food > Fruit"], ["saw", "Tools"]]),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a"])
def test_the_usual_shapes(examples, save, name, content):
    assert examples(save(name, content)) == [("apple", "Food ~ Fruit"), ("saw", "Tools")]


def test_a_numeric_code_keeps_its_spelling(examples, save):
    assert examples(save("a.jsonl", '{"text": "a", "path": 1.10}')) == [("a", "1.10")]


def test_a_broken_line_is_named(examples, save):
    with pytest.raises(InputError, match=r"a\.jsonl, line 3, column 9: not valid JSON"):
        examples(save("a.jsonl", json.dumps(RECORDS[0]) + '\n\n{"text":\n'))


def test_fields_that_appear_or_change_later_are_kept(texts, save, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 1)
    records = [
        {"id": 1, "n": 1, "text": "2020-01-02", "more": {"a": 1}},
        {"id": "007", "n": 2.5, "late": [True], "more": {"b": 2}},
    ]
    assert [row for row, _ in texts(save("a.jsonl", "\n".join(map(json.dumps, records))))] == [
        {"id": "1", "n": 1, "text": "2020-01-02", "more": {"a": 1, "b": None}, "late": None},
        {"id": "007", "n": 2.5, "text": None, "more": {"a": None, "b": 2}, "late": [True]},
    ]


def test_a_boolean_among_numbers_is_not_made_a_number(texts, save):
    file = save("a.json", '[{"text": "a", "x": 1.5}, {"text": "b", "x": true}]')
    assert [row["x"] for row, _ in texts(file)] == ["1.5", "true"]


def test_a_minified_document_may_be_longer_than_a_line(texts, save, monkeypatch):
    file = save("a.json", json.dumps(["a" * 2**20] * 33))
    assert len(texts(file)) == 33
    monkeypatch.setattr(files, "MAX_DOCUMENT_BYTES", 2**20)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        texts(save("b.json", json.dumps(["apple"] * 2**17, indent=1)))
