import csv
import io
import random

import pytest

from hierdb.errors import InputError
from hierdb.read import files


@pytest.mark.parametrize(
    "content",
    [
        'text,path\n"apple, red",Food > Fruit\n5" saw,Tools',
        'text,path\r\n"apple, red",Food > Fruit\r\n"5"" saw",Tools\r\n',
        'text,path\r"apple, red",Food > Fruit\r5" saw,Tools\r',
        'text;path\napple, red;Food > Fruit\n5" saw;Tools\n',
        'sep=;\ntext;path\napple, red;Food > Fruit\n5" saw;Tools\n',
        'text\tpath\napple, red\tFood > Fruit\n5" saw\tTools\n',
        'PATH | Text \nFood > Fruit | apple, red\nTools | 5" saw \n',
        'text, path\n"apple, red", "Food > Fruit"\n5" saw, Tools\n',
        '\ntext,path\n\n"apple, red",Food > Fruit\n  \n,\n5" saw,Tools\n\n',
        'Products,\nExported:,2020\n\ntext,path\n"apple, red",Food > Fruit\n5" saw,Tools\n',
        'text,path,\n"apple, red",Food > Fruit,\n5" saw,Tools\n',
        'text,path\n"apple, red",Food > Fruit\ntext,path\n5" saw,Tools\n',
    ],
)
def test_files_as_people_save_them(examples, save, content):
    assert examples(save("a.csv", content)) == [("apple, red", "Food ~ Fruit"), ('5" saw', "Tools")]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('"two\nlines",Food\n\nsaw\n', "line 5: the column 'path' is missing"),
        ("fig,Food\napple, red,Food\n", "line 3: 3 cells, but the header has 2"),
        ('fig,Food\napple,"Food\nsaw,Tools\n', "line 3: a quoted cell is not closed"),
        ('"apple,Food\n"saw",Tools\n', "line 2: a quoted cell is not closed"),
    ],
)
def test_a_broken_row_names_its_line(examples, save, rows, message):
    with pytest.raises(InputError, match=f"a.csv, {message}"):
        examples(save("a.csv", "text,path\n" + rows))


def test_cells_stay_as_they_are(texts, save):
    file = save("a.csv", 'id,text\n007,apple\n1e3,\n NA ,"two\r\nlines"\n')
    assert [row for row, _ in texts(file)] == [
        {"id": "007", "text": "apple"},
        {"id": "1e3", "text": ""},
        {"id": " NA ", "text": "two\r\nlines"},
    ]


def test_a_blank_line_in_a_single_column_keeps_its_row(texts, save):
    assert [text for _, text in texts(save("a.csv", "text\na\n\nb\n"))] == ["a", "", "b"]


@pytest.mark.parametrize("cells", [['"Best" apple', "saw"], ['"open', "saw"], ['"open', '5" saw']])
def test_tsv_without_quoting_keeps_its_quotes(examples, save, cells):
    file = save("a.tsv", "text\tpath\n" + "".join(f"{cell}\tA\n" for cell in cells))
    assert examples(file) == [(cell, "A") for cell in cells]


def test_a_cell_that_reads_text_is_no_header(texts, save):
    with pytest.raises(InputError, match="no column 'text'"):
        texts(save("a.csv", "id,kind\n1,image\n2,text\n3,sound\n"))


def test_a_repeated_column_is_not_guessed(examples, save):
    with pytest.raises(InputError, match="2 columns named 'text'"):
        examples(save("a.csv", "text,text,path\na,b,c\n"))


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("alphabet", ['ab ,;\t"é', 'ab ,;\t"é\n\r'])
def test_any_table_survives_across_blocks(texts, save, monkeypatch, delimiter, alphabet):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 61)
    generator = random.Random(alphabet)
    rows = [
        {"id": f"{n:04}", "text": "".join(generator.choices(alphabet, k=generator.randrange(9)))}
        for n in range(400)
    ]
    content = io.StringIO()
    writer = csv.DictWriter(content, ["id", "text"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    assert [row for row, _ in texts(save("a.csv", content.getvalue()))] == rows

    last_line = len(content.getvalue().encode().splitlines()) + 1
    with pytest.raises(InputError, match=f"line {last_line}: the column 'text' is missing"):
        texts(save("a.csv", content.getvalue() + "short\n"))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_through_cells_and_gaps(examples, save, end):
    content = 'text,top,sub\n"two\nlines",A,B\n\n,,\n"a\n\nb",A,B\nsaw,,C\n'.replace("\n", end)
    with pytest.raises(InputError, match="line 9: level 1"):
        examples(save("a.csv", content), path=("top", "sub"))


@pytest.mark.parametrize("title", ["Inbox\n\n", "# exported today\n", "sep=,\n"])
def test_a_title_above_a_single_column(texts, save, title):
    assert [text for _, text in texts(save("a.csv", title + "text\napple\n"))] == ["apple"]


def test_data_above_a_header_is_never_dropped(examples, save):
    file = save("a.csv", "fig,Food\nnail,Tools\n\ntext,path\nsaw,Tools\n")
    with pytest.raises(InputError, match=r"row 4 looks like the header.*--header-row 4"):
        examples(file)
    assert examples(file, header_row=4) == [("saw", "Tools")]


def test_a_file_without_a_header_has_numbered_columns(examples, save):
    file = save("a.csv", "Food;fig\nTools;saw\n")
    found = examples(file, header_row=0, text=("2",), path=("1",))
    assert found == [("fig", "Food"), ("saw", "Tools")]
