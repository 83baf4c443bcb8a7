import gzip

import pytest

from hierdb.errors import InputError, UsageError
from hierdb.read import files

CONTENT = "text,path\napple,Food\ncrème,Café\n"
EXPECTED = [("apple", "Food"), ("crème", "Café")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_needs_no_option(examples, save, encoding):
    assert examples(save("a.csv", CONTENT, encoding)) == EXPECTED


def test_another_encoding_must_be_named(examples, save):
    file = save("a.csv", CONTENT, "cp1252")
    with pytest.raises(InputError, match=r"a\.csv, line 3: .*--encoding windows-1252"):
        examples(file)
    assert examples(file, encoding="windows-1252") == EXPECTED
    with pytest.raises(UsageError, match="not an encoding"):
        examples(file, encoding="rot13")


def test_a_byte_order_mark_overrides_the_option(examples, save):
    sources = [save(f"{name}.csv", CONTENT, name) for name in ("cp1252", "utf-8-sig", "utf-16")]
    assert examples(*sources, encoding="cp1252") == EXPECTED * 3


def test_gzip_is_unpacked_and_a_cut_archive_is_refused(examples, save):
    packed = gzip.compress(CONTENT.encode())
    assert examples(save("a.csv.gz", packed)) == EXPECTED
    with pytest.raises(InputError, match=r"b\.csv\.gz cannot be read"):
        examples(save("b.csv.gz", packed[:-10]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
        ("a.parquet", b"PAR1 and then nothing", "cannot be read"),
        ("a.xlsx", b"text,path\n", "is damaged"),
        ("a.zip", b"PK\x03\x04" + bytes(40), "not a workbook"),
        ("a.duckdb", bytes(8) + b"DUCK" + bytes(40), "cannot be read"),
    ],
)
def test_damaged_and_foreign_files_get_a_message(examples, save, name, content, message):
    with pytest.raises(InputError, match=f"{name} .*{message}"):
        examples(save(name, content))


def test_a_missing_file_is_named(examples, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        examples(tmp_path / "absent.csv")


def test_an_overlong_line_is_refused(texts, save):
    with pytest.raises(InputError, match="line 2: longer than 32 MB"):
        texts(save("a.txt", "a\n" + "b" * (files.MAX_LINE_BYTES + 1)))
