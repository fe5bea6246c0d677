"""A run that waits for a person is a row and nothing more."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select, update

from app.features.content import waiting
from app.features.content.models import Decision, Production
from tests.support.classroom import SHORT_LEASES, Classroom
from tests.support.servers import kill
from tests.support.statements import statements


def test_a_waiting_run_survives_the_loss_of_every_process_and_of_redis(new_site, redis):
    site = new_site("postgres", REDIS_URL=redis.url, **SHORT_LEASES)
    worker = site.start("worker", "--queues", "jobs,models")
    room = Classroom(site.new_school(in_process=True))
    run = room.produce().wait()

    kill(worker)
    redis.close()
    run.decide("approve")
    redis.start()
    site.start("worker", "--queues", "jobs")
    site.start("beat")

    assert {each["id"] for each in run.wait("completed").read()["items"]} == room.live()


def test_the_poll_carries_out_a_stored_decision_whose_run_still_waits(room):
    run = room.produce().wait()
    decided = {"action": "approve", "revision": run.read()["revision"], "decided_by": "someone"}
    with room.school.writing() as db:
        db.add(Decision(id=f"dec_{run.id}", workflow_id=run.id, **decided))

    waiting.poll(room.school.site.runtime)
    # This process cannot ring the server's workers, who would otherwise wait for the lease to end.
    room.school.site.sql(
        "UPDATE ops_workflows SET lease_expires_at = created_at WHERE id = :id", id=run.id
    )

    assert run.wait("completed").read()["run"]["stage"] == "published"


def test_a_poll_of_a_thousand_runs_is_one_query_and_reminds_once_of_an_overdue_one(room):
    school, run = room.school, room.produce().wait()
    at = datetime.now(UTC)
    with school.writing() as db:
        same = {"course_id": "course", "knowledge_package_id": "kp", "version_number": 1}
        rest = {"requested_by": "someone", "last_round": 3, "stage": "waiting", "announced_at": at}
        rows = [{"id": f"{run.id}_{n}"} for n in range(999)]
        db.insert_many(Production, rows, skill_id="sk_frac", **same, **rest)

    with statements(school.site) as quiet:
        waiting.poll(school.site.runtime)
    with school.writing() as db:
        db.execute(
            update(Production).filter_by(id=run.id).values(announced_at=at - timedelta(days=3))
        )
    waiting.poll(school.site.runtime)
    with statements(school.site) as reminded:
        waiting.poll(school.site.runtime)

    assert (len(quiet), len(reminded)) == (1, 1)
    with school.reading() as db:
        assert db.scalars(select(Production.id).where(Production.announced_at > at)).all() == [
            run.id
        ]
