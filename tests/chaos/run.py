"""The long chaos run, or a soak, on throw-away servers and with default settings."""

import argparse
from contextlib import ExitStack, closing
from tempfile import TemporaryDirectory

from tests.chaos.soak import soak
from tests.chaos.storm import SETTINGS, Storm
from tests.support.servers import Postgres, Redis
from tests.support.site import Site


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=20_000)
    parser.add_argument("--per-second", type=float, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--soak", type=float, metavar="MINUTES", help="Break nothing; watch memory."
    )
    options = parser.parse_args()
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres(durable=True)))
        redis = stack.enter_context(closing(Redis()))
        servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        folder = stack.enter_context(TemporaryDirectory())
        settings = servers if options.soak else servers | SETTINGS
        site = stack.enter_context(closing(Site(folder, **settings)))
        try:
            if options.soak:
                soak(site, options.soak)
                return
            storm = Storm(site, postgres, redis, options.seed)
            storm.run(options.submissions, options.per_second)
        except BaseException:
            print(site.log.read_text()[-20_000:])
            raise
        print("Every 202 was processed exactly once, and every learner equals a replay.")
        print(dict(storm.tally))
        print(f"Work resumed at most {max(storm.resumed_after):.1f} s after a worker's death.")


if __name__ == "__main__":
    main()
