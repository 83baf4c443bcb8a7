import csv
import datetime
import decimal
import gzip
import io
import json
import os
import random
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from hierdb.errors import UsageError
from hierdb.present.formats import workbook
from hierdb.present.rows import stream_rows, write_rows
from hierdb.read.layout import Layout
from hierdb.read.texts import read_texts

TYPED = {
    "day": datetime.date(2020, 1, 2),
    "cost": decimal.Decimal("12345678901234567.10"),
    "tags": ["a", "é"],
    "more": {"on": datetime.date(2020, 1, 2)},
    "flag": True,
    "share": 0.25,
    "none": None,
}
AS_TEXT = ["2020-01-02", "12345678901234567.10", '["a", "é"]', '{"on": "2020-01-02"}', "true"]

both_inputs = pytest.mark.parametrize("convert", [list, pa.Table.from_pylist])


def written(rows, format, **options):
    stream = io.BytesIO()
    stream_rows(rows, format, stream, **options)
    return stream.getvalue().decode()


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))


def sheet(path):
    return (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )


@pytest.fixture
def terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def show(rows, format):
        monkeypatch.setenv("COLUMNS", "40")
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", screen := Terminal())
            write_rows(rows, format)
        return screen.getvalue()

    return show


@pytest.mark.parametrize(
    "convert",
    [
        list,
        lambda rows: iter(pa.Table.from_pylist(rows).to_batches(70)),
        lambda rows: pa.Table.from_pylist(rows).cast(
            pa.schema({"n": pa.int64(), 'a "b"': pa.dictionary(pa.int32(), pa.string())})
        ),
    ],
)
def test_any_text_survives(convert):
    generator = random.Random(1)
    texts = ["".join(generator.choices('abcdefg ,"\t\r\n\\é\x1b', k=n % 5)) for n in range(300)]
    rows = [{"n": n, 'a "b"': text} for n, text in enumerate([None, *texts])]
    expected = [["n", 'a "b"'], *([str(n), text] for n, text in enumerate(["", *texts]))]
    assert cells(written(convert(rows), "csv", raw_cells=True)) == expected
    assert cells(written(convert(rows), "tsv", raw_cells=True), "\t") == expected
    assert json.loads(written(convert(rows), "json")) == rows
    assert [json.loads(line) for line in written(convert(rows), "jsonl").splitlines()] == rows


@both_inputs
def test_typed_values_work_in_every_format(convert, tmp_path):
    rows = convert([TYPED])
    assert cells(written(rows, "csv"))[1] == [*AS_TEXT, "0.25", ""]
    assert all(text in written(rows, "table") for text in AS_TEXT)
    dates = {"day": "2020-01-02", "more": {"on": "2020-01-02"}}
    assert json.loads(written(rows, "jsonl"), parse_float=decimal.Decimal) == TYPED | dates
    write_rows(rows, None, tmp_path / "a.parquet")
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == [TYPED]
    write_rows(rows, None, tmp_path / "a.xlsx")
    assert sheet(tmp_path / "a.xlsx")[1] == [TYPED["day"], *AS_TEXT[1:4], True, 0.25, ""]


@both_inputs
def test_json_has_no_nan_and_csv_no_blank_line(convert):
    rows = convert([{"x": float("nan")}, {"x": None}])
    assert json.loads(written(rows, "json")) == [{"x": None}] * 2
    assert written(rows, "csv") == 'x\nnan\n""\n'


def test_no_rows_still_make_a_valid_file(tmp_path):
    empty = pa.table({"a": pa.array([], pa.string()), "b": pa.array([], pa.int32())})
    assert [written(empty, f) for f in ("csv", "json", "jsonl")] == ["a,b\n", "[]\n", ""]
    assert [written([], f) for f in ("csv", "json", "table")] == ["", "[]\n", ""]
    write_rows(empty, None, tmp_path / "a.parquet")
    assert pq.read_table(tmp_path / "a.parquet") == empty


def test_a_repeated_name_hides_no_column():
    table = pa.table([[1], [2], [3]], ["a", "a", "a_2"])
    assert json.loads(written(table, "jsonl")) == {"a": 1, "a_3": 2, "a_2": 3}


def test_a_table_is_aligned_and_never_cut():
    rows = [{"category": "食品", "confidence": 0.5}, {"category": "Food", "confidence": None}]
    assert (
        written(rows, "table")
        == "category  confidence\n--------  ----------\n食品           0.500\nFood\n"
    )
    assert "Long > " * 99 in written([{"category": "Long > " * 100}], "table")


@pytest.mark.parametrize("format", ["table", "csv", "tsv", "json", "jsonl"])
@pytest.mark.parametrize("padding", ["", " word" * 30])
def test_a_terminal_gets_neither_control_characters_nor_markup(terminal, format, padding):
    shown = terminal([{"\x1b[0m": "[red]\x1b\x9b\r\u202e" + padding}], format)
    assert "[red]" in shown and not set(shown) & set("\x1b\x9b\r\u202e")


def test_a_terminal_wraps_wide_cells(terminal):
    shown = terminal([{"rank": 1, "category": "word " * 30}], "table")
    assert max(map(len, shown.splitlines())) <= 40 and shown.count("word") == 30


