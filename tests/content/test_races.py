"""People who act on one run at the same moment, on PostgreSQL and Redis, with two workers.

The test holds the lock that the requests need until each of them is waiting for it. So they
always overlap, and each has read the run before any has changed it.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import permutations

import pytest

from app.base.workflows.models import Workflow
from app.courses.curriculum.models import Course
from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.support.classroom import Classroom, behave
from tests.support.model_replies import FRACTIONS, READING, template
from tests.support.scripted_model import ScriptedServer, error
from tests.support.servers import until
from tests.support.site import Site

PACKAGE = "/api/knowledge-packages/kp"
BLOCKED = (
    "SELECT count(*) FROM pg_stat_activity "
    "WHERE wait_event_type = 'Lock' AND datname = current_database()"
)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres, module_redis):
    servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": module_redis.url}
    folder = tmp_path_factory.mktemp("site")
    with ScriptedServer() as model, closing(Site(folder, **servers, **model.variables)) as site:
        for _ in range(2):
            site.start("worker", "--queues", "jobs,models")
        site.start("web")
        yield site, model


@pytest.fixture
def model(cluster):
    behave(model := cluster[1])
    return model


@pytest.fixture
def room(cluster, model):
    return Classroom(cluster[0].new_school())


@contextmanager
def holding(room, table, id):
    """Gives a function that waits until so many others are blocked."""
    with room.school.writing() as db:
        db.need(table, id, "row", lock=True)
        yield lambda count: until(lambda: room.school.site.sql(BLOCKED)[0][0] >= count, "the lock")


def race(room, table, id, *moves):
    with ThreadPoolExecutor(len(moves)) as pool, holding(room, table, id) as wait_for_blocked:
        started = []
        for move in moves:
            started.append(pool.submit(move))
            wait_for_blocked(len(started))
    return [each.result() for each in started]


def post(client, url, body=None):
    return lambda: client.call("POST", url, body).status_code


def moves_on(run):
    """Each is made by a volunteer of its own, who has read the same revision."""
    seen = run.read()
    bodies = {
        "approve": ("approve", {}),
        "reject": ("reject", {"reason": "No."}),
        "send_back": ("reject", {"reason": "Dull.", "feedback": "Use food."}),
        "edit": ("edit", {"drafts": [{"id": seen["items"][0]["id"], "body": "Edited."}]}),
        "edit_package": ("edit", {"package": {"definition": "Edited."}}),
    }
    volunteers = run.room.school.users("volunteer", len(bodies))
    return {
        name: post(volunteer, run.url(action), body | {"revision": seen["revision"]})
        for volunteer, (name, (action, body)) in zip(volunteers, bodies.items(), strict=True)
    }


@pytest.mark.parametrize(
    "names",
    [
        ("approve", "approve"),
        ("send_back", "send_back"),
        ("edit", "edit"),
        ("edit", "reject"),
        *permutations(("approve", "reject")),
        *permutations(("approve", "send_back")),
        *permutations(("approve", "edit")),
        *permutations(("approve", "edit_package")),
    ],
    ids="-".join,
)
def test_of_two_decisions_one_is_carried_out_and_the_other_leaves_no_trace(room, names):
    run = room.produce().wait()
    moves = moves_on(run)

    statuses = race(room, Workflow, run.id, *(moves[name] for name in names))

    assert sorted(statuses) == [200, 409]
    room.school.settle()
    winner, after = names[statuses.index(200)], run.read()
    stage = {"approve": "published", "reject": "rejected"}.get(winner, "waiting")
    assert [each["action"] for each in after["decisions"]] == [winner]
    assert (after["run"]["stage"], after["run"]["round"]) == (stage, 1 + (winner == "send_back"))
    assert (after["items"][0]["body"] == "Edited.") == (winner == "edit")
    assert len(room.versions()) == 1 + (winner == "edit_package")
    drafted = {each["id"] for each in after["items"]}
    assert room.live() == (drafted if winner == "approve" else {"old"})


@pytest.mark.parametrize("order", [1, -1])
def test_a_run_that_is_approved_and_cancelled_is_published_whole_or_not_at_all(room, order):
    run = room.produce().wait()
    moves = [moves_on(run)["approve"], post(room.admin, run.url("cancel"))]

    _, cancelled = race(room, Workflow, run.id, *moves[::order])[::order]

    room.school.settle()
    after = run.read()
    published = (409, "published", {each["id"] for each in after["items"]})
    assert (cancelled, after["run"]["stage"], room.live()) in [
        (200, "cancelled", {"old"}),
        published,
    ]


def test_two_reviewers_who_save_different_drafts_both_keep_their_work(room):
    run = room.produce().wait()
    readers = [Reader.signed_in(one, served=True) for one in room.school.users("volunteer", 2)]
    pages = [f"/reviews/{run.id}/drafts/{each['id']}" for each in run.read()["items"]]
    saves = [
        partial(press, reader, reader.get(page), "Save", {"drafts.0.title": title})
        for reader, page, title in zip(readers, pages, ("Mine", "Yours"), strict=True)
    ]

    race(room, Workflow, run.id, *saves)

    assert [each["title"] for each in run.read()["items"]] == ["Mine", "Yours"]


def test_of_two_rollbacks_one_takes_effect(room):
    (run := room.produce().wait()).publish()
    moves = [post(one, run.url("rollback")) for one in (room.teacher, room.admin)]

    assert sorted(race(room, Workflow, run.id, *moves)) == [200, 409]
    assert [each["action"] for each in run.read()["decisions"]] == ["approve", "roll_back"]
    assert room.live() == {"old"}


def test_two_teachers_who_draft_again_after_a_failure_resume_one_run(room, model):
    run = room.produce().wait()
    model.on("write_reading", error(402), READING)
    run.decide("reject", reason="Dull.", feedback="Use food.")
    run.wait("failed")
    moves = [post(one, f"{PACKAGE}/produce") for one in (room.teacher, room.admin)]

    assert sorted(race(room, Workflow, run.id, *moves)) == [202, 409]
    run.wait()
    assert room.school.count("cf_productions") == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_teachers_save_survives_a_correction_of_the_package_at_the_same_moment(room, order):
    run = room.produce().wait()
    changed = {"skill_id": "sk_frac", **FRACTIONS, "definition": "The teacher's."}
    moves = [moves_on(run)["edit_package"], partial(room.teacher.put, PACKAGE, changed)]

    race(room, Course, "course", *moves[::order])
    run.publish()

    assert len(room.versions()) == 3
    assert room.teacher.get(PACKAGE)["definition"] == "The teacher's."


def test_lessons_and_an_addition_that_are_published_at_once_both_arrive(room, model):
    lessons = room.produce().wait()
    model.on("write_templates", {"templates": [template()]})
    addition = room.produce(add=["practice"]).wait()

    with holding(room, Course, "course") as wait_for_blocked:
        for run in (lessons, addition):
            run.decide("approve")
        wait_for_blocked(1)

    drafts, [practice] = (run.wait("completed").read()["items"] for run in (lessons, addition))
    assert room.live() == {each["id"] for each in drafts}
    assert room.teacher.get(f"/api/questions/{practice['questions'][0]['id']}")["variables"]
