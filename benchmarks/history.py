"""Does a burst slow down as the database fills, as learners' histories grow, or as quizzes grow?

The cases run in turn on installations that are all up at once, so a change in the machine's speed
affects them all.
"""

import argparse
import json
import sys
from contextlib import ExitStack
from statistics import median

from benchmarks.installation import running_site
from benchmarks.timing import UNTIMED
from benchmarks.workload import Workload

BURST, OLD_LEARNERS = 2000 + UNTIMED, 100
EMPTY = "an empty database"


def cases(stack, scaled, submissions_each):
    """Returns each case's workload, and a function that gives the students for one burst."""
    empty, long, full = (
        Workload(*stack.enter_context(running_site(scaled)), questions)
        for questions in (10, 100, 10)
    )
    old_learners = full.enrol(OLD_LEARNERS)
    full.give_history(old_learners, submissions_each)
    return {
        EMPTY: (empty, lambda: empty.enrol(BURST)),
        "a full database": (full, lambda: full.enrol(BURST)),
        "100 learners with a long past": (full, lambda: (old_learners * BURST)[:BURST]),
        "one learner with a long past": (full, lambda: old_learners[:1] * BURST),
        "100 questions": (long, lambda: long.enrol(BURST)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--past", type=int, default=1000, help="earlier quizzes of each learner")
    options, rounds = parser.parse_args(), {}
    with ExitStack() as stack:
        prepared = cases(stack, not options.embedded, options.past)
        for _ in range(options.rounds):
            for case, (workload, students) in prepared.items():
                runs = rounds.setdefault(case, [])
                runs.append(workload.run(students()))
                runs[-1]["against_empty"] = round(runs[-1]["per_s"] / rounds[EMPTY][-1]["per_s"], 2)
                print(case, runs[-1], file=sys.stderr)
    for case, runs in rounds.items():
        print(
            json.dumps({"case": case} | {name: median(r[name] for r in runs) for name in runs[0]})
        )


if __name__ == "__main__":
    main()
