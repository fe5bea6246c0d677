"""On SQLite writers take turns anyway, so these run on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.core.errors import Conflict
from app.features.users.service import change_user
from tests.support.servers import until

WAITING = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"


def overlap(school, first, second):
    """The second change is made while the first is written, but not yet committed."""

    def change_alone():
        with school.writing() as db:
            change_user(db, *second)

    with ThreadPoolExecutor(1) as pool, school.writing() as db:
        change_user(db, *first)
        later = pool.submit(change_alone)
        until(lambda: later.done() or school.site.sql(WAITING))
    later.result()


def test_saving_a_profile_does_not_undo_a_demotion(postgres_site):
    school = postgres_site.new_school()
    [user] = school.users("admin")
    overlap(school, (user.id, {"role": "student"}), (user.id, {"locale": "vi"}))
    saved = user.get("/api/me")
    assert (saved["role"], saved["locale"]) == ("student", "vi")


def test_two_admins_cannot_retire_each_other_at_once(postgres_site):
    school = postgres_site.new_school()
    [other] = school.users("admin")
    with pytest.raises(Conflict):
        overlap(school, (other.id, {"retired": True}), ("admin", {"retired": True}))
