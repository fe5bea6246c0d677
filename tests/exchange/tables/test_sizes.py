"""A small file cannot stand for a huge table."""

import tracemalloc

import pytest

from app.core.errors import TooLarge
from app.features.exchange.banks.formats import read_bank
from tests.support.spreadsheets import WORKBOOKS, as_xlsx, ods_cell, ods_of, ods_row, repacked

HEADER, ROW = ["question", "answer"], ["1 + 1?", "2"]
ODS_HEADER, ODS_ROW = ("".join(map(ods_cell, row)) for row in (HEADER, ROW))
HTML_HEADER = "<table><tr><td>question<td>answer"


@pytest.mark.parametrize("save", WORKBOOKS.values(), ids=WORKBOOKS)
def test_one_long_text_that_is_repeated_in_every_row_is_refused(save):
    with pytest.raises(TooLarge, match="far more"):
        read_bank(save([HEADER, *[["word " * 6000, "2"]] * 300]))


def test_a_very_wide_row_is_refused_before_its_cells_are_made():
    data = b"question,answer\nQ?,1" + b",ab" * 500_000
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match="Row 2 has more than 256 columns"):
            read_bank(data, "wide.csv")
        assert tracemalloc.get_traced_memory()[1] < 10 * len(data)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("count", [400_000, 2_000_000])
def test_a_workbook_of_little_but_styles_is_refused(count):
    styles = b"<xf/>" * count + b"</cellXfs>"
    data = repacked(
        as_xlsx([HEADER, ROW]), "styles", lambda xml: xml.replace(b"</cellXfs>", styles)
    )
    with pytest.raises(TooLarge, match="far more"):
        read_bank(data)


@pytest.mark.parametrize(
    "data",
    [
        ods_of(ods_row(ODS_HEADER) + ods_row(ODS_ROW, repeated=10**9)),
        ods_of(ods_row(ODS_HEADER) + ods_row(ods_cell("x", repeated=10**9))),
        f"{HTML_HEADER}<tr><td colspan=999999999>Q?<td>2".encode(),
        as_xlsx([HEADER, ROW + [""] * 16_000 + ["far away"]]),
    ],
    ids=["repeated rows", "repeated cells", "colspan", "far-away cell"],
)
def test_a_table_that_is_too_long_or_too_wide_is_refused(data):
    with pytest.raises(TooLarge, match=r"more than (50,000 rows|256 columns)"):
        read_bank(data)


def test_empty_rows_and_cells_are_passed_over_however_many_there_are():
    empty = ods_cell("", repeated=10**9)
    rows = ods_row(ODS_HEADER + empty) + ods_row(empty, repeated=10**9) + ods_row(ODS_ROW + empty)
    assert len(read_bank(ods_of(rows)).questions) == 1
