import datetime
import zipfile

import pytest
import xlsxwriter

from hierdb.errors import InputError

TABLE = [["Text", "Path"], ["apple", "Food > Fruit"], [], [1984, 111]]


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        path = tmp_path / "a.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 1, row)
        return path

    return workbook


def test_the_table_is_found_below_a_title_on_a_later_sheet(examples, workbook):
    file = workbook(empty=[], notes=[["Read me"]], data=[[], ["Products"], [], *TABLE])
    assert examples(file) == [("apple", "Food ~ Fruit"), ("1984", "111")]


def test_several_sheets_that_fit_ask_for_a_choice(examples, workbook):
    file = workbook(old=TABLE, new=TABLE[:2])
    with pytest.raises(InputError, match=r"several sheets: old, new.*--table"):
        examples(file)
    assert examples(file, table="new") == [("apple", "Food ~ Fruit")]
    with pytest.raises(InputError, match="no sheet 'other'"):
        examples(file, table="other")


def test_a_fault_names_the_row_as_the_sheet_numbers_it(examples, workbook):
    file = workbook(data=[[], [], ["text", "a", "b"], [], ["apple", "", "Fruit"]])
    with pytest.raises(InputError, match="row 5: level 1"):
        examples(file, path=("a", "b"))


def test_cells_keep_their_types(texts, workbook):
    times = [datetime.datetime(2020, 1, 2), datetime.datetime(2020, 1, 2, 3, 4)]
    rows = [["id", "n", "when", "text"], ["007", 7, times[0], "a"], [8, 8, times[1], None]]
    assert [row for row, _ in texts(workbook(data=rows))] == [
        {"id": "007", "n": 7, "when": times[0], "text": "a"},
        {"id": "8", "n": 8, "when": times[1], "text": None},
    ]


def test_a_merged_cell_belongs_to_each_of_its_rows(examples, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:C2", "Stock")
        sheet.write_column("B3", ["text", "apple", "pear", "saw"])
        sheet.write_column("C3", ["path", None, None, "Tools"])
        sheet.merge_range("C4:C5", "Food")
    assert examples(tmp_path / "a.xlsx") == [("apple", "Food"), ("pear", "Food"), ("saw", "Tools")]


@pytest.mark.parametrize("above", [[["Stock", None, "As of", 2031], []], [["Item", None, "Money"]]])
def test_the_header_is_found_below_a_title_of_several_cells(texts, workbook, above):
    file = workbook(data=[*above, ["No.", "Title", "Net", "Gross"], *[[1, "saw", 2, 3]] * 2])
    with pytest.raises(InputError, match=r"'No\.', 'Title', 'Net', 'Gross'.*--text Title$"):
        texts(file)
    assert [text for _, text in texts(file, text=("title",))] == ["saw"] * 2


def test_levels_without_a_header(taxonomy, workbook):
    file = workbook(
        data=[[5, "Cards"], [9, "Pets"], [4, "Pets", "Dogs"], [6, "Pets", "Dogs", "Pugs"]]
    )
    assert taxonomy(file) == {
        "Cards": "5",
        "Pets": "9",
        "Pets ~ Dogs": "4",
        "Pets ~ Dogs ~ Pugs": "6",
    }


def test_a_merged_cell_of_an_ods_sheet(examples, tmp_path):
    def cell(text, more=""):
        start = f'<table:table-cell office:value-type="string" {more}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    rows = [
        '<table:table-cell table:number-columns-repeated="2"/>',
        cell("text") + cell("path"),
        cell("apple") + cell("Food", 'table:number-rows-spanned="2"'),
        cell("pear") + "<table:covered-table-cell/>",
        cell("saw") + cell("Tools"),
    ]
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<table:table table:name="S" {" ".join(spaces)}>{body}</table:table>'
        )
    assert examples(tmp_path / "a.ods") == [("apple", "Food"), ("pear", "Food"), ("saw", "Tools")]
