"""Does a burst slow down as the database fills, as learners age, or as quizzes grow?"""

import argparse
import json

from benchmarks.product import Race, installation
from benchmarks.timing import UNTIMED

BURST = 2000 + UNTIMED
VETERANS, SUBMISSIONS_EACH = 100, 1000
# Calibration runs on its own queue, and would fall into one of the bursts by chance.
SETTINGS = {"QUIZLOOP_CALIBRATION_INTERVAL_SECONDS": 10**6}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedded", action="store_true")
    scaled = not parser.parse_args().embedded
    with installation(scaled, **SETTINGS) as (site, roles):

        def report(case, race, students):
            print(json.dumps({"case": case, **race.run(students)}), flush=True)

        race, long = Race(site, roles), Race(site, roles, questions=100)
        report("empty database", race, race.enrol(BURST))
        report("100 questions", long, long.enrol(BURST))
        veterans = race.enrol(VETERANS)
        race.give_history(veterans, SUBMISSIONS_EACH)
        report("a million evidence rows", race, race.enrol(BURST))
        report("10,000 answers behind each", race, (veterans * BURST)[:BURST])


if __name__ == "__main__":
    main()
