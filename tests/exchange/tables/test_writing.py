import csv
import io
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from app.base.files.basics import ImportLimits
from app.base.files.tables.layout import Layout
from app.base.files.tables.reading import read_table
from app.base.files.tables.writing import write_csv, write_table, write_xlsx

NAMES = ["=1+1", "+1", "-1", "@A1", " =1", "a;=1+1", "a\t=1", "{=1+1}", "<r>&</r>", "Đội Ví Dụ"]


@pytest.mark.parametrize("separator", ",;\t")
def test_no_csv_cell_is_a_formula_whichever_separator_excel_expects(separator):
    data = write_csv(["id", "name"], [["1", name] for name in NAMES])
    assert data.startswith(b"\xef\xbb\xbf")
    cells = [c for row in csv.reader(io.StringIO(data.decode()), delimiter=separator) for c in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_in_a_workbook_text_is_text_and_numbers_are_numbers():
    data = write_xlsx("6A: term 1/2", ["name", "score"], [[n, Decimal("-0.5")] for n in NAMES])
    rows = list(openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows(min_row=2))
    assert [(name.value, name.data_type) for name, _ in rows] == [(name, "s") for name in NAMES]
    assert {score.value for _, score in rows} == {-0.5}


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@given(name=st.text("aĐộ07=+-@'\",; \t\n", min_size=1).map(str.strip).filter(bool))
@example(name="Đội Ví Dụ")
def test_our_own_export_reads_back_unchanged(format, name):
    data = write_table(format, "Class", ["id", "name"], [["007", name]])
    layout = Layout({"id": "id", "name": "name"}, required=[["id"]])
    for saved in {data, data.removeprefix(b"\xef\xbb\xbf")}:
        (row,) = read_table(saved, layout, ImportLimits()).rows
        assert (row["id"], row["name"]) == ("007", name)


@pytest.mark.parametrize("unseen", ["\xa0", "\u3000", "\u200b", "\x0b", " \u2003"])
def test_a_formula_behind_a_character_that_is_not_seen_is_guarded(unseen):
    assert write_csv(["name"], [[f"{unseen}=1+1"]]).decode().endswith(f"\n'{unseen}=1+1\r\n")
