"""Does a burst slow down as the database fills, as learners age, or as quizzes grow?

The cases take turns, on installations that stand side by side, so the machine's drift hits all.
"""

import argparse
import json
import sys
from contextlib import ExitStack
from statistics import median

from benchmarks.product import Race, installation
from benchmarks.timing import UNTIMED

BURST, VETERANS = 2000 + UNTIMED, 100
EMPTY = "an empty database"


def cases(stack, scaled, submissions_each):
    """Each is a race, and what gives it the students for a burst."""
    empty, long, full = (
        Race(*stack.enter_context(installation(scaled)), questions) for questions in (10, 100, 10)
    )
    veterans = full.enrol(VETERANS)
    full.give_history(veterans, submissions_each)
    return {
        EMPTY: (empty, lambda: empty.enrol(BURST)),
        "a full database": (full, lambda: full.enrol(BURST)),
        "100 learners with a long past": (full, lambda: (veterans * BURST)[:BURST]),
        "one learner with a long past": (full, lambda: veterans[:1] * BURST),
        "100 questions": (long, lambda: long.enrol(BURST)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--past", type=int, default=1000, help="earlier quizzes of each of 100")
    options, rounds = parser.parse_args(), {}
    with ExitStack() as stack:
        prepared = cases(stack, not options.embedded, options.past)
        for _ in range(options.rounds):
            for case, (race, students) in prepared.items():
                runs = rounds.setdefault(case, [])
                runs.append(race.run(students()))
                runs[-1]["against_empty"] = round(runs[-1]["per_s"] / rounds[EMPTY][-1]["per_s"], 2)
                print(case, runs[-1], file=sys.stderr)
    for case, runs in rounds.items():
        print(
            json.dumps({"case": case} | {name: median(r[name] for r in runs) for name in runs[0]})
        )


if __name__ == "__main__":
    main()
