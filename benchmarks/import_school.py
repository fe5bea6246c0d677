"""Imports through a real server: a bank in each format, the same bank again, and a roster.

python -m benchmarks.import_school [--database sqlite postgres] [--sizes 2500 10000]

Each size gets a new server, so that the growth of its memory is that size's.
"""

import argparse
import tempfile
import time
from contextlib import ExitStack, closing

import psutil

from benchmarks.import_files import FILES
from tests.support.servers import Postgres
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
            with ExitStack() as stack:
                folder, settings = stack.enter_context(tempfile.TemporaryDirectory()), {}
                if database == "postgres":
                    settings["DATABASE_URL"] = stack.enter_context(
                        closing(Postgres())
                    ).new_database()
                measure(stack.enter_context(closing(Site(folder, **settings))), database, size)


if __name__ == "__main__":
    main()
