from datetime import timedelta

from sqlalchemy import update

from app.core.clock import now
from app.learners.following import finish_activities
from app.learners.models import Recommendation
from tests.support.courses import ladder, picks


def test_advice_given_after_the_clock_steps_back_is_still_the_current_one(school):
    _, [student] = school.open_class(ladder())

    def current():
        return student.get(f"/api/learners/{student.id}/recommendation")

    student.take("quiz0", picks(0, "aaaa"))
    with school.writing() as db:
        db.execute(update(Recommendation).values(as_of=now() + timedelta(minutes=2)))

    latest = student.take("quiz1", picks(1, "bbbb"))["recommendation"]
    assert current() == latest
    with school.writing() as db:
        finish_activities(db, [(student.id, "course", "read1", now())])
    assert current()["activity_id"] == "practise1"
    listed = student.get(f"/api/learners/{student.id}/recommendations")["items"]
    assert [one["id"] for one in listed[:2]] == [current()["id"], latest["id"]]
