"""The time and memory that it takes to import a small spreadsheet that expands to a huge one.

python -m benchmarks.import_limits

Each file is tried at two sizes, one ten times the other. It goes through the import route in a new
process with 2 GB of address space. This runs only on Linux.
"""

import multiprocessing
import re
import resource
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.installation import temporary_site
from tests.support.spreadsheets import as_xls, as_xlsx, ods_cell, ods_of, ods_row, repacked

IMPORT = "/api/courses/course/questions/import"
HEADER, ROW, LONG_ROW = ["question", "answer"], ["1 + 1?", "2"], ["word " * 6400, "2"]
ODS_HEADER, ODS_ROW = ("".join(map(ods_cell, row)) for row in (HEADER, ROW))


def xlsx_with(part: str, before: bytes, added: bytes) -> bytes:
    return repacked(as_xlsx([HEADER, ROW]), part, lambda xml: xml.replace(before, added + before))


def far_cells(count: int) -> bytes:
    rows = (b'<row r="%d"><c r="XFD%d"/></row>' % (20 * n, 20 * n) for n in range(1, count))
    return xlsx_with("sheet1.xml", b"</sheetData>", b"".join(rows))


FILES: dict[str, Callable[[int], bytes]] = {
    "XLSX, one long text repeated": lambda k: as_xlsx([HEADER, *[LONG_ROW] * 3000 * k]),
    "XLS, one long text repeated": lambda k: as_xls([HEADER, *[LONG_ROW] * 3000 * k]),
    "CSV, one very wide row": lambda k: b"question,answer\nQ?,1" + b",ab" * 1_000_000 * k,
    "XLSX, millions of styles": lambda k: xlsx_with(
        "styles", b"</cellXfs>", b"<xf/>" * 1_200_000 * k
    ),
    "XLSX, far-away empty cells": lambda k: far_cells(5000 * k),
    "ODS, a repeated row": lambda k: ods_of(ods_row(ODS_HEADER) + ods_row(ODS_ROW, 10**8 * k)),
    "ODS, a repeated cell": lambda k: ods_of(
        ods_row(ODS_HEADER) + ods_row(ods_cell("x", 10**8 * k))
    ),
    "Web page, huge spans": lambda k: (
        b"<table><tr><td>question<td>answer"
        + b"<tr><td colspan=999999 rowspan=999999>" * 80_000 * k
    ),
}


def peak_megabytes() -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


def measure(label: str, data: bytes) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    with temporary_site() as (site, _):
        teacher, _ = site.new_school(in_process=True).open_class({"title": "Maths"}, students=0)
        # A first import loads the readers, so that their memory counts as idle.
        teacher.post(IMPORT, files={"file": ("first", as_xlsx([HEADER, ROW]))})
        idle, start = peak_megabytes(), time.process_time()
        status = teacher.call("POST", IMPORT, files={"file": ("upload", data)}).status_code
        seconds = time.process_time() - start
    print(
        f"{label:34}{len(data) / 1000:8,.0f} KB  status {status}  {seconds:5.2f} s CPU  "
        f"peak {peak_megabytes()} MB, from {idle} MB",
        flush=True,
    )


def main() -> None:
    for name, make in FILES.items():
        for times in (1, 10):
            arguments = (f"{name} {times}x", make(times))
            process = multiprocessing.get_context("spawn").Process(target=measure, args=arguments)
            process.start()
            process.join()


if __name__ == "__main__":
    main()
