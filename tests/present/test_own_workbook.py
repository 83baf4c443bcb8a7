"""A file that is classified comes back as it went, with the answers beside it."""

import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from PIL import Image as Picture

TITLES = {4: "frying pan", 5: "zzqx", 7: "hiking boots"}


@pytest.fixture
def stock_list(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active["A1"] = "=SUM(Stock!C4:C7)"
    sheet = book.create_sheet("Stock")
    sheet["A1"] = "Stock list"
    sheet.merge_cells("A1:D1")
    for column, name in enumerate(
        ["No.", "Title", "Price", "Gross", "Category", "Since", "Cost"], 1
    ):
        sheet.cell(3, column, name).font = Font(bold=True)
    for row, title in TITLES.items():
        cells = [
            row,
            title,
            "ask" if row == 5 else 9.5,
            f"=C{row}*1.2",
            "Misc",
            datetime.datetime(2031, 5, row),
            4,
        ]
        for column, value in enumerate(cells, 1):
            sheet.cell(row, column, value)
        sheet.cell(row, 1).number_format, sheet.cell(row, 3).number_format = "00000", "#,##0.00 £"
        sheet.cell(row, 2).hyperlink = f"https://shop.example/{row}"
    sheet.column_dimensions.group("G", "XFD", hidden=True)
    sheet.row_dimensions[5].hidden, sheet.freeze_panes = True, "A4"
    Picture.new("RGB", (4, 4)).save(tmp_path / "logo.png")
    book["Notes"].add_image(Image(tmp_path / "logo.png"), "C3")
    book.save(tmp_path / "in.xlsx")
    return tmp_path / "in.xlsx"


def looks(cell):
    return cell.value, cell.number_format, cell.font.b, cell.hyperlink and cell.hyperlink.target


def test_a_workbook_comes_back_whole(cli, shop, stock_list, tmp_path):
    cli(
        "classify",
        shop.file,
        "--input",
        stock_list,
        "--text",
        "title",
        "--top",
        2,
        "--output",
        "out.xlsx",
    )
    before, after = (openpyxl.load_workbook(file) for file in (stock_list, tmp_path / "out.xlsx"))
    assert after.sheetnames == before.sheetnames
    for sheet in before:
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            assert looks(after[sheet.title][cell.coordinate]) == looks(cell)
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert "xl/media/image1.png" in archive.namelist()

    sheet = after["Stock"]
    hidden = [(each.min, each.max) for each in sheet.column_dimensions.values() if each.hidden]
    assert hidden == [(7, 7)] and sheet.row_dimensions[5].hidden and sheet.freeze_panes == "A4"
    header = ["rank", "hierdb_category", "confidence", "hierdb_category 2", "confidence 2"]
    assert [cell.value for cell in sheet[3][7:]] == header and sheet["H3"].font.b
    for row, title in TITLES.items():
        answers = [value for each in shop.classify(title, 2) for value in each[:2]]
        assert [cell.value for cell in sheet[row][8:]] == (answers or [None] * 4)
    assert not any(cell.value for cell in sheet[6])


def test_an_answer_is_no_formula(cli, build, stock_list, tmp_path):
    model = build([("frying pan", "=1+1"), ("boots", "Shoes")])
    cli("classify", model.file, "--input", stock_list, "--text", "title", "--output", "out.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx")["Stock"]["I4"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("name", "own", "given"), [("a.csv", ";", ";"), ("a.csv", "\t", "\t"), ("a.tsv", "\t", ",")]
)
def test_a_csv_file_keeps_its_separator(cli, shop, tmp_path, name, own, given):
    (tmp_path / name).write_text(f"no{own}text\n007{own}frying pan\n")
    cli("classify", shop.file, "--input", name, "--output", "out.csv")
    header, row = (line.split(given) for line in (tmp_path / "out.csv").read_text().splitlines())
    assert header[:3] == ["no", "text", "rank"] and row[:3] == ["007", "frying pan", "1"]
