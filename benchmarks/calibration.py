"""Times a large import and its calibration on `quizloop serve`, and the submissions meanwhile.

python -m benchmarks.calibration [ANSWERS]
"""

import gzip
import random
import sys
import time
from itertools import cycle
from statistics import median

import psutil

from benchmarks.installation import temporary_site
from benchmarks.timing import seconds
from tests.support.courses import ladder, picks

SKILLS, QUESTIONS, ANSWERS_EACH = 50, 10, 200


def past_answers(count):
    rng, lines = random.Random(1), ["student_id,item_id,skill_ids,correct"]
    for n in range(count):
        question = f"q{rng.randrange(SKILLS)}_{rng.randrange(QUESTIONS)}"
        lines.append(f"old{n // ANSWERS_EACH},{question},,{rng.random() < 0.7:d}")
    return gzip.compress("\n".join(lines).encode(), 1)


def seconds_to_results(student):
    return seconds(student.take, "quiz0", picks(0, "abab"))


def main(count):
    with temporary_site() as (site, _):
        server = psutil.Process(site.start("serve").pid)
        school = site.new_school()
        teacher, students = school.open_class(ladder(SKILLS, QUESTIONS), students=100)
        rotation = cycle(students)
        quiet = [seconds_to_results(next(rotation)) for _ in range(20)]
        log, memory, began = past_answers(count), server.memory_info().rss, time.perf_counter()
        started = teacher.post("/api/courses/course/past-responses", files={"file": log})
        imported, busy, peak = time.perf_counter(), [], memory
        while school.status(started["workflow_id"])["status"] != "completed":
            busy.append(seconds_to_results(next(rotation)))
            peak = max(peak, server.memory_info().rss)
        print(f"{count:,} answers: imported in {imported - began:.1f} s, ", end="")
        print(f"calibrated in {time.perf_counter() - imported:.1f} s.")
        print(f"While calibrating, the server grew by {(peak - memory) / 1e6:.0f} MB.")
        for title, waits in (("quiet", quiet), ("while calibrating", busy)):
            print(f"To results, {title}: median {median(waits):.2f} s, most {max(waits):.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500_000)
