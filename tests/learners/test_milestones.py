from app.learners import folding, snapshots
from tests.learners.by_hand import work_through
from tests.support.audit import assert_equal_to_a_replay
from tests.support.courses import ladder, picks


def test_a_mark_folds_only_what_came_since_a_milestone_and_ends_as_a_whole_replay_does(
    new_site, database, monkeypatch
):
    site = new_site(database, QUIZLOOP_STUDENT_WRITES_PER_MINUTE=0)
    school, taken = site.new_school(in_process=True), 2 * snapshots.EVERY + 3
    teacher, [student] = school.open_class(ladder())
    ids = [student.hand_in("quiz0", picks(0, "abab"))["submission_id"] for _ in range(taken)]
    work_through(site)
    folds, fold = [], folding.fold
    monkeypatch.setattr(folding, "fold", lambda *given: folds.append(1) or fold(*given))

    def folds_for_a_mark(place):
        folds.clear()
        teacher.put(f"/api/submissions/{ids[place]}/answers/q0_1/mark", {"score": 1})
        counted = len(folds)
        assert_equal_to_a_replay(school, answers=4 * taken)
        return counted

    assert folds_for_a_mark(-1) == 3
    # The second milestone is this very submission's, so it is no longer sound.
    assert folds_for_a_mark(-4) == snapshots.EVERY + 3
    assert folds_for_a_mark(0) == taken
    assert folds_for_a_mark(-2) == 3
