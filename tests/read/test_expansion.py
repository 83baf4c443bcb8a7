"""Small files that unpack hugely."""

import gzip
import json
import sys
import zipfile

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from hierdb import limits
from hierdb.errors import InputError
from hierdb.read import files

TOO_MUCH = "unpacks to over 256 MB and over 100 times its size"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")


@pytest.fixture(autouse=True)
def low_caps(monkeypatch):
    """So that reaching them is quick."""
    monkeypatch.setattr(limits, "READING_BYTES", 700 * 2**20)


def repeated(text, times):
    return pa.DictionaryArray.from_arrays(pa.repeat(0, times), [text])


@on_linux
@pytest.mark.parametrize("place", ["CM1048576", "XFD1048576"])
def test_a_stray_cell(texts, tmp_path, place):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "apple"])
        sheet.write(place, "x")
    with pytest.raises(InputError, match="cells far outside its table"):
        texts(tmp_path / "a.xlsx")


@on_linux
def test_repeated_cells_of_an_ods_sheet(texts, tmp_path):
    def ods(rows, columns):
        with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f'<table:table table:name="S"><table:table-row table:number-rows-repeated="{rows}">'
                f'<table:table-cell table:number-columns-repeated="{columns}" '
                'office:value-type="string"><text:p>text</text:p></table:table-cell>'
                "</table:table-row></table:table>",
            )
        return tmp_path / "a.ods"

    assert len(texts(ods(3, 1))) == 2
    with pytest.raises(InputError, match="MB of memory"):
        texts(ods(1_000_000, 90))


def test_a_workbook_with_a_huge_part(texts, tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(257):
            part.write(bytes(2**20))
    with pytest.raises(InputError, match=TOO_MUCH):
        texts(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "piece", "megabytes"),
    [("a.json.gz", b'{"text": "pan"},', 480), ("a.csv.gz", b"a\n", 20)],
)
def test_gzip(texts, save, name, piece, megabytes):
    file = save(name, gzip.compress(piece * (2**20 // len(piece))) * megabytes)
    with pytest.raises(InputError, match=TOO_MUCH):
        texts(file)


@on_linux
def test_gzip_that_grows_only_when_it_is_parsed(texts, save):
    file = save("a.json.gz", gzip.compress(b"[") + gzip.compress(b"{}," * 2**20) * 20)
    with pytest.raises(InputError, match="700 MB of memory"):
        texts(file)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("line", [1, 2])
def test_a_json_line_over_the_limit(texts, save, name, line):
    records = ['{"text": "apple"}\n'] * 2
    records[line - 1] = '{"text": "' + "a" * files.MAX_LINE_BYTES + '"}\n'
    with pytest.raises(InputError, match=f"line {line}: longer than 32 MB"):
        texts(save(name, "".join(records)))


def test_json_records_with_no_fields_in_common(texts, save):
    fields = [{f"field{number}": 1} for number in range(5_000)]
    with pytest.raises(InputError, match="5,000 different fields"):
        texts(save("a.json", json.dumps(fields)))
    nested = save("b.json", json.dumps([{"text": "a", "more": [each]} for each in fields]))
    assert texts(nested)[0][0] == {"text": "a", "more": '[{"field0": 1}]'}


@pytest.mark.parametrize(
    ("column", "keeps_dictionary"),
    [
        pytest.param(lambda: repeated("pan " * 2**18, 50_000), False, marks=on_linux),
        (lambda: repeated("pan " * 2**18, 50_000), True),
        (lambda: pa.ListArray.from_arrays([0, 5_000], repeated("pan " * 2**18, 5_000)), True),
        (lambda: pa.nulls(10**7), False),
    ],
)
def test_parquet(texts, tmp_path, column, keeps_dictionary):
    table = pa.table({"text": column()})
    pq.write_table(table, tmp_path / "a.parquet", store_schema=keeps_dictionary)
    with pytest.raises(InputError, match=f"{TOO_MUCH}|MB of memory"):
        texts(tmp_path / "a.parquet")


def test_repetitive_data_of_an_ordinary_size_is_read(texts, tmp_path):
    pq.write_table(pa.table({"text": repeated("frying pan", 120_000)}), tmp_path / "a.parquet")
    assert [text for _, text in texts(tmp_path / "a.parquet")] == ["frying pan"] * 120_000


def test_a_duckdb_table_is_limited_but_a_view_is_a_query(texts, tmp_path, monkeypatch):
    with duckdb.connect(tmp_path / "a.duckdb") as connection:
        connection.execute("CREATE TABLE stock AS SELECT 0 AS text FROM range(9_000_000)")
        connection.execute("CREATE VIEW few AS SELECT repeat('a', 10_000) AS text FROM range(3)")
    with pytest.raises(InputError, match=TOO_MUCH):
        texts(tmp_path / "a.duckdb", table="stock")
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 0)
    monkeypatch.setattr(limits, "UNPACKED_TIMES", 0)
    assert len(texts(tmp_path / "a.duckdb", table="few")) == 3


def test_a_long_text_with_thousands_of_labels(examples, save):
    with pytest.raises(InputError, match=TOO_MUCH):
        examples(save("a.txt", "__label__a " * 5_000 + "word " * 50_000))


def test_too_many_columns(texts, save):
    with pytest.raises(InputError, match="over 16,384 columns"):
        texts(save("a.csv", "text" + "," * 20_000 + "\napple\n"))


@on_linux
def test_xml_entities_that_multiply(taxonomy, save, monkeypatch):
    monkeypatch.setattr(limits, "READING_SECONDS", 1)
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    document = (
        f'<!DOCTYPE r [<!ENTITY e0 "pan">{entities}]>'
        '<Description xmlns="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><value>&e9;</value>'
        "</Description>"
    )
    with pytest.raises(InputError, match=r"seconds to unpack|amplification"):
        taxonomy(save("a.rdf", document))
