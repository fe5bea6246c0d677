"""A statement that goes straight to the driver fails as any other does."""

import pytest
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError, IntegrityError

from app.core.database import is_outage
from app.learners.models import SkillStates
from app.learners.store import Learner, load_learners, save_states
from engines.learner import LearnerState

KEY = ("student", "course")


@pytest.mark.parametrize(
    "statement", [lambda db: load_learners(db, [KEY]), lambda db: save_states(db, [Learner(*KEY)])]
)
def test_a_lost_connection_is_an_outage_and_is_not_used_again(postgres_site, statement):
    school = postgres_site.new_school()

    def lose_it_first():
        with school.writing() as db:
            own = db.scalar(select(func.pg_backend_pid()))
            postgres_site.sql("SELECT pg_terminate_backend(:own, 5000)", own=own)
            statement(db)

    with pytest.raises(DBAPIError) as raised:
        lose_it_first()
    assert is_outage(raised.value)
    with school.writing() as db:
        statement(db)


def test_an_error_on_a_live_connection_is_no_outage(school):
    row = {"student_id": "s", "course_id": "c", "folded_through": "", "saves": 1}
    with pytest.raises(IntegrityError) as raised, school.writing() as db:
        db.insert_many(SkillStates, [row, row], state=LearnerState())
    assert not is_outage(raised.value)


def test_a_connection_that_was_closed_while_idle_costs_no_request(postgres_site):
    school = postgres_site.new_school()
    with school.writing() as db:
        own = db.scalar(select(func.pg_backend_pid()))
    postgres_site.sql("SELECT pg_terminate_backend(:own, 5000)", own=own)
    with school.writing() as db:
        assert db.scalar(select(func.pg_backend_pid())) != own
