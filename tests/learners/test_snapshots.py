from app.learners import mastery, snapshots
from engines.learner import apply_attempt
from tests.learners.by_hand import work_through
from tests.support.audit import assert_equal_to_a_replay
from tests.support.courses import ladder, picks


def test_a_mark_applies_only_what_came_since_a_snapshot_and_ends_as_a_whole_replay_does(
    new_site, database, monkeypatch
):
    site = new_site(database, QUIZLOOP_STUDENT_WRITES_PER_MINUTE=0)
    school, taken = site.new_school(in_process=True), 2 * snapshots.EVERY + 3
    teacher, [student] = school.open_class(ladder())
    ids = [student.hand_in("quiz0", picks(0, "abab"))["submission_id"] for _ in range(taken)]
    work_through(site)
    applied = []
    monkeypatch.setattr(
        mastery, apply_attempt.__name__, lambda *given: applied.append(1) or apply_attempt(*given)
    )

    def applied_for_a_mark(place):
        applied.clear()
        teacher.put(f"/api/submissions/{ids[place]}/answers/q0_1/mark", {"score": 1})
        counted = len(applied)
        assert_equal_to_a_replay(school, answers=4 * taken)
        return counted

    assert applied_for_a_mark(-1) == 3
    # The second snapshot is this very submission's, so it is no longer valid.
    assert applied_for_a_mark(-4) == snapshots.EVERY + 3
    assert applied_for_a_mark(0) == taken
    assert applied_for_a_mark(-2) == 3
