import io

import pytest
import xlwt

from app.base.files.basics import ImportLimits
from app.base.files.tables.layout import Layout
from app.base.files.tables.reading import read_table
from app.core.errors import Invalid, TooLarge
from tests.exchange.reading import workbook
from tests.support.spreadsheets import repacked

LAYOUT = Layout({"id": "id, mã", "name": "name, họ tên"}, required=[["id"], ["name"]])


def rows(data, **limits):
    table = read_table(data, LAYOUT, ImportLimits(**limits))
    return [(row["id"], row["name"]) for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        'id,name\n007,"Một, A"',
        "\ufeffID;Name\r\n007;Một, A\r\n;\r\n",
        "sep=;\nClass 6A, term 1\n\n;HỌ TÊN (*);Mã;\n; Một, A ;007;",
        "name\tid\rMột, A\t007\rname\tid",
        'id, name\n="007", "Một, A"',
    ],
)
def test_a_csv_file_reads_the_same_however_it_was_saved(text):
    assert rows(text.encode()) == [("007", "Một, A")]


def test_a_workbook_gives_ids_as_they_are_shown():
    sheet = [["Class 6A"], [], ["id", "name"], [7, "A"], ["008", "B"], [123456789012.0, "C"]]
    data = workbook(sheet, {"A4": "000"}, Notes=[["Ask the office."]])
    assert rows(data) == [("007", "A"), ("008", "B"), ("123456789012", "C")]


def test_rows_are_numbered_as_the_spreadsheet_numbers_them():
    table = read_table(b'Title\n\nid,name\n1,"A\nB"\n2,C', LAYOUT, ImportLimits())
    assert [row.where for row in table.rows] == ["row 4", "row 5"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"name,age\nA,11", "column headed “id”"),
        (b"id,name,Name\n1,A,B", "two columns"),
        (b'id,name\n1,"A\n2,B', "Row 2"),
        (b"\xd0\xcf\x11\xe0", "damaged"),
        (b"PK\x03\x04", "damaged"),
        (workbook([["id", "name"], [1, "A"]], Other=[["id", "name"], [2, "B"]]), "Several sheets"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(Invalid, match=cause):
        rows(data)


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    data = repacked(workbook([["id", "name"]]), "sheet1", lambda xml: xml + b" " * 2_000_000)
    with pytest.raises(TooLarge, match="unpacks"):
        rows(data, import_max_unpacked_bytes=1_000_000)


def test_a_workbook_with_entities_is_refused():
    doctype = b'<!DOCTYPE worksheet [<!ENTITY e "text">]><worksheet'
    data = workbook([["id", "name"]])
    with pytest.raises(Invalid, match="damaged"):
        rows(repacked(data, "sheet1", lambda xml: xml.replace(b"<worksheet", doctype)))


def test_a_web_pages_cells_keep_their_columns_beside_one_that_spans_rows():
    page = """<table><tr><th>group<th>id<th>name
        <tr><td rowspan="2">6A<td>007<td><b>Một</b>&nbsp;A<script>hide()</script>
        <tr><td>008<td>Hai<span style="vertical-align: super">2</span>
            B</table>"""
    assert rows(page.encode()) == [("007", "Một A"), ("008", "Hai² B")]


def test_a_hidden_sheet_of_an_xls_file_is_named_and_not_read():
    book, file = xlwt.Workbook(), io.BytesIO()
    for name, visibility in (("Old", 1), ("New", 0)):
        sheet = book.add_sheet(name)
        sheet.visibility = visibility
        for row, (id, text) in enumerate([("id", "name"), ("1", name)]):
            sheet.write(row, 0, id)
            sheet.write(row, 1, text)
    book.save(file)
    table = read_table(file.getvalue(), LAYOUT, ImportLimits())
    assert [row["name"] for row in table.rows] == ["New"]
    assert [note.where for note in table.notes] == ["sheet Old"]
