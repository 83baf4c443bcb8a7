import datetime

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
