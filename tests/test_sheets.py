import openpyxl
import pytest

from matchme.sheets import BadSheet, read_sheet

ROWS = [["word", "red", "blue"], ["sea, deep", "0,5", "3"], ["blood", "7,5", "0"]]


def cells(sheet):
    return [row for _, row in sheet.rows()]


@pytest.mark.parametrize("first_line", ["", "sep=;\n"])
def test_commas_in_cells_do_not_hide_the_delimiter(tmp_path, first_line):
    path = tmp_path / "study.csv"
    path.write_text(first_line + "\n".join(map(";".join, ROWS)))
    assert cells(read_sheet(path)) == ROWS


def test_a_workbook_gives_text_and_its_own_row_numbers(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "study.xlsx"
    book.active.append(["Notes"])
    data = book.create_sheet("Data")
    for row in ([], ["Word", "n"], [], [7.0, 0.5]):
        data.append(row)
    book.save(path)
    assert cells(read_sheet(path)) == [["Notes"]]
    for sheet in (read_sheet(path, "data"), read_sheet(path, header=["word"])):
        assert list(sheet.rows()) == [(2, ["Word", "n"]), (4, ["7", "0.5"])]
    with pytest.raises(BadSheet, match="It has Sheet, Data"):
        read_sheet(path, "other")
    book.copy_worksheet(data)
    book.save(path)
    with pytest.raises(BadSheet, match="several sheets"):
        read_sheet(path, header=["word"])
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(BadSheet, match="not a workbook"):
        read_sheet(path)
