from app.base.identity.actor import Actor, Role
from app.core.errors import NotFound
from app.pipeline.results import results_for
from tests.learners.by_hand import work_through
from tests.support.courses import ladder, picks
from tests.support.statements import statements


def test_polls_share_their_statements_and_each_gets_only_its_own(new_site, database):
    site = new_site(database)
    school = site.new_school(in_process=True)
    _, students = school.open_class(ladder(), students=6)
    receipts = [one.hand_in("quiz0", picks(0, "a" * n)) for n, one in enumerate(students[:5])]
    work_through(site)
    receipts.append(students[5].hand_in("quiz0", picks(0, "aaaa")))
    asks = [
        (Actor(school.id, one.id, Role.STUDENT), receipt["submission_id"])
        for one, receipt in zip(students, receipts, strict=True)
    ]

    with school.reading() as db:
        with statements(site) as sent:
            *done, waiting = results_for(db, asks)
        nosy, missing, own = results_for(db, [(asks[0][0], asks[1][1]), (asks[0][0], "x"), asks[1]])

    assert len(sent) == 2
    assert [sum(answer.score for answer in one.answers) for one in done] == [0, 1, 2, 3, 4]
    assert [one.recommendation.student_id for one in done] == [one.id for one in students[:5]]
    assert (waiting.workflow_status, waiting.answers, waiting.recommendation) == (
        "pending",
        [],
        None,
    )
    assert (type(nosy), type(missing), own.submission.score) == (NotFound, NotFound, 1)


def test_a_status_poll_is_two_statements_after_the_tokens(new_site):
    site = new_site()
    _, [student] = site.new_school(in_process=True).open_class(ladder())
    receipt = student.hand_in("quiz0", picks(0, "a"))
    work_through(site)
    with statements(site) as sent:
        assert student.get(receipt["urls"]["status"])["progress"]["completed_steps"] == 5
    assert len(sent) == 3
