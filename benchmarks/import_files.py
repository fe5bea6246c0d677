"""How long reading a bank or a roster takes, and how that grows with its size.

python -m benchmarks.import_files [--sizes 2500 10000] [--memory]
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from hashlib import md5
from html import escape

from app.base.files.basics import ImportLimits
from app.base.files.tables.writing import write_table
from app.features.exchange.banks.formats import read_bank
from app.features.exchange.roster_sheet import read_roster
from tests.support.spreadsheets import packed


def gift(size: int) -> bytes:
    return "".join(
        f"$CATEGORY: Unit {n // 100}\n\n::Q{n}:: Tổng của ${n} + 1$ là bao nhiêu? "
        f"{{={n + 1} ~{n}#Add one. ~{n + 2} ~{n + 3}}}\n\n"
        for n in range(size)
    ).encode()


def aiken(size: int) -> bytes:
    return "".join(
        f"What is {n} + 1?\nA. {n + 1}\nB. {n}\nC. {n + 2}\nD. {n + 3}\nANSWER: A\n\n"
        for n in range(size)
    ).encode()


def moodle_xml(size: int) -> bytes:
    """Imitates Moodle's editor: all text is HTML, and each question has maths and bold text."""

    def html(text: str) -> str:
        return f'<text><![CDATA[<p dir="ltr" style="text-align: left;">{text}<br></p>]]></text>'

    def question(n: int) -> str:
        stem = html(rf"What is the <strong>sum</strong> \({n} + 1\)?")
        answers = "".join(
            f'<answer fraction="{100 * (step == 1)}" format="html">{html(str(n + step))}</answer>'
            for step in range(4)
        )
        return (
            f'<question type="multichoice"><name><text>Q{n}</text></name>'
            f'<questiontext format="html">{stem}</questiontext>{answers}</question>\n'
        )

    return f"<quiz>{''.join(map(question, range(size)))}</quiz>".encode()


def canvas_export(size: int) -> bytes:
    """A zip file with one quiz in QTI 1.2, whose questions stand in groups of fifty."""

    def item(n: int) -> str:
        labels = "".join(
            f'<response_label ident="{step}"><material><mattext>{n + step}</mattext></material>'
            "</response_label>"
            for step in range(4)
        )
        stem = escape(rf"<div><p>What is the <strong>sum</strong> \({n} + 1\)?</p></div>")
        return (
            f'<item ident="{_id(n)}"><presentation><material><mattext texttype="text/html">{stem}'
            f'</mattext></material><response_lid ident="r"><render_choice>{labels}</render_choice>'
            "</response_lid></presentation><resprocessing><respcondition><conditionvar>"
            '<varequal respident="r">1</varequal></conditionvar><setvar>100</setvar>'
            "</respcondition></resprocessing></item>\n"
        )

    groups = "".join(
        f'<section ident="{first}"><selection_ordering><selection><selection_number>3'
        "</selection_number></selection></selection_ordering>"
        f"{''.join(map(item, range(first, min(first + 50, size))))}</section>"
        for first in range(0, size, 50)
    )
    return packed({"quiz.xml": f"<questestinterop>{groups}</questestinterop>"})


def qti_2_package(size: int) -> bytes:
    def item(n: int) -> str:
        options = "".join(
            f'<simpleChoice identifier="c{i}">{n + i}</simpleChoice>' for i in range(4)
        )
        return (
            f'<assessmentItem identifier="{_id(n)}"><responseDeclaration identifier="R">'
            "<correctResponse><value>c1</value></correctResponse></responseDeclaration>"
            f"<itemBody><p>What is the <strong>sum</strong> {n} + 1?</p><choiceInteraction "
            f'responseIdentifier="R">{options}</choiceInteraction></itemBody></assessmentItem>'
        )

    return packed({f"items/{n}.xml": item(n) for n in range(size)})


def _id(n: int) -> str:
    return md5(str(n).encode(), usedforsecurity=False).hexdigest()


def sheet(format: str, size: int) -> bytes:
    rows = [[f"What is {n} + 1?", *(str(n + step) for step in range(4)), "B"] for n in range(size)]
    return write_table(format, "Questions", ["question", *"ABCD", "answer"], rows)


def roster(format: str, size: int) -> bytes:
    rows = [[f"{n:06}", f"Học Sinh {n}"] for n in range(size)]
    return write_table(format, "Class", ["Mã", "Họ tên"], rows)


FILES: dict[str, Callable[[int], bytes]] = {
    "GIFT": gift,
    "Aiken": aiken,
    "Moodle XML": moodle_xml,
    "QTI 1.2": canvas_export,
    "QTI 2.1": qti_2_package,
    "CSV questions": partial(sheet, "csv"),
    "XLSX questions": partial(sheet, "xlsx"),
    "CSV roster": partial(roster, "csv"),
    "XLSX roster": partial(roster, "xlsx"),
}


def count(name: str, data: bytes) -> int:
    if "roster" in name:
        return len(read_roster(data, ImportLimits()).students)
    return len(read_bank(data).questions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2500, 10_000])
    parser.add_argument("--memory", action="store_true", help="also trace memory, in a second run")
    options = parser.parse_args()
    for name, make in FILES.items():
        for size in options.sizes:
            data, wall, cpu = make(size), time.perf_counter(), time.process_time()
            assert count(name, data) == size
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            line = f"{name:15}{size:7,}  {wall:5.2f} s  {cpu:5.2f} s CPU"
            if options.memory:
                tracemalloc.start()
                count(name, data)
                line += f"  {tracemalloc.get_traced_memory()[1] / 2**20:5.1f} MB of Python objects"
                tracemalloc.stop()
            print(line, flush=True)


if __name__ == "__main__":
    main()
