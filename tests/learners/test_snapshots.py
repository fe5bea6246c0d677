from app.features.marking import steps
from app.learners import mastery, snapshots, store
from engines.learner import apply_attempt
from tests.learners.by_hand import work_through
from tests.marking.sittings import keyed
from tests.support.audit import assert_equal_to_a_replay
from tests.support.by_hand import work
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


def test_a_regrade_and_a_replay_in_small_pieces_reach_every_learner_who_needs_them(
    new_site, database, monkeypatch
):
    monkeypatch.setattr(mastery, "APPLIED_AT_ONCE", 2)
    monkeypatch.setattr(steps, "MOST_SORTED", 0)
    monkeypatch.setattr(store, "SUBMISSIONS_A_PIECE", 4)
    site = new_site(database)
    school = site.new_school(in_process=True)
    teacher, students = school.open_class(ladder(), 3)
    for quiz in range(3):
        for student, options in zip(students, ("aabb", "baaa", "cbba"), strict=True):
            student.hand_in(f"quiz{quiz}", picks(quiz, options))
    work_through(site)

    def saves():
        counts = "SELECT saves FROM evd_learner_skill_states ORDER BY student_id"
        return [count for (count,) in site.sql(counts)]

    def saves_by(path):
        before = saves()
        teacher.post(path, {})
        work(site)
        assert_equal_to_a_replay(school, answers=36)
        return [after - earlier for earlier, after in zip(before, saves(), strict=True)]

    # The second student is wrong by both keys, so their evidence stays as it is.
    teacher.patch("/api/questions/q0_0", {"options": keyed("c")})
    assert saves_by("/api/quizzes/quiz0/regrade") == [1, 0, 1]
    assert saves_by("/api/courses/course/replay") == [1, 1, 1]
