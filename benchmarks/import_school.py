"""Times imports through a real server: a bank in each format, the same bank again, and a roster.

python -m benchmarks.import_school [--database sqlite postgres] [--sizes 2500 10000]

Each size gets a new server, so that its memory is measured apart from that of the others.
"""

import argparse
import time

import psutil

from benchmarks.import_files import FILES
from benchmarks.installation import temporary_site
from tests.support.site import Site


def measure(site: Site, label: str, size: int) -> None:
    server = psutil.Process(site.start("serve").pid)
    idle = peak = server.memory_info().rss
    for name, make in FILES.items():
        teacher, _ = site.new_school().open_class({"title": "Maths"}, students=0)
        path = "classes/class/roster" if "roster" in name else "courses/course/questions/import"
        file, line = {"file": ("upload", make(size))}, f"{label:9}{name:15}{size:7,}"
        for step, created in (("first", size), ("again", 0)):
            wall, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
            assert teacher.post(f"/api/{path}", files=file)["created"] == created
            wall, cpu = time.perf_counter() - wall, sum(server.cpu_times()[:2]) - cpu
            line += f"   {step} {wall:5.2f} s ({cpu:5.2f} s server CPU)"
            peak = max(peak, server.memory_info().rss)
        print(line, flush=True)
    print(f"{label:9}server memory grew by {(peak - idle) / 2**20:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", nargs="+", default=["sqlite", "postgres"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000])
    options = parser.parse_args()
    for database in options.database:
        for size in options.sizes:
            with temporary_site(postgres=database == "postgres") as (site, _):
                measure(site, database, size)


if __name__ == "__main__":
    main()
