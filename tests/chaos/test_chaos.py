from contextlib import closing

import pytest

from tests.chaos.storm import SETTINGS, Storm
from tests.support.servers import Postgres


@pytest.mark.usefixtures("postgres")
def test_every_202_is_processed_exactly_once_whatever_breaks(new_site, redis):
    quick = {"QUIZLOOP_LEASE_SECONDS": 3, "QUIZLOOP_RECONCILE_SECONDS": 0.5}
    with closing(Postgres()) as own:
        site = new_site(DATABASE_URL=own.new_database(), REDIS_URL=redis.url, **SETTINGS, **quick)
        storm = Storm(site, own, redis, seed=1)
        storm.run(submissions=400, per_second=20)
    assert all(storm.tally[fault.__name__] for fault in storm.faults)
    assert storm.tally["messages repeated"]
    assert storm.tally[503]
    assert storm.tally["retries used"] == 0
