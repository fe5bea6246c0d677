"""Times the console's preview of a paper through a real server, in each format and size.

python -m benchmarks.paper_preview [--sizes 50 500]

Each question has five equations and a solution, and every fifth has a picture. Each row gets a new
server with 2 GB of address space, which has shown one small preview before.
"""

import argparse
import io
import re
import resource
import time

import psutil
import requests
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from benchmarks.installation import temporary_site
from benchmarks.timing import peak_megabytes

CAP = 2 * 2**30
STEM = "Một cửa hàng bán hết số gạo trong kho sau nhiều ngày. Tính giá trị của biểu thức"
SOLUTION = "Quy đồng mẫu số, rồi cộng các tử số và rút gọn phân số vừa nhận được. " * 3


def word(size: int) -> bytes:
    document = Document()
    for n in range(1, size + 1):
        document.add_paragraph(f"Câu {n}. {STEM} ")._p.append(_fraction(n, 7))
        if n % 5 == 0:
            picture = io.BytesIO()
            Image.effect_noise((240, 160), n).save(picture, "PNG")
            document.add_picture(picture)
        options = document.add_paragraph()
        for step, letter in enumerate("ABCD"):
            options.add_run(f"\t{letter}. ").underline = step == n % 4
            options._p.append(_fraction(n, step + 2))
        document.add_paragraph(f"Lời giải: {SOLUTION}")
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _fraction(above: int, below: int):
    parts = (
        f"<m:{at}><m:r><m:t>{n}</m:t></m:r></m:{at}>" for at, n in (("num", above), ("den", below))
    )
    return parse_xml(f"<m:oMath {nsdecls('m')}><m:f>{''.join(parts)}</m:f></m:oMath>")


def text(size: int) -> bytes:
    def question(n: int) -> str:
        options = (
            f"{'*' * (at == n % 4)}{x}. $\\frac{{{n}}}{{{at + 2}}}$" for at, x in enumerate("ABCD")
        )
        return "\n".join([f"Câu {n}. {STEM} $\\frac{{{n}}}7$", *options, f"Lời giải: {SOLUTION}\n"])

    return "".join(map(question, range(1, size + 1))).encode()


def latex(size: int) -> bytes:
    def question(n: int) -> str:
        marks = ["\\True " * (at == n % 4) for at in range(4)]
        options = "".join(f"{{{mark}$\\frac{{{n}}}{{{at + 2}}}$}}" for at, mark in enumerate(marks))
        stem = f"{STEM} $\\frac{{{n}}}7$"
        return f"\\begin{{ex}}\n{stem}\n\\choice{options}\n\\loigiai{{{SOLUTION}}}\n\\end{{ex}}\n"

    return "".join(map(question, range(1, size + 1))).encode()


def measure(make, size: int) -> None:
    with temporary_site(postgres=False) as (site, _):
        server = psutil.Process(site.start("serve").pid)
        server.rlimit(resource.RLIMIT_AS, (CAP, CAP))
        school = site.new_school()
        teacher, _ = school.open_class({"title": "Maths"}, students=0)
        school.admin.patch(f"/api/users/{teacher.id}", {"password": "correct horse"})
        browser = requests.Session()
        browser.trust_env = False

        def send(page: str, path: str, fields: dict[str, str], **files) -> str:
            token = re.search(r'"csrf_token" value="(.+?)"', browser.get(site.url + page).text)[1]
            data = {"csrf_token": token, **fields}
            return browser.post(site.url + path, data=data, files=files).text

        login = {"login": teacher.id, "password": "correct horse", "school": school.id}
        send("/login", "/login", login)
        line, page = f"{make.__name__:6}{size:5}", "/courses/course/import"
        for step, count in (("first", 2), ("paper", size)):
            file, before = ("paper", make(count)), server.memory_info().rss
            wall, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
            assert send(page, f"{page}/questions", {}, file=file).count("data-question") == count
            wall, cpu = time.perf_counter() - wall, sum(server.cpu_times()[:2]) - cpu
            line += f"   {step} {wall:5.2f} s ({cpu:4.2f} s server CPU)"
        grown = (server.memory_info().rss - before) / 2**20
        peak = peak_megabytes(server.pid)
        print(f"{line}   memory +{grown:.0f} MB, peak {peak:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 500])
    for size in parser.parse_args().sizes:
        for make in (word, text, latex):
            measure(make, size)


if __name__ == "__main__":
    main()
