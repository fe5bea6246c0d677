"""States that were made by earlier rules are replayed with no operator."""

from app.learners.documents import encode_state
from app.learners.updates import replay_what_is_outdated
from engines.learner import LearnerState
from tests.support.audit import assert_equal_to_a_replay
from tests.support.courses import ladder, picks
from tests.support.servers import until


def test_outdated_learners_are_replayed_while_hand_ins_go_on(school):
    _, students = school.open_class(ladder(), students=2)
    first = [student.take("quiz0", picks(0, "abbb")) for student in students]
    with_wrong_figures = (
        "UPDATE evd_mastery_changes SET updates = '[]' WHERE organization_id = :id",
        "UPDATE evd_learner_skill_states SET state = :state, outdated = true"
        " WHERE organization_id = :id",
    )
    for change in with_wrong_figures:
        school.site.sql(change, id=school.id, state=encode_state(LearnerState()).decode())
    students[0].take("quiz1", picks(1, "aaaa"))

    until(lambda: not school.count("evd_learner_skill_states", "outdated"), "the replay")
    school.settle()
    assert_equal_to_a_replay(school, answers=12)
    for student, results in zip(students, first, strict=True):
        again = student.get(f"/api/submissions/{results['submission_id']}/results")
        assert again["mastery_updates"] == results["mastery_updates"] != []
    replay_what_is_outdated(school.site.runtime)
    assert school.count("ops_workflows", "workflow_type = 'model_update'") == 1
