from contextlib import closing
from dataclasses import replace
from unittest.mock import patch

import pytest

from tests.chaos.checks import Checks
from tests.chaos.load import LINKED_QUIZ, Load
from tests.chaos.storm import SETTINGS, Storm
from tests.lti.launching import SETTINGS as LMS_SETTINGS
from tests.support.servers import Postgres

QUICK = {
    "QUIZLOOP_LEASE_SECONDS": 3,
    "QUIZLOOP_RECONCILE_SECONDS": 0.5,
    "QUIZLOOP_RELEASE_CHECK_SECONDS": 0.5,
    "QUIZLOOP_WEBHOOK_BACKOFF_SECONDS": 0.1,
    "QUIZLOOP_WEBHOOK_POLL_SECONDS": 0.5,
}


@pytest.mark.usefixtures("postgres")
def test_all_that_is_acknowledged_counts_exactly_once_whatever_breaks(new_site, redis):
    settings = SETTINGS | LMS_SETTINGS | QUICK
    with closing(Postgres()) as own:
        site = new_site(DATABASE_URL=own.new_database(), REDIS_URL=redis.url, **settings)
        storm = Storm(site, own, redis, seed=1)
        with closing(Load(site.new_school(), submissions=200, seed=1)) as load:
            storm.run(load, per_second=10)
            checks = Checks(load)
            checks.all_but_the_replay()
            checks.replay()
            assert_each_check_can_fail(checks)
    assert all(storm.tally[fault.__name__] for fault in storm.faults)
    assert storm.tally["messages repeated"]
    assert storm.tally["scores turned away"]
    assert storm.tally["retries used"] == 0
    assert load.tally[503]
    assert load.tally["exams released"] == 2


def assert_each_check_can_fail(checks):
    """Makes the two sides of each check differ, as a lost, doubled or altered record would."""
    ledger, cells = checks.ledger, checks.load.room.lms.cells

    def fails(check, message, records, changed):
        with patch.dict(records, changed, clear=True), pytest.raises(AssertionError, match=message):
            check()

    for check, records in (checks.quizzes, ledger.quizzes), (checks.practice, ledger.practice):
        (key, work), *others = records.items()
        fails(check, "differ in 1", records, records | {"lost": work})
        fails(check, "differ in 1", records, dict(others))
        fails(check, "differ in 1", records, records | {key: work._replace(picked={})})
        fails(checks.workflows, "of each", records, dict(others))

    sittings = ledger.sittings
    # The first student walks away, so their saves were handed in by the server.
    (key, left), *others = sorted(sittings.items(), key=lambda one: bool(one[1].submission_id))
    assert left.submission_id is None
    fails(checks.attempts, "one for each", sittings, dict(others))
    fails(checks.attempts, "one for each", sittings, sittings | {("lost", "exam0"): left})
    for message, change in {
        "Saves differ": {"saved": left.saved | {"lost": "a"}},
        "Another hand-in": {"submission_id": "lost"},
        "Another attempt": {"attempt_id": "lost"},
    }.items():
        fails(checks.attempts, message, sittings, sittings | {key: replace(left, **change)})

    for item in (LINKED_QUIZ, "exam0"):
        key = next(key for key in cells if key[0] == item)
        stale = cells[key] | {"scoreGiven": cells[key]["scoreGiven"] + 1}
        fails(checks.lms, "differ in 1", cells, cells | {key: stale})
        fails(checks.lms, "differ in 1", cells, {k: v for k, v in cells.items() if k != key})

    practised = "SELECT id FROM lrn_submissions WHERE quiz_id IS NULL"
    checks.school.site.sql(
        f"UPDATE evd_evidence SET outcome = 1 - outcome WHERE submission_id IN ({practised})"
    )
    with pytest.raises(AssertionError, match="A replay gives another state"):
        checks.replay()
