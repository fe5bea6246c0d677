"""The long chaos run, or a soak, on throw-away servers."""

import argparse
import time
from contextlib import ExitStack, closing
from tempfile import TemporaryDirectory

from tests.chaos.checks import Checks
from tests.chaos.load import Load
from tests.chaos.soak import soak
from tests.chaos.storm import SETTINGS, Storm, last_errors
from tests.lti.launching import SETTINGS as LMS_SETTINGS
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

UNFINISHED = """SELECT workflow_type, status, next_step, lost_leases, count(*) FROM ops_workflows
    WHERE status <> 'completed' GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=20_000)
    parser.add_argument("--per-second", type=float, help="[default: 100, or 20 in a soak]")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--soak", type=float, metavar="MINUTES", help="Break nothing; watch memory."
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres(durable=True)))
        redis = stack.enter_context(closing(Redis()))
        settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        settings |= LMS_SETTINGS if options.soak else LMS_SETTINGS | SETTINGS
        folder = stack.enter_context(TemporaryDirectory())
        site = stack.enter_context(closing(Site(folder, **settings)))
        try:
            if options.soak:
                report(soak(site, options.soak, options.per_second or 20, options.seed))
                print(*warnings_in(site), sep="\n")
            else:
                chaos(Storm(site, postgres, redis, options.seed), options)
        except BaseException:
            print(last_errors(site, 40))
            print("Unfinished:", *site.sql(UNFINISHED), sep="\n")
            raise


def warnings_in(site):
    """In a soak nothing is broken, so each of them needs an explanation."""
    return [line for line in site.log.read_text().splitlines() if '"level":"info"' not in line]


def chaos(storm, options):
    with closing(Load(storm.site.new_school(), options.submissions, options.seed)) as load:
        began = time.monotonic()
        storm.run(load, options.per_second or 100)
        print(f"Sent in {storm.sent_at - began:.0f} s, done in {time.monotonic() - began:.0f} s.")
        checks = Checks(load)
        checks.all_but_the_replay()
        checks.replay()
    report(load)
    print("Every learner equals a replay.")
    print("Faults:", dict(storm.tally))
    print(f"Work resumed at most {max(storm.resumed_after):.1f} s after a worker's death.")


def report(load):
    ledger, lms = load.ledger, load.room.lms
    ran_out = sum(not sitting.submission_id for sitting in ledger.sittings.values())
    print(
        f"{len(ledger):,} submissions: {len(ledger.quizzes):,} quizzes, "
        f"{len(ledger.practice):,} answers in practice, and {len(ledger.sittings):,} timed "
        f"attempts, of which {ran_out:,} ended at their deadline.\n"
        "Every acknowledged save, hand-in and answer is stored, and was processed exactly once.\n"
        f"Each of the LMS's {len(lms.cells):,} cells shows the score that counts."
    )
    print("Replies:", dict(load.tally))


if __name__ == "__main__":
    main()
