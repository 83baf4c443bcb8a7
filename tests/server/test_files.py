import csv
import gzip
import io
import sys

import openpyxl
import pytest

FORMULAS = ["=1+1", "+pan", "-pan", "@SUM(A1)"]


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def test_a_csv_comes_back_with_its_own_cells_and_no_formula(client, shop):
    content = "sku;Titel;=note\n" + "".join(f"007;frying pan é;{cell}\n" for cell in FORMULAS)
    query = {"name": 'my "café".csv', "text": "titel", "encoding": "windows-1252"}
    reply = client.post("/classify_file", params=query, content=content.encode("windows-1252"))

    assert reply.content.startswith(b"\xef\xbb\xbf")
    assert reply.headers["content-disposition"].endswith("''my%20%22caf%C3%A9%22-classified.csv")
    header, *rows = csv.reader(reply.content.decode("utf-8-sig").splitlines(), delimiter=";")
    (best,) = shop.classify("frying pan é")
    assert header == ["sku", "Titel", "'=note", "rank", "category", "confidence"]
    assert [row[:-1] for row in rows] == [
        ["007", "frying pan é", f"'{cell}", "1", best.category] for cell in FORMULAS
    ]
    assert float(rows[0][-1]) == best.confidence


def test_a_negative_number_is_no_formula(client):
    reply = client.post("/classify_file", content="text,price\npan,-12.50\npan,-1+2\n")

    assert [row[1] for row in csv.reader(reply.text.splitlines())][1:] == ["-12.50", "'-1+2"]


def test_a_download_can_be_sent_again_and_can_have_raw_cells(client):
    first = client.post("/classify_file", content="text\n=pan\n")
    second = client.post("/classify_file", params={"raw_cells": True}, content=first.content)

    assert [reply.text.splitlines()[1].split(",")[0] for reply in (first, second)] == [
        "'=pan",
        "=pan",
    ]


def test_a_downloaded_workbook_holds_no_formula(client):
    content = "\n".join(["text", *FORMULAS])
    reply = client.post("/classify_file", params={"format": "xlsx"}, content=content)

    cells = openpyxl.load_workbook(io.BytesIO(reply.content)).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


def test_a_workbook_is_previewed_and_comes_back_as_one(client, shop):
    content = workbook(Empty=[], Notes=[["a"], ["b"]], Stock=[["id", "name"], [7, "hiking boots"]])

    preview = client.post("/preview_file", content=content).json()
    assert (preview["tables"], preview["first_rows"]) == (["Notes", "Stock"], [["b"]])
    reply = client.post(
        "/classify_file", params={"table": "Stock", "text": "name"}, content=content
    )
    _, row = openpyxl.load_workbook(io.BytesIO(reply.content))["Stock"].values
    assert row[:4] == (7, "hiking boots", 1, shop.classify("hiking boots")[0].category)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda _: b"id,title\n1,pan\n", "text=title"),
        (lambda _: b"text\ncaf\xe9\n", "line 2: the text is not UTF-8"),
        (lambda _: b"PK\x03\x04 cut short", "not a workbook that can be read"),
        (lambda shop: shop.file.read_bytes()[:20_000], "neither a CSV file nor a workbook"),
        (lambda _: b"text\n" + b"a\n" * 1_000_001, "1,000,000 rows"),
        (lambda _: gzip.compress(b"text\n" + b"a\n" * 10**7), "100 times its size"),
        (lambda _: gzip.compress(b"text\npan\n")[:-5], "cannot be read"),
    ],
)
def test_a_file_that_cannot_be_used_gets_one_message(client, shop, content, cause):
    reply = client.post("/classify_file", params={"name": "in.csv"}, content=content(shop))

    assert reply.status_code == 400
    assert reply.json()["detail"].startswith("in.csv")
    assert cause in reply.json()["detail"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")
def test_a_stray_cell_does_not_end_the_server(client):
    reply = client.post(
        "/preview_file", content=workbook(Stock=[["text"], *[[]] * 10**6, {"CM": 1}])
    )

    assert (reply.status_code, "far outside" in reply.text) == (400, True)
    assert client.get("/health").status_code == 200


def test_long_rows_are_not_repeated_without_end(client):
    reply = client.post("/classify_file", params={"k": 100}, content="text\n" + "pan " * 10**6)

    assert (reply.status_code, "250 MB" in reply.text) == (413, True)


@pytest.mark.parametrize(
    ("name", "content", "text", "rows"),
    [
        ("a.txt", b"desk lamp\nsteel pan, 24 cm\nyoga mat\nred wine, dry\ntent\n", "text", 5),
        ("a.txt", b"desk lamp\nyoga mat\n", "text", 2),
        ("a.csv", b"Nr;Artikel;Preis, brutto\n01;desk lamp;9,90\n02;tent;80,00\n", "Artikel", 2),
        ("a.jsonl", b'{"item": "desk lamp"}\n{"item": "tent"}\n', "item", 2),
        (
            "a.xlsx",
            workbook(S=[["Item"], *[[f"lamp {n}"] for n in range(5)], ["tent", "ask"]]),
            "Item",
            6,
        ),
        (
            "a.xlsx",
            workbook(
                S=[
                    ["Stock", None, "May"],
                    [],
                    ["Supplier name", "No.", "Title"],
                    *[["X Ltd", 1, "tent"]] * 2,
                ]
            ),
            "Title",
            2,
        ),
    ],
    ids=["commas", "lines", "semicolons", "json", "side note", "title"],
)
def test_the_page_reads_a_file_as_the_command_does(
    client, shop, tmp_path, name, content, text, rows
):
    preview = client.post("/preview_file", params={"name": name}, content=content).json()
    assert (preview["likely_text"], preview["rows"]) == ([text], rows)
    asked = {"name": name, "text": text, "format": "csv"}
    reply = client.post("/classify_file", params=asked, content=content)
    (tmp_path / name).write_bytes(content)
    found = shop.classify_many(tmp_path / name, text=text)
    assert found.column_names[:-3] == preview["columns"] and len(found) == rows
    assert all(category in reply.text for category in found["category"].drop_null().to_pylist())
    assert len(reply.text.splitlines()) == rows + 1