GUARDED = {
    "=1+1": "'=1+1",
    " @x": "' @x",
    "\xa0＝A1": "'\xa0＝A1",
    "\tx": "'\tx",
    "-1+2": "'-1+2",
    "+49 30 1": "'+49 30 1",
    "'=1": "''=1",
    "x;=1;y": "x;'=1;y",
    "x\n- cmd|y": "x\n'- cmd|y",
}
UNCHANGED = ["-5", "+1.5e3", "-.5", "-1.234,50", "-5%", "'tis", "'-5", "a=b", "1;-2", "a:\n- red"]


@both_inputs
@pytest.mark.parametrize(("format", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_formulas_stay_text_and_numbers_stay_numbers(convert, format, delimiter):
    rows = convert([{"=a": text, "n": -1.5} for text in [*GUARDED, *UNCHANGED]])
    assert cells(written(rows, format), delimiter) == [
        ["'=a", "n"],
        *([text, "-1.5"] for text in [*GUARDED.values(), *UNCHANGED]),
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@both_inputs
def test_any_text_is_read_back_unchanged(convert, name, tmp_path):
    generator = random.Random(2)
    texts = ["".join(generator.choices("''=+-@＝ \t\n;,\"1.e(", k=n % 7)) for n in range(20_000)]
    rows = [{"id": str(n), "=text": text} for n, text in enumerate(texts)]
    write_rows(convert(rows), None, tmp_path / name)

    batches = read_texts(tmp_path / name, Layout(text=("=text",)))
    assert [row for batch, _ in batches for row in batch.to_pylist()] == rows


def test_a_spreadsheet_that_splits_at_semicolons_finds_no_formula():
    rows = [{"id": 1, "text": text} for text in ["a;=1;", 'a;"=1;', "a\n=1;", "a; @b", "-5;=1"]]
    split = csv.reader(io.StringIO(written(rows, "csv")), delimiter=";")
    assert {cell.lstrip()[:1] for row in split for cell in row}.isdisjoint("=@")


def test_the_commands_read_their_own_output_and_can_give_raw_cells(build, cli, tmp_path):
    examples = [("=apple", "=Food > +Fruit"), ("'=saw", "'Tools")]
    model = build(examples)
    asked = ("classify", model.file, "=apple", "'=saw", "--format", "csv")

    assert cells(cli(*asked).stdout)[1][:3] == ["'=apple", "1", "'=Food > +Fruit"]
    assert cells(cli(*asked, "--raw-cells").stdout)[1][:3] == ["=apple", "1", "=Food > +Fruit"]
    write_rows(model.classify_many([text for text, _ in examples]), None, tmp_path / "a.csv")
    write_rows(model.tree(), None, tmp_path / "tree.csv")
    again = build(tmp_path / "a.csv", path="category", taxonomy=tmp_path / "tree.csv")
    assert again.tree() == model.tree()
    assert set(again.sql("SELECT text FROM _hierdb.documents")["text"].to_pylist()) == {
        text for text, _ in examples
    }


def test_text_in_a_workbook_stays_text(tmp_path):
    texts = ["=1+1", "{=A1}", "007", "http://example.org", "<r><t>a</t></r>", "a\x01b"]
    write_rows([{"=a": text} for text in [*texts, 2**60]], None, tmp_path / "a.xlsx")
    assert sheet(tmp_path / "a.xlsx") == [[text] for text in ["=a", *texts, str(2**60)]]


def test_the_limits_of_excel_get_a_message(tmp_path):
    with pytest.raises(UsageError, match=r"32,767 characters \(row 2, column 'a'\)"):
        write_rows([{"a": "x" * 40_000}], None, tmp_path / "a.xlsx")
    with pytest.raises(UsageError, match="1,048,576 rows"):
        write_rows([pa.record_batch({"a": pa.nulls(workbook.MAX_ROWS)})], None, tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_the_extension_decides_unless_a_format_is_given(tmp_path):
    write_rows([{"a": 1}], None, tmp_path / "a.CSV.gz")
    assert gzip.decompress((tmp_path / "a.CSV.gz").read_bytes()) == b"a\n1\n"
    write_rows([{"a": 1}], "jsonl", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == '{"a": 1}\n'
    with pytest.raises(UsageError, match="Cannot tell how"):
        write_rows([{"a": 1}], None, tmp_path / "shop.duckdb")
    with pytest.raises(UsageError, match="needs a file"):
        write_rows([], "parquet")
    with pytest.raises(UsageError, match="Cannot write"):
        write_rows([], None, tmp_path / "absent" / "a.csv")


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.xlsx"])
def test_a_failure_leaves_the_old_file(tmp_path, name):
    def batches():
        yield pa.record_batch({"a": [1]})
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_rows(batches(), None, tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    (tmp_path / "a.csv").touch(0o600)
    (tmp_path / "link.csv").symlink_to("a.csv")
    write_rows([{"a": 1}], None, tmp_path / "link.csv")
    assert (tmp_path / "a.csv").read_text() == "a\n1\n"
    assert (tmp_path / "a.csv").stat().st_mode & 0o777 == 0o600


def test_a_list_prints_in_utf8_without_heavy_imports():
    script = """
import sys
from hierdb.present.rows import write_rows
for format in ("table", "csv", "json"):
    write_rows([{"a": "\\u98df"}], format)
assert not {"pyarrow", "numpy", "pandas"} & set(sys.modules)
"""
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=ascii_only)
    assert printed.decode().count("食") == 3
